"""Knowing a trait: by its English name, or in any language by its page and cost."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gambeson.model.traits import Trait
from gambeson.names import slug

_TOLERANCE = "injury-tolerance"
_TOLERANCE_PAGES = {"B60", "B61"}


class Listed(NamedTuple):
    """A trait, or one of its modifiers, as a sheet lists it."""

    name: str
    level: int = 0
    notes: str = ""
    pages: str = ""
    cost: float = 0
    cost_a_level: float = 0
    modifiers: tuple["Listed", ...] = ()

    @property
    def page(self) -> str:
        return self.pages.partition(",")[0].strip()


def traits_in(texts: Iterable[str]) -> dict[Trait, int]:
    """The traits named in texts such as `Hard to Kill 2` or `Injury Tolerance (No Blood, Unliving)`."""
    found = {}
    for text in texts:
        words = slug(re.sub(r"[^\w\s-]", " ", text))
        lead = "(?:^|-)" if words.startswith(_TOLERANCE) else "^"
        for trait in Trait:
            names = "|".join(map(slug, (trait.row.name, *trait.row.also)))
            if match := re.search(rf"{lead}(?:{names})(?:-(\d{{1,2}}))?(?:-|$)", words):
                found[trait] = _level(trait, int(match[1] or 1))
    return found


def trait_names(traits: Iterable[Listed], notes: list[str]) -> list[str]:
    """A fighter file's `traits`, from a sheet's."""
    found: dict[Trait, int] = {}
    for listed in traits:
        for trait, level in (_by_name(listed) or _by_page(listed, notes)).items():
            found[trait] = max(found.get(trait, 0), level, _level(trait, listed.level))
    return [trait.at(level) for trait, level in found.items()]


def _level(trait: Trait, level: int) -> int:
    return max(trait.row.least_level, level) if trait.row.least_level else 1


def _by_name(listed: Listed) -> dict[Trait, int]:
    if not slug(listed.name).startswith(_TOLERANCE):
        return traits_in([listed.name])
    return traits_in([" ".join([listed.name, *(each.name for each in listed.modifiers), listed.notes])])


def _by_page(listed: Listed, notes: list[str]) -> dict[Trait, int]:
    if slug(listed.name).startswith(_TOLERANCE):  # in English, and of a kind that changes nothing here
        return {}
    is_tolerance = listed.page in _TOLERANCE_PAGES
    found = {}
    for part in (listed, *listed.modifiers) if is_tolerance else (listed,):
        fits = [trait for trait in Trait if _fits(trait, part, listed is not part)]
        cost = f"{part.page or listed.page}, {part.cost or part.cost_a_level:g} points"
        if len(fits) > 1:
            names = ", ".join(map(str, fits))
            notes.append(
                f"{part.name} ({cost}) is not applied: it could be any of {names}. Add it to `traits`."
            )
        elif fits and not any(slug(part.name).startswith(slug(twin)) for twin in fits[0].row.twins):
            found[fits[0]] = 1
            notes.append(f"{part.name} is read as {fits[0]}, from its page and cost ({cost}).")
    return found


def _fits(trait: Trait, listed: Listed, is_modifier: bool) -> bool:
    row = trait.row
    if is_modifier:
        return row.is_tolerance and not row.least_level and listed.cost == row.cost
    costs = (0, row.cost) if row.least_level else (row.cost, 0)
    # With no cost of its own, a trait is priced by its modifiers.
    is_priced = row.cost != 0 or bool(listed.modifiers)
    return listed.page == row.page and (listed.cost, listed.cost_a_level) == costs and is_priced
