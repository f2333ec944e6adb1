"""The one approximation in duels and battles: which differences between two states a solver keeps."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gambeson.model.body import Place
from gambeson.model.choices import ALL_OUT_ATTACKS, ATTACKS, Maneuver, Posture
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Fate
from gambeson.model.state import State
from gambeson.rules.hands import (
    bears_weight,
    crippled_places,
    fit_weapons,
    hands,
    holds_shield,
    holds_weapon,
    is_lame,
)
from gambeson.rules.stats import arms

MOST_SHOCK = 12
MOST_REPEATS = 3  # parries, or blocks; any more count as this many
_POSTURES = {
    Posture.CROUCHING: Posture.STANDING,
    Posture.SITTING: Posture.KNEELING,
    Posture.CRAWLING: Posture.PRONE,
}

_DROPPED = {
    "hp",  # the solvers count these themselves
    "owed",  # every roll is made at once
    *(
        "off_balance",
        "shield_ready",
        "dropped",
        "broken",
    ),  # rare mishaps; a broken weapon is replaced in a turn
    *("guard", "retreated", "retreated_from"),  # these follow from his orders, blow by blow
}


def coarsen(fighter: Fighter, state: State) -> State:
    """A state that stands for this one and all that are like it. `--simulate` measures what that costs."""
    kept = _kept(fighter, state)
    if unknown := set(State._fields) - kept.keys() - _DROPPED:
        raise NotImplementedError(
            f"duels and battles neither keep nor drop State.{unknown.pop()}: see {__name__}"
        )
    return State(0, **kept)


def is_maimed(fighter: Fighter, state: State) -> bool:
    """He has a crippled leg or weapon arm."""
    return is_lame(fighter, state) or not hands(fighter, state).weapon_arm


def _kept(fighter: Fighter, state: State) -> dict[str, Any]:
    crippled = _crippled(fighter, state)
    weapon = next(iter(fit_weapons(fighter, hands(fighter, State(0, crippled=crippled)))), None)
    maneuver = state.maneuver
    if maneuver in ALL_OUT_ATTACKS and not state.attacks_left:
        maneuver = Maneuver.ALL_OUT_ATTACK
    elif maneuver not in ATTACKS or not (state.attacks_left or (weapon and weapon.unbalanced)):
        maneuver = Maneuver.READY
    return {
        "fate": Fate.DEAD if state.fate is Fate.MORTALLY_WOUNDED else state.fate,
        "shock": 0 if state.stunned else min(state.shock, MOST_SHOCK),
        "stunned": state.stunned,
        "posture": _POSTURES.get(state.posture, state.posture),
        "crippled": crippled,
        "weapon": weapon and weapon.name,  # he has to hand the one that he would choose
        "weapon_ready": state.weapon_ready and not state.is_out,
        "maneuver": maneuver,
        "acted": state.acted,
        "attacks_left": state.attacks_left,
        "parries": min(state.parries, MOST_REPEATS),
        "blocks": min(state.blocks, MOST_REPEATS),
    }


def _crippled(fighter: Fighter, state: State) -> tuple[str, ...]:
    """A leg, the weapon arm, and the other arm only if his weapon needs it. Any one stands for its like."""
    places = crippled_places(fighter, state)
    tests: list[Callable[[Place], bool]] = [bears_weight, partial(holds_weapon, fighter)]
    tests += [partial(holds_shield, fighter)] * arms(fighter)[0].two_handed
    return tuple(next(filter(test, fighter.body.spots)).whole for test in tests if any(map(test, places)))
