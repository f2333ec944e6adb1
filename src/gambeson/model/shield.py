"""Shields and the tables of what they cover."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from gambeson.model.body import Side
from gambeson.model.choices import Direction

LARGE = 3  # the DB from which a shield hampers its bearer


class CoverEntry(NamedTuple):
    """A chance in 6, and the stars that raise it when the bearer presents his shield side."""

    chance: int
    stars: int = 0


@dataclass(frozen=True, eq=False, slots=True)
class CoverTable:
    """Written for a shield on the left arm. Each row has an entry for weapon guard, then complete guard."""

    name: str
    rows: Mapping[str, tuple[CoverEntry, CoverEntry]]
    faces: frozenset[Direction]
    slung: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Shield:
    name: str
    table: CoverTable
    db: int
    dr: int
    hp: int
    slab_dr: int  # differs from `dr` only for the Basic Set's shields, which are on another scale
    skill: int
    arm: Side = Side.LEFT
    large: bool = False
    hand_dr: int = 0
    block_bonus: int = 0
    other_table: CoverTable | None = None  # on his back if `table` is in hand, and the other way about
