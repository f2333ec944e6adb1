"""One blow, taken through its stages with whatever dice it is given."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gambeson import limits
from gambeson.chance import Roll, Rolled
from gambeson.model.armor import Depth, Layer
from gambeson.model.body import Place
from gambeson.model.damage import EDGED, Strike
from gambeson.model.events import Blunder
from gambeson.model.harm import Critical, Harm, Wound
from gambeson.model.reasons import Reason, noting
from gambeson.model.score import Score
from gambeson.model.state import State
from gambeson.rules import blow
from gambeson.rules.attack import MISSES, Contact
from gambeson.rules.consequences import advance
from gambeson.rules.defense_rolls import DefensePlan, DefenseResult
from gambeson.rules.exchange import Exchange
from gambeson.rules.footing import footing
from gambeson.rules.location import Course
from gambeson.rules.shields import Stance
from gambeson.rules.wound import Impact, shield_share
from gambeson.stages import run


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

    @staticmethod
    def of(facts: Mapping[str, Any]) -> "Hit":
        return Hit._make(facts[name] for name in Hit._fields)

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
    hit: Hit | None
    attacker_after: State
    defender_after: State
    rolls: Mapping[str, Rolled] = field(default_factory=dict)
    unused_rolls: tuple[str, ...] = ()
    seed: int | None = None

    def __repr__(self) -> str:
        return f"<Blow: {self.exchange.attacker} on {self.exchange.defender}, {self.outcome}, {self.injury} injury>"

    @property
    def outcome(self) -> Literal["miss", "defended", "hit"]:
        return "hit" if self.hit else "miss" if self.contact in MISSES else "defended"

    @property
    def injury(self) -> int:
        return self.hit.wound.injury if self.hit else 0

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


def declared(exchange: Exchange) -> dict[str, Any]:
    """The facts of a blow before any die is rolled. Raises `IllegalMove` if the rules forbid it."""
    attacker, defender, rules = exchange.attacker, exchange.defender, exchange.rules
    seen = footing(defender, exchange.defending, rules)
    given = blow.given(
        attacker, exchange.attacking, defender, seen, exchange.reply, exchange.scene, exchange.attack
    )
    reasons: list[Reason] = []
    facts = dict(zip(blow.GIVEN, given, strict=True), rules=rules, reasons=reasons, note=noting(reasons))
    run(blow.DECLARATION, facts)
    return facts


def resolve(roll: Roll, exchange: Exchange, *, settle: bool = True, injury: int | None = None) -> Blow:
    """With `settle`, the victim makes the rolls that he then owes. `injury` is the GM's, in place of the rules'."""
    facts = declared(exchange)
    facts.update(roll=roll, victim=exchange.defending)
    overrule = {} if injury is None else _ruling(limits.within(injury, 0, limits.FIGURE, "injury"))
    delivery, *rest = blow.legs(exchange.rules)
    run(delivery, facts, overrule)
    headed = facts["place"]
    for leg in rest:
        run(leg if settle or leg is not blow.AFTERMATH else (), facts, overrule)
    events = (exchange.attack, *facts["to_attacker"])
    return Blow(
        exchange,
        **{name: facts[name] for name in _AS_THEY_ARE},
        place=headed,
        hit=Hit.of(facts) if facts["wound"] else None,
        attacker_after=advance(exchange.attacker, exchange.attacking, events, exchange.rules),
        defender_after=facts["victim"],
    )


_AS_THEY_ARE = (
    *("strike", "stance", "skill", "contact", "plan", "defense"),
    *("attacker_blunder", "defender_blunder", "reasons"),
)


def _ruling(injury: int) -> dict[str, Callable[[Any], Any]]:
    """A blow that the GM says did some injury has landed, and one that did none has not cut the armor."""

    def wound(found: Wound | None) -> Wound | None:
        stopped = {} if injury else {"through": 0, "blunt": 0, "edged": 0, "trauma": 0, "penetrated": False}
        return found and found._replace(injury=injury, uncapped=injury, **stopped)  # type: ignore[arg-type]

    lands = {"course": lambda found: found or Course.TRUE, "landing": lambda found: found or Contact.HIT}
    return {"wound": wound, **(lands if injury else {})}
