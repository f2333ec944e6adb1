"""The state that duels and battles keep for a fighter: HP, shock, one condition, and defenses used."""

from enum import IntEnum
from typing import Any

from gambeson.chance import Roll
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Fate, Mishap
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import ALL_OUT_ATTACKS, Maneuver, Posture
from gambeson.model.state import State
from gambeson.rules import fight
from gambeson.rules.aftermath import bears_weight


class Condition(IntEnum):
    READY = 0
    LAMED = 1
    UNREADY = 2
    KNEELING = 3
    PRONE = 4
    STUNNED = 5
    STUNNED_STANDING = 6
    # Out of the fight, from the least to the worst
    DISARMED = 7  # by a crippled weapon arm or hand
    UNCONSCIOUS = 8
    DEAD = 9  # or mortally wounded

    @property
    def is_out(self) -> bool:
        return self >= Condition.DISARMED

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")


FIGHTING = tuple(condition for condition in Condition if not condition.is_out)
ENDS = tuple(condition for condition in Condition if condition.is_out)
ATTACKING = (Condition.READY, Condition.LAMED)
MOST_REPEATS = 3  # parries, or blocks; any more count as this many
MISHAPS = frozenset({Mishap.BREAKS, Mishap.UNREADY, Mishap.DROPS, Mishap.FLIES, Mishap.FALLS})

_SIGNS: dict[Condition, dict[str, Any]] = {
    Condition.READY: {},
    Condition.LAMED: {"posture": Posture.PRONE},
    Condition.UNREADY: {"weapon_ready": False},
    Condition.KNEELING: {"posture": Posture.KNEELING},
    Condition.PRONE: {"posture": Posture.PRONE},
    Condition.STUNNED: {"posture": Posture.PRONE, "stunned": True, "weapon_ready": False},
    Condition.STUNNED_STANDING: {"stunned": True},
}


def condition_of(fighter: Fighter, state: State) -> Condition:
    """The worst that is wrong with him."""
    if state.is_out:
        return Condition.UNCONSCIOUS if state.fate is Fate.UNCONSCIOUS else Condition.DEAD
    if fight.is_disarmed_for_good(fighter, state):
        return Condition.DISARMED
    if fight.is_lame(fighter, state):
        return Condition.LAMED
    if state.stunned:
        return Condition.STUNNED_STANDING if state.posture is Posture.STANDING else Condition.STUNNED
    if state.posture is not Posture.STANDING:
        return Condition.KNEELING if state.posture is Posture.KNEELING else Condition.PRONE
    return Condition.READY if state.weapon_ready else Condition.UNREADY


def is_maimed(fighter: Fighter, state: State) -> bool:
    return fight.is_lame(fighter, state) or fight.is_disarmed_for_good(fighter, state)


def state_in(fighter: Fighter, condition: Condition, hp: int = 1, **more: Any) -> State:
    """A state that has this condition and nothing else wrong."""
    legs = (
        [spot.whole for spot in fighter.body.spots if bears_weight(spot)]
        if condition is Condition.LAMED
        else []
    )
    return State(hp, crippled=tuple(legs[:1]), **_SIGNS[condition], **more)


def simplified(fighter: Fighter, state: State) -> State:
    """`state` with all that this model does not keep forgotten."""
    condition = condition_of(fighter, state)
    if condition.is_out:
        return state
    return state_in(
        fighter,
        condition,
        state.hp,
        shock=state.shock,
        maneuver=Maneuver.ALL_OUT_ATTACK if state.maneuver in ALL_OUT_ATTACKS else Maneuver.READY,
        parries=min(state.parries, MOST_REPEATS),
        blocks=min(state.blocks, MOST_REPEATS),
        retreated=state.retreated,
    )


def live_through(
    roll: Roll, fighter: Fighter, state: State, events: list[fight.Event], rules: Ruleset
) -> State:
    """Apply each event that the model keeps, making the rolls that it calls for."""
    for event in events:
        if not condition_of(fighter, state).is_out and (not isinstance(event, Mishap) or event in MISHAPS):
            state = simplified(
                fighter, fight.settle(roll, fighter, fight.advance(fighter, state, event, rules), rules)
            )
    return state


def open_turn(roll: Roll, fighter: Fighter, state: State, rules: Ruleset) -> tuple[State, bool]:
    """Start his turn, and say whether he can attack. If he cannot, he spends it recovering, and it ends."""
    state = live_through(roll, fighter, state, [fight.Moment.TURN_STARTS], rules)
    if condition_of(fighter, state) in ATTACKING:
        return state, True
    rest: list[fight.Event] = (
        [fight.Moment.TURN_ENDS] if state.stunned else [fight.Moment.RECOVERS, fight.Moment.TURN_ENDS]
    )
    return live_through(roll, fighter, state, rest, rules), False
