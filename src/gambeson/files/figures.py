"""Reading the figures that books and sheets write in shorthand: split DR, ranges, parry codes, traits."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.model.armor import ArmorKind
from gambeson.model.damage import BURN, COR, CR, CUT, IMP, PIERCING, TOX, DamageType, Split
from gambeson.model.fighter import LEVELED, Trait
from gambeson.model.situation import FRONT_HEXES
from gambeson.names import plain, slug

_TYPE_WORDS = {
    r"\bcr\b|crush": {CR},
    r"\bcut": {CUT},
    r"\bimp": {IMP},
    r"\bpi\b|pierc|bullet": set(PIERCING),
    r"burn|fire|heat|flame": {BURN},
    r"\bcor\b|corros|acid": {COR},
    r"\btox|poison": {TOX},
}
_AGAINST = r"(?:vs\.?|versus|against) (?P<types>[a-z][a-z ,/&-]*)"
_ADJUSTMENTS = (
    rf"(?P<add>[+-]\d{{1,4}}) ?dr {_AGAINST}",
    rf"dr ?(?P<add>[+-]\d{{1,4}}) {_AGAINST}",
    rf"reduce dr by (?P<less>\d{{1,4}}) {_AGAINST}",
    rf"(?<![\d+-])(?P<final>\d{{1,4}}) ?dr {_AGAINST}",
    rf"dr ?(?P<final>\d{{1,4}}) {_AGAINST}",
)


def figure(value: object, what: str = "DR") -> float:
    """A whole number from 0 up; EP may also be `inf`."""
    text = plain(str(value))
    if what == "EP" and text in ("inf", "infinite", "infinity", "\u221e"):
        return math.inf
    if not re.fullmatch(r"\d{1,9}(\.0+)?", text):
        also = " or inf" if what == "EP" else ""
        raise BadInput(f"{what} must be a whole number from 0 up{also}, not {text[:40]!r}", what.lower())
    return limits.within(int(float(text)), 0, limits.FIGURE, what)


def split(value: object, what: str = "DR") -> Split:
    """One number, or a table such as `{all = 4, cr = 2}` of final figures."""
    if not isinstance(value, dict):
        if "/" in str(value):
            raise BadInput(f"say which types a split {what} is for, like {{ all = 4, cr = 2 }}")
        return Split(figure(value, what))
    figures = {slug(key): figure(each, what) for key, each in value.items()}
    usual = figures.pop("all", 0)
    return Split.of(usual, {DamageType(key): each for key, each in figures.items()})


def split_table(usual: int, by_type: dict[DamageType, int]) -> int | dict[str, int]:
    """The inverse of `split`, for writing a fighter file."""
    usual = max(0, usual)
    exceptions = {kind: max(0, each) for kind, each in by_type.items() if max(0, each) != usual}
    if len({exceptions.get(kind) for kind in PIERCING}) == 1:
        exceptions = {kind: each for kind, each in exceptions.items() if kind not in PIERCING or kind == "pi"}
    return {"all": usual, **{kind.value: each for kind, each in exceptions.items()}} if exceptions else usual


def book_dr(text: str, kind: ArmorKind, notes: str = "") -> dict[str, Any]:
    """The fields of a piece whose DR is written as the armor tables do: `4`, `4/2*` or `5F`.

    The lower figure of a split is for crushing (B283); but on ballistic cloth the higher is for piercing
    and cutting alone (B284).
    """
    bare = re.sub(r"\[\w{0,20}\]|^'|^dr|\s", "", plain(text))
    match = re.fullmatch(r"(\d{1,5})(?:[.,]0+)?\*?(?:/(\d{1,5}))?([*fd]{0,3})", bare)
    if not match or int(match[2] or 0) > int(match[1]):
        is_date = re.search(r"\d[-/.]\d+[-/.]\d|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", bare)
        hint = "A spreadsheet may have turned it into a date." if is_date else "Write it like 4 or 4/2*."
        raise BadInput(f"{text[:40]!r} is not a DR. {hint}", "dr")
    high, low = int(match[1]), int(match[2] or match[1])
    noted = splits_in_notes(notes, high)
    if noted or high == low:
        dr = split_table(high, noted)
    elif kind is ArmorKind.FLEXIBLE:
        dr = split_table(low, dict.fromkeys((CUT, *sorted(PIERCING)), high))
    else:
        dr = split_table(high, {CR: low})
    marks = {"flexible": "*" in bare, "faces": "f" in match[3] and sorted(map(str, FRONT_HEXES))}
    return {"dr": dr, **{field: value for field, value in marks.items() if value}}


def types_named(text: str) -> list[DamageType]:
    """The damage types in words like `piercing and cutting`, `non-crushing` or `Heat & Fire`."""
    words = plain(text)
    named = {kind for pattern, kinds in _TYPE_WORDS.items() if re.search(pattern, words) for kind in kinds}
    is_inverted = bool(named) and bool(re.match(r"non\b|all but|other than", words))
    return [kind for kind in DamageType if (kind in named) != is_inverted]


def splits_in_notes(notes: str, dr: int) -> dict[DamageType, int]:
    """The final DR, by type, that prose such as `-2 DR vs. crushing` gives a piece of DR `dr`."""
    found: dict[DamageType, int] = {}
    for pattern in _ADJUSTMENTS:
        for match in re.finditer(pattern, " ".join(plain(notes).split())):
            parts = match.groupdict()
            final = int(parts.get("final") or dr + int(parts.get("add", 0)) - int(parts.get("less", 0)))
            found = dict.fromkeys(types_named(parts["types"]), max(0, final)) | found
    return found


def yards(value: object) -> tuple[int | None, int]:
    """Half-damage and maximum range, from `150/1,600`, `[150, 1600]` or a lone maximum."""
    text = "/".join(map(str, value)) if isinstance(value, list) else str(value)
    match = re.fullmatch(
        r"(?:(\d{1,9})(?:\.\d+)?/|-/)?(\d{1,9})(?:\.\d+)?", re.sub(r"[,\s]", "", plain(text))
    )
    if not match or int(match[1] or 0) > int(match[2]):
        raise BadInput(f'{text[:40]!r} is not a range. Write half-damage and maximum yards, like "150/200".')
    return int(match[1] or 0) or None, int(match[2])


class ParryCode(NamedTuple):
    number: int
    unbalanced: bool = False
    fencing: bool = False


def parry_code(value: object) -> ParryCode | None:
    """`0`, `-1`, `13U` or `11F`; None for anything else, such as `No`."""
    match = re.match(r"([+-]?\d{1,3})(?!\d) ?([uf]*)", plain(str(value)))
    return ParryCode(int(match[1]), "u" in match[2], "f" in match[2]) if match else None


def leading_number(value: object, default: int = 0) -> int:
    match = re.match(r"[+-]?\d{1,9}", plain(str(value)).replace(",", ""))
    return int(match[0]) if match else default


def attributes(written: Mapping[str, str]) -> dict[str, int]:
    """A fighter file's `st`, `dx` and `ht`. Too much rests on them for a guess."""
    scores = {name: leading_number(written.get(name, ""), default=-1) for name in ("ST", "DX", "HT")}
    if missing := [name for name, score in scores.items() if score < 0]:
        raise BadInput(f"the character has no score for {', '.join(missing)}.")
    return {name.lower(): score for name, score in scores.items()}


