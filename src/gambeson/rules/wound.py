"""From the damage dice to injury, through DR, Edge Protection and Toughness."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.dice import HighFaces
from gambeson.model.damage import CARRIED, CR, CUT, EDGED, FAT, KINETIC, Flag, Role, Strike
from gambeson.model.harm import Critical, Wound
from gambeson.model.reasons import Note, Why
from gambeson.model.ruleset import Ruleset
from gambeson.rules.editions import book
from gambeson.rules.editions.edition import Edition
from gambeson.rules.flesh import WHOLE, Flesh
from gambeson.rules.protection import Protection


class Force(NamedTuple):
    """All that basic damage depends on, besides the dice."""

    strike: Strike
    glances: int = 0
    times: int = 1
    maximum: bool = False
    bruising: range = range(0)  # the damage at which the 5s and 6s count


class Basic(NamedTuple):
    damage: int
    faces: int = 0  # 5s and 6s


@dataclass(slots=True)
class Impact:
    """All that a wound depends on, besides the dice. It is a key at every total of those, so it keeps its hash."""

    force: Force
    protection: Protection
    flesh: Flesh
    _hash: int = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._hash = hash((self.force, self.protection, self.flesh))

    def __hash__(self) -> int:
        return self._hash


def impact(
    protection: Protection, flesh: Flesh, strike: Strike, glances: int, critical: Critical, rules: Ruleset
) -> Impact:
    counts_faces = protection.flexible and book(rules).counts_faces
    bruising = range(protection.rigid + 1, protection.dr + 1) if counts_faces else range(0)
    # They multiply its DR, and leave its dice alone.
    glances = 0 if strike.role is Role.FOLLOW_UP else glances
    return Impact(Force(strike, glances, critical.times, critical.maximum, bruising), protection, flesh)


def damage_die(strike: Strike) -> str:
    return "follow-up" if strike.role in CARRIED else "damage"


def roll_damage(roll: Roll, note: Note, force: Force) -> Basic:
    strike = force.strike
    rolled = (
        strike.dice.maximum
        if force.maximum or not strike.dice.number
        else roll(damage_die(strike), strike.dice, int)
    )
    least = 0 if strike.type is CR else 1  # B378
    if rolled < least:
        note(Why.LEAST_DAMAGE, least)
    if force.times != 1:
        note(Why.CRITICAL_DAMAGE, force.times)
    if strike.half_damage:
        note(Why.HALF_DAMAGE)
    if force.glances:
        note(Why.GLANCING_DAMAGE, force.glances)
    if strike.percent != 100:
        note(Why.ARROW_DAMAGE, strike.percent)
    if strike.yards:
        note(Why.BLAST_DAMAGE, strike.yards)
    divisor = 100 * max(1, 3 * strike.yards) * 2 ** (strike.half_damage + force.glances)
    damage = max(rolled, least) * force.times * strike.percent // divisor
    if damage not in force.bruising:
        return Basic(damage)
    return Basic(
        damage, strike.dice.number if force.maximum else roll("trauma", HighFaces(strike.dice, rolled), int)
    )


def wound(note: Note, impact: Impact, basic: Basic, rules: Ruleset) -> Wound:
    force, guard, flesh, damage = impact.force, impact.protection, impact.flesh, basic.damage
    through = damage - guard.dr
    blunt = edged = absorbed = trauma = 0
    if through <= 0:
        through = 0
        note(Why.STOPPED, damage, guard.dr)
        if guard.flexible and damage > guard.rigid:
            trauma = _blunt_trauma(note, basic, guard.rigid, force.strike, book(rules))
        uncapped = trauma
    else:
        note(Why.THROUGH, damage, guard.dr)
        damage_type, multiplier = force.strike.type, flesh.multiplier
        if damage_type in EDGED:
            by_low_tech = (
                damage_type is CUT and rules.edge_protection == "low-tech" and damage <= 2 * guard.dr
            )
            blunt = through if by_low_tech else int(min(through, guard.ep))  # LT102
            edged = through - blunt
        absorbed = guard.toughness and min(guard.toughness, through)
        # The two minimums keep protection from making a wound worse, as it would against pi-.
        crushing, soaking = min(flesh.crushing, multiplier), min(WHOLE, multiplier)
        if blunt:
            note(Why.BLUNT_BY_LOW_TECH if by_low_tech else Why.BLUNT, blunt, crushing)
        if edged or (not blunt and multiplier != WHOLE):
            note(Why.WOUNDING, through - blunt, multiplier, damage_type)
        if absorbed:
            note(Why.ABSORBED, absorbed, soaking)
        thirtieths = blunt * crushing + (through - blunt) * multiplier - absorbed * soaking
        uncapped = thirtieths // WHOLE if thirtieths >= WHOLE else int(through > absorbed)
    if flesh.reduction > 1 and uncapped:
        note(Why.REDUCED, flesh.reduction)
        uncapped = -(-uncapped // flesh.reduction)
    injury = uncapped
    if flesh.cap is not None and uncapped > flesh.cap:
        note(Why.CAPPED, uncapped, flesh.cap)
        injury = flesh.cap
        uncapped *= bool(injury)  # what does no harm cripples nothing
    fatigue = 0
    if force.strike.type is FAT and injury:  # B426
        fatigue, injury = injury, max(0, injury - flesh.fp)
        note(Why.FATIGUE, fatigue, injury)
    return Wound(
        damage,
        through,
        blunt,
        edged,
        absorbed,
        trauma,
        uncapped,
        injury,
        through > blunt,
        damage >= (guard.dr or 1),
        fatigue,
    )


def shield_share(impact: Impact, wound: Wound) -> int:
    """The points of damage that the shield, as the outermost layer, took off."""
    return min(wound.damage, impact.protection.shield)


def _blunt_trauma(note: Note, basic: Basic, rigid: int, strike: Strike, edition: Edition) -> int:
    doubled = CR if strike.type in KINETIC else CUT
    damage_type = doubled if Flag.DOUBLE_BLUNT_TRAUMA in strike.flags else strike.type
    trauma = edition.blunt_trauma(basic.damage - rigid, damage_type, basic.faces)
    if edition.counts_faces:
        note(Why.TRAUMA_BY_FACES, trauma)
    elif trauma:
        note(Why.TRAUMA, basic.damage - rigid, rigid, trauma)
    return trauma
