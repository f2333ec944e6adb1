"""Files that are dropped in: each is a new fighter, or the next version of one who is here. If in doubt, we ask.

A copy is a fighter file that was downloaded from the page, and may have been edited since. Its identity is
"id.revision" of the version that it was made from. Format 1 is the oldest store, which kept no uploaded files.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from threading import Lock
from typing import NamedTuple

from gambeson import limits
from gambeson.errors import BadInput, prefix_errors
from gambeson.files.fighters import fighters_in
from gambeson.files.text import Document
from gambeson.names import numbered_if_taken, slug
from gambeson.table.campaign import Campaign, Sheet
from gambeson.table.fighters.comparing import (
    corrections_between,
    differences,
    has_same_id,
    paired_keys,
    rekeyed,
    with_keys,
)
from gambeson.table.fighters.corrections import CorrectedSheet, Correction, corrected
from gambeson.table.fighters.documents import aliases_for, items_of, keyed, with_ids, with_old_armor_names
from gambeson.table.fighters.receipts import changes_between, corrections_words, doubts_words
from gambeson.table.fighters.versions import MIGRATED, Version, read_upload
from gambeson.table.store.records import FighterRecord, OpenQuestion

# The fields of a sheet that the page of format 1 let the GM change, by table. "" is the fighter himself.
_EDITED_IN_FORMAT_1 = {
    "": ("name", "current_hp"),
    "shield": ("type", "cover", "skill", "arm", "dr", "carried"),
}
_TAKING_IN = Lock()  # so that two clicks on one sheet cannot both find that it is new


class Receipt(NamedTuple):
    """What became of one file."""

    words: str
    key: str | None = None
    is_refusal: bool = False
    is_question: bool = False  # the Fighters page asks who the file is, until it is answered


def receive(campaign: Campaign, files: Mapping[str, bytes], answers: Document, drop: str) -> list[Receipt]:
    """Add or update a fighter for each uploaded file, and return a receipt for each.

    `drop` is a token for this upload, by which a question about one of its files is known. `answers` are what the
    GM has said so that the files can be read.
    """
    receipts: list[Receipt] = []
    used: set[str | None] = set()  # the names of the files that have been read
    files = dict(_one_fighter_each(files, receipts))
    # TOML files come first, since a sheet that one of them corrects is not a fighter of its own.
    for name in sorted(files, key=lambda name: not name.lower().endswith(".toml")):
        if name in used:
            continue
        try:
            with prefix_errors(name):
                upload = read_upload(name, files, answers)
                used.add(upload.file_name)
                campaign.store.save_files({upload.file or "": files[upload.file_name or name]})
                question = OpenQuestion(drop, number=len(receipts), upload=upload)
                receipts.append(_add_update_or_ask(campaign, question, {receipt.key for receipt in receipts}))
        except BadInput as error:
            receipts.append(Receipt(str(error), is_refusal=True))
    return receipts


def take_in(campaign: Campaign, name: str, content: bytes, reserved: Sequence[str] = ()) -> Receipt:
    """Return a receipt with the key of the fighter whom a file holds, and add him if he is new. It asks nothing.

    A file that was read before gives the same fighter, who comes back if he was removed. Only a changed file of
    the same name updates a fighter, and only then does the receipt have words. A new fighter's name gets a number
    if it is taken, or is one of the `reserved` names.
    """
    with _TAKING_IN:
        with prefix_errors(name):
            upload = read_upload(name, {name: content}, answers={})
        candidates = _candidates(campaign, upload)
        for sheet in candidates:
            if any(record.version.file == upload.file for record in campaign.history(sheet)):
                return Receipt("", sheet.key)
        for sheet in map(campaign.sheet_by_key, campaign.own_fighters(removed=True)):
            if _is_same_file(sheet, upload):
                campaign.go_back(sheet, sheet.revision)
                return Receipt("", sheet.key)
        campaign.store.save_files({upload.file or "": content})
        for sheet in candidates:
            if sheet.version.file_name == name and _is_surely_same_fighter(sheet, upload):
                return _update(campaign, sheet, upload)
        free_name = numbered_if_taken(upload.name, [*reserved, *campaign.own_fighters().values()])
        return Receipt("", _add(campaign, upload.renamed(free_name)).key)


def open_questions(campaign: Campaign) -> list[tuple[OpenQuestion, dict[str, str]]]:
    """Return each upload that waits to be identified, with the names by key of the fighters whom it might be."""
    return [
        (question, {sheet.key: sheet.fighter.name for sheet in _candidates(campaign, question.upload)})
        for question in campaign.store.questions()
    ]


def answer(campaign: Campaign, drop: str, number: str, key: str | None, *, discards: bool = False) -> Receipt:
    """Settle who an upload is: the next version of the fighter `key`, or else a new fighter.

    `drop` and `number` say which upload and which of its files. With `discards`, the file is thrown away instead.
    """
    asked = (
        waiting
        for waiting in campaign.store.questions()
        if (waiting.drop, str(waiting.number)) == (drop, number)
    )
    if not (question := next(asked, None)):
        raise BadInput("That has been answered already.")
    if discards:
        campaign.store.forget(question)
        return Receipt(f"{question.upload.file_name} is left out.")
    if key and (sheet := campaign.sheet(key)).record:
        return _update(campaign, sheet, question.upload, question)
    return _add(campaign, question.upload, question)


def _one_fighter_each(files: Mapping[str, bytes], receipts: list[Receipt]) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file, splitting one that holds several fighters.

    A file that is refused gets a receipt instead.
    """
    for name, content in files.items():
        try:
            with prefix_errors(name):
                listed = fighters_in(content)
                limits.check_range(
                    len(listed), 0, limits.UPLOAD_FIGHTERS, "the number of fighters in one file"
                )
            if not listed:
                yield name, content
            for fighter_name, part in listed.items():
                yield f"{name}#{fighter_name}", part
        except BadInput as error:
            receipts.append(Receipt(str(error), is_refusal=True))


