"""All that can change in a fighter during a fight."""

from typing import NamedTuple

from gambeson.model.choices import Guard, Maneuver, Posture
from gambeson.model.harm import Check, Fate


class State(NamedTuple):
    # His body
    hp: int
    fate: Fate = Fate.CONSCIOUS
    shock: int = 0
    stunned: bool = False
    posture: Posture = Posture.STANDING
    off_balance: bool = False
    crippled: tuple[str, ...] = ()
    owed: tuple[Check, ...] = ()

    # His hands. Weapons go by name, since a sheet can change in the middle of a fight.
    weapon: str | None = None  # None until he uses one: the first on his sheet
    weapon_ready: bool = True
    dropped: tuple[str, ...] = ()  # others, which he left unready
    broken: tuple[str, ...] = ()
    shield_ready: bool = True
    guard: Guard = Guard.WEAPON

    # Since his turn began
    maneuver: Maneuver = Maneuver.READY
    acted: bool = True  # false from the start of his turn until he picks a maneuver
    attacks_left: int = 0
    parries: int = 0
    blocks: int = 0
    retreated: bool = False
    retreated_from: str | None = None

    @property
    def is_out(self) -> bool:
        return self.fate is not Fate.CONSCIOUS

    @property
    def is_down(self) -> bool:
        return self.is_out or self.stunned or self.posture is Posture.PRONE

    @property
    def is_acting(self) -> bool:
        """It is his turn, and he has some of it left."""
        return not self.is_out and (not self.acted or self.attacks_left > 0)
