"""One blow, taken through its stages with whatever dice it is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gambeson import limits
from gambeson.chance import Roll, Rolled
from gambeson.dice import Dice
from gambeson.model.action import Reply, Scene
from gambeson.model.armor import Depth, Layer
from gambeson.model.body import Place
from gambeson.model.choices import Direction
from gambeson.model.damage import CARRIED, CR, EDGED, Flag, Strike
from gambeson.model.events import Blunder
from gambeson.model.fighter import Fighter
from gambeson.model.harm import NORMAL_BLOW, Critical, Harm, Wound
from gambeson.model.reasons import Reason, noting
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score
from gambeson.model.state import State
from gambeson.model.tags import with_type
from gambeson.model.weapon import Grip
from gambeson.rules import blow
from gambeson.rules.attack import MISSES, Contact
from gambeson.rules.consequences import advance
from gambeson.rules.defense_rolls import DefensePlan, DefenseResult
from gambeson.rules.exchange import Exchange
from gambeson.rules.footing import Footing, footing
from gambeson.rules.layers import large_area, layers_met, outfit_against
from gambeson.rules.location import Course
from gambeson.rules.shields import Stance
from gambeson.rules.wound import Impact, shield_share
from gambeson.stages import Facts, run


class Hit(NamedTuple):
    """A blow that landed. The fields are facts of its stages."""

    place: Place
    critical: Critical
    shielded: bool
    layers: tuple[Layer, ...]
    impact: Impact
    wound: Wound
    harm: Harm
    reasons: list[Reason]
    before: State
    victim: State
    label: str  # what the names of its dice end in

    @staticmethod
    def of(facts: Mapping[str, Any]) -> "Hit":
        return Hit._make(facts[name] for name in Hit._fields)

    @property
    def strike(self) -> Strike:
        return self.impact.force.strike

    @property
    def shield_stopped(self) -> int:
        return shield_share(self.impact, self.wound)

    @property
    def armor_cut(self) -> list[str]:
        """The worn pieces that an edge got through."""
        is_cut = self.wound.penetrated and self.impact.force.strike.type in EDGED
        worn = (layer.name for layer in self.layers if layer.depth is Depth.WORN and (layer.dr or layer.ep))
        return list(dict.fromkeys(worn)) if is_cut else []


@dataclass(frozen=True, repr=False)
class Blow:
    exchange: Exchange
    strike: Strike
    stance: Stance
    skill: Score
    contact: Contact
    plan: DefensePlan
    defense: DefenseResult
    attacker_blunder: Blunder | None
    defender_blunder: Blunder | None
    reasons: list[Reason]
    place: Place | None  # where it was headed, if it did not miss
    hits: tuple[Hit, ...]
    coming: int  # hits, before the defense
    feint: tuple[Score, int] | None  # what resisted it, and the penalty that it won
    recoil: Hit | None  # on the attacker, from a slam
    label: str
    attacker_after: State
    defender_after: State
    rolls: Mapping[str, Rolled] = field(default_factory=dict)
    unused_rolls: tuple[str, ...] = ()
    seed: int | None = None

    def __repr__(self) -> str:
        return f"<Blow: {self.exchange.attacker} on {self.exchange.defender}, {self.outcome}, {self.injury} injury>"

    @property
    def hit(self) -> Hit | None:
        """The first."""
        return self.hits[0] if self.hits else None

    @property
    def outcome(self) -> Literal["miss", "defended", "hit", "feint"]:
        if self.feint:
            return "feint"
        return "hit" if self.hit else "miss" if self.contact in MISSES else "defended"

    @property
    def injury(self) -> int:
        return sum(hit.wound.injury for hit in self.hits)

    @property
    def glances(self) -> int:
        return self.hit.impact.force.glances if self.hit else 0

    @property
    def location(self) -> str | None:
        """The id of the place as it was aimed at or rolled on the table; `hit.place` has the finer part."""
        aim, place = self.exchange.attack.aim, self.hit.place if self.hit else self.place
        if place is None or place is aim:
            return aim.id if aim else None
        return place.whole


def given_by(exchange: Exchange) -> Facts:
    return blow.given(*setting_of(exchange), exchange.attack)


def setting_of(exchange: Exchange) -> tuple[Fighter, State, Fighter, Footing, Reply, Scene]:
    """The facts that a blow starts from which are the same for any attack between these two as they stand."""
    seen = footing(exchange.defender, exchange.defending, exchange.rules)
    return exchange.attacker, exchange.attacking, exchange.defender, seen, exchange.reply, exchange.scene


def declared(exchange: Exchange) -> dict[str, Any]:
    """The facts of a blow before any die is rolled. Raises `IllegalMove` if the rules forbid it."""
    reasons: list[Reason] = []
    facts = dict(
        zip(blow.GIVEN, given_by(exchange), strict=True),
        rules=exchange.rules,
        reasons=reasons,
        note=noting(reasons),
    )
    run(blow.DECLARATION, facts)
    return facts


def resolve(
    roll: Roll,
    exchange: Exchange,
    *,
    settle: bool = True,
    injury: int | None = None,
    number: int | None = None,
) -> Blow:
    """With `settle`, the victim makes the rolls that he then owes. `injury` is the GM's, in place of the rules'.

    `number` is its place in a whole turn, which its dice are named for: `attack2`, and for its third hit `damage2-3`.
    """
    facts, label = declared(exchange), _label(number, 1)
    stages = blow.stages(facts["shape"], exchange.rules)
    facts.update(roll=_labeled(roll, label), victim=exchange.defending, label=label)
    overrule = {} if injury is None else _ruling(limits.within(injury, 0, limits.FIGURE, "injury"))
    run(stages.delivery, facts, overrule)
    delivered = {name: facts[name] for name in _AS_DELIVERED}
    legs, hits, count = stages.first_hit, list[Hit](), 1
    while True:
        facts["before"] = facts["victim"]
        for leg in legs:
            if settle or leg is not blow.AFTERMATH:
                run(leg, facts, overrule)
        hits += [Hit.of(facts)] if facts["wound"] else []
        if not facts.get("pending") or injury is not None:
            break
        count += facts["pending"][0].strike.role not in CARRIED
        legs, reasons = stages.further_hit, list[Reason]()
        facts.update(label=_label(number, count), reasons=reasons, note=noting(reasons))
        facts["roll"] = _labeled(roll, facts["label"])
    attacking = advance(
        exchange.attacker, exchange.attacking, (exchange.attack, *facts["to_attacker"]), exchange.rules
    )
    recoil = (
        _recoil(roll, exchange, attacking, facts["recoil"], hits[0].wound.damage)
        if facts.get("recoil")
        else None
    )
    return Blow(
        exchange,
        **delivered,
        hits=tuple(hits),
        feint=(facts["resistance"], facts["feinted"].penalty) if "feinted" in facts else None,
        recoil=recoil,
        attacker_after=recoil.victim if recoil else attacking,
        defender_after=facts["victim"],
    )


def hit_on(
    roll: Roll,
    victim: Fighter,
    state: State,
    place: Place,
    strike: Strike,
    rules: Ruleset,
    *,
    glances: int = 0,
    shielded: bool = False,
) -> Hit:
    """Damage that is simply there, such as a fall's: the stages of the wound alone. He makes no rolls."""
    seen, reasons = footing(victim, state, rules), list[Reason]()
    spot, stance = victim.body.likeliest_spot(place), Stance(victim.shield)
    worn = outfit_against(victim, strike.type, Direction.FRONT, rules, strike.tags, seen.wear)
    layers = large_area(victim, worn, strike, Scene(), layers_met(worn, spot, shielded, stance, rules))
    facts: dict[str, Any] = {
        "roll": roll,
        "note": noting(reasons),
        "reasons": reasons,
        "rules": rules,
        "label": "",
        "defender": victim,
        "victim": state,
        "before": state,
        "mettle": seen.mettle,
        "wear": seen.wear,
        "strike": strike,
        "glances": glances,
        "critical": NORMAL_BLOW,
        "stance": stance,
        "place": spot,
        "lands": True,
        "shielded": shielded,
        "layers": layers,
    }
    run(blow.FLESH + blow.wounding(blow.Shape(wears=True)), facts)
    return Hit.of(facts | {"place": place})