def _add_update_or_ask(campaign: Campaign, question: OpenQuestion, in_this_drop: set[str | None]) -> Receipt:
    """Add an upload as a new fighter, update the one fighter whom it surely is, or else ask the GM.

    `in_this_drop` has the keys of the fighters who came with it. Only the very same file updates one of those.
    """
    upload = question.upload
    if not (candidates := _candidates(campaign, upload)):
        return _add(campaign, upload)
    sure = [sheet for sheet in candidates if _is_same_file(sheet, upload)]
    if not sure:
        here_before = [sheet for sheet in candidates if sheet.key not in in_this_drop]
        sure = [sheet for sheet in here_before if _is_surely_same_fighter(sheet, upload)]
    if len(sure) == 1:
        return _update(campaign, sure[0], upload)
    for earlier in campaign.store.questions():
        if earlier.upload.file == upload.file:
            campaign.store.forget(earlier)
    campaign.store.ask(question)
    return Receipt(f"{upload.file_name} holds {upload.name}. Who is that?", is_question=True)


def _candidates(campaign: Campaign, upload: Version) -> list[Sheet]:
    """Return the fighters of whom an upload might be a new version.

    An edited fighter of format 1 may have lost his sheet's name, so for him a likeness is enough.
    """
    return [
        sheet
        for sheet in map(campaign.sheet_by_key, campaign.own_fighters())
        if _has_name(sheet, upload)
        or _has_id(sheet, upload)
        or (sheet.version.source == "format 1" and sheet.revision and _is_alike(sheet.document, upload.sheet))
    ]


def _has_name(sheet: Sheet, upload: Version) -> bool:
    """Tell whether a fighter and an upload share a name, either on the sheet or as corrected."""
    stored_names = {slug(sheet.version.sheet["name"]), slug(sheet.version.name)}
    return slug(upload.sheet["name"]) in stored_names or slug(upload.name) in stored_names


