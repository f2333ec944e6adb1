"""One attack as declared: who strikes whom, how each stands, and what each chooses."""

from dataclasses import dataclass, replace

from gambeson.errors import BadInput, IllegalMove
from gambeson.model.action import Attack, Reply, Scene
from gambeson.model.body import Place
from gambeson.model.choices import COMMITTED_ATTACKS, Direction, Maneuver
from gambeson.model.damage import LARGE_AREA, Damage, Flag
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.model.tags import tags_in
from gambeson.model.weapon import Weapon
from gambeson.names import slug
from gambeson.rules.consequences import fresh
from gambeson.rules.hands import hands
from gambeson.rules.legality import check_edition
from gambeson.rules.slams import SHIELD_RUSH, SLAM, slam
from gambeson.rules.stats import arms, current_hp, fists, hit_points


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
    if bool(situation.obstacle) != bool(situation.obstacle_dr):
        raise BadInput("Cover needs both its chance in 6 (obstacle) and its DR (obstacle-dr).", "obstacle")
    if situation.cover and not defender.shield:
        raise IllegalMove(f"{defender} has no shield to give cover.", "cover")
    chosen = {
        name: getattr(situation, name) for name in (*Attack._fields[3:], *Reply._fields, *Scene._fields[:-1])
    }
    chosen["parry_with"] = situation.parry_with and defender.weapon(situation.parry_with, "parry_with")
    chosen["aim"] = situation.aim or attacking.aimed * (attacking.foe == defender.name)
    opens_with_feint = situation.maneuver is Maneuver.ALL_OUT_FEINT and not attacking.attacks_left
    chosen["feint"] = situation.feint or situation.maneuver is Maneuver.FEINT or opens_with_feint
    weapon = choose_weapon(attacker, situation, hands(attacker, attacking).weapon, rules)
    if not weapon.ranged or situation.maneuver is Maneuver.MOVE_AND_ATTACK:
        chosen["aim"] = situation.aim
    attack = Attack(
        situation.maneuver,
        as_used(weapon, situation),
        choose_aim(defender, situation),
        *map(chosen.__getitem__, Attack._fields[3:]),
    )
    reply, scene = (
        Reply._make(map(chosen.get, Reply._fields)),
        Scene(*map(chosen.__getitem__, Scene._fields[:-1])),
    )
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
        fp_lost=fresh(defender, rules).fp_lost
        if situation.defender_fp is None
        else defender.fp - situation.defender_fp,
        grappled=situation.grappled,
        committed=arms(defender)[0].grip if situation.defender_maneuver in COMMITTED_ATTACKS else None,
    )
    attacking = State(current_hp(attacker, rules), shock=situation.shock, posture=situation.posture)
    return attacking._replace(fp_lost=fresh(attacker, rules).fp_lost), defending


def choose_weapon(
    attacker: Fighter, situation: Situation, in_hand: Weapon | None = None, rules: Ruleset = Ruleset()
) -> Weapon:
    """The weapon named; else the one in hand, or the first ranged one if the situation is a shot."""
    in_hand, named = in_hand or arms(attacker)[0], situation.weapon
    if named:
        wanted = slug(named)
        if wanted in map(slug, ("punch", SLAM, SHIELD_RUSH)) and not any(
            wanted in slug(str(each)) for each in attacker.weapons
        ):
            return (
                fists(attacker.dx)
                if wanted == "punch"
                else slam(attacker, situation.speed, wanted != slug(SLAM), rules)
            )
        return attacker.weapon(named)
    if situation.blast is not None and not situation.damage:
        return next(
            (each for each in (in_hand, *attacker.weapons) if each.damage.flags & LARGE_AREA), in_hand
        )
    if not in_hand.ranged and (
        situation.range is not None or situation.aim or situation.massed or situation.shots > 1
    ):
        return next((weapon for weapon in attacker.weapons if weapon.ranged), in_hand)
    return in_hand


def as_used(weapon: Weapon, situation: Situation) -> Weapon:
    """With the damage and tags that are given for this blow."""
    damage = Damage.parse(situation.damage) if situation.damage else weapon.damage
    if situation.points > 1:
        if Flag.PER_POINT not in damage.flags:
            raise IllegalMove(f"The damage of {weapon} is not by the point.", "points")
        damage = damage._replace(
            dice=damage.dice.repeated(situation.points), flags=damage.flags - {Flag.PER_POINT}
        )
    if damage is weapon.damage and not situation.tags:
        return weapon
    return replace(weapon, damage=damage, tags=weapon.tags | tags_in(situation.tags or ""))


def choose_aim(defender: Fighter, situation: Situation) -> Place | None:
    if situation.at is None:
        return None if situation.massed else defender.body.center
    return None if slug(situation.at) == "random" else defender.place(situation.at)
