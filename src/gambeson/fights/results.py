"""What duels and battles both report."""

from collections.abc import Callable
from typing import NamedTuple

Progress = Callable[[float], object]


class Prospects(NamedTuple):
    """One fighter's chances. The first three are the ways of losing, in the order of `Defeat`."""

    disarmed: float
    unconscious: float
    dead: float
    crippled: float

    @property
    def loses(self) -> float:
        return self.disarmed + self.unconscious + self.dead
