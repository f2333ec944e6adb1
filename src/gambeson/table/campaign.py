"""The fighters and rules that the page works with. A request names them by key, and never by a path."""

import json
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from gambeson import data, limits
from gambeson.errors import BadInput, NotFound
from gambeson.files.build import fighter_from
from gambeson.files.fighters import load_document
from gambeson.files.rulesets import rules_from
from gambeson.files.text import Document
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.names import choose, slug
from gambeson.rules import stats
from gambeson.table.patches import difference, patched, tidy
from gambeson.table.referee import Referee
from gambeson.table.store import Fight, Record, Store

_OWN = re.compile(r"my-([0-9]{1,9})")


class UnusableRules(BadInput):
    """The table's saved rules have something that this version does not know."""


class Sheet(NamedTuple):
    key: str
    document: Document
    fighter: Fighter
    record: Record | None  # None for a bundled example

    @property
    def revision(self) -> int:
        return self.record.revision if self.record else 0


class Campaign:
    def __init__(self, store: Store) -> None:
        self.store = store

    def own_fighters(self) -> dict[str, str]:
        return {f"my-{number}": name for number, name, _ in self.store.fighters()}

    def examples(self) -> dict[str, str]:
        """Those that the user has not made his own."""
        taken = {slug(name) for name in self.own_fighters().values()}
        return {name: name.title() for name in data.examples("fighters") if name not in taken}

    def names(self) -> dict[str, str]:
        """Every fighter's name by key, the user's own first."""
        return self.own_fighters() | self.examples()

    def usual_pair(self, *examples: str) -> list[str]:
        """Two fighters to start a page with: the user's own, as far as he has any."""
        return [*self.own_fighters(), *(key for key in examples if key in self.examples())][:2]

    def sheet(self, key: str, field: str = "fighter") -> Sheet:
        """By key, or by name. The user's own comes before an example of the same name."""
        if not _OWN.fullmatch(key):
            key = choose("fighter", key, {name: each for each, name in reversed(self.names().items())}, field)
        sheet = self._kept(key)
        if sheet.record and sheet.record.removed:
            raise NotFound(f"{sheet.fighter} has been removed.", field)
        return sheet

    def in_fights(self, key: str) -> Sheet:
        """A fight keeps a fighter who is removed, and follows an example that the user has made his own."""
        adopted = (number for number, _, identity in self.store.fighters() if identity == _adopted(key))
        return self._kept(key if _OWN.fullmatch(key) else next((f"my-{number}" for number in adopted), key))

    def fighter(self, key: str, field: str = "fighter") -> Fighter:
        return self.sheet(key, field).fighter

    def add(self, document: Document) -> str:
        """Adding the very same fighter twice keeps one."""
        document = checked(document)
        same = (
            key
            for key, name in self.own_fighters().items()
            if name == document["name"] and self._kept(key).document == document
        )
        return next(same, None) or self.save(Record(document, {}))

    def save(self, record: Record, file: bytes | None = None) -> str:
        checked(record.document)
        return f"my-{self.store.save_fighter(record, file)}"

    def change(self, sheet: Sheet, revision: int, document: Document) -> str:
        """Keep the changes as corrections. Returns the key, which is a new one if the sheet was a bundled example."""
        document = checked(document)
        self.check_name(document["name"], sheet.key)
        record = sheet.record or Record(
            checked(sheet.document), {}, _adopted(sheet.key) if slug(document["name"]) == sheet.key else None
        )
        return self.save(record._replace(corrections=difference(record.sheet, document), revision=revision))

    def check_name(self, name: str, key: str = "") -> None:
        own = self.own_fighters()
        if own.get(key) != name and any(
            slug(other) == slug(name) and each != key for each, other in own.items()
        ):
            raise BadInput(f"You already have a fighter called {name}. Give this one another name.", "name")

    def remove(self, sheet: Sheet) -> None:
        if not sheet.record or sheet.record.number is None:
            raise BadInput("A bundled example cannot be removed.")
        self.store.remove_fighter(sheet.record.number)

    def rules(self, preset: str | None = None, options: Mapping[str, object] | None = None) -> Ruleset:
        """The table's own rules, or a preset; with any options changed."""
        document = {"base": preset} if preset else self.store.rules()[0]
        name = document.get("base", "house") if document.keys() <= {"base"} else "this table"
        try:
            rules = rules_from(document, name)
        except BadInput as error:
            if preset:
                raise
            raise UnusableRules(
                f"The table's saved rules cannot be used: {error}\nSave them again on the Rules page."
            ) from None
        return rules_from({**document, **options}, f"{name}, changed") if options else rules

    def referee(self) -> Referee:
        sheets = cache(self.in_fights)
        return Referee(lambda key: sheets(key).fighter, self.rules())

    def fight(self, number: int) -> Fight:
        """With its fighters as their sheets now have them."""
        fight = self.store.fight(number)
        return fight._replace(encounter=self.referee().up_to_date(fight.encounter))

    def _kept(self, key: str) -> Sheet:
        if not (own := _OWN.fullmatch(key)):
            return Sheet(key, *_bundled(key), None)
        record = self.store.fighter(int(own[1]))
        return Sheet(key, document := record.document, _built(json.dumps(document)), record)


def checked(document: Document) -> Document:
    """As it will be stored, once it is known to work on every page under either edition."""
    fighter = fighter_from(document)
    for what, number in (
        ("weapons", fighter.weapons),
        ("pieces of armor", fighter.armor),
        ("places", fighter.body.places),
    ):
        limits.within(len(number), 0, limits.PAGE_PIECES, f"in the page, the number of {what}")
    for weapon in fighter.weapons:
        stats.damage_dice(fighter, weapon, Ruleset())
    return patched(
        tidy(json.loads(json.dumps(document, default=str), parse_constant=lambda _: "inf")), {}
    ) | {"name": fighter.name}


def _adopted(example: str) -> str:
    return f"example:{example}"


@lru_cache(maxsize=256)
def _built(document: str) -> Fighter:
    """One object for each document, so that odds already worked out for him are found again."""
    return fighter_from(json.loads(document))


@lru_cache
def _bundled(name: str) -> tuple[Document, Fighter]:
    return load_document(name)
