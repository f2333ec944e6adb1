"""Damage types, damage as a weapon table writes it, and figures that differ by type."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple, Self

from gambeson import limits
from gambeson.engine import dice
from gambeson.engine.dice import Dice
from gambeson.errors import BadInput
from gambeson.names import Choice, Ratio, format_number, normalized_text, parse_ratio, slug, without_brackets


class DamageType(Choice):
    """A type of damage. Its value is the abbreviation that weapon tables use."""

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
        """Accept a type that is spelled out, such as `small piercing`."""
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
    r"(?:(?P<muscle>sw|thr)(?:ing|ust)? ?"  # either "sw", "swing", "thr" or "thrust",
    r"(?:\+ ?(?P<extra>\d+d[^ (]*)|(?P<add>[+-] ?\d{1,5}))?"  # with any "+1d" or "-2",
    rf"|(?P<dice>{dice.PATTERN}))"  # or dice like "2d+1"
    r" ?(?:\( ?(?P<divisor>[^)]*?) ?\))? ?"  # any armor divisor: "(2)"
    r"(?P<type>(?:(?:small|large|huge)[ _-])?[a-z]+(?:(?<=pi)(?:\+\+|[+-]))?)"  # "cut", "pi+", "small piercing"
    r"(?P<rest>.*)"
)


IGNORES_DR = 10**9  # the armor divisor that the books write as infinity


class DamageFlag(Choice):
    """A damage modifier that may be written after the type, such as `ex` for an explosion (B104-111)."""

    EXPLOSION = "ex"
    AREA = "area"
    CONE = "cone"
    NO_KNOCKBACK = "nkb"
    DOUBLE_KNOCKBACK = "dkb"
    NO_WOUNDING = "nw"
    NO_BLUNT_TRAUMA = "nbt"
    DOUBLE_BLUNT_TRAUMA = "dbt"
    # The damage grows with a spell's energy. If what it carries has this flag too, only that part grows.
    PER_POINT = "/point"


LARGE_AREA = frozenset({DamageFlag.EXPLOSION, DamageFlag.AREA, DamageFlag.CONE})
_FLAGS = {"exp": DamageFlag.EXPLOSION, **{flag.value: flag for flag in DamageFlag}}
# "[2d]" or "[2d cut]"
_FRAGMENTS = re.compile(rf" ?\[({dice.PATTERN})(?: cut)?\]")
# What leads to further dice: "linked", "&", "+", "follow-up" or "f/u". Group 1 is set if they are linked.
_CARRIED = re.compile(r"(?:^|[ ,;]+)(?:(linked|&)|\+ ?follow[ -]?up|\+|follow[ -]?up|f/u):? ?(?=\d)")
# "/point", "/2 pts", "per point of energy"
_PER_ENERGY = re.compile(
    r" ?(?:/ ?|\bper )(?P<points>[1-9]\d?)? ?(?:points?(?: of energy)?|pts?|energy|fp)\b"
)
# A spell that is delivered by a blow, like `1d-3 cr +1d/point`. Sheets leave out either type.
_TOUCH_SPELL = re.compile(
    r"(?P<blow>(?:thr(?: ?[+-] ?\d+(?![\dd]))?|\d+d(?: ?[+-] ?\d+(?![\dd]))?))(?: (?P<type>[a-z]+))? ?\+ ?"
    r"(?P<dice>\d+d(?:[+-]\d+)?)(?P<spell> [a-z][^/]*)?(?P<energy>/.*)"
)


class Damage(NamedTuple):
    """Damage as a weapon table writes it: `2d-1(2) imp`, or `sw+1 cut`, whose `dice` add to the wielder's swing."""

    dice: Dice
    type: DamageType
    divisor: Ratio = 1
    muscle: str | None = None  # "sw" or "thr"
    flags: frozenset[DamageFlag] = frozenset()
    fragments: Dice | None = None
    carries: "Damage | None" = None  # further damage that comes with each hit
    # Linked damage meets DR on its own. Otherwise it is a follow-up, which goes in with its carrier.
    is_linked: bool = False
    rider: str = ""  # whatever else followed the type, and is not understood
    energy_step: int = 1  # the points of energy that buy its dice once

    @staticmethod
    def parse(text: str) -> "Damage":
        """Read damage such as `2d+1(2) cut [1d]` or `thr imp + 1d tox`, or raise `BadInput`."""
        words = _touch_spell_as_linked(" ".join(normalized_text(text[: limits.TEXT]).split()))
        fragments = _FRAGMENTS.search(words)
        match = _DAMAGE.fullmatch(_FRAGMENTS.sub("", words, 1)) if len(text) <= limits.TEXT else None
        # Without the second test, "2d" would be read as 2 points of a type called "d".
        if not match or re.fullmatch(rf"{dice.PATTERN}|(sw|thr)[ +\-\d]*", words):
            raise BadInput(
                f"{text[: limits.TEXT]!r} is not damage. Write dice and a type, like 2d+1 cut or sw+1(2) imp."
            )
        dice_text = match["dice"] or match["extra"] or f"0{match['add'] or ''}"
        divisor = match["divisor"]
        rest, carries, is_linked = _split_off_carried(match["rest"])
        # Some sheets write the armor divisor after the type.
        if divisor is None and (late_divisor := re.match(r" ?\(([\d./]+|\u221e|inf)\)", rest)):
            divisor, rest = late_divisor[1], rest[late_divisor.end() :]
        rest, energy_step = _split_off_energy(rest, carries)
        # Split into words, keeping a leading slash: " ex, /sec" gives "ex" and "/sec".
        suffixes = re.findall(r"/?[^ ,/]+", rest)
        if energy_step:
            suffixes.append(DamageFlag.PER_POINT)
        if "inc" in suffixes and not carries:  # incendiary adds a point of burning (B105)
            carries, is_linked = Damage(Dice(0, 1), BURN), True
            suffixes.remove("inc")
        return Damage(
            dice=Dice.parse(dice_text),
            type=DamageType(match["type"]),
            divisor=armor_divisor(1 if divisor is None else divisor),
            muscle=match["muscle"],
            flags=frozenset(_FLAGS[suffix] for suffix in suffixes if suffix in _FLAGS),
            fragments=Dice.parse(fragments[1]) if fragments else None,
            carries=carries,
            is_linked=is_linked,
            rider=" ".join(suffix for suffix in suffixes if suffix not in _FLAGS).replace(" /", "/"),
            energy_step=energy_step or 1,
        )

    @property
    def growing_part(self) -> "Damage | None":
        """The carried damage, if that is the part that grows with a spell's energy."""
        return self.carries if self.carries and DamageFlag.PER_POINT in self.carries.flags else None

    def __str__(self) -> str:
        amount = str(self.dice)
        if self.muscle and amount == "0":
            amount = self.muscle
        elif self.muscle:
            amount = f"{self.muscle}{amount}" if amount.startswith("-") else f"{self.muscle}+{amount}"
        if self.divisor != 1:
            amount += f"({divisor_text(self.divisor)})"
        per_energy = ""
        if DamageFlag.PER_POINT in self.flags and not self.growing_part:
            per_energy = DamageFlag.PER_POINT if self.energy_step == 1 else f"/{self.energy_step} points"
        parts = (
            f"{amount} {self.type}",
            *(flag for flag in DamageFlag if flag in self.flags - {DamageFlag.PER_POINT}),
            per_energy,
            self.fragments and f"[{self.fragments}]",
            self.rider,
            self.carries and f"{'linked' if self.is_linked else '+'} {self.carries}",
        )
        return " ".join(map(str, filter(None, parts))).replace(" /", "/")


