"""A copy of a GCS sheet or library with the table's DR and EP. Each piece of armor gains one modifier, and no more.

A modifier outlives GCS's syncing with a library. Gambeson reads past its own, and so finds the book's figures again.
"""

import json
from base64 import urlsafe_b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple
from uuid import UUID

from gambeson.data.bodies import body_plan
from gambeson.errors import BadInput
from gambeson.files import figures
from gambeson.files.build import armor_from
from gambeson.files.gcs.armor import FACINGS, Amounts, Ids, amounts_of, worn_armor
from gambeson.files.gcs.body import location_ids
from gambeson.files.gcs.library import HUMANOID_IDS
from gambeson.files.gcs.rows import OUR_MODIFIER, Feature, Library, Row, Sheet, enabled, walk
from gambeson.files.locations import place_name
from gambeson.files.schema import ArmorEntry
from gambeson.files.text import Document, decode, parse_json
from gambeson.files.validation import validate
from gambeson.model.armor import Armor, ArmorKind
from gambeson.model.damage import BURN, COR, CR, CUT, IMP, KINETIC, PI
from gambeson.model.ruleset import Ruleset
from gambeson.names import decimal
from gambeson.rules.layers import as_layer

_APART = (CR, IMP, PI, BURN, COR)  # from cutting, which is the figure for `all`


class Export(NamedTuple):
    content: bytes
    suffix: str
    changes: list[tuple[str, str]]  # each item, and its new figures in words
    notes: list[str]


def export(content: bytes, rules: Ruleset, corrected: Sequence[Armor] = ()) -> Export:
    """A piece in `corrected` is taken for the item of the same name."""
    text = decode(content).strip()
    document = parse_json(text) if text.startswith("{") else {}
    if document.get("version") not in (2, 3, 4, 5) or not document.keys() & {"rows", "attributes"}:
        raise BadInput(
            "only a GCS sheet or equipment library can be exported, just as GCS saves it: JSON of version 2 to 5."
        )
    sheet = None if "rows" in document else validate(Sheet, document)
    items = [*sheet.equipment, *sheet.other_equipment] if sheet else validate(Library, document).rows
    ids, worn = (
        (location_ids(sheet.settings.body), list(map(id, sheet.in_use))) if sheet else (HUMANOID_IDS, [])
    )
    rows = [row for key in ("rows", "equipment", "other_equipment") for row in document.get(key) or []]
    changes, notes = [], []
    for item, row in zip(walk(items), _walk(rows), strict=True):
        old = _take_ours(row)
        armor = list(_reworkable(item, ids, corrected)) if rules.edge_protection == "on" else []
        new = _features(item, armor, ids, rules, document["version"])
        if armor:
            words = "; ".join(dict.fromkeys(_words(piece, rules) for _, piece in armor))
            row["modifiers"] = [
                *(row.get("modifiers") or []),
                _modifier(row, words, new, document["version"]),
            ]
            changes.append((item.name, words))
        elif not sheet and any(
            each.type == "dr_bonus" for choice in walk(item.modifiers) for each in choice.features
        ):
            notes.append(
                f"{item.name} is unchanged, since its DR is in options. Choose one on a sheet, and export that."
            )
        if id(item) in worn:
            settings = document.get("settings") or {}
            body = settings.get("body_type") or settings.get("hit_locations") or {}
            _add_to_totals(body, _change(_with(item, old, ids), _with(item, new, ids)), Counter())
    if not sheet and rows and document["version"] == 5:
        rows[0].setdefault("quantity", 1)  # by which Foundry knows an equipment library
    written = json.dumps(document, indent="\t", ensure_ascii=False) + "\n"
    return Export(written.encode(errors="backslashreplace"), ".gcs" if sheet else ".eqp", changes, notes)


def _walk(rows: Iterable[Document]) -> Iterator[Document]:
    for row in rows:
        yield row
        yield from _walk(row.get("children") or [])


def _take_ours(row: Document) -> list[Document]:
    """Take out the modifier of an earlier export. Returns its features, if they were in force."""
    ours = [each for each in row.get("modifiers") or [] if str(each.get("name")).startswith(OUR_MODIFIER)]
    if ours:
        row["modifiers"] = [each for each in row["modifiers"] if each not in ours]
        if not row["modifiers"]:
            del row["modifiers"]
    return [feature for each in ours if not each.get("disabled") for feature in each.get("features", [])]


