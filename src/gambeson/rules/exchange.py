"""One attack as declared: who strikes whom, how each stands, and what each chooses."""

from dataclasses import dataclass

from gambeson.errors import BadInput, IllegalMove
from gambeson.model.action import Attack, Reply, Scene
from gambeson.model.body import Place, Region
from gambeson.model.choices import ALL_OUT_ATTACKS, ATTACKS, Direction, Maneuver, Technique
from gambeson.model.damage import BURN, FAT, POINTED, DamageType, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.model.weapon import Missile, Weapon
from gambeson.names import slug
from gambeson.rules.editions import book
from gambeson.rules.hands import hands
from gambeson.rules.stats import arms, current_hp, damage_dice, fists, hit_points

_TITLES = {
    Technique.DECEPTIVE: "Deceptive Attack",
    Technique.TELEGRAPHIC: "Telegraphic Attack",
    Technique.CHINKS: "chinks in armor",
    Maneuver.MOVE_AND_ATTACK: "Move and Attack",
    Maneuver.ALL_OUT_DEFENSE: "Increased Defense",
}


@dataclass(frozen=True, slots=True)
class Exchange:
    attacker: Fighter
    attacking: State
    defender: Fighter
    defending: State
    attack: Attack
    reply: Reply
    scene: Scene
    rules: Ruleset


def declare(
    attacker: Fighter,
    defender: Fighter,
    situation: Situation,
    rules: Ruleset,
    states: tuple[State, State] | None = None,
) -> Exchange:
    """Sort a situation into its parts. `states`, where they are known, replace what it says of the two."""
    if hit_points(defender, rules) < 1:
        raise BadInput(f"{defender} has no HP. Give hp in a TOML file that corrects the sheet.")
    attacking, defending = states or _states(attacker, defender, situation, rules)
    if situation.runaround and situation.from_ is not Direction.REAR:
        raise IllegalMove(
            "A runaround attack ends behind the defender, so it comes from the rear.", "runaround"
        )
    if situation.cover and not defender.shield:
        raise IllegalMove(f"{defender} has no shield to give cover.", "cover")
    chosen = {
        name: getattr(situation, name) for name in (*Attack._fields[3:], *Reply._fields, *Scene._fields)
    }
    chosen["parry_with"] = situation.parry_with and defender.weapon(situation.parry_with, "parry_with")
    attack = Attack(
        situation.maneuver,
        choose_weapon(attacker, situation, hands(attacker, attacking).weapon),
        choose_aim(defender, situation),
        *map(chosen.__getitem__, Attack._fields[3:]),
    )
    reply, scene = Reply._make(map(chosen.get, Reply._fields)), Scene._make(map(chosen.get, Scene._fields))
    return Exchange(attacker, attacking, defender, defending, attack, reply, scene, rules)


def _states(
    attacker: Fighter, defender: Fighter, situation: Situation, rules: Ruleset
) -> tuple[State, State]:
    check_edition(situation.defender_maneuver, "defender_maneuver", rules)
    defending = State(
        current_hp(defender, rules) if situation.defender_hp is None else situation.defender_hp,
        stunned=situation.stunned,
        posture=situation.defender_posture,
        weapon_ready=not situation.weapon_unready,
        shield_ready=not situation.shield_unready,
        maneuver=situation.defender_maneuver,
        parries=situation.parries,
        blocks=situation.blocks,
    )
    return State(current_hp(attacker, rules), shock=situation.shock, posture=situation.posture), defending


def choose_weapon(attacker: Fighter, situation: Situation, in_hand: Weapon | None = None) -> Weapon:
    """The weapon named; else the one in hand, or the first ranged one if the situation is a shot."""
    in_hand, named = in_hand or arms(attacker)[0], situation.weapon
    if named and slug(named) == "punch" and not any("punch" in slug(str(each)) for each in attacker.weapons):
        return fists(attacker.dx)
    if named:
        return attacker.weapon(named)
    if not in_hand.ranged and (situation.range is not None or situation.aim or situation.massed):
        return next((weapon for weapon in attacker.weapons if weapon.ranged), in_hand)
    return in_hand


def choose_aim(defender: Fighter, situation: Situation) -> Place | None:
    if situation.at is None:
        return None if situation.massed else defender.body.center
    return None if slug(situation.at) == "random" else defender.place(situation.at)


