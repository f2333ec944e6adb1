"""A battle as the user sets it up."""

from dataclasses import dataclass
from fractions import Fraction

from gambeson import limits
from gambeson.errors import IllegalMove
from gambeson.model.action import Attack, Scene
from gambeson.model.choices import Defense, Guard, Maneuver
from gambeson.model.fighter import Fighter
from gambeson.model.settings import Settings
from gambeson.model.state import State
from gambeson.model.weapon import Weapon
from gambeson.names import Choice

_MANEUVERS = (Maneuver.ATTACK, Maneuver.ALL_OUT_ATTACK, Maneuver.ALL_OUT_STRONG, Maneuver.ALL_OUT_DOUBLE)


class Goal(Choice):
    """What makes one attack better than another."""

    INJURY = "injury"
    DOWN = "down"


@dataclass(frozen=True, kw_only=True, repr=False)
class Orders(Settings):
    """What the user fixes for one fighter. Whatever gives something up is used only if it is named here."""

    plain: bool = False  # choose nothing: the default weapon at the torso, unless ordered otherwise
    goal: Goal = Goal.INJURY
    weapon: str | None = None
    at: str | None = None
    maneuver: Maneuver = Maneuver.ATTACK
    bypass: bool | None = None  # None, here and in the next two: whichever is best
    deceptive: int | None = None
    telegraphic: bool | None = None
    defense: Defense = Defense.BEST
    shots: int | None = None  # at a time, where the weapon can fire so many
    retreat: bool = False
    guard: Guard = Guard.WEAPON
    presenting: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.within(self.deceptive or 0, 0, limits.MODIFIER, "deceptive")
        limits.within(1 if self.shots is None else self.shots, 1, limits.SHOTS, "shots")
        if self.maneuver not in _MANEUVERS:
            raise IllegalMove(
                f"a whole fight can use {', '.join(_MANEUVERS)}, but not {self.maneuver}.", "maneuver"
            )

    def allow(self, attack: Attack) -> bool:
        return all(
            getattr(self, name) in (None, getattr(attack, name))
            for name in ("bypass", "deceptive", "telegraphic")
        )


@dataclass(frozen=True)
class Group:
    fighter: Fighter
    count: int = 1
    orders: Orders = Orders()
    missile_weapon: Weapon | None = None  # for volleys
    states: tuple[State, ...] = ()  # one for each, if they do not start as their sheet has them


@dataclass(frozen=True)
class Team:
    name: str
    groups: tuple[Group, ...]  # front rank first
    frontage: int | None = None  # a wall this wide; None for a loose fight
    anchored: bool = False  # its flanks cannot be turned while it fills its frontage
    shelters: bool = False  # in complete guard, under the volleys
    breaks_at: Fraction = Fraction(1)  # the share of it that must be out

    @property
    def size(self) -> int:
        return sum(group.count for group in self.groups)

    @property
    def width(self) -> int:
        return min(self.size, self.frontage or self.size)


@dataclass(frozen=True)
class Volleys:
    count: int = 0
    scene: Scene = Scene()


@dataclass(frozen=True)
class Scenario:
    name: str
    sides: tuple[Team, Team]
    volleys: Volleys = Volleys()
    most_turns: int = limits.TURNS

    def check_runs(self, runs: int) -> None:
        limits.within(runs, 1, limits.FIGHTER_RUNS // sum(side.size for side in self.sides), "runs")