def _has_id(sheet: Sheet, upload: Version) -> bool:
    """Tell whether an upload has the id of the fighter's sheet, or of a file that the page wrote for him."""
    is_ours = sheet.record and (upload.identity or "").startswith(f"{sheet.record.id}.")
    return bool(is_ours or (upload.identity and upload.identity == sheet.version.identity))


def _is_same_file(sheet: Sheet, upload: Version) -> bool:
    """Tell whether an upload is the very file that the fighter was read from."""
    return upload.file == sheet.version.file and (_has_name(sheet, upload) or upload.has_no_name)


def _is_surely_same_fighter(sheet: Sheet, upload: Version) -> bool:
    """Tell whether an upload is so surely this fighter that the GM need not be asked.

    An id or a name alone is not enough: a player who starts from another's sheet keeps its id, and two orcs may
    share a name.
    """
    version = sheet.version
    if upload.source == "stat block" or not _has_name(sheet, upload):
        return False
    if _has_id(sheet, upload):
        return True
    if upload.identity and version.identity:
        return False
    if version.source == "format 1" and "edition" in version.sheet:  # its page asks for this very sheet
        return True
    is_alike = version.source != "typed" and _is_alike(version.sheet, upload.sheet)
    return is_alike or not _changes_in_copy(sheet.corrected, upload)


def _is_alike(first: Document, second: Document) -> bool:
    """Tell whether two fighters share at least half of their equipment, and two of ST, DX and HT."""
    first_items, second_items = set(items_of(first).values()), set(items_of(second).values())
    same_attributes = sum(first.get(name) == second.get(name) for name in ("st", "dx", "ht"))
    shares_half = 2 * len(first_items & second_items) >= len(first_items | second_items)
    return shares_half and same_attributes >= 2


def _add(campaign: Campaign, upload: Version, question: OpenQuestion | None = None) -> Receipt:
    """Save an upload as a new fighter, under a name that is free."""
    version = campaign.with_free_name(replace(upload, sheet=with_ids(upload.sheet, aliases={})))
    key = campaign.save(version, f"Read from {upload.file_name}.", answering=question)
    return Receipt(f"{version.name} is added.{doubts_words(campaign.fighter(key))}", key)


def _update(
    campaign: Campaign, sheet: Sheet, upload: Version, question: OpenQuestion | None = None
) -> Receipt:
    """Save an upload as a fighter's next version, and return a receipt that says what changed."""
    before, history = sheet.version, campaign.history(sheet)
    upload = _known_as_old_copy(sheet, history[0], upload)
    if when_copied := _copied_from(sheet, history, upload):
        version = _with_edits_from_copy(sheet, when_copied, upload)
    else:
        version = _next_version(before, history, upload)
    version = campaign.with_free_name(version, sheet.key)
    after = corrected(version.sheet, version.corrections, campaign.usable_rules())
    news = changes_between(sheet.corrected.tables, after.tables)
    is_different = (version.sheet, version.corrections, version.file) != (
        before.sheet,
        before.corrections,
        before.file,
    )
    if question or is_different:
        note = f"Read from {upload.file_name}: {news or 'no figure changes'}."
        campaign.save(version, note, sheet.record, question)
    if news:
        words = f"{version.name} is updated: {news}."
    elif version.sheet != before.sheet:
        words = f"{version.name} is updated, but no figure that is in use has changed."
    else:
        words = f"{version.name} is here already, and nothing has changed."
    return Receipt(words + corrections_words(after) + doubts_words(campaign.fighter(sheet.key)), sheet.key)