def strike_with(
    attacker: Fighter, weapon: Weapon, maneuver: Maneuver, chinks: bool, scene: Scene, rules: Ruleset
) -> Strike:
    check_type(weapon.damage.type)
    dice = damage_dice(attacker, weapon, rules)
    if maneuver is Maneuver.ALL_OUT_STRONG:
        dice = dice.plus(book(rules).strong_bonus(dice))
    half_at = weapon.ranged.half_damage if weapon.ranged else None
    return Strike(
        dice,
        weapon.damage.type,
        weapon.damage.divisor,
        weapon.sharpness,
        weapon.ep_divisor,
        weapon.meets_ep,
        half_damage=half_at is not None and scene.range is not None and scene.range >= half_at,
        chinks=chinks,
        beam=weapon.missile is Missile.BEAM,
    )


def check_type(damage_type: DamageType) -> None:
    if damage_type is FAT:
        raise IllegalMove("Fatigue damage costs FP, which Gambeson does not track.", "type")


def check_edition(option: Maneuver | Technique, field: str, rules: Ruleset) -> None:
    if option in book(rules).lacks:
        raise IllegalMove(f"{rules.edition} has no {_TITLES[option]}.", field)


def check_style(
    weapon: Weapon, maneuver: Maneuver, deceptive: int, telegraphic: bool, scene: Scene, rules: Ruleset
) -> None:
    """Whether this weapon can be used in this way, at this range."""
    check_edition(maneuver, "maneuver", rules)
    if maneuver not in ATTACKS:
        choices = ", ".join(each for each in Maneuver if each in ATTACKS)
        raise IllegalMove(f"{maneuver} makes no attack. Choose from: {choices}.", "maneuver")
    for used, technique in ((deceptive, Technique.DECEPTIVE), (telegraphic, Technique.TELEGRAPHIC)):
        if used:
            check_edition(technique, technique, rules)
        if used and weapon.ranged:
            raise IllegalMove(f"{_TITLES[technique]} is for melee, and {weapon} is ranged.", technique)
    if deceptive and telegraphic:
        raise IllegalMove("An attack cannot be both Deceptive and Telegraphic (MA113).", "telegraphic")
    if not weapon.ranged:
        if scene.range or scene.aim or scene.speed:
            raise IllegalMove(f"{weapon} is a melee weapon: it takes no range, speed or aim.", "range")
    elif maneuver in ALL_OUT_ATTACKS and maneuver is not Maneuver.ALL_OUT_ATTACK:
        raise IllegalMove(f"{maneuver} is for melee. With {weapon}, use all-out-attack.", "maneuver")
    elif scene.aim and maneuver is Maneuver.MOVE_AND_ATTACK:
        raise IllegalMove("Move and Attack loses the benefit of Aim (B365).", "aim")
    elif scene.range and scene.range > weapon.ranged.maximum:
        raise IllegalMove(f"{weapon} reaches {weapon.ranged.maximum} yards, not {scene.range}.", "range")
    elif scene.range is not None and scene.range < weapon.ranged.minimum:
        raise IllegalMove(f"{weapon} cannot hit nearer than {weapon.ranged.minimum} yards.", "range")


def check_aim(
    weapon: Weapon, aim: Place | None, bypass: bool, chinks: bool, scene: Scene, rules: Ruleset
) -> None:
    """Whether this weapon can be aimed there."""
    damage_type = weapon.damage.type
    narrow = damage_type in POINTED or (damage_type is BURN and weapon.missile is Missile.BEAM)

    def refusal(rest: str, field: str) -> IllegalMove:
        return IllegalMove(f"{weapon} does {damage_type.word} damage{rest}", field)

    if scene.massed and bypass:
        raise IllegalMove("Massed fire never goes around a shield. Leave out bypass.", "bypass")
    if chinks:
        check_edition(Technique.CHINKS, "chinks", rules)
    if chinks and not narrow:
        raise refusal("; only a point or a tight beam finds a chink (B400).", "chinks")
    if aim is None:
        if chinks:
            raise IllegalMove("A chink must be aimed at: name a location.", "chinks")
    elif aim.region is Region.EYE and not narrow:
        raise refusal("; only a point or a tight beam can aim at the eye. Try the face.", "at")
    elif aim.region is Region.EYE and scene.from_ is Direction.REAR:
        raise IllegalMove("The eye cannot be struck from behind. Try the skull.", "at")
    elif aim.region is Region.VITALS and not narrow and damage_type not in book(rules).reaches_vitals:
        raise refusal(", which cannot aim at the vitals. Try the torso.", "at")
