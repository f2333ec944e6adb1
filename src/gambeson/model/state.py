"""All that can change in a fighter during a fight."""

from typing import NamedTuple

from gambeson.model.armor import Worn
from gambeson.model.choices import Guard, Maneuver, Posture, Technique
from gambeson.model.harm import Check, Fate
from gambeson.model.tuples import often_copied
from gambeson.model.weapon import Grip


class Effect(NamedTuple):
    """Something that the GM has put on him, such as a spell."""

    name: str
    attack: int = 0
    defense: int = 0
    turns: int | None = None  # of his own that are left; None until it is taken off


@often_copied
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
    fp_lost: int = 0
    berserk: bool = False
    baned: bool = False  # his last wound was from the one thing that can kill him
    grappled: bool = False
    effects: tuple[Effect, ...] = ()
    wear: Worn = ()

    # His hands. Weapons go by name, since a sheet can change in the middle of a fight.
    weapon: str | None = None  # None until he uses one: the first on his sheet
    weapon_ready: bool = True
    regripped: bool = False  # it is in two hands if its first mode takes one, or the other way about
    dropped: tuple[str, ...] = ()  # others, which he left unready
    broken: tuple[str, ...] = ()
    shield_ready: bool = True
    guard: Guard = Guard.WEAPON
    fired: tuple[tuple[str, int], ...] = ()  # shots since each weapon was full
    readying: int = 0  # turns spent so far on a Ready that takes several
    shifting: int = 0  # turns spent so far on slinging his shield, or taking it up
    shield_moved: bool = False  # it is slung if his sheet has it in hand, or the other way about
    shield_lost: int = 0  # HP
    shield_broken: bool = False

    # What he has built up against one foe
    foe: str | None = None
    feint: int = 0
    evaluated: int = 0
    aimed: int = 0

    # Since his turn began
    maneuver: Maneuver = Maneuver.READY
    acted: bool = True  # false from the start of his turn until he picks a maneuver
    attacks_left: int = 0
    split: Technique | None = None  # the Rapid Strike or Dual-Weapon Attack whose second blow comes next
    has_split: bool = False
    committed: Grip | None = None  # what he made a Committed Attack with
    rage: int = 0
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
