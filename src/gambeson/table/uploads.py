"""Files that are dropped in: each is a new fighter, or the next version of one who is here."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from gambeson.errors import BadInput, reading
from gambeson.files.fighters import sheet_and_fighter
from gambeson.files.text import Document, decode
from gambeson.names import slug
from gambeson.table.campaign import Campaign, checked
from gambeson.table.patches import Patch, changes_in_words, difference, patched
from gambeson.table.store import Record


class Upload(NamedTuple):
    file_name: str
    content: bytes
    sheet: Document
    corrections: Patch  # from a correcting file that came with it
    identity: str | None


class Receipt(NamedTuple):
    """What became of one file."""

    words: str
    key: str | None = None
    is_refusal: bool = False
    question: tuple[Upload, dict[str, str]] | None = None  # and the names of those whom it might be, by key


def receive(campaign: Campaign, files: Mapping[str, bytes], answers: Document) -> list[Receipt]:
    """A file that corrects a sheet needs that sheet in the same drop."""
    receipts, used, seen = [], set[str](), set[str]()
    for name in sorted(files, key=lambda name: not name.lower().endswith(".toml")):
        if name in used:
            continue
        try:
            with reading(name):
                upload = _read(name, files, answers)
                used.add(upload.file_name)
                receipts.append(receipt := _place(campaign, upload, seen))
                seen.add(receipt.key or "")
        except BadInput as error:
            receipts.append(Receipt(str(error), is_refusal=True))
    return receipts


def accept(campaign: Campaign, upload: Upload, key: str | None) -> Receipt:
    """As the next version of the fighter with this key, or as a new one."""
    record = Record(upload.sheet, upload.corrections, upload.identity, upload.file_name)
    if key is None or not (before := campaign.sheet(key)).record:
        taken = set(map(slug, campaign.own_fighters().values()))
        first = record.document["name"]
        name = next(
            name
            for name in (first, *(f"{first[:190]} ({n})" for n in range(2, len(taken) + 3)))
            if slug(name) not in taken
        )
        record = record._replace(corrections=record.corrections | ({"name": name} if name != first else {}))
        return Receipt(f"{name} is added.", campaign.save(record, upload.content))
    kept = before.record.corrections
    document = patched(patched(upload.sheet, kept), upload.corrections)
    record = record._replace(
        corrections=difference(upload.sheet, document), number=before.record.number, revision=before.revision
    )
    campaign.save(record, upload.content)
    changes = "; ".join(changes_in_words(before.document, document))
    words = (
        f"{document['name']} is updated: {changes}."
        if changes
        else f"{document['name']} is here already, and nothing has changed."
    )
    corrections = "; ".join(changes_in_words(upload.sheet, document))
    return Receipt(words + f" Your corrections are kept: {corrections}." * bool(kept and corrections), key)


def _read(name: str, files: Mapping[str, bytes], answers: Document) -> Upload:
    def sheet_named(path: str) -> bytes:
        nonlocal name
        if (name := PurePosixPath(path).name) not in files:
            raise BadInput("the page opens no other file. Drop that sheet in together with this one.")
        return files[name]

    sheet, document = map(
        checked, sheet_and_fighter(files[name], PurePosixPath(name).stem, sheet_named, answers)
    )
    identity = re.search(r'\A\s*\{[^{\[]*?"_?id": ?"([^"]{1,100})"', decode(files[name]))
    return Upload(name, files[name], sheet, difference(sheet, document), identity[1] if identity else None)


def _place(campaign: Campaign, upload: Upload, in_this_drop: set[str]) -> Receipt:
    matches = {}
    for key in campaign.own_fighters():
        if record := (sheet := campaign.sheet(key)).record:
            by_name = slug(upload.sheet["name"]) in (slug(record.sheet["name"]), slug(sheet.fighter.name))
            by_id = upload.identity == record.identity if upload.identity and record.identity else None
            if by_name or by_id:
                # A player who starts from another's sheet keeps its id, and two orcs may share a name.
                is_sure = (by_name and by_id is not False) or _is_alike(record.sheet, upload.sheet)
                matches[key] = (
                    sheet.fighter.name,
                    is_sure and (key not in in_this_drop or record.sheet == upload.sheet),
                    by_name and by_id,
                )
    exact = [key for key, (_, _, by_both) in matches.items() if by_both]
    matches = {key: matches[key] for key in exact} if len(exact) == 1 else matches
    if not matches or (len(matches) == 1 and all(is_sure for _, is_sure, _ in matches.values())):
        return accept(campaign, upload, next(iter(matches), None))
    names = {key: name for key, (name, *_) in matches.items()}
    return Receipt(f"{upload.file_name} holds {upload.sheet['name']}. Who is that?", question=(upload, names))


def _is_alike(first: Document, second: Document) -> bool:
    """Most of what they carry is the same, and so are most of their attributes."""
    ours, theirs = (
        {row.get("name") for key in ("weapon", "armor") for row in each.get(key, [])}
        for each in (first, second)
    )
    return (
        2 * len(ours & theirs) >= len(ours | theirs)
        and sum(first.get(name) == second.get(name) for name in ("st", "dx", "ht")) >= 2
    )
