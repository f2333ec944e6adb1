"""The fighters and rules that the page works with. A request names them by key, and never by a path."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from gambeson import data, limits
from gambeson.errors import BadInput, reading
from gambeson.files.build import fighter_from
from gambeson.files.fighters import load_document, read_fighter_file
from gambeson.files.rulesets import rules_from
from gambeson.files.text import Document
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.names import choose, slug
from gambeson.table.referee import Referee
from gambeson.table.store import Store

_OWN = re.compile(r"my-([0-9]{1,9})")


class Sheet(NamedTuple):
    key: str
    document: Document
    fighter: Fighter
    revision: int | None  # None for a bundled example


class Campaign:
    def __init__(self, store: Store) -> None:
        self.store = store

    def own_fighters(self) -> dict[str, str]:
        return {f"my-{number}": name for number, name in self.store.fighters()}

    def names(self) -> dict[str, str]:
        """Every fighter's name by key, the user's own first."""
        return self.own_fighters() | {name: name.title() for name in data.examples("fighters")}

    def sheet(self, key: str, field: str = "fighter") -> Sheet:
        """By key, or by name."""
        if own := _OWN.fullmatch(key):
            text, revision = self.store.fighter(int(own[1]))
            return Sheet(key, json.loads(text), _built(text), revision)
        if slug(key) in data.examples("fighters"):
            return Sheet(slug(key), *_bundled(slug(key)), None)
        return self.sheet(choose("fighter", key, {name: each for each, name in self.names().items()}, field))

    def fighter(self, key: str, field: str = "fighter") -> Fighter:
        return self.sheet(key, field).fighter

    def add(self, documents: list[Document]) -> list[str]:
        return [f"my-{number}" for number in self.store.add_fighters([_checked(each) for each in documents])]

    def upload(self, files: Mapping[str, bytes], answers: Document) -> list[str]:
        """A file that corrects a sheet needs that sheet in the same upload."""
        corrected = set()

        def sheet_named(path: str) -> bytes:
            name = PurePosixPath(path).name
            if name not in files:
                raise BadInput("the page opens no other file. Drop that sheet in together with this one.")
            corrected.add(name)
            return files[name]

        documents: dict[str, Document] = {}
        for name in sorted(files, key=lambda name: not name.lower().endswith(".toml")):
            if name not in corrected:
                with reading(name):
                    documents[name] = read_fighter_file(
                        files[name], PurePosixPath(name).stem, sheet_named, answers
                    )
                    _checked(documents[name])
        return self.add(list(documents.values()))

    def change(self, sheet: Sheet, revision: int, document: Document) -> str:
        """Returns the key, which is a new one if the sheet was a bundled example."""
        if sheet.revision is None:
            return self.add([document])[0]
        self.store.change_fighter(_number(sheet), revision, *_checked(document))
        return sheet.key

    def remove(self, sheet: Sheet) -> None:
        if sheet.revision is None:
            raise BadInput("A bundled example cannot be removed.")
        self.store.remove_fighter(_number(sheet))

    def rules(self, preset: str | None = None, options: Mapping[str, object] | None = None) -> Ruleset:
        """The table's own rules, or a preset; with any options changed."""
        document = {"base": preset} if preset else self.store.rules()[0]
        name = document.get("base", "house") if document.keys() <= {"base"} else "this table"
        return rules_from({**document, **(options or {})}, f"{name}, changed" if options else name)

    def referee(self) -> Referee:
        return Referee(lru_cache(self.fighter), self.rules())


def _number(sheet: Sheet) -> int:
    return int(sheet.key.removeprefix("my-"))


def _checked(document: Document) -> tuple[str, Document]:
    fighter = fighter_from(document)
    for what, number in (
        ("weapons", fighter.weapons),
        ("pieces of armor", fighter.armor),
        ("places", fighter.body.places),
    ):
        limits.within(len(number), 0, limits.PAGE_PIECES, f"in the page, the number of {what}")
    return fighter.name, json.loads(json.dumps(document, default=str), parse_constant=lambda _: "inf")


@lru_cache(maxsize=256)
def _built(document: str) -> Fighter:
    """One object for each document, so that odds already worked out for him are found again."""
    return fighter_from(json.loads(document))


@lru_cache
def _bundled(name: str) -> tuple[Document, Fighter]:
    return load_document(name)
