"""One blow, from the attack roll to the rolls that it makes the victim owe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from gambeson.chance import Die, Roll
from gambeson.dice import ONE_DIE, THREE_DICE
from gambeson.errors import BadInput
from gambeson.model.body import Place
from gambeson.model.fighter import Fighter
from gambeson.model.harm import NORMAL_BLOW, Check, Critical, Harm, Mishap, Peril, Wound
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.rollers import Rolled, TableDice, numbered
from gambeson.rules import criticals, fight, shields
from gambeson.rules.aftermath import harm
from gambeson.rules.attack import MISSES, Contact, attack_roll, attack_score, roll_attack
from gambeson.rules.defense import active_defenses
from gambeson.rules.defense_rolls import (
    ACTIVE_DICE,
    DefensePlan,
    Reply,
    armor_pd,
    defense_plan,
    glance_count,
    passive_defense,
    roll_defense,
)
from gambeson.rules.exchange import Exchange, declare
from gambeson.rules.layers import target
from gambeson.rules.location import course, roll_location
from gambeson.rules.wound import Impact, Target, impact, roll_wound, shield_share


class Hit(NamedTuple):
    """A blow that landed."""

    place: Place
    target: Target
    impact: Impact
    wound: Wound
    harm: Harm
    critical: Critical = NORMAL_BLOW
    cover_chance: int = 0
    shielded: bool = False

    @property
    def shield_stopped(self) -> int:
        """The points of damage that the shield took off."""
        return shield_share(self.impact, self.wound)


class Aftermath(NamedTuple):
    before: State
    checks: tuple[tuple[Check, fight.Verdict], ...]
    after: State


@dataclass(frozen=True)
class Blow:
    exchange: Exchange
    skill: Score
    contact: Contact
    place: Place | None = None  # where it was headed, if it did not miss
    plan: DefensePlan = DefensePlan()
    reply: Reply = Reply()
    attacker_mishap: Mishap | None = None
    defender_mishap: Mishap | None = None
    hit: Hit | None = None
    aftermath: Aftermath | None = None
    rolls: Mapping[str, Rolled] = field(default_factory=dict)
    unused_rolls: tuple[str, ...] = ()
    seed: int | None = None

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
        aim, place = self.exchange.aim, self.hit.place if self.hit else self.place
        if place is None or place is aim:
            return aim.id if aim else None
        return place.whole

    @property
    def attacker_events(self) -> list[fight.Event]:
        attacked = fight.Attacked(self.exchange.situation.maneuver, self.exchange.weapon)
        return [attacked, *filter(None, [self.attacker_mishap])]

    @property
    def defender_events(self) -> list[fight.Event]:
        defended = fight.Defended(self.plan.active[: self.reply.tried], self.exchange.situation.retreat)
        return [defended, *filter(None, [self.defender_mishap]), *([self.hit.harm] if self.hit else [])]


def resolve(roll: Roll, exchange: Exchange) -> Blow:
    """Take a declared attack through each stage, with the dice that `roll` gives."""
    _, defender, situation, rules, weapon, _, _ = exchange
    skill, active = attack_score(exchange), active_defenses(exchange)

    contact = roll_attack(roll, attack_roll(exchange, skill), rules)
    if contact in MISSES:
        return Blow(
            exchange,
            skill,
            contact,
            attacker_mishap=criticals.attacker_mishap(roll, weapon, contact, Reply()),
        )

    place = roll_location(roll, defender, course(exchange, contact), rules)

    pd = armor_pd(defender, place, exchange.strike.type, situation.from_, rules)
    plan = defense_plan(active, passive_defense(defender, pd, situation.from_, rules), contact, rules)
    reply = roll_defense(roll, plan.targets, rules)
    return Blow(
        exchange,
        skill,
        contact,
        place,
        plan,
        reply,
        criticals.attacker_mishap(roll, weapon, contact, reply),
        criticals.defender_mishap(roll, active, reply),
        None if reply.stopped else _land(roll, exchange, place, contact, glance_count(contact, reply)),
    )


def _land(roll: Roll, exchange: Exchange, place: Place, contact: Contact, glances: int) -> Hit:
    _, defender, situation, rules, _, _, strike = exchange
    critical = NORMAL_BLOW
    if contact is Contact.CRITICAL:
        from_behind = course(exchange, contact).from_behind
        place, critical = criticals.roll_critical_hit(roll, defender, place, from_behind, rules)

    chance = shields.cover_chance(defender.shield, place, shields.Stance.of(situation), rules)
    shielded = shields.roll_cover(roll, chance)

    met = target(defender, place, shielded, strike, situation.from_, rules)
    landed = impact(met, strike, glances, critical, rules)
    wound = roll_wound(roll, landed, rules)
    done = harm(defender, place, landed, wound, critical, rules)
    return Hit(place, met, landed, wound, done, critical, chance, shielded)


def attack(
    attacker: Fighter,
    defender: Fighter,
    rules: Ruleset,
    situation: Situation = Situation(),
    *,
    rolls: Mapping[str, int] | None = None,
    seed: int | None = None,
    settle: bool = True,
) -> Blow:
    """Resolve one blow from the dice in `rolls`, rolling any that are left out.

    With `settle`, the victim's knockdown and death checks are rolled as well.
    """
    exchange = declare(attacker, defender, situation, rules)
    dice = TableDice(rolls or {}, dice_of(exchange), seed)
    if "trauma" in dice.typed and "damage" not in dice.typed:
        raise BadInput("trauma counts the 5s and 6s of the damage roll, so give damage too.", "trauma")
    blow = resolve(dice, exchange)
    aftermath = _aftermath(dice, blow) if settle and blow.hit else None
    return replace(blow, aftermath=aftermath, rolls=dice.log, unused_rolls=dice.unused, seed=dice.seed)


def dice_of(exchange: Exchange) -> dict[str, Die | None]:
    """Every die that this blow could call for."""
    body = exchange.defender.body
    table = body.tables.get("4e")
    has_odd_parts = any(place.parts and place.parts.dice != ONE_DIE for place in body.places.values())
    tables = ("critical", "critical-again", "fumble", "fumble-again")
    checks = (Peril.KNOCKBACK, Peril.KNOCKDOWN, Peril.FALL, Peril.KNOCKOUT)
    deaths = (numbered(Peril.DEATH, earlier) for earlier in range(9))
    return {
        "attack": THREE_DICE,
        "location": table.dice if table else None,
        "side": ONE_DIE,
        "part": None if has_odd_parts else ONE_DIE,
        **dict.fromkeys((*ACTIVE_DICE, "pd"), THREE_DICE),
        "cover": ONE_DIE,
        "damage": exchange.strike.dice,
        "trauma": None,
        **dict.fromkeys((*tables, *map(str, checks), *deaths), THREE_DICE),
    }


def _aftermath(roll: Roll, blow: Blow) -> Aftermath:
    _, defender, situation, rules, _, _, _ = blow.exchange
    before = fight.defender_state(defender, situation, rules)
    state = fight.after_all(defender, before, blow.defender_events, rules)
    checks = []
    while state.owed:
        verdict = fight.roll_check(roll, defender, state.owed[0], rules)
        checks.append((state.owed[0], verdict))
        state = fight.advance(defender, state, verdict, rules)
    return Aftermath(before, tuple(checks), state)
