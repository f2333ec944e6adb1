"""How a fighter stands at one moment of a fight."""

from dataclasses import dataclass

from gambeson.model.harm import Check, Fate
from gambeson.model.situation import Maneuver, Posture


@dataclass(frozen=True, slots=True)
class State:
    hp: int
    shock: int = 0
    posture: Posture = Posture.STANDING
    stunned: bool = False
    fate: Fate = Fate.CONSCIOUS
    crippled: tuple[str, ...] = ()
    weapon_ready: bool = True
    shield_ready: bool = True
    off_balance: bool = False
    maneuver: Maneuver = Maneuver.READY
    parries: int = 0
    blocks: int = 0
    retreated: bool = False
    owed: tuple[Check, ...] = ()

    @property
    def is_out(self) -> bool:
        return self.fate is not Fate.CONSCIOUS

    @property
    def is_down(self) -> bool:
        return self.is_out or self.stunned or self.posture is Posture.PRONE