def noted_db(notes: str) -> int:
    """From `DB 2` or `+2 DB`; 0 if neither is there."""
    noted = re.search(r"\bDB:? ?\+?(\d)\b|\+(\d) DB\b", notes)
    return int(noted[1] or noted[2]) if noted else 0


def trait_labels(traits: Iterable[tuple[str, int]]) -> list[str]:
    """A fighter file's `traits`, from the text and level of each of a sheet's."""
    found = {}
    for text, level in traits:
        for trait, least in traits_in([text]).items():
            found[trait] = f"{trait.label} {max(least, level)}" if trait in LEVELED else trait.label
    return list(found.values())


def traits_in(texts: Iterable[str]) -> dict[Trait, int]:
    """The traits named in texts such as `Hard to Kill 2` or `Injury Tolerance (No Blood, Unliving)`."""
    found = {}
    for text in texts:
        words = slug(re.sub(r"[^\w\s-]", " ", text)).replace("homogeneous", "homogenous")
        for trait in Trait:
            lead = "(?:^|-)" if words.startswith("injury-tolerance") else "^"
            if match := re.search(rf"{lead}{trait}(?:-(\d{{1,2}}))?(?:-|$)", words):
                least = 2 if trait is Trait.DAMAGE_REDUCTION else 1
                found[trait] = max(least, int(match[1] or 1)) if trait in LEVELED else 1
    return found
