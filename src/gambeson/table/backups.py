"""A backup is a copy of the store. Restoring one adds what the campaign lacks, and takes nothing away."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gambeson import limits
from gambeson.errors import BadInput, LaterFormat
from gambeson.files.build import fighter_from
from gambeson.names import printable, slug
from gambeson.table import formats
from gambeson.table.deltas import packed, unpacked
from gambeson.table.store import ENCOUNTER, Record, Store

DAMAGE = (
    sqlite3.DatabaseError,
    zlib.error,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
)  # of a row that is spoiled


def backup(store: Store) -> bytes:
    with TemporaryDirectory() as folder, store.transaction("BEGIN") as db:
        with closing(sqlite3.connect(path := Path(folder, "backup"))) as copy:
            db.backup(copy)
        return path.read_bytes()


def restore(store: Store, content: bytes) -> list[str]:
    """Returns what was done, in words."""
    with TemporaryDirectory() as folder:
        if not content.startswith(b"SQLite format 3"):
            raise BadInput("That file is not a Gambeson backup.", "backup")
        Path(folder, store.path.name).write_bytes(content)
        try:
            return _merge(store, Store(Path(folder)))
        except BadInput as error:
            why = (
                "is from a later Gambeson"
                if isinstance(error, LaterFormat)
                else "is damaged, or is not a Gambeson backup"
            )
            raise BadInput(f"That file {why}. Nothing was changed.", "backup") from None


def salvage(store: Store) -> list[str]:
    """Set a damaged file aside, and start a new one with whatever can still be read."""
    if is_sound(store):
        raise BadInput("The data file is not damaged.")
    aside = store.path.replace(formats.unused_name(store.path, "damaged"))
    said = [f"The damaged file is kept as {aside}."]
    with suppress(BadInput):
        return said + restore(Store(store.path.parent), aside.read_bytes())
    return [*said, "Nothing in it could be read. Restore a backup, if you have one."]


def is_sound(store: Store) -> bool:
    with suppress(*DAMAGE):
        return store.rows("PRAGMA integrity_check") == [("ok",)] and all(
            store.log(store.fight(n)) is not None for n, _ in store.fights()
        )
    return False


def _merge(store: Store, other: Store) -> list[str]:
    keys, said, lost = {}, list[str](), 0
    ours = {
        json.dumps(store.fighter(n).document, sort_keys=True): n
        for (n,) in store.rows("SELECT id FROM fighters")
    }
    for number in _numbers(other, "fighters"):
        try:
            record = other.fighter(number)
            known = ours.get(json.dumps(record.document, sort_keys=True))
            is_back = known is not None and store.fighter(known).removed and not record.removed
            if known is None or is_back:
                record = _told_apart(store, record._replace(number=None))
                known = ours.get(json.dumps(record.document, sort_keys=True)) if not is_back else None
            if known is None:
                name = fighter_from(record.document).name
                known = store.save_fighter(record, other.file(number))
                said += [f"{name} is restored."] * (not record.removed)
            keys[f"my-{number}"] = f"my-{known}"
        except DAMAGE:
            lost += 1
    for number in _numbers(other, "fights"):
        try:
            said += _merge_fight(store, other, number, keys)
        except DAMAGE:
            lost += 1
    with suppress(*DAMAGE):
        theirs, (mine, revision) = other.rules()[0], store.rules()
        if theirs != mine and not revision:
            store.change_rules(revision, theirs)
        said += [
            "The table's rules are kept as they are here." if revision else "The table's rules are restored."
        ] * (theirs != mine)
    said += [f"{lost} of its fighters and fights could not be read."] * bool(lost)
    return said or ["Everything in that backup is here already."]


def _numbers(store: Store, table: str) -> Iterator[int]:
    """As many as can be read."""
    with suppress(*DAMAGE), store.transaction("BEGIN") as db:
        yield from (number for (number,) in db.execute(f"SELECT id FROM {table} ORDER BY id"))


def _told_apart(store: Store, record: Record) -> Record:
    name = record.document["name"]
    if record.removed or all(slug(name) != slug(other) for _, other, _ in store.fighters()):
        return record
    return record._replace(
        corrections=record.corrections | {"name": f"{name[: limits.TEXT - 20]} (restored)"}, identity=None
    )


def _merge_fight(store: Store, other: Store, number: int, keys: dict[str, str]) -> list[str]:
    def rekeyed(roster: list[Any]) -> list[Any]:
        return [
            each | {"fighter": keys[each["fighter"]]} if each["fighter"].startswith("my-") else each
            for each in roster
        ]

    fight, steps = other.fight(number), []
    encounter = ENCOUNTER.dump_python(fight.encounter, mode="json")
    encounter["roster"] = rekeyed(encounter["roster"])
    try:
        log = other.log(fight)
        for step, entry, changes in other.rows(
            "SELECT number, entry, changes FROM steps WHERE fight = ?", number
        ):
            steps.append(
                (
                    step,
                    entry,
                    packed([each | {"changed": rekeyed(each["changed"])} for each in unpacked(changes)]),
                )
            )
    except DAMAGE:  # the roster is still worth having
        log, steps, fight = [], [], fight._replace(head=0, last=0)
    ours = [store.fight(n) for n, _ in store.fights()]
    twins = [each for each in ours if each.name in (fight.name, f"{fight.name} (restored)")]
    has_dice = any(entry.working for entry in log)  # then no other fight has the same log by chance
    if any(store.log(each)[: len(log) or None] == log for each in (ours if has_dice else twins)):
        return []  # it is here, though it may have been renamed or played on
    name = printable(fight.name)[: limits.TEXT] + " (restored)" * bool(twins)
    with store.transaction() as db:
        added = db.execute(
            "INSERT INTO fights VALUES (NULL, ?, ?, ?, 0, ?, 0)",
            [name, fight.head, fight.last, json.dumps(encounter)],
        )
        db.executemany("INSERT INTO steps VALUES (?, ?, ?, ?)", [(added.lastrowid, *step) for step in steps])
    return [
        f"The fight {name!r} is restored{', without its log' * (bool(fight.encounter.roster) and not steps)}."
    ]
