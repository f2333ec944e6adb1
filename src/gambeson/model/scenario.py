"""A battle as the user sets it up."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from gambeson import limits
from gambeson.errors import IllegalMove
from gambeson.model.action import Attack, Scene
from gambeson.model.choices import (
    ALL_OUT_ATTACKS,
    ATTACKS,
    COMMITTED_ATTACKS,
    Defense,
    Effort,
    Guard,
    Maneuver,
)
from gambeson.model.fighter import Fighter
from gambeson.model.settings import Settings
from gambeson.model.state import State
from gambeson.model.weapon import Weapon
from gambeson.names import Choice

USUAL_MOVES = ALL_OUT_ATTACKS | {
    Maneuver.ATTACK,
    Maneuver.ALL_OUT_DEFENSE,
    Maneuver.DOUBLE_DEFENSE,
    Maneuver.FEINT,
    Maneuver.EVALUATE,
}
_MOVES = USUAL_MOVES | COMMITTED_ATTACKS | {Maneuver.DEFENSIVE_ATTACK, Maneuver.READY}
STRIKES = (_MOVES & ATTACKS) - {Maneuver.FEINT, Maneuver.ALL_OUT_FEINT}


class Goal(Choice):
    """What makes one attack better than another."""

    INJURY = "injury"
    DOWN = "down"


@dataclass(frozen=True, kw_only=True, repr=False)
class Orders(Settings):
    """What the user fixes or forbids for one fighter. Whatever is left as None is chosen to win."""

    plain: bool = False  # choose nothing: the default weapon at the torso, unless ordered otherwise
    goal: Goal | None = None  # look only one blow ahead, for this
    weapon: str | None = None
    at: str | None = None
    maneuver: Maneuver | None = None
    moves: frozenset[Maneuver] | None = None  # the maneuvers that are open to him
    bypass: bool | None = None
    deceptive: int | None = None
    telegraphic: bool | None = None
    rapid_strike: bool | None = None
    shots: int | None = None  # at a time, where the weapon can fire so many
    defense: Defense = Defense.BEST
    retreat: bool | None = None
    guard: Guard = Guard.WEAPON
    presenting: bool = False
    effort: Effort | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.within(self.deceptive or 0, 0, limits.MODIFIER, "deceptive")
        limits.within(1 if self.shots is None else self.shots, 1, limits.SHOTS, "shots")
        for field, given, known in (
            ("maneuver", {self.maneuver or Maneuver.ATTACK}, STRIKES),
            ("moves", self.moves or set(), _MOVES),
        ):
            if unknown := given - known:
                raise IllegalMove(
                    f"a whole fight can use {', '.join(sorted(known))}, but not {min(unknown)}.", field
                )
        if not self.open_moves & STRIKES:
            raise IllegalMove("moves must leave him some way to strike, such as attack.", "moves")
        if self.effort not in (None, Effort.MIGHTY_BLOWS):
            raise IllegalMove("of extra effort, a whole fight can use only mighty-blows.", "effort")

    @classmethod
    def convert(cls, name: str, value: object) -> object:
        if name != "moves" or value is None:
            return super().convert(name, value)
        names = value if isinstance(value, Iterable) and not isinstance(value, str) else str(value).split(",")
        return frozenset(map(Maneuver, names))

    @property
    def looks_ahead(self) -> bool:
        return not self.plain and self.goal is None

    @property
    def open_moves(self) -> frozenset[Maneuver]:
        return (
            frozenset([self.maneuver]) if self.maneuver else USUAL_MOVES if self.moves is None else self.moves
        )

    @property
    def usual_maneuver(self) -> Maneuver:
        """For one who does not look ahead."""
        return next(each for each in Maneuver if each in self.open_moves & STRIKES)

    @property
    def retreats(self) -> bool:
        """With no map it costs nothing, so whoever plays to win always does."""
        return self.looks_ahead if self.retreat is None else self.retreat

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