NO_DAMAGE = Damage(Dice(0), CR)  # of an attack that only inflicts a condition, or only grabs


def _touch_spell_as_linked(words: str) -> str:
    """Rewrite a touch spell like `1d-3 cr +1d/point` as a blow with linked damage. Other text is unchanged."""
    touch = _TOUCH_SPELL.fullmatch(words)
    if not touch or not _PER_ENERGY.match(touch["energy"]):
        return words
    blow_type = touch["type"] or CR
    spell_type = touch["spell"] or f" {blow_type}"
    return f"{touch['blow']} {blow_type} linked {touch['dice']}{spell_type}{touch['energy']}"


def _split_off_carried(words: str) -> tuple[str, Damage | None, bool]:
    """Return the words before any follow-up or linked damage, that damage, and whether it is linked."""
    if joint := _CARRIED.search(words):
        with suppress(BadInput):
            return words[: joint.start()], Damage.parse(words[joint.end() :]), bool(joint[1])
    return words, None, False


def _split_off_energy(words: str, carries: Damage | None) -> tuple[str, int]:
    """Take a phrase like `/2 points` out of `words`. Return the rest, and the number of points or else 0.

    If it is the carried damage that grows with energy, the points are those of `carries`.
    """
    match = _PER_ENERGY.search(words)
    if carries and DamageFlag.PER_POINT in carries.flags:
        if match:
            raise BadInput("only one part of the damage can be by the point of energy.")
        return words, carries.energy_step
    if not match:
        return words, 0
    if re.search(r"\dd", words[: match.start()]):
        raise BadInput("it is not clear which of the dice are by the point of energy.")
    return words[: match.start()] + words[match.end() :], int(match["points"] or 1)


