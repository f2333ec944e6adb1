"""Reading a stored fighter again from his kept file, since today's readers may understand it better.

A keyed document is a fighter document whose lists are dicts. Its "tables" are its parts, such as "weapon", "armor" and
"traits". A row is one weapon mode or piece of armor, under a key like "Axe/swing/1".
A doubt is a sentence on the fighter's page about something that may have been misread.
"""

from contextlib import suppress
from dataclasses import replace

from gambeson.errors import BadInput
from gambeson.files.document.doubts import doubt_entry
from gambeson.files.text import Document, without
from gambeson.names import slug
from gambeson.table.fighters.comparing import (
    is_alike,
    paired_keys,
    under_keys_of,
    with_keys,
)
from gambeson.table.fighters.corrections import OWN_ROW, Correction
from gambeson.table.fighters.documents import (
    ROWS,
    aliases_for,
    id_of,
    items_of,
    keyed,
    name_of,
    title_of,
    trait_name,
    with_ids,
    with_old_armor_names,
)
from gambeson.table.fighters.receipts import changes_between
from gambeson.table.fighters.versions import READ_AGAIN, Version, read_upload, todays_readers

_ABOUT_THE_FILE = "file"  # the key of a doubt about the whole reading, which no correction clears
_DOUBLED = "that you added."  # ends a doubt about armor that may count twice, which no reader raises again
# What a receipt does not spell out, as a version's note names it.
_OTHER_PARTS = {
    "doubts": "doubts",
    "location": "hit locations",
    "unusable": "attacks that are left out",
    "unmodeled": "things that are not modeled",
    "unplayed_spells": "spells that are not played",
    "notes": "notes",
}


def read_again(version: Version, content: bytes | None) -> Version:
    """Return the version as today's readers have its file, with a note that says what has changed.

    If they refuse the file, the old reading stays, with a doubt. A TOML fighter has nothing to be misread.
    """
    if version.read_by == todays_readers():
        return version
    version = replace(version, read_by=todays_readers())
    if content is None or version.source == "toml":
        return version
    try:
        sheet, answers = _read(version, content)
    except Exception as error:  # even a fault in a reader must not keep a campaign from opening
        why = str(error).partition("\n")[0].rstrip(".") if isinstance(error, BadInput) else "it failed"
        sentence = f"{version.file_name} can no longer be read ({why}), so an earlier reading of it is used."
        return _in_doubt(version, sentence)
    return _with_sheet(replace(version, answers=answers), sheet)


def as_read_then(version: Version, content: bytes | None) -> Version:
    """Return an earlier version for the GM to go back to, with a doubt if today's readers disagree with it."""
    again = read_again(version, content)
    if changes := _changes(version.sheet, again.sheet):
        sentence = f"This is an earlier reading of {version.file_name}, and dropping it in again would give: {changes}."
        return _in_doubt(replace(version, read_by=todays_readers()), sentence)
    return again


def _in_doubt(version: Version, sentence: str) -> Version:
    """Return the version with this sentence as its note, and as its one doubt about the whole file."""
    others = [other for other in version.sheet.get("doubts", []) if other["key"] != _ABOUT_THE_FILE]
    sheet = version.sheet | {"doubts": [doubt_entry(sentence, _ABOUT_THE_FILE), *others]}
    return replace(version, sheet=sheet, note=sentence)


def _read(version: Version, content: bytes) -> tuple[Document, Document]:
    """Return the sheet in the file, and the GM's answers to the reader's questions that it was read with."""
    name = version.file_name or ""
    try:
        return read_upload(name, {name: content}, version.answers).sheet, version.answers
    except BadInput:
        if "shield" not in version.sheet:
            raise
        # The GM's answer about a Foundry actor's shield was not always kept. Try both, and take the closer.
        readings = []
        for is_included in (True, False):
            answers = {"defenses_include_db": is_included, "db": version.sheet["shield"].get("db")}
            with suppress(BadInput):
                readings.append((read_upload(name, {name: content}, answers).sheet, answers))
        gaps = [_defense_gap(version.sheet, sheet) for sheet, _ in readings]
        if len(set(gaps)) < 2:  # nothing tells the two answers apart
            raise
        return readings[gaps.index(min(gaps))]


def _defense_gap(first: Document, second: Document) -> int:
    """Return how far apart two sheets are in their Dodge and Block bonuses."""

    def bonuses(sheet: Document) -> tuple[int, int]:
        return sheet.get("dodge_bonus", 0), sheet.get("shield", {}).get("block_bonus", 0)

    return sum(abs(one - other) for one, other in zip(bonuses(first), bonuses(second), strict=True))


def _with_sheet(version: Version, sheet: Document) -> Version:
    """Return the version with a new reading of its sheet, and the GM's corrections moved over to that.

    Each row keeps its id, by which fights know it. An alias is that id, for a row that the file has under another.
    """
    aliases = aliases_for(sheet, items_of(version.sheet), version.aliases)
    aliases |= _renamed_by_the_reader(version.sheet, sheet, aliases)
    renamed_by_the_player = [row for row in version.sheet.get("armor", []) if "known_as" in row]
    sheet = with_old_armor_names(with_ids(sheet, aliases), {"armor": renamed_by_the_player})
    sheet |= {"name": version.sheet["name"]}
    doubled = [old for old in version.sheet.get("doubts", []) if old["sentence"].endswith(_DOUBLED)]
    if doubled:
        sheet["doubts"] = [*sheet.get("doubts", []), *doubled]
    before, after = keyed(version.sheet), keyed(sheet)
    keys = paired_keys(before, after, _is_same_row) | _reworded_traits(before, after)
    corrections = with_keys(version.corrections, keys | _vanished_keys(before, after, keys))
    again = replace(version, sheet=sheet, aliases=aliases, corrections=tuple(corrections))
    new_rows = [(table, key) for table in ROWS for key in after[table] if not _is_paired(table, key, keys)]
    for table, key in new_rows:
        again = _with_new_row(again, table, key, after)
    return replace(again, note=f"{READ_AGAIN}: {_describe_rereading(version.sheet, again.sheet)}.")


