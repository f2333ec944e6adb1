"""The traits that matter in a fight: one row each, with how a sheet lists it and what it does.

A trait whose effect is more than its row can say is named by one function in `rules/`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from gambeson.model.body import HEAD, Region
from gambeson.model.harm import Peril


@dataclass(frozen=True, eq=False)
class Row:
    name: str
    page: str  # with `cost`, what a translated sheet keeps
    cost: int | None  # points, or points a level
    least_level: int = 0  # 0 if it has no levels
    is_tolerance: bool = False  # listed as a kind of Injury Tolerance
    also: tuple[str, ...] = ()  # other spellings
    twins: tuple[str, ...] = ()  # other traits with the same page and cost

    helps: Mapping[Peril, int] = field(default_factory=dict)  # added to these rolls, a level
    lacks: frozenset[Region] = frozenset()  # the places that are no worse to be hit in than the torso
    divides: tuple[int, ...] = ()  # what imp, pi++, pi+, pi and pi- are divided by, in place of multiplying


_FALLS = (Peril.KNOCKDOWN, Peril.FALL)
_FAINTS = (Peril.KNOCKOUT, Peril.CONSCIOUSNESS)
_ORGANS = HEAD | {Region.NECK, Region.VITALS, Region.GROIN}


def _missing(part: str, cost: int, *regions: Region) -> Row:
    return Row(f"No {part}", "B61", cost, is_tolerance=True, lacks=frozenset(regions))


class Trait(Enum):
    COMBAT_REFLEXES = Row("Combat Reflexes", "B43", 15)
    HIGH_PAIN_THRESHOLD = Row("High Pain Threshold", "B59", 10, helps=dict.fromkeys(_FALLS, 3))
    LOW_PAIN_THRESHOLD = Row(
        "Low Pain Threshold", "B142", -10, twins=("Lifebane",), helps=dict.fromkeys(_FALLS, -4)
    )
    HARD_TO_KILL = Row("Hard to Kill", "B58", 2, least_level=1, helps={Peril.DEATH: 1})
    HARD_TO_SUBDUE = Row("Hard to Subdue", "B59", 2, least_level=1, helps=dict.fromkeys(_FAINTS, 1))
    WEAPON_MASTER = Row("Weapon Master", "B99", 0)
    TRAINED_BY_A_MASTER = Row("Trained by a Master", "B93", 30, twins=("Terror",))
    SHIELD_WALL_TRAINING = Row("Shield-Wall Training", "MA51", None)

    UNLIVING = Row("Unliving", "B61", 20, is_tolerance=True, divides=(1, 1, 2, 3, 5))
    HOMOGENOUS = Row(
        "Homogenous",
        "B60",
        40,
        is_tolerance=True,
        also=("Homogeneous",),
        lacks=_ORGANS,
        divides=(2, 2, 3, 5, 10),
    )
    DIFFUSE = Row("Diffuse", "B60", 100, is_tolerance=True, lacks=_ORGANS)
    DAMAGE_REDUCTION = Row("Damage Reduction", "P53", 25, least_level=2, is_tolerance=True)
    NO_BRAIN = _missing("Brain", 5, *HEAD)
    NO_EYES = _missing("Eyes", 5, Region.EYE)
    NO_HEAD = _missing("Head", 7, *HEAD)
    NO_NECK = _missing("Neck", 5, Region.NECK)
    NO_VITALS = _missing("Vitals", 5, Region.VITALS, Region.GROIN)

    def __init__(self, row: Row) -> None:
        self.row = row

    __hash__ = object.__hash__  # Enum's own is several times slower, and the rules look traits up often

    def __repr__(self) -> str:
        return f"Trait.{self.name}"

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return getattr, (Trait, self.name)  # by name, since a copy of its row would be no member's

    def __str__(self) -> str:
        return self.row.name

    def at(self, level: int) -> str:
        """As a fighter file writes it."""
        return f"{self} {level}" if self.row.least_level else str(self)
