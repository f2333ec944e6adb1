"""The facts in a story's JSON that let a reader judge the play: who the fighters are, their states, and their deeds."""

from dataclasses import fields
from typing import Any

from gambeson.fights.battle.played import Deed
from gambeson.fights.battle.story import Story
from gambeson.model.action import Action, Attack, Cast, Heal, Preparation
from gambeson.model.choices import Maneuver
from gambeson.model.fighter import Fighter
from gambeson.model.harm import CheckKind
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Orders
from gambeson.model.state import State
from gambeson.model.weapon import THROWN, Grip, Weapon
from gambeson.rules.fighter import stats
from gambeson.rules.fighter.hands import can_strike_at_once, hands, in_hand, is_lame, usable_weapons
from gambeson.rules.fighter.health import fp_left, move
from gambeson.rules.fighter.reloading import shots_left
from gambeson.rules.turn.maneuvers import must_idle


def fighters_json(story: Story) -> dict[str, dict[str, Any]]:
    """Return what stays the same about each fighter throughout the battle, by his name."""
    battle, by_name = story.battle, {}
    for fighter, soldier in zip(story.fighters, battle.soldiers, strict=True):
        side = battle.scenario.sides[soldier.side]
        group = side.groups[soldier.group]
        full_hp = stats.hit_points(fighter, battle.rules)
        by_name[fighter.name] = {
            "wits": group.fights_with,
            "hp": full_hp,
            "fp": fighter.fp,
            "move": move(fighter, State(hp=full_hp), battle.rules),
            "weapon_side": fighter.weapon_side,
            "stance": group.stance,
            "orders": _given_orders(group.orders),
            "in_wall": side.frontage is not None,
            "obstacle": group.obstacle,
            "heals": bool(fighter.minor_healing or fighter.major_healing),
            "weapons": [_weapon_json(weapon) for weapon in stats.weapons_of(fighter)],
        }
    return by_name


def _given_orders(orders: Orders) -> dict[str, Any]:
    """Return the orders that differ from the defaults, by name. A set of maneuvers becomes a sorted list."""
    given = {}
    for field in fields(orders):
        value = getattr(orders, field.name)
        if value != field.default:
            given[field.name] = sorted(value) if isinstance(value, frozenset) else value
    return given


def _weapon_json(weapon: Weapon) -> dict[str, Any]:
    """Return one mode of a weapon. Its `yards` are the least and the most at which it strikes on a map."""
    return {
        "name": str(weapon),
        "skill": weapon.skill,
        "grip": weapon.grip,
        "ranged": bool(weapon.ranged),
        "thrown": weapon.missile in THROWN and not weapon.spell,
        "spell": bool(weapon.spell),
        "yards": [weapon.yards.start, weapon.yards.stop - 1],
        "must_regrip": bool(weapon.reach and weapon.reach.is_starred),
    }


def state_json(fighter: Fighter, state: State, rules: Ruleset) -> dict[str, Any]:
    """Return a fighter's state.

    `usable` names the weapons that are neither broken nor beyond his crippled arms, and `at_once` those of them
    that he could attack with now. `loaded` is None unless the weapon in hand is a ranged one.
    """
    held = hands(fighter, state)
    usable = usable_weapons(fighter, held)
    held_spell = state.missile.spell if state.missile else None

    def is_at_once(weapon: Weapon) -> bool:
        if weapon.spell:
            return weapon.id == held_spell
        return can_strike_at_once(held, weapon) and shots_left(weapon, state) > 0

    return {
        "hp": state.hp,
        "fp": fp_left(fighter, state),
        "move": move(fighter, state, rules),
        "posture": state.posture,
        "stunned": must_idle(fighter, state),
        "held": state.grappled,
        "berserk": state.berserk,
        "crippled": list(state.useless),
        "lame": is_lame(fighter, state),
        "weapon": held.weapon.name,
        "ready": state.weapon_ready,
        "loaded": shots_left(held.weapon, state) > 0 if held.weapon.ranged else None,
        "spell": {"name": held_spell, "energy": state.missile.energy} if state.missile else None,
        "aimed": state.aimed,
        "usable": [str(weapon) for weapon in usable],
        "at_once": [str(weapon) for weapon in usable if is_at_once(weapon)],
    }


def deeds_json(story: Story, man: int, deeds: list[Deed]) -> list[dict[str, Any]]:
    """Return what the fighter numbered `man` did, in order. Of his rolls, only a quick draw that works is listed."""
    fighter, listed = story.fighters[man], []
    for deed in deeds:
        action = deed.step.action
        if action:
            target = story.fighters[deed.target].name if deed.step.targets else getattr(action, "foe", None)
            listed.append({"deed": _deed_name(fighter, action, deed), "target": target})
        if CheckKind.QUICK_DRAW in deed.rolls and deed.step.actor_state.drew_quickly:
            listed.append({"deed": "quick-draw", "target": None})
    return listed


def _deed_name(fighter: Fighter, action: Action, deed: Deed) -> str:
    """Return a word for what an action did, such as `shoot`, `kneel` or `reload`, or else its maneuver's name."""
    if isinstance(action, Attack):
        if action.feint:
            return "feint"
        return "shoot" if action.weapon.ranged else "strike"
    if isinstance(action, Cast):
        return "cast"
    if isinstance(action, Heal):
        return "heal"
    before, after = deed.before, deed.step.actor_state
    if not isinstance(action, Preparation):  # a change of posture that takes only his step
        return "stand" if after.posture.is_upright else "kneel"
    if action.maneuver is Maneuver.READY:
        return _ready_name(fighter, before, after)
    return action.maneuver


def _ready_name(fighter: Fighter, before: State, after: State) -> str:
    """Return what a Ready did: `rise`, `draw` another weapon, `fetch` one, `reload`, or else `ready`."""
    weapon = in_hand(fighter, after)
    if after.posture is not before.posture:
        return "rise"
    if weapon.grip is Grip.HELD and weapon.id != in_hand(fighter, before).id:
        return "draw"
    if before.readying < 0:
        return "fetch"
    is_reloading = after.readying > before.readying or after.fired != before.fired
    return "reload" if is_reloading and before.weapon_ready else "ready"
