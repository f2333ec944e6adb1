"""The one approximation in duels and battles: which differences between two states a solver keeps."""

from typing import Any

from gambeson.fights.contender import Contender
from gambeson.model.choices import ALL_OUT_ATTACKS, Maneuver, Posture
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Fate
from gambeson.model.state import State
from gambeson.model.weapon import Grip
from gambeson.rules.hands import (
    hands,
    is_lame,
    kinds_crippled,
)
from gambeson.rules.health import is_undying
from gambeson.rules.reloading import shots_left
from gambeson.rules.stats import arms

MOST_SHOCK = 12
MOST_REPEATS = 3  # parries, or blocks; any more count as this many
_FEINTS = (0, 1, 2, 3, 4, 6, 9)  # a penalty counts as the nearest of these
_POSTURES = {
    Posture.CROUCHING: Posture.STANDING,
    Posture.SITTING: Posture.KNEELING,
    Posture.CRAWLING: Posture.PRONE,
}

_KEPT_WHOLE = (
    "stunned",
    "acted",
    "evaluated",
    "split",
    "committed",
    "attacks_left",
    "fp_lost",
    "berserk",
    "rage",
    "baned",
    "grappled",
    "effects",
    "wear",
    "readying",
    "shifting",
    "shield_moved",
    "shield_lost",
    "shield_broken",
)
_DROPPED = {
    "hp",  # the solvers count these themselves
    "owed",  # every roll is made at once
    *(
        "off_balance",
        "dropped",
        "broken",
    ),  # rare mishaps; a broken weapon is replaced in a turn
    *("guard", "retreated", "retreated_from"),  # these follow from his orders, blow by blow
    "aimed",  # no plan aims
    "regripped",  # nor changes its grip, if there is a shield to lose by it
}
_ENOUGH_SHOTS = 6  # attacks; a magazine that lasts for more never runs out


def coarsen(contender: Contender, state: State) -> State:
    """A state that stands for this one and all that are like it. `--simulate` measures what that costs."""
    kept = {name: getattr(state, name) for name in _KEPT_WHOLE} | _kept_in_part(contender, state)
    if unknown := set(State._fields) - kept.keys() - _DROPPED:
        raise NotImplementedError(
            f"duels and battles neither keep nor drop State.{unknown.pop()}: see {__name__}"
        )
    return State(0, **kept)


def is_maimed(fighter: Fighter, state: State) -> bool:
    """He has a crippled leg or weapon arm."""
    return is_lame(fighter, state) or not hands(fighter, state).weapon_arm


def _kept_in_part(contender: Contender, state: State) -> dict[str, Any]:
    fighter = contender.fighter
    needs_other_arm = arms(fighter)[0].two_handed or arms(fighter)[0].grip is Grip.SHIELD
    crippled = kinds_crippled(fighter, state, other_arm=needs_other_arm or is_undying(fighter))
    weapon = contender.weapon(State(0, crippled=crippled, fired=state.fired))
    runs_out = weapon and shots_left(weapon, State(0)) <= _ENOUGH_SHOTS * contender.shots(weapon)
    maneuver = state.maneuver
    if maneuver in ALL_OUT_ATTACKS and not state.attacks_left:
        maneuver = Maneuver.ALL_OUT_ATTACK
    elif (
        maneuver is Maneuver.ATTACK and not state.attacks_left and not (weapon and weapon.unbalanced)
    ) or maneuver in (
        Maneuver.DO_NOTHING,
        Maneuver.SHELTER,
        Maneuver.WAIT,
        Maneuver.CONCENTRATE,
        Maneuver.AIM,
    ):
        maneuver = Maneuver.READY
    feint = state.feint and min(reversed(_FEINTS), key=lambda each: abs(each - state.feint))
    return {
        "fate": Fate.DEAD if state.fate is Fate.MORTALLY_WOUNDED else state.fate,
        "shock": 0 if state.stunned else min(state.shock, MOST_SHOCK),
        "posture": _POSTURES.get(state.posture, state.posture),
        "crippled": crippled,
        "weapon": weapon and weapon.name,  # he has to hand the one that he would choose
        "weapon_ready": state.weapon_ready and not state.is_out,
        "shield_ready": state.shield_ready or not (weapon and weapon.grip is Grip.SHIELD),
        "maneuver": maneuver,
        "feint": feint,
        "foe": state.foe if feint or state.evaluated else None,
        "has_split": state.has_split and state.attacks_left > 0,
        "fired": tuple(each for each in state.fired if runs_out or not weapon or each[0] != weapon.name),
        "parries": min(state.parries, MOST_REPEATS),
        "blocks": min(state.blocks, MOST_REPEATS),
    }
