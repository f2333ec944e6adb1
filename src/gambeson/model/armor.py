"""Pieces of armor, and the layers that they become under a ruleset."""

from dataclasses import dataclass
from typing import NamedTuple

from gambeson.model.choices import ALL_ROUND, Direction
from gambeson.model.damage import Split
from gambeson.names import Choice


class ArmorKind(Choice):
    FLEXIBLE = "flexible"
    SEMI_FLEXIBLE = "semi-flexible"
    HARD = "hard"
    VERY_HARD = "very-hard"
    MAIL = "mail"
    NATURAL = "natural"


WOVEN = frozenset({ArmorKind.MAIL, ArmorKind.FLEXIBLE})  # flexible in the book's sense, and weak to points


class Reworked(NamedTuple):
    dr: Split
    ep: Split


@dataclass(frozen=True, slots=True)
class Armor:
    """One piece, with the book's figures."""

    name: str
    kind: ArmorKind
    dr: Split
    covers: frozenset[str] = frozenset()  # ids of spots on the wearer's body
    flexible: bool = False
    pd: Split | None = None
    reworked: Reworked | None = None
    dr_3e: Split | None = None
    faces: frozenset[Direction] = ALL_ROUND
    kind_reason: str = "stated"


class Depth(Choice):
    """Where a layer lies, from the outside in."""

    SHIELD = "shield"
    WORN = "worn"
    NATURAL = "natural"
    BONE = "bone"  # the skull's own DR


class Layer(NamedTuple):
    """One thing between a blow and the flesh, with its figures against that blow's type."""

    name: str
    depth: Depth
    dr: int
    book_dr: int
    ep: float = 0
    pd: int = 0
    flexible: bool = False