def _is_same_row(old: Document, new: Document) -> bool:
    """Tell whether two readings are of one row. A reader may have taken "Mace 15" for the name of a mace."""
    old_words, new_words = (set(slug(title_of(row)).split("-")) for row in (old, new))
    return is_alike(old, new) or old_words.issubset(new_words) or new_words.issubset(old_words)


def _renamed_by_the_reader(old: Document, new: Document, aliases: dict[str, str]) -> dict[str, str]:
    """Return the campaign's id for each item that the new reading has under another id, by that other id."""
    before, after = keyed(old), keyed(with_ids(new, aliases))
    old_ids = set(items_of(old))
    new_ids = {aliases.get(id_, id_) for id_ in items_of(new)}
    renamed: dict[str, str] = {}
    for (table, old_key), new_key in paired_keys(before, after, _is_same_row).items():
        old_id, new_id = id_of(before[table][old_key]), id_of(after[table][new_key])
        is_id_replaced = old_id not in new_ids and new_id not in old_ids
        if is_id_replaced and old_id not in renamed.values():
            renamed.setdefault(new_id, old_id)
    return renamed


def _reworded_traits(before: Document, after: Document) -> dict[tuple[str, str], str]:
    """Return the new text of each trait that has only gained or lost a level or a remark, by table and old text."""
    added = {trait_name(text): text for text in after["traits"] if text not in before["traits"]}
    gone = (text for text in before["traits"] if text not in after["traits"])
    return {("traits", text): added[trait_name(text)] for text in gone if trait_name(text) in added}


def _is_paired(table: str, new_key: str, keys: dict[tuple[str, str], str]) -> bool:
    """Tell whether a row of the new reading is paired with an old one in `keys`."""
    return any(paired_table == table and key == new_key for (paired_table, _), key in keys.items())


def _vanished_keys(
    before: Document, after: Document, keys: dict[tuple[str, str], str]
) -> dict[tuple[str, str], str]:
    """Return a spare key for each row that is gone and whose key another row now has.

    Its corrections then wait, and are not applied to that other row.
    """
    shared = ((table, key) for table in ROWS for key in before[table] if key in after[table])
    return {(table, key): f"gone/{key}" for table, key in shared if (table, key) not in keys}


def _with_new_row(version: Version, table: str, key: str, tables: Document) -> Version:
    """Return the version, adjusted for a row that only the new reading has.

    The GM may have added that row himself. If he used the same title, his figures become corrections to the new
    row. If he added armor under another title, a doubt says that both count.
    """
    row = tables[table][key]
    to_own_rows = [
        change for change in version.corrections if change.table == table and change.row.startswith(OWN_ROW)
    ]
    additions = [change for change in to_own_rows if not change.field and change.value]
    for addition in additions:
        if slug(title_of(addition.value)) == slug(title_of(row)):
            return _with_row_merged(version, addition, key)
    if table == "armor" and additions:
        yours = ", ".join(name_of(addition.value) for addition in additions)
        sentence = f"{name_of(row)} is now read from the sheet, and counts as well as the {yours} {_DOUBLED}"
        doubts = [*version.sheet.get("doubts", []), doubt_entry(sentence, "armor", name_of(row))]
        return replace(version, sheet=version.sheet | {"doubts": doubts})
    return version


def _with_row_merged(version: Version, addition: Correction, key: str) -> Version:
    """Turn a row that the GM added, and his later edits of it, into corrections to the sheet's row `key`."""
    table = addition.table
    edits, others = [], []
    for correction in version.corrections:
        if (correction.table, correction.row) != (table, addition.row):
            others.append(correction)
        elif correction is not addition:
            edits.append(replace(correction, row=key))
    version = replace(version, corrections=tuple(with_keys(others, {(table, addition.row): key})))
    figures = without(addition.value, "id", "name", "mode")
    changes = [Correction(table, key, field, value) for field, value in figures.items()]
    return version.changed([*changes, *edits])


def _changes(old: Document, new: Document) -> str:
    """Describe how the figures of two readings differ, or return "" if they do not."""
    before = keyed(old)
    after = under_keys_of(before, keyed(new), _is_same_row)
    old_first, new_first = next(iter(before["weapon"]), None), next(iter(after["weapon"]), None)
    if old_first and new_first and old_first != new_first:  # the first weapon is the one in hand
        after.setdefault("wields", new_first)
    return changes_between(before, after)


def _describe_rereading(old: Document, new: Document) -> str:
    """Describe how two readings differ, for a version's note: the figures, and which other parts changed."""
    others = ", ".join(words for part, words in _OTHER_PARTS.items() if old.get(part) != new.get(part))
    news = [_changes(old, new) or "no figure changes"]
    if others:
        news.append(f"there are changes to his {others}")
    return "; ".join(news)
