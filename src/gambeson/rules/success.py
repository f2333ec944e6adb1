"""Success rolls: 3d against a target (B343-348)."""

from typing import NamedTuple

from gambeson.engine.chance import Roll
from gambeson.engine.dice import THREE_DICE


class Contestant(NamedTuple):
    """One side of a Quick Contest."""

    die: str  # the name of its roll
    score: int


def roll_quick_contest(roll: Roll, first: Contestant, second: Contestant) -> int:
    """Roll a Quick Contest, and return how much the first side wins by. A tie or a loss gives 0."""
    margin = roll(first.die, THREE_DICE, lambda rolled: first.score - rolled)
    return roll(second.die, THREE_DICE, lambda rolled: max(0, margin - (second.score - rolled)))


def succeeds(rolled: int, target: int) -> bool:
    """Tell whether a roll succeeds. A 3 or 4 always does, and a 17 or 18 never."""
    return rolled <= 4 or (rolled <= target and rolled <= 16)


def failed_by(rolled: int, target: int) -> int:
    """Return the margin of failure, or 0 for a success. With skill above 16, a 17 still fails by 1."""
    return 0 if succeeds(rolled, target) else rolled - min(target, 16)


def is_critical_success(rolled: int, target: int) -> bool:
    """Tell whether a roll succeeds critically: a 3 or 4, or a 5 or 6 that succeeds by 10 or more."""
    return rolled <= 4 or (rolled <= 6 and rolled <= target - 10)


def is_critical_failure(rolled: int, target: int, *, by_ten: bool = True) -> bool:
    """Tell whether a roll fails critically. With `by_ten`, failing by 10 or more counts too."""
    return rolled == 18 or (rolled == 17 and target <= 15) or (by_ten and failed_by(rolled, target) >= 10)
