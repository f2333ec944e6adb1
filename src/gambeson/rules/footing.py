"""How a fighter stands to meet a blow: all of his state that the blow can see."""

from typing import NamedTuple

from gambeson.model.choices import Guard, Maneuver, Posture
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.rules.editions import book
from gambeson.rules.hands import Hands, hands
from gambeson.rules.health import health


class Footing(NamedTuple):
    hands: Hands
    is_out: bool
    stunned: bool
    reeling: bool
    off_balance: bool
    posture: Posture
    guard: Guard
    maneuver: Maneuver
    parries: int
    blocks: int
    retreated: bool
    retreated_from: str | None


def footing(fighter: Fighter, state: State, rules: Ruleset) -> Footing:
    # The table may change edition while he is on All-Out Defense (Increased). The nearest in 3e is Double.
    is_stranded = state.maneuver is Maneuver.ALL_OUT_DEFENSE and state.maneuver in book(rules).lacks
    return Footing(
        hands(fighter, state),
        state.is_out,
        state.stunned,
        health(fighter, state.hp, rules).reeling,
        state.off_balance,
        state.posture,
        state.guard,
        Maneuver.DOUBLE_DEFENSE if is_stranded else state.maneuver,
        state.parries,
        state.blocks,
        state.retreated,
        state.retreated_from,
    )
