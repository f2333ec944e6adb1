"""Damage types, damage as a weapon table writes it, and figures that differ by type."""

import re
from collections.abc import Mapping
from typing import NamedTuple, Self

from gambeson import dice, limits
from gambeson.dice import Dice
from gambeson.errors import BadInput
from gambeson.names import Choice, Ratio, decimal, plain, ratio, slug


class DamageType(Choice):
    CRUSHING = "cr"
    CUTTING = "cut"
    IMPALING = "imp"
    SMALL_PIERCING = "pi-"
    PIERCING = "pi"
    LARGE_PIERCING = "pi+"
    HUGE_PIERCING = "pi++"
    BURNING = "burn"
    CORROSION = "cor"
    TOXIC = "tox"
    FATIGUE = "fat"

    @classmethod
    def _missing_(cls, value: object) -> Self:
        spelled_out = {slug(member.name): member for member in cls}
        return spelled_out.get(slug(str(value))) or super()._missing_(value)

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", " ")


CR, CUT, IMP, PI_SMALL, PI, PI_LARGE, PI_HUGE, BURN, COR, TOX, FAT = DamageType
PIERCING = frozenset({PI_SMALL, PI, PI_LARGE, PI_HUGE})
POINTED = PIERCING | {IMP}
EDGED = POINTED | {CUT}
KINETIC = EDGED | {CR}

_DAMAGE = re.compile(
    rf"(?:(?P<muscle>sw|thr)(?:ing|ust)? ?(?:\+ ?(?P<extra>\d+d[^ (]*)|(?P<add>[+-] ?\d{{1,5}}))?"
    rf"|(?P<dice>{dice.PATTERN}))"
    r" ?(?:\( ?(?P<divisor>[^)]*?) ?\))? ?"
    r"(?P<type>(?:(?:small|large|huge)[ _-])?[a-z]+(?:(?<=pi)(?:\+\+|[+-]))?)(?P<rest>.*)"
)


class Damage(NamedTuple):
    """`2d-1(2) imp`, or `sw+1 cut`, whose `dice` are added to the wielder's swing."""

    dice: Dice
    type: DamageType
    divisor: Ratio = 1
    muscle: str | None = None  # "sw" or "thr"
    rider: str = ""  # whatever followed the type: "ex", "[2d cut]", "/point"

    @staticmethod
    def parse(text: str) -> "Damage":
        words = " ".join(plain(text).split())
        match = _DAMAGE.fullmatch(words) if len(text) <= limits.TEXT else None
        # Without the second test, "2d" would be read as 2 points of a type called "d".
        if not match or re.fullmatch(rf"{dice.PATTERN}|(sw|thr)[ +\-\d]*", words):
            raise BadInput(
                f"{text[: limits.TEXT]!r} is not damage. Write dice and a type, like 2d+1 cut or sw+1(2) imp."
            )
        rolled = match["dice"] or match["extra"] or f"0{match['add'] or ''}"
        divisor, rider = match["divisor"], match["rest"].strip(" ,")
        if divisor is None and (late := re.fullmatch(r"\(([\d./]+)\)", rider)):
            divisor, rider = late[1], ""
        return Damage(
            Dice.parse(rolled),
            DamageType(match["type"]),
            ratio(1 if divisor is None else divisor, "the armor divisor"),
            match["muscle"],
            rider,
        )

    def __str__(self) -> str:
        amount = str(self.dice)
        if self.muscle:
            amount = self.muscle + ("" if amount == "0" else amount if amount[0] == "-" else f"+{amount}")
        divisor = f"({decimal(self.divisor)})" if self.divisor != 1 else ""
        return f"{amount}{divisor} {self.type}"


class Split(NamedTuple):
    """DR or EP that may differ by damage type. EP may be `math.inf`; every other figure is whole."""

    usual: float
    exceptions: tuple[tuple[DamageType, float], ...] = ()

    @staticmethod
    def of(usual: float, by_type: Mapping[DamageType, float]) -> "Split":
        """A figure for `pi` stands for every size of piercing that has none of its own."""
        sizes = dict.fromkeys(PIERCING, by_type[PI]) if PI in by_type else {}
        figures = {**sizes, **by_type}
        return Split(usual, tuple((kind, figures[kind]) for kind in DamageType if kind in figures))

    @property
    def stated(self) -> dict[DamageType, float]:
        """The figures that differ from the usual one, with `pi` standing for the sizes that share its own."""
        piercing = self.against(PI)
        return {
            kind: self.against(kind)
            for kind in DamageType
            if self.against(kind) != (piercing if kind in PIERCING - {PI} else self.usual)
        }

    def against(self, damage_type: DamageType) -> float:
        for exception, figure in self.exceptions:
            if exception is damage_type:
                return figure
        return self.usual


class Sharpness(Choice):
    BLUNT = "blunt"
    NORMAL = "normal"
    SHARP = "sharp"


class Strike(NamedTuple):
    """All that armor and flesh need to know of the weapon coming at them."""

    dice: Dice
    type: DamageType
    divisor: Ratio = 1
    sharpness: Sharpness = Sharpness.NORMAL
    ep_divisor: Ratio | None = None
    meets_ep: int | None = None
    half_damage: bool = False
    chinks: bool = False
    beam: bool = False
