"""The store's tables, and bringing a file of an earlier format up to them."""

import json
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from gambeson.errors import BadInput
from gambeson.files.build import fighter_from
from gambeson.files.text import Document
from gambeson.table.deltas import Json, delta, packed
from gambeson.table.patches import difference, tidy

FORMAT = 2
TABLES = (
    # `sheet` is the document as it was read from `file`, and `document` is that with the `corrections`.
    "CREATE TABLE fighters (id INTEGER PRIMARY KEY, name TEXT, document TEXT, revision INTEGER, removed INTEGER, "
    "sheet TEXT, corrections TEXT, identity TEXT, file_name TEXT, file BLOB, format INTEGER)",
    # `encounter` is as it stands at `head`. A step holds its words and what it changed. Nothing is ever
    # replayed, so later changes to rules or sheets cannot alter it, and a long fight is no slower than a short one.
    "CREATE TABLE fights (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, head INTEGER, last INTEGER, "
    "revision INTEGER, encounter TEXT, touched INTEGER)",
    "CREATE TABLE steps (fight INTEGER, number INTEGER, entry BLOB, changes BLOB, PRIMARY KEY (fight, number))",
)


def create(db: sqlite3.Connection) -> None:
    rules = ("CREATE TABLE rules (document TEXT, revision INTEGER)", "INSERT INTO rules VALUES ('{}', 0)")
    for statement in (*TABLES, *rules, f"PRAGMA user_version = {FORMAT}"):
        db.execute(statement)


def unused_name(path: Path, note: str) -> Path:
    """For a copy beside it: gambeson.format-1.sqlite3."""
    names = (path.with_suffix(f".{note}{f'-{n}' * (n > 1)}{path.suffix}") for n in count(1))
    return next(name for name in names if not name.exists())


def migrate(db: sqlite3.Connection, path: Path) -> None:
    """From format 1, inside the caller's transaction, whose lock keeps the file still while it is copied."""
    unfinished = path.with_suffix(".copying")
    with closing(sqlite3.connect(path)) as original, closing(sqlite3.connect(unfinished)) as copy:
        original.backup(copy)
    unfinished.replace(unused_name(path, "format-1"))

    for table in ("fighters", "fights", "steps"):
        db.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for statement in TABLES:
        db.execute(statement)
    for number, name, text, revision, removed in db.execute("SELECT * FROM old_fighters").fetchall():
        document = _loadable(tidy(json.loads(text)))
        sheet = _without_corrections(document)
        texts = map(json.dumps, (sheet, difference(sheet, document)))
        db.execute(
            "INSERT INTO fighters VALUES (?, ?, ?, ?, ?, ?, ?, NULL, NULL, NULL, 1)",
            [number, name, json.dumps(document), revision, removed, *texts],
        )
    for number, name, head, last, revision in db.execute("SELECT * FROM old_fights").fetchall():
        steps = db.execute(
            "SELECT number, headline, working, encounter FROM old_steps WHERE fight = ? ORDER BY number",
            [number],
        )
        before: Json = {}
        current = before
        for step, headline, working, text in steps:
            after = json.loads(text)
            changes = packed([delta(after, before), delta(before, after)])
            db.execute(
                "INSERT INTO steps VALUES (?, ?, ?, ?)",
                [number, step, packed([headline, json.loads(working)]), changes],
            )
            before, current = after, after if step == head else current
        db.execute(
            "INSERT INTO fights VALUES (?, ?, ?, ?, ?, ?, ?)",
            [number, name, head, last, revision, json.dumps(current), number],
        )
    for table in ("fighters", "fights", "steps"):
        db.execute(f"DROP TABLE old_{table}")
    db.execute(f"PRAGMA user_version = {FORMAT}")


def _without_corrections(document: Document) -> Document:
    """Format 1 did not keep them apart. These are the ones that no sheet can have brought."""
    if "edition" not in document:
        return document
    armor = [
        {
            key: value
            for key, value in piece.items()
            if key != "reworked" and (key != "kind" or value == "natural")
        }
        for piece in document.get("armor", [])
    ]
    return {key: value for key, value in document.items() if key != "wields"} | (
        {"armor": armor} if armor else {}
    )


def _loadable(document: Document) -> Document:
    """A trait that changed nothing then, and is not understood now, is named as not modeled."""

    def is_understood(trait: str) -> bool:
        with suppress(BadInput):
            return bool(fighter_from({"name": "Anyone", "traits": [trait]}))
        return False

    traits = document.get("traits", [])
    others = [trait for trait in traits if not is_understood(trait)]
    return document | (
        {"traits": [each for each in traits if each not in others], "unmodeled": others} if others else {}
    )
