"""Everything that the page keeps, in one SQLite file. Each change is one transaction.

Whatever can be edited has a revision, and a change names the revision that it was made from.
So a second tab or a double click is told that it is out of date, and overwrites nothing.
"""

import json
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from gambeson.errors import BadInput, LaterFormat, NotFound, OutOfDate
from gambeson.files.text import Document
from gambeson.table import formats
from gambeson.table.deltas import Json, applied, delta, inflated, packed, unpacked
from gambeson.table.encounter import Encounter
from gambeson.table.patches import Patch, patched

ENCOUNTER = TypeAdapter(Encounter)
_NEXT_TOUCH = "(SELECT coalesce(max(touched), 0) + 1 FROM fights)"


class Entry(NamedTuple):
    """A step of a fight, as the log has it."""

    headline: str
    working: list[str]
    passes_turn: bool = False  # and does no more


class Fight(NamedTuple):
    id: int
    name: str
    head: int  # the step that it stands at; those after it, up to `last`, can be redone
    last: int
    revision: int
    encounter: Encounter


class Record(NamedTuple):
    """A fighter as he is kept."""

    sheet: Document
    corrections: Patch
    identity: str | None = None  # the sheet's own id
    file_name: str | None = None
    format: int = formats.FORMAT  # that he was read under
    number: int | None = None
    revision: int = 0
    removed: bool = False

    @property
    def document(self) -> Document:
        return patched(self.sheet, self.corrections)


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "gambeson.sqlite3"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with self.transaction() as db:
                found = db.execute("PRAGMA user_version").fetchone()[0]
                if found == 0:
                    formats.create(db)
                elif found == 1:
                    formats.migrate(db, self.path)
            if found == 1:
                with closing(sqlite3.connect(self.path)) as db:
                    db.execute("VACUUM")
        except (OSError, sqlite3.Error) as error:
            way_forward = "Move it away to start afresh, and restore a backup; or try another --data-dir."
            raise BadInput(f"{self.path} cannot be opened: {error}. {way_forward}") from None
        if found > formats.FORMAT:
            raise LaterFormat(
                f"{self.path} was saved by a later Gambeson (format {found}). Upgrade to open it."
            )

    @contextmanager
    def transaction(self, begin: str = "BEGIN IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=20, isolation_level=None)) as db:
            db.execute(begin)
            yield db
            db.execute("COMMIT")  # closing without it rolls back

    def rows(self, query: str, *values: object) -> list[Any]:
        with self.transaction("BEGIN") as db:
            return db.execute(query, values).fetchall()

    def _update(self, statement: str, *values: object) -> None:
        with self.transaction() as db:
            if not db.execute(statement, values).rowcount:
                raise OutOfDate

    def basis(self) -> str:
        """It changes whenever the rules or any fighter do."""
        [row] = self.rows("SELECT (SELECT revision FROM rules), coalesce(sum(revision), 0) FROM fighters")
        return ".".join(map(str, row))

    # Fighters

    def fighters(self) -> list[tuple[int, str, str | None]]:
        """Each one's number, name and identity."""
        return self.rows("SELECT id, name, identity FROM fighters WHERE NOT removed ORDER BY name, id")

    def fighter(self, number: int) -> Record:
        """A removed fighter is still found, for the fights he was in."""
        query = "SELECT sheet, corrections, identity, file_name, format, id, revision, removed FROM fighters WHERE id=?"
        for sheet, corrections, *rest in self.rows(query, number):
            return Record(json.loads(sheet), json.loads(corrections), *rest)
        raise NotFound("There is no such fighter.")

    def file(self, number: int) -> bytes | None:
        [(content,)] = self.rows("SELECT file FROM fighters WHERE id = ?", number)
        return inflated(content) if content else None

    def save_fighter(self, record: Record, file: bytes | None = None) -> int:
        """A new one, or the next revision of one. With no `file`, the one that he has is kept."""
        document = record.document
        values = [
            document["name"],
            *map(json.dumps, (document, *record[:2])),
            *record[2:5],
            file and zlib.compress(file),
        ]
        if record.number is not None:
            self._update(
                "UPDATE fighters SET name = ?, document = ?, sheet = ?, corrections = ?, identity = ?, file_name = ?, "
                "format = ?, file = coalesce(?, file), revision = revision + 1 "
                "WHERE id = ? AND revision = ? AND NOT removed",
                *values,
                record.number,
                record.revision,
            )
            return record.number
        with self.transaction() as db:
            columns = (
                "name, document, sheet, corrections, identity, file_name, format, file, revision, removed"
            )
            return (
                db.execute(
                    f"INSERT INTO fighters ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?)",
                    [*values, record.removed],
                ).lastrowid
                or 0
            )

    def remove_fighter(self, number: int) -> None:
        self._update("UPDATE fighters SET removed = 1, revision = revision + 1 WHERE id = ?", number)

    # Rules

    def rules(self) -> tuple[Document, int]:
        [(document, revision)] = self.rows("SELECT document, revision FROM rules")
        return json.loads(document), revision

    def change_rules(self, revision: int, document: Document) -> None:
        self._update(
            "UPDATE rules SET document = ?, revision = revision + 1 WHERE revision = ?",
            json.dumps(document),
            revision,
        )

    # Fights

    def fights(self) -> list[tuple[int, str]]:
        return self.rows("SELECT id, name FROM fights ORDER BY id DESC")

    def fight_in_play(self) -> int | None:
        return next(
            (number for (number,) in self.rows("SELECT id FROM fights ORDER BY touched DESC LIMIT 1")), None
        )

    def add_fight(self, name: str) -> int:
        with self.transaction() as db:
            return (
                db.execute(
                    f"INSERT INTO fights VALUES (NULL, ?, 0, 0, 0, '{{}}', {_NEXT_TOUCH})", [name]
                ).lastrowid
                or 0
            )

    def rename_fight(self, number: int, name: str) -> None:
        self._update("UPDATE fights SET name = ? WHERE id = ?", name, self.fight(number).id)

    def delete_fight(self, number: int, revision: int | None = None) -> None:
        with self.transaction() as db:
            _fight(db, number, revision)
            db.execute("DELETE FROM steps WHERE fight = ?", [number])
            db.execute("DELETE FROM fights WHERE id = ?", [number])

    def fight(self, number: int) -> Fight:
        with self.transaction("BEGIN") as db:
            return _fight(db, number)[0]

    def log(self, fight: Fight, latest: int | None = None) -> list[Entry]:
        first = 0 if latest is None else fight.head - latest
        query = "SELECT entry FROM steps WHERE fight = ? AND number > ? AND number <= ? ORDER BY number"
        return [Entry(*unpacked(entry)) for (entry,) in self.rows(query, fight.id, first, fight.head)]

    def step(self, number: int, revision: int, take: Callable[[Encounter], tuple[Encounter, Entry]]) -> None:
        """Record what `take` makes of the fight. Any steps that had been undone are dropped."""
        with self.transaction() as db:
            fight, _ = _fight(db, number, revision)
            encounter, entry = take(fight.encounter)
            before, after = (
                ENCOUNTER.dump_python(each, mode="json") for each in (fight.encounter, encounter)
            )
            head = fight.head + 1
            db.execute("DELETE FROM steps WHERE fight = ? AND number >= ?", [number, head])
            db.execute(
                "INSERT INTO steps VALUES (?, ?, ?, ?)",
                [number, head, packed(entry), packed([delta(after, before), delta(before, after)])],
            )
            _move(db, number, head, head, after)

    def rewind(self, number: int, revision: int, *, is_undo: bool) -> None:
        with self.transaction() as db:
            fight, now = _fight(db, number, revision)
            if fight.head == (0 if is_undo else fight.last):
                raise BadInput(f"There is nothing more to {'undo' if is_undo else 'redo'}.")
            query = "SELECT changes FROM steps WHERE fight = ? AND number = ?"
            undo, redo = unpacked(db.execute(query, [number, fight.head + (not is_undo)]).fetchone()[0])
            _move(
                db,
                number,
                fight.head + (-1 if is_undo else 1),
                fight.last,
                applied(now, undo if is_undo else redo),
            )


def _move(db: sqlite3.Connection, number: int, head: int, last: int, encounter: Json) -> None:
    db.execute(
        f"UPDATE fights SET head = ?, last = ?, encounter = ?, revision = revision + 1, touched = {_NEXT_TOUCH} "
        "WHERE id = ?",
        [head, last, json.dumps(encounter), number],
    )


def _fight(db: sqlite3.Connection, number: int, revision: int | None = None) -> tuple[Fight, Json]:
    row = db.execute(
        "SELECT id, name, head, last, revision, encounter FROM fights WHERE id = ?", [number]
    ).fetchone()
    if row is None:
        raise NotFound("There is no such fight. It may have been deleted.")
    fight = Fight._make([*row[:5], ENCOUNTER.validate_json(row[5])])
    if revision not in (None, fight.revision):
        raise OutOfDate
    return fight, json.loads(row[5]) if revision is not None else {}
