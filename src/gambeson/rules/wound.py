"""From the damage dice to injury, through DR, Edge Protection and Toughness."""

from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.dice import HighFaces
from gambeson.model.armor import Layer
from gambeson.model.damage import CR, CUT, EDGED, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Critical, Wound
from gambeson.model.reasons import Note, Why
from gambeson.model.ruleset import Ruleset
from gambeson.rules.editions import book
from gambeson.rules.editions.edition import Cap
from gambeson.rules.flesh import WHOLE, Flesh
from gambeson.rules.protection import Protection, protection


class Force(NamedTuple):
    """All that basic damage depends on, besides the dice."""

    strike: Strike
    glances: int = 0
    times: int = 1
    maximum: bool = False


class Impact(NamedTuple):
    """All that a wound depends on, besides the dice."""

    force: Force
    protection: Protection
    flesh: Flesh


def impact(
    note: Note,
    defender: Fighter,
    layers: tuple[Layer, ...],
    flesh: Flesh,
    strike: Strike,
    glances: int,
    critical: Critical,
    rules: Ruleset,
) -> Impact:
    if critical.edged_limit is not None and strike.type in EDGED:
        flesh = flesh._replace(cap=Cap(critical.edged_limit, "this critical"))
    return Impact(
        Force(strike, glances, critical.times, critical.maximum),
        protection(note, layers, defender.toughness, strike, glances, critical.pierce, rules),
        flesh,
    )


def roll_damage(roll: Roll, note: Note, force: Force) -> tuple[int, int]:
    """What the dice showed, and the basic damage that it comes to."""
    strike = force.strike
    rolled = (
        strike.dice.maximum if force.maximum or not strike.dice.number else roll("damage", strike.dice, int)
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
    # Each halves it; rounding once or each time is the same.
    return rolled, max(rolled, least) * force.times >> (strike.half_damage + force.glances)


def roll_wound(roll: Roll, note: Note, impact: Impact, rules: Ruleset) -> Wound:
    force, guard, flesh = impact.force, impact.protection, impact.flesh
    rolled, damage = roll_damage(roll, note, force)
    through = max(0, damage - guard.dr)
    blunt = edged = absorbed = trauma = 0
    if not through:
        note(Why.STOPPED, damage, guard.dr)
        if guard.flexible and damage > guard.rigid:
            trauma = _blunt_trauma(roll, note, impact, rolled, damage, rules)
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
        absorbed = min(guard.toughness, through)
        # The two minimums keep protection from making a wound worse, as it would against pi-.
        crushing, soaking = min(flesh.crushing, multiplier), min(WHOLE, multiplier)
        if blunt:
            note(Why.BLUNT_BY_LOW_TECH if by_low_tech else Why.BLUNT, blunt, crushing)
        if edged or (not blunt and multiplier != WHOLE):
            note(Why.WOUNDING, through - blunt, multiplier, damage_type)
        if absorbed:
            note(Why.ABSORBED, absorbed, soaking)
        thirtieths = blunt * crushing + (through - blunt) * multiplier - absorbed * soaking
        uncapped = max(thirtieths // WHOLE, int(through > absorbed))
    if flesh.reduction > 1 and uncapped:
        note(Why.REDUCED, flesh.reduction)
        uncapped = -(-uncapped // flesh.reduction)
    injury = uncapped
    if flesh.cap and uncapped > flesh.cap.most:
        note(Why.CAPPED, uncapped, flesh.cap)
        injury = flesh.cap.most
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
    )


def shield_share(impact: Impact, wound: Wound) -> int:
    """The points of damage that the shield, as the outermost layer, took off."""
    return min(wound.damage, impact.protection.shield)


def _blunt_trauma(roll: Roll, note: Note, impact: Impact, rolled: int, damage: int, rules: Ruleset) -> int:
    force, rigid, edition = impact.force, impact.protection.rigid, book(rules)
    if edition.counts_faces:
        dice = force.strike.dice
        faces = dice.number if force.maximum else roll("trauma", HighFaces(dice, rolled), int)
        note(Why.TRAUMA_BY_FACES, trauma := edition.blunt_trauma(damage - rigid, force.strike.type, faces))
    elif trauma := edition.blunt_trauma(damage - rigid, force.strike.type, 0):
        note(Why.TRAUMA, damage - rigid, rigid, trauma)
    return trauma
