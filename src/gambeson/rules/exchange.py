"""One attack as declared: who strikes whom, with what and where. Illegal declarations stop here."""

from typing import NamedTuple

from gambeson.errors import BadInput, IllegalMove
from gambeson.model.body import Place, Region
from gambeson.model.damage import BURN, FAT, POINTED, DamageType, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import ALL_OUT_ATTACKS, ATTACKS, Direction, Maneuver, Situation
from gambeson.model.weapon import Missile, Weapon
from gambeson.names import slug
from gambeson.rules.editions import book
from gambeson.rules.stats import arms, damage_dice, hit_points


class Exchange(NamedTuple):
    attacker: Fighter
    defender: Fighter
    situation: Situation
    rules: Ruleset
    weapon: Weapon
    aim: Place | None  # None: a random location
    strike: Strike


def declare(attacker: Fighter, defender: Fighter, situation: Situation, rules: Ruleset) -> Exchange:
    weapon, aim = choose_weapon(attacker, situation), choose_aim(defender, situation)
    return declare_with(attacker, defender, situation, rules, weapon, aim)


def declare_with(
    attacker: Fighter,
    defender: Fighter,
    situation: Situation,
    rules: Ruleset,
    weapon: Weapon,
    aim: Place | None,
) -> Exchange:
    """For a caller that has already looked up the weapon and the place that `situation` names."""
    if hit_points(defender, rules) < 1:
        raise BadInput(f"{defender} has no HP. Give hp in a TOML file that corrects the sheet.")
    _check_edition(situation, rules)
    _check_maneuver(situation, weapon)
    _check_reach(situation, weapon)
    _check_aim(situation, weapon, aim, rules)
    if situation.runaround and situation.from_ is not Direction.REAR:
        raise IllegalMove(
            "A runaround attack ends behind the defender, so it comes from the rear.", "runaround"
        )
    if situation.cover and not defender.shield:
        raise IllegalMove(f"{defender} has no shield to give cover.", "cover")
    strike = strike_with(attacker, weapon, situation, rules)
    return Exchange(attacker, defender, situation, rules, weapon, aim, strike)


def choose_weapon(attacker: Fighter, situation: Situation) -> Weapon:
    """The weapon named; else the one in hand, or the first ranged one if the situation is a shot."""
    if situation.weapon and attacker.weapons:
        return attacker.weapon(situation.weapon)
    weapons = arms(attacker)
    if situation.weapon and slug(situation.weapon) != slug(weapons[0].name):
        raise BadInput(f"{attacker} has no weapons, so no {situation.weapon!r}.", "weapon")
    if situation.range is not None or situation.aim or situation.massed:
        return next((weapon for weapon in weapons if weapon.ranged), weapons[0])
    return weapons[0]


def choose_aim(defender: Fighter, situation: Situation) -> Place | None:
    if situation.at is None:
        return None if situation.massed else defender.body.center
    return (
        None if situation.at == "random" or slug(situation.at) == "random" else defender.place(situation.at)
    )


def strike_with(attacker: Fighter, weapon: Weapon, situation: Situation, rules: Ruleset) -> Strike:
    check_type(weapon.damage.type)
    dice = damage_dice(attacker, weapon, rules)
    if situation.maneuver is Maneuver.ALL_OUT_STRONG:
        dice = dice.plus(book(rules).strong_bonus(dice))
    half_at = weapon.ranged.half_damage if weapon.ranged else None
    return Strike(
        dice,
        weapon.damage.type,
        weapon.damage.divisor,
        weapon.sharpness,
        weapon.ep_divisor,
        weapon.meets_ep,
        half_damage=half_at is not None and situation.range is not None and situation.range >= half_at,
        chinks=situation.chinks,
        beam=weapon.missile is Missile.BEAM,
    )


def check_type(damage_type: DamageType) -> None:
    if damage_type is FAT:
        raise IllegalMove("Fatigue damage costs FP, which Gambeson does not track.", "type")


def _check_edition(situation: Situation, rules: Ruleset) -> None:
    lacks = book(rules).lacks
    for used, option, field in (
        (situation.deceptive, "Deceptive Attack", "deceptive"),
        (situation.telegraphic, "Telegraphic Attack", "telegraphic"),
        (situation.chinks, "chinks in armor", "chinks"),
        (situation.maneuver is Maneuver.MOVE_AND_ATTACK, "Move and Attack", "maneuver"),
        (situation.defender_maneuver is Maneuver.ALL_OUT_DEFENSE, "Increased Defense", "defender_maneuver"),
    ):
        if used and option in lacks:
            raise IllegalMove(f"{rules.edition} has no {option}.", field)


def _check_maneuver(situation: Situation, weapon: Weapon) -> None:
    if situation.maneuver not in ATTACKS:
        choices = ", ".join(maneuver for maneuver in Maneuver if maneuver in ATTACKS)
        raise IllegalMove(f"{situation.maneuver} makes no attack. Choose from: {choices}.", "maneuver")
    if situation.deceptive and situation.telegraphic:
        raise IllegalMove("An attack cannot be both Deceptive and Telegraphic (MA113).", "telegraphic")
    if situation.massed and situation.bypass:
        raise IllegalMove("Massed fire never goes around a shield. Leave out bypass.", "bypass")
    if not weapon.ranged:
        return
    if situation.deceptive or situation.telegraphic:
        field = "deceptive" if situation.deceptive else "telegraphic"
        raise IllegalMove(f"{field.title()} Attack is for melee, and {weapon} is ranged.", field)
    if situation.maneuver in ALL_OUT_ATTACKS and situation.maneuver is not Maneuver.ALL_OUT_ATTACK:
        raise IllegalMove(
            f"{situation.maneuver} is for melee. With {weapon}, use all-out-attack.", "maneuver"
        )
    if situation.aim and situation.maneuver is Maneuver.MOVE_AND_ATTACK:
        raise IllegalMove("Move and Attack loses the benefit of Aim (B365).", "aim")


def _check_reach(situation: Situation, weapon: Weapon) -> None:
    if not weapon.ranged:
        if situation.range or situation.aim or situation.speed:
            raise IllegalMove(f"{weapon} is a melee weapon: it takes no range, speed or aim.", "range")
    elif situation.range and situation.range > weapon.ranged.maximum:
        raise IllegalMove(f"{weapon} reaches {weapon.ranged.maximum} yards, not {situation.range}.", "range")
    elif situation.range is not None and situation.range < weapon.ranged.minimum:
        raise IllegalMove(f"{weapon} cannot hit nearer than {weapon.ranged.minimum} yards.", "range")


def _check_aim(situation: Situation, weapon: Weapon, aim: Place | None, rules: Ruleset) -> None:
    damage_type = weapon.damage.type
    narrow = damage_type in POINTED or (damage_type is BURN and weapon.missile is Missile.BEAM)
    does = f"{weapon} does {damage_type.word} damage"
    if situation.chinks and not narrow:
        raise IllegalMove(f"{does}; only a point or a tight beam finds a chink (B400).", "chinks")
    if aim is None:
        if situation.chinks:
            raise IllegalMove("A chink must be aimed at: name a location.", "chinks")
    elif aim.region is Region.EYE and not narrow:
        raise IllegalMove(f"{does}; only a point or a tight beam can aim at the eye. Try the face.", "at")
    elif aim.region is Region.EYE and situation.from_ is Direction.REAR:
        raise IllegalMove("The eye cannot be struck from behind. Try the skull.", "at")
    elif aim.region is Region.VITALS and not narrow and damage_type not in book(rules).reaches_vitals:
        raise IllegalMove(f"{does}, which cannot aim at the vitals. Try the torso.", "at")