def _reworkable(item: Row, ids: Ids, corrected: Sequence[Armor]) -> Iterator[tuple[Document, Armor]]:
    entries = worn_armor(item, ids, [])
    namesakes = [piece for piece in corrected if piece.name == item.name]
    for number, entry in enumerate(entries):
        piece = armor_from(
            validate(ArmorEntry, entry | {"covers": ["all"], "except": []}), body_plan("humanoid")
        )
        piece = namesakes[number] if len(namesakes) == len(entries) else piece
        if piece.kind is not ArmorKind.NATURAL:
            yield entry, piece


def _features(
    item: Row, armor: list[tuple[Document, Armor]], ids: Ids, rules: Ruleset, version: int
) -> list[Document]:
    """What must be added to the item's own figures to make the table's."""
    now, wanted = _with(item, [], ids), _with(item, [], ids)
    for entry, piece in armor:
        usual = as_layer(piece, CUT, rules).dr
        facing = next((name for name, faces in FACINGS.items() if faces == entry.get("faces")), None)
        for amounts in (wanted[place] for place in entry["covers"]):
            amounts[facing or "all"] = usual
            if not facing:
                for against in [
                    each for each in amounts if not figures.types_named(each).unknown and each != "all"
                ]:
                    amounts[against] = 0
                amounts.update({kind.word: as_layer(piece, kind, rules).dr - usual for kind in _APART})
    places: dict[tuple[str, int], list[str]] = defaultdict(list)
    for place, amounts in _change(now, wanted).items():
        for against, amount in amounts.items():
            places[against, amount] += [place] * bool(amount)
    named = [
        (name, each.specialization.lower() or "all") for each in item.features for name in each.locations
    ]
    # With no location it means "this armor", and follows the item through a sync. Some versions of GCS
    # count it twice where the item names a place twice, and not at all where only a modifier names it.
    is_plain = (
        version == 5
        and len(named) == len(set(named))
        and not any(each.features for each in enabled(item.modifiers))
    )
    features = []
    for (against, amount), where in places.items():
        bonus = {
            "type": "dr_bonus",
            **({} if against == "all" else {"specialization": against}),
            "amount": amount,
        }
        if is_plain and len(where) == len(now):
            features.append(bonus)
        elif version == 5:
            features += [bonus | {"locations": [_spelled(item, place) for place in where]}] * bool(where)
        else:
            features += [bonus | {"location": _spelled(item, place)} for place in where]
    return features


def _spelled(item: Row, place: str) -> str:
    """As the item's own features have it."""
    names = (name for each in item.active_features(is_item=True) for name in each.locations)
    return next((name for name in names if place_name(name) == place), place)


def _with(item: Row, features: list[Document], ids: Ids) -> Amounts:
    found = [*item.active_features(is_item=True), *(validate(Feature, each) for each in features)]
    return amounts_of([each for each in found if each.type == "dr_bonus"], ids)


def _change(before: Amounts, after: Amounts) -> Amounts:
    changes = {place: amounts.copy() for place, amounts in after.items()}
    for place, amounts in changes.items():
        amounts.subtract(before.get(place, {}))
    return changes


def _add_to_totals(body: Document, changes: Amounts, inherited: Counter[str]) -> None:
    """GCS works these out again, but Foundry imports them as they stand."""
    for location in body.get("locations") or []:
        change = inherited.copy()
        change.update(changes.get(place_name(location["id"]), {}))
        calc = location.get("calc") or {}
        if isinstance(totals := calc.get("dr"), dict):
            totals |= {
                against: totals.get(against, 0) + amount for against, amount in change.items() if amount
            }
            calc["dr"] = {
                against: dr for against, dr in totals.items() if dr or against == "all" or not change[against]
            }
        _add_to_totals(location.get("sub_table") or {}, changes, change)


def _words(piece: Armor, rules: Ruleset) -> str:
    """`DR 2, EP 5 (impaling DR 1, EP 2)`"""
    layers = {kind: as_layer(piece, kind, rules) for kind in (CUT, *_APART) if kind in KINETIC}
    pairs = {kind: f"DR {layer.dr}, EP {decimal(layer.ep)}" for kind, layer in layers.items()}
    others = [f"{kind.word} {pair}" for kind, pair in pairs.items() if pair != pairs[CUT]]
    return pairs[CUT] + f" ({'; '.join(others)})" * bool(others)


def _modifier(row: Document, words: str, features: list[Document], version: int) -> Document:
    """Its id follows from the item's, so that exporting twice gives the same file."""
    digest = sha256(f"{OUR_MODIFIER}{row.get('id')}".encode(errors="replace")).digest()
    identity: Document = {"id": "f" + urlsafe_b64encode(digest[:12]).decode()}
    if version < 5:
        identity = {"id": str(UUID(bytes=digest[:16], version=4)), "type": "eqp_modifier"}
    return identity | {"name": OUR_MODIFIER + words} | ({"features": features} if features else {})