def _with_edits_from_copy(sheet: Sheet, when_copied: CorrectedSheet, upload: Version) -> Version:
    """Return the fighter's version with the edits in his downloaded file made as corrections.

    An edit that the same file had last time, and has no longer, is undone.
    """
    before = sheet.version
    edits = _changes_in_copy(when_copied, upload)
    places = {edit.place for edit in edits}
    undone = [
        replace(edit, value=edit.was if edit.field else when_copied.tables[edit.table].get(edit.row))
        for edit in before.copy_changed.get(upload.identity or "", [])
        if edit.place not in places
    ]
    remembered = before.copy_changed | ({upload.identity: edits} if upload.identity else {})
    todays_keys = paired_keys(when_copied.tables, sheet.corrected.tables, has_same_id)
    return replace(before.changed(with_keys(undone + edits, todays_keys)), copy_changed=remembered)


def _known_as_old_copy(sheet: Sheet, first: FighterRecord, upload: Version) -> Version:
    """Give a fighter file the id of his first version, if it seems that a release without ids wrote it.

    Otherwise all that has been read from his sheet since would count as removed by the GM.
    """
    if upload.source != "toml" or upload.identity or first.version.note != MIGRATED:
        return upload
    then = corrected(first.version.sheet, first.version.corrections)
    is_closer = len(_changes_in_copy(then, upload)) < len(_changes_in_copy(sheet.corrected, upload))
    has_sheet = sheet.version.source not in ("toml", "typed")
    return replace(upload, identity=f"{first.id}.{first.revision}") if is_closer and has_sheet else upload


def _copied_from(sheet: Sheet, history: list[FighterRecord], upload: Version) -> CorrectedSheet | None:
    """Return the fighter as he was when this file was downloaded, or None if it is not a copy of him."""
    for record in history:
        if upload.identity == f"{record.id}.{record.revision}":
            return corrected(record.version.sheet, record.version.corrections)
    # Only a document that was read from a character sheet states its edition.
    has_sheet = "edition" in sheet.version.sheet and sheet.version.source != "toml"
    is_copy = upload.source == "toml" and (has_sheet or not _changes_in_copy(sheet.corrected, upload))
    return sheet.corrected if is_copy else None


def _changes_in_copy(then: CorrectedSheet, upload: Version) -> list[Correction]:
    """Return the edits in an uploaded fighter file, as corrections to the fighter as he was `then`."""
    document = corrected(upload.sheet, upload.corrections).document
    before = keyed(then.document)
    document = with_ids(document, aliases_for(document, items_of(then.document), aliases={}))
    return rekeyed(corrections_between(before, keyed(document)), before, then.tables)


def _next_version(before: Version, history: list[FighterRecord], upload: Version) -> Version:
    """Return the version in which the upload is the fighter's new sheet. His corrections and rows' ids are kept."""
    known = {id_: name for record in history for id_, name in items_of(record.version.sheet).items()}
    sheet = upload.sheet
    if upload.has_no_name and before.has_no_name and before.file == upload.file:
        sheet = sheet | {"name": before.sheet["name"]}  # only the file was renamed
    aliases = aliases_for(upload.sheet, known, before.aliases)
    sheet = with_old_armor_names(with_ids(sheet, aliases), before.sheet)
    tables = keyed(sheet)
    changes = rekeyed(upload.corrections, keyed(upload.sheet), tables)
    if before.source == "format 1":
        changes += _format_1_edits(before, tables, was_edited=history[0].revision > 0)
    identity = upload.identity if upload.identity and upload.source != "toml" else before.identity
    version = replace(
        upload,
        sheet=sheet,
        corrections=before.corrections,
        aliases=aliases,
        identity=identity,
        copy_changed=before.copy_changed,
    )
    return version.changed([change for change in changes if change not in before.corrections])


def _format_1_edits(before: Version, tables: Document, *, was_edited: bool) -> list[Correction]:
    """Return what the GM seems to have edited in a fighter of format 1, by comparing him with his keyed sheet."""
    editable = _EDITED_IN_FORMAT_1 if was_edited else {"shield": ("type", "cover")}
    already_corrected = {correction.place for correction in before.corrections}
    return [
        change
        for change in differences(tables, keyed(before.sheet))
        if change.field in editable.get(change.table, ())
        and change.place not in already_corrected
        and (not change.table or change.table in tables)
    ]
