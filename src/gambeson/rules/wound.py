"""From the damage dice to injury, through DR, Edge Protection and Toughness."""

from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.dice import HighFaces
from gambeson.model.armor import Layer
from gambeson.model.damage import CR, CUT, EDGED, Strike
from gambeson.model.harm import Critical, Wound
from gambeson.model.ruleset import Ruleset
from gambeson.rules.editions import book
from gambeson.rules.editions.edition import Cap
from gambeson.rules.flesh import WHOLE, Flesh
from gambeson.rules.protection import Protection, protection


class Target(NamedTuple):
    """What the blow meets at one place."""

    layers: tuple[Layer, ...]
    toughness: int
    flesh: Flesh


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


def impact(target: Target, strike: Strike, glances: int, critical: Critical, rules: Ruleset) -> Impact:
    struck = target.flesh
    if critical.edged_limit is not None and strike.type in EDGED:
        struck = struck._replace(cap=Cap(critical.edged_limit, "this critical"))
    return Impact(
        Force(strike, glances, critical.times, critical.maximum),
        protection(target.layers, target.toughness, strike, glances, critical.pierce, rules),
        struck,
    )


def least_damage(strike: Strike) -> int:
    return 0 if strike.type is CR else 1  # B378


def basic_damage(force: Force, rolled: int) -> int:
    strike, glances, times, maximum = force
    damage = max(strike.dice.maximum if maximum else rolled, least_damage(strike)) * times
    return damage >> (strike.half_damage + glances)  # each halves it; rounding once or each time is the same


def wound(impact: Impact, rules: Ruleset, damage: int, high_faces: int = 0) -> Wound:
    """The wound that `damage` points of basic damage make. `high_faces` is for 3e's blunt trauma."""
    force, (dr, ep, toughness, _, _, rigid, flexible), struck = impact
    damage_type = force.strike.type
    through = damage - dr
    if through <= 0:
        through = blunt = edged = absorbed = 0
        soaked = damage - rigid if flexible else 0
        trauma = uncapped = book(rules).blunt_trauma(soaked, damage_type, high_faces) if soaked > 0 else 0
        penetrated = False
    else:
        trauma = 0
        if damage_type is CUT and rules.edge_protection == "low-tech" and damage <= 2 * dr:  # LT102
            ep = through
        is_edged = damage_type in EDGED
        blunt = int(min(through, ep)) if is_edged else 0
        edged = through - blunt if is_edged else 0
        absorbed = min(toughness, through)
        multiplier = struck.multiplier
        # The two minimums keep protection from making a wound worse, as it would against pi-.
        thirtieths = (
            blunt * min(struck.crushing, multiplier)
            + (through - blunt) * multiplier
            - absorbed * min(WHOLE, multiplier)
        )
        uncapped = max(thirtieths // WHOLE, int(through > absorbed))
        penetrated = through > blunt
    uncapped = -(-uncapped // struck.reduction)
    injury = min(uncapped, struck.cap.most) if struck.cap else uncapped
    return Wound(
        damage, through, blunt, edged, absorbed, trauma, uncapped, injury, penetrated, damage >= (dr or 1)
    )


def shield_share(impact: Impact, made: Wound) -> int:
    """The points of damage that the shield, as the outermost layer, took off."""
    return min(made.damage, impact.protection.shield)


def needs_faces(impact: Impact, rules: Ruleset) -> bool:
    """Whether the wound may depend on the dice one by one, and not only on their total."""
    return impact.protection.flexible and book(rules).counts_faces


def roll_wound(roll: Roll, impact: Impact, rules: Ruleset) -> Wound:
    dice, guard = impact.force.strike.dice, impact.protection
    rolled = dice.maximum if impact.force.maximum or not dice.number else roll("damage", dice, int)
    damage = basic_damage(impact.force, rolled)
    if not (needs_faces(impact, rules) and guard.rigid < damage <= guard.dr):
        return wound(impact, rules, damage)
    faces = dice.number if impact.force.maximum else roll("trauma", HighFaces(dice, rolled), int)
    return wound(impact, rules, damage, faces)