def _recoil(roll: Roll, exchange: Exchange, state: State, damage: int, dealt: int) -> Hit:
    """In a shield rush, the shield is in the way of it."""
    attacker, rules = exchange.attacker, exchange.rules
    strike = Strike(
        Dice(0, damage), CR, flags=frozenset({Flag.NO_KNOCKBACK}), tags=with_type(frozenset(), CR)
    )
    hit = hit_on(
        roll,
        attacker,
        state,
        attacker.body.center,
        strike,
        rules,
        shielded=exchange.attack.weapon.grip is Grip.SHIELD,
    )
    fells = Harm(fells=damage >= 2 * dealt)
    return hit._replace(
        harm=hit.harm._replace(fells=fells.fells), victim=advance(attacker, hit.victim, [fells], rules)
    )


_AS_DELIVERED = (
    *("strike", "stance", "skill", "contact", "coming", "place", "plan", "defense"),
    *("attacker_blunder", "defender_blunder", "reasons", "label"),
)


def _label(number: int | None, hit: int) -> str:
    if hit <= 1:
        return str(number) if number and number > 1 else ""
    return f"{number}-{hit}" if number else str(hit)


def _labeled(roll: Roll, label: str) -> Roll:
    return (lambda name, die, read: roll(f"{name}{label}", die, read)) if label else roll


def _ruling(injury: int) -> dict[str, Callable[[Any], Any]]:
    """A blow that the GM says did some injury has landed, and one that did none has not cut the armor."""

    def wound(found: Wound | None) -> Wound | None:
        stopped = {} if injury else {"through": 0, "blunt": 0, "edged": 0, "trauma": 0}
        return found and found._replace(injury=injury, uncapped=injury, **stopped)  # type: ignore[arg-type]

    lands = {"course": lambda found: found or Course.TRUE, "landing": lambda found: found or Contact.HIT}
    return {"wound": wound, **(lands if injury else {})}
