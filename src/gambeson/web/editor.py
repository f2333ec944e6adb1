"""The form that edits a fighter document. Only a field that comes back different changes anything."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any, NamedTuple

from gambeson import data
from gambeson.errors import BadInput
from gambeson.files.corrections import corrected_shield
from gambeson.files.schema import Sex
from gambeson.files.text import Document
from gambeson.files.validation import Invalid
from gambeson.model.armor import ArmorKind, Wear
from gambeson.model.body import Side
from gambeson.model.damage import Sharpness
from gambeson.model.weapon import Missile, Quality, Style
from gambeson.table.campaign import checked
from gambeson.web.pages import Fields


class Box(NamedTuple):
    key: str  # in its table of the document; a dot goes one table deeper
    label: str
    hint: str = ""
    choices: Iterable[str] = ()
    is_wide: bool = False


_YES_NO = ("yes", "no")
BODY = (
    Box("name", "Name", is_wide=True),
    *(Box(name, name.upper(), "10") for name in ("st", "dx", "iq", "ht")),
    Box("hp", "HP", "usual"),
    Box("current_hp", "HP now", "full"),
    Box("fp", "FP", "HT"),
    Box("will", "Will", "IQ"),
    Box("basic_speed", "Speed", "usual"),
    Box("thrust", "Thrust", "by ST"),
    Box("swing", "Swing", "by ST"),
    Box("encumbrance", "Encumbrance", "0"),
    Box("sm", "SM", "0"),
    Box("toughness", "Toughness", "0"),
    Box("dodge_bonus", "Dodge bonus", "0"),
    Box("acrobatics", "Acrobatics"),
    Box("parry_missiles", "Parry Missiles"),
    Box("current_fp", "FP now", "full"),
    Box("sex", "Sex", "male", Sex),
    Box("handed", "Weapon hand", "right", Side),
    Box("wields", "In hand", "the first weapon", is_wide=True),
)
WEAPON = (
    Box("name", "Weapon", is_wide=True),
    Box("mode", "Mode"),
    Box("skill", "Skill"),
    Box("damage", "Damage", is_wide=True),
    Box("parry", "Parry modifier", "0"),
    Box("style", "Style", "plain", Style),
    Box("quality", "Quality", "good", Quality),
    Box("sharpness", "Edge", "normal", Sharpness),
    Box("ep_divisor", "EP divisor"),
    Box("meets_ep", "Meets EP"),
    *(
        Box(key, label, "", _YES_NO)
        for key, label in (
            ("two_handed", "Two-handed"),
            ("unbalanced", "Unbalanced"),
            ("unwieldy", "Unwieldy"),
            ("natural", "Natural"),
        )
    ),
    Box("st", "ST"),
    Box("weight", "Pounds"),
    Box("tags", "Tags"),
    Box("range", "Range"),
    Box("missile", "Missile", "", Missile),
    Box("accuracy", "Acc"),
    Box("rate_of_fire", "RoF"),
    Box("recoil", "Rcl"),
    Box("shots", "Shots"),
    Box("bulk", "Bulk"),
    Box("snap_shot", "Snap Shot"),
)
ARMOR = (
    Box("name", "Piece", is_wide=True),
    Box("dr", "Book DR"),
    Box("covers", "Covers", is_wide=True),
    Box("kind", "Kind", "guessed", ArmorKind),
    Box("reworked.dr", "Own DR"),
    Box("reworked.ep", "Own EP"),
    Box("catalog", "From the catalog", "", data.table("armor")),
    Box("except", "Except"),
    Box("faces", "Only from"),
    Box("pd", "PD"),
    Box("dr_3e", "DR in 3e"),
    Box("flexible", "Flexible", "", _YES_NO),
    Box("hardened", "Hardened"),
    Box("wears", "Wears", "", Wear),
    Box("force_field", "Force field", "", _YES_NO),
    Box("only", "Only against"),
    Box("bane", "Not against"),
)
SHIELD = (
    Box("type", "Shield", "none", data.table("shields")["types"]),
    Box("carried", "Carried", "yes", ["no"]),
    Box("skill", "Skill", "DX-4"),
    Box("cover", "Held", "as usual", ("overhead", "low", "slung")),
    Box("arm", "Arm", "off hand", Side),
    Box("db", "DB"),
    Box("dr", "DR"),
    Box("hp", "HP"),
    Box("block_bonus", "Block bonus"),
)
ROWS = {"weapon": WEAPON, "armor": ARMOR}
_SPLITS = ("dr", "reworked.dr", "reworked.ep", "pd", "dr_3e")
_WORDS = (
    "name",
    "mode",
    "wields",
    "damage",
    "range",
    "shots",
    "tags",
    "covers",
    "except",
    "only",
    "bane",
    "faces",
)


def form_of(document: Document) -> Fields:
    """Each list has one blank row more, for adding to it."""
    form = {"traits": "\n".join(document.get("traits", []))}
    for prefix, table, boxes in _tables(deepcopy(document)):
        for box in boxes:
            outer, _, inner = box.key.partition(".")
            value = table.get(outer, {}).get(inner) if inner else table.get(outer)
            form[prefix + box.key] = "" if box.key == "cover" and isinstance(value, dict) else _text(value)
    return form


def edited(document: Document, form: Fields) -> Document:
    """Raises `BadInput` for the box that is to blame, if the fighter would not load."""
    before, document = form_of(document), deepcopy(document)
    changed = {
        name: text
        for name, value in form.items()
        if (text := value.strip().replace("\r", "")) != before.get(name, text)
    }
    if "traits" in changed:
        document["traits"] = [line.strip() for line in changed["traits"].splitlines() if line.strip()]
    if "shield.type" in changed:
        kind = changed.pop("shield.type")  # with none, he keeps his skill for the next one
        document["shield"] = corrected_shield(
            document.get("shield", {}), {"type": kind} if kind else {"carried": False}
        )
        if kind and "shield.carried" not in changed:
            document["shield"].pop("carried", None)
    for prefix, table, boxes in _tables(document):
        for box in (box for box in boxes if prefix + box.key in changed):
            _put(
                table,
                box,
                changed[prefix + box.key],
                is_split=prefix.startswith("armor") and box.key in _SPLITS,
                name=prefix + box.key,
            )
    if document.get("shield") in ({}, {"carried": False}):
        del document["shield"]
    places = {
        key: [n for n, row in enumerate(document[key]) if row and not form.get(f"{key}.{n}.remove")]
        for key in ROWS
    }
    document |= {key: [document[key][n] for n in kept] for key, kept in places.items()}
    for name in ("st", "dx", "ht", "hp"):
        if changed.get(name) == "0":
            raise BadInput(f"{name.upper()} must be at least 1.", name)
    try:
        return checked(document)
    except BadInput as error:
        raise BadInput(str(error), _to_blame(error, places, changed, before)) from None


def _tables(document: Document) -> Iterator[tuple[str, Document, tuple[Box, ...]]]:
    yield "", document, BODY
    yield "shield.", document.setdefault("shield", {}), SHIELD
    for key, boxes in ROWS.items():
        document[key] = [*document.get(key, []), {}]
        yield from ((f"{key}.{n}.", row, boxes) for n, row in enumerate(document[key]))


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return _YES_NO[not value]
    if isinstance(value, dict):  # a split: 4, cr 2
        return ", ".join(
            str(figure) if kind == "all" else f"{kind} {figure}" for kind, figure in value.items()
        )
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _put(table: Document, box: Box, text: str, *, is_split: bool, name: str) -> None:
    outer, _, inner = box.key.partition(".")
    target, key = (table.setdefault(outer, {}), inner) if inner else (table, outer)
    if not text:
        target.pop(key, None)
    elif is_split and re.search(r"[a-z+-] +\w", text):
        parts = [part.strip().rpartition(" ") for part in text.split(",")]
        if sum(not kind for kind, _, _ in parts) > 1:
            raise BadInput("Write the usual figure, then each type that differs: 4, cr 2", name)
        target[key] = {kind or "all": _number(figure) for kind, _, figure in parts}
    else:
        target[key] = (
            text == "yes" if box.choices and text in _YES_NO else text if key in _WORDS else _number(text)
        )
    if inner and not target:
        del table[outer]


def _number(text: str) -> int | str:
    return int(text) if re.fullmatch(r"[+-]?[0-9]{1,9}", text) else text


def _to_blame(error: BadInput, places: dict[str, list[int]], changed: Fields, boxes: Fields) -> str | None:
    path = list(error.path) if isinstance(error, Invalid) else []
    if len(path) > 1 and path[0] in places:
        path[1] = places[str(path[0])][int(path[1])]
    names = (".".join(map(str, path[:length])) for length in range(len(path), 0, -1))
    suspects = (name for name in (*changed, *boxes) if name.rpartition(".")[2] == error.field)
    return next((name for name in (*names, *suspects, *changed) if name in boxes), None)