def armor_divisor(value: object) -> Ratio:
    """Read an armor divisor, which is a number or a word for infinity."""
    return (
        IGNORES_DR
        if without_brackets(normalized_text(str(value))) in ("inf", "\u221e", "ignores dr")
        else parse_ratio(value, "divisor")
    )


def divisor_text(divisor: Ratio) -> str:
    return "inf" if divisor == IGNORES_DR else format_number(divisor)


class ByDamageType(NamedTuple):
    """DR or EP that may differ by damage type. EP may be `math.inf`; every other figure is whole."""

    usual: float
    exceptions: tuple[tuple[DamageType, float], ...] = ()

    @staticmethod
    def of(usual: float, by_type: Mapping[DamageType, float]) -> "ByDamageType":
        """Build one from the usual figure and its exceptions.

        A figure for `pi` serves for every size of piercing that has none of its own.
        """
        sizes = dict.fromkeys(PIERCING, by_type[PI]) if PI in by_type else {}
        figures = {**sizes, **by_type}
        return ByDamageType(usual, tuple((kind, figures[kind]) for kind in DamageType if kind in figures))

    @property
    def stated(self) -> dict[DamageType, float]:
        """The exceptions that a sheet would list. Sizes of piercing that equal `pi` are left out."""
        piercing = self.against(PI)
        return {
            kind: self.against(kind)
            for kind in DamageType
            if self.against(kind) != (piercing if kind in PIERCING - {PI} else self.usual)
        }

    def against(self, damage_type: DamageType) -> float:
        """Return the figure that applies to this type of damage."""
        for exception, figure in self.exceptions:
            if exception is damage_type:
                return figure
        return self.usual


class Sharpness(Choice):
    """How keen a weapon's edge or point is, which scales the Edge Protection that it meets."""

    BLUNT = "blunt"
    NORMAL = "normal"
    SHARP = "sharp"


class HitRole(Choice):
    """The part that a hit plays in its blow: the weapon itself, damage that it carries, or a fragment."""

    HIT = "hit"
    FOLLOW_UP = "follow-up"
    LINKED = "linked"
    FRAGMENT = "fragment"


CARRIED_ROLES = frozenset({HitRole.FOLLOW_UP, HitRole.LINKED})


class Strike(NamedTuple):
    """One hit's damage as it arrives: its final dice and type, and all else that armor and wounding depend on."""

    dice: Dice
    type: DamageType
    divisor: Ratio = 1
    sharpness: Sharpness = Sharpness.NORMAL
    ep_divisor: Ratio | None = None  # divides Edge Protection, if it is more than `divisor`
    meets_ep: int | None = None  # replaces the Edge Protection of any armor
    half_damage: bool = False  # for range
    is_half_resisted: bool = False  # a resistance roll has halved it
    is_harmless: bool = False  # it has no damage for any rule to add to, like a gaze or a resisted poison
    chinks: bool = False
    beam: bool = False
    flags: frozenset[DamageFlag] = frozenset()
    tags: frozenset[str] = frozenset()  # what it is made of or charged with: silver, fire, holy
    role: HitRole = HitRole.HIT
    pellets: int = 1  # the pellets that strike as one mass, which multiply both the dice and the armor
    yards: int = 0  # from the center of its explosion
    explodes: bool = False  # it is an explosive follow-up
    is_inside: bool = False  # its carrier has taken it past all armor

    def at_distance(self, yards: int) -> "Strike":
        """Return an explosion's strike on someone who is that far from its center, which has no armor divisor."""
        return self._replace(yards=yards, divisor=1)

    @property
    def bursts_inside(self) -> bool:
        """Tell whether this is an explosion that goes off inside the victim (B414)."""
        return self.explodes and self.is_inside
