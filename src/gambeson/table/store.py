"""Everything that the page keeps, in one SQLite file. Each change is one transaction.

Whatever can be edited has a revision, and a change names the revision that it was made from.
So a second tab or a double click is told that it is out of date, and overwrites nothing.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from gambeson.errors import BadInput, GambesonError
from gambeson.files.text import Document
from gambeson.table.encounter import Encounter

FORMAT = 1
_SCHEMA = (
    "CREATE TABLE fighters (id INTEGER PRIMARY KEY, name TEXT, document TEXT, revision INTEGER, removed INTEGER)",
    "CREATE TABLE rules (document TEXT, revision INTEGER)",
    "INSERT INTO rules VALUES ('{}', 0)",
    "CREATE TABLE fights (id INTEGER PRIMARY KEY, name TEXT, head INTEGER, last INTEGER, revision INTEGER)",
    # A step holds its words and the whole roster after it. Nothing is ever replayed, so later
    # changes to rules or sheets cannot alter it, and a long fight is no slower than a short one.
    "CREATE TABLE steps (fight INTEGER, number INTEGER, headline TEXT, working TEXT, encounter TEXT, "
    "PRIMARY KEY (fight, number))",
    f"PRAGMA user_version = {FORMAT}",
)
ENCOUNTER = TypeAdapter(Encounter)


class OutOfDate(GambesonError):
    def __init__(self) -> None:
        super().__init__(
            "This was changed in the meantime, by another tab or a second click. Nothing was applied."
        )


class NotFound(GambesonError):
    pass


class Entry(NamedTuple):
    """A step of a fight, as the log has it."""

    headline: str
    working: list[str]


class Fight(NamedTuple):
    id: int
    name: str
    head: int  # the step that it stands at; those after it, up to `last`, can be redone
    last: int
    revision: int
    encounter: Encounter


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "gambeson.sqlite3"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with self._transaction() as db:
                found = db.execute("PRAGMA user_version").fetchone()[0]
                for statement in _SCHEMA if found == 0 else ():
                    db.execute(statement)
        except (OSError, sqlite3.Error) as error:
            raise BadInput(f"{self.path} cannot be opened: {error}. Try another --data-dir.") from None
        if found > FORMAT:
            raise BadInput(f"{self.path} was saved by a later Gambeson (format {found}). Upgrade to open it.")

    @contextmanager
    def _transaction(self, begin: str = "BEGIN IMMEDIATE") -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=20, isolation_level=None)) as db:
            db.execute(begin)
            yield db
            db.execute("COMMIT")  # closing without it rolls back

    def _rows(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._transaction("BEGIN") as db:
            return db.execute(query, values).fetchall()

    def fighters(self) -> list[tuple[int, str]]:
        return [
            (row[0], row[1])
            for row in self._rows("SELECT id, name FROM fighters WHERE NOT removed ORDER BY name")
        ]

    def fighter(self, number: int) -> tuple[str, int]:
        """The document as JSON, and its revision. A removed fighter is still found, for the fights he was in."""
        for document, revision in self._rows("SELECT document, revision FROM fighters WHERE id = ?", number):
            return document, revision
        raise NotFound("There is no such fighter.")

    def add_fighters(self, named: list[tuple[str, Document]]) -> list[int]:
        """Adding the very same fighter twice keeps one."""
        numbers = []
        with self._transaction() as db:
            for name, document in named:
                text = json.dumps(document)
                known = db.execute(
                    "UPDATE fighters SET removed = 0 WHERE document = ? RETURNING id", [text]
                ).fetchall()
                added = (
                    known
                    or db.execute(
                        "INSERT INTO fighters VALUES (NULL, ?, ?, 0, 0) RETURNING id", [name, text]
                    ).fetchall()
                )
                numbers.append(added[0][0])
        return numbers

    def change_fighter(self, number: int, revision: int, name: str, document: Document) -> None:
        self._update(
            "UPDATE fighters SET name = ?, document = ?, revision = revision + 1 WHERE id = ? AND revision = ?",
            *(name, json.dumps(document), number, revision),
        )

    def remove_fighter(self, number: int) -> None:
        self._update("UPDATE fighters SET removed = 1 WHERE id = ?", number)

    def rules(self) -> tuple[Document, int]:
        [(document, revision)] = self._rows("SELECT document, revision FROM rules")
        return json.loads(document), revision

    def change_rules(self, revision: int, document: Document) -> None:
        self._update(
            "UPDATE rules SET document = ?, revision = revision + 1 WHERE revision = ?",
            json.dumps(document),
            revision,
        )

    def _update(self, statement: str, *values: object) -> None:
        with self._transaction() as db:
            if not db.execute(statement, values).rowcount:
                raise OutOfDate

    def fights(self) -> list[tuple[int, str]]:
        return [(row[0], row[1]) for row in self._rows("SELECT id, name FROM fights ORDER BY id DESC")]

    def add_fight(self, name: str) -> int:
        with self._transaction() as db:
            [(number,)] = db.execute(
                "INSERT INTO fights VALUES (NULL, ?, 0, 0, 0) RETURNING id", [name]
            ).fetchall()
            return int(number)

    def fight(self, number: int) -> Fight:
        with self._transaction("BEGIN") as db:
            return _fight(db, number)

    def log(self, fight: Fight, latest: int | None = None) -> list[Entry]:
        first = 0 if latest is None else fight.head - latest
        query = "SELECT headline, working FROM steps WHERE fight = ? AND number > ? AND number <= ? ORDER BY number"
        return [
            Entry(headline, json.loads(working))
            for headline, working in self._rows(query, fight.id, first, fight.head)
        ]

    def step(self, number: int, revision: int, take: Callable[[Encounter], tuple[Encounter, Entry]]) -> None:
        """Record what `take` makes of the fight. Any steps that had been undone are dropped."""
        with self._transaction() as db:
            fight = _fight(db, number, revision)
            encounter, entry = take(fight.encounter)
            head = fight.head + 1
            db.execute("DELETE FROM steps WHERE fight = ? AND number >= ?", [number, head])
            row = [
                number,
                head,
                entry.headline,
                json.dumps(entry.working),
                ENCOUNTER.dump_json(encounter).decode(),
            ]
            db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", row)
            db.execute(
                "UPDATE fights SET head = ?, last = ?, revision = revision + 1 WHERE id = ?",
                [head, head, number],
            )

    def rewind(self, number: int, revision: int, steps: int) -> None:
        """Undo so many steps, or redo them if the number is negative."""
        with self._transaction() as db:
            fight = _fight(db, number, revision)
            if not 0 <= fight.head - steps <= fight.last:
                raise BadInput(f"There is nothing more to {'undo' if steps > 0 else 'redo'}.")
            db.execute(
                "UPDATE fights SET head = head - ?, revision = revision + 1 WHERE id = ?", [steps, number]
            )


def _fight(db: sqlite3.Connection, number: int, revision: int | None = None) -> Fight:
    row = db.execute(
        "SELECT id, name, head, last, revision, encounter FROM fights "
        "LEFT JOIN steps ON fight = id AND number = head WHERE id = ?",
        [number],
    ).fetchone()
    if row is None:
        raise NotFound("There is no such fight.")
    fight = Fight._make([*row[:5], ENCOUNTER.validate_json(row[5] or "{}")])
    if revision not in (None, fight.revision):
        raise OutOfDate
    return fight
