"""The Fighters pages: the list, one fighter, and the forms that make and correct them."""

from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, File, Response, UploadFile
from fastapi.responses import HTMLResponse

from gambeson import data, limits
from gambeson.errors import BadInput
from gambeson.files.corrections import corrected_shield
from gambeson.files.figures import figure
from gambeson.files.text import Document
from gambeson.files.validation import tidy_keys
from gambeson.model.armor import ArmorKind
from gambeson.model.damage import CUT
from gambeson.names import decimal, printable
from gambeson.report.diagram import body_diagram
from gambeson.report.documents import document_toml
from gambeson.report.fighter import fighter_report
from gambeson.report.printables import card
from gambeson.rules.layers import as_layer
from gambeson.table.campaign import Sheet
from gambeson.web.pages import Fields, Form, OurCampaign, download, go_to, problems_into, render, revision_of

router = APIRouter(prefix="/fighters", include_in_schema=False)
_WORN = {"head": ["skull"], "torso": ["torso", "groin"], "limbs": ["arms", "legs"]}
_SHIELD_FIELDS = ("type", "cover", "skill", "arm", "dr")


@router.get("")
def fighters(campaign: OurCampaign) -> Response:
    return render(
        "fighters.html",
        campaign,
        own=campaign.own_fighters(),
        examples=list(data.examples("fighters")),
        catalog=list(data.table("armor")),
        shields=list(data.table("shields")["types"]),
    )


@router.post("/upload")
def upload(files: Annotated[list[UploadFile], File()], form: Form, campaign: OurCampaign) -> Response:
    limits.within(len(files), 1, limits.UPLOAD_FILES, "files")
    contents = {printable(PurePosixPath(file.filename or "").name): file.file.read() for file in files}
    if len(contents) < len(files):
        raise BadInput("Two of those files have the same name. Add them one at a time.", "files")
    answers = {"defenses_include_db": form["db"] == "true"} if form.get("db") else {}
    try:
        keys = campaign.upload(contents, answers)
    except BadInput as error:
        raise BadInput(f"{error}\nNothing was added.", "files") from None
    return go_to(f"/fighters/{keys[0]}" if len(keys) == 1 else "/fighters")


@router.post("")
def build(form: Form, campaign: OurCampaign) -> Response:
    given = {name: value.strip() for name, value in form.items() if value.strip()}
    document: Document = {name: _number(given[name]) for name in ("st", "dx", "ht", "hp") if name in given}
    document = {"name": given.get("name", ""), **document}
    document["traits"] = [value for name, value in given.items() if name.startswith("trait-")]
    if "damage" in given:
        weapon = {
            "name": given.get("weapon", "Weapon"),
            "skill": _number(given.get("skill", "10")),
            "damage": given["damage"],
        }
        document["weapon"] = [weapon | ({"range": given["range"]} if "range" in given else {})]
    document["armor"] = [
        {"catalog": given[where], "covers": covers} for where, covers in _WORN.items() if where in given
    ]
    if "type" in given:
        document["shield"] = {"type": given["type"], "skill": _number(given.get("shield-skill", "10"))}
    return go_to(f"/fighters/{campaign.add([document])[0]}")


@router.get("/{key}")
def fighter(key: str, campaign: OurCampaign) -> Response:
    sheet, rules = campaign.sheet(key), campaign.rules()
    values: dict[str, Any] = {}
    with problems_into(values):
        values["report"] = fighter_report(sheet.fighter, rules)
    return render(
        "fighter.html",
        campaign,
        sheet=sheet,
        form=_corrections_form(sheet),
        layers=[as_layer(piece, CUT, rules) for piece in sheet.fighter.armor],
        diagram=body_diagram(sheet.fighter, rules),
        kinds=ArmorKind,
        shields=list(data.table("shields")["types"]),
        **values,
    )


@router.post("/{key}")
def correct(key: str, form: Form, campaign: OurCampaign) -> Response:
    sheet = campaign.sheet(key)
    before = _corrections_form(sheet)
    changed = {name: value.strip() for name, value in form.items() if value.strip() != before.get(name, "")}
    document: Document = sheet.document | {
        name: changed[name] for name in ("name", "wields") if name in changed
    }
    document["armor"] = [
        _corrected_piece(tidy_keys(entry), n, changed, form)
        for n, entry in enumerate(document.get("armor", []))
    ]
    if "current_hp" in changed:
        document = _changed(document, {"current_hp": _number(changed["current_hp"])})
    if edits := {
        name: _number(changed[f"shield-{name}"]) for name in _SHIELD_FIELDS if f"shield-{name}" in changed
    }:
        shield = _changed(corrected_shield(tidy_keys(document.get("shield") or {}), edits), edits)
        document = _changed(document, {"shield": "" if edits.get("type") == "" else shield})
    return go_to(f"/fighters/{campaign.change(sheet, revision_of(form), document)}")


@router.post("/{key}/remove")
def remove(key: str, campaign: OurCampaign) -> Response:
    campaign.remove(campaign.sheet(key))
    return go_to("/fighters")


@router.get("/{key}/card")
def printable_card(key: str, campaign: OurCampaign) -> Response:
    return HTMLResponse(card(campaign.fighter(key), campaign.rules()))


@router.get("/{key}/toml")
def as_toml(key: str, campaign: OurCampaign) -> Response:
    sheet = campaign.sheet(key)
    return download(document_toml(sheet.document), sheet.fighter.name, ".toml")


def _corrections_form(sheet: Sheet) -> Fields:
    """The form as it stands for this fighter. Only the fields that come back different change anything."""
    fighter = sheet.fighter
    form = {
        "name": fighter.name,
        "revision": str(sheet.revision or 0),
        "wields": str(fighter.weapons[0]) if fighter.weapons else "",
    }
    form["current_hp"] = "" if fighter.current_hp is None else str(fighter.current_hp)
    for n, piece in enumerate(fighter.armor):
        form[f"kind-{n}"] = piece.kind
        if piece.reworked:
            form |= {f"dr-{n}": decimal(piece.reworked.dr.usual), f"ep-{n}": decimal(piece.reworked.ep.usual)}
    if fighter.shield:
        entry = {"type": "heater"} | tidy_keys(sheet.document["shield"])
        form |= {
            f"shield-{name}": str(entry[name])
            for name in _SHIELD_FIELDS
            if isinstance(entry.get(name), str | int)
        }
    return form


def _corrected_piece(entry: Document, n: int, changed: Fields, form: Fields) -> Document:
    if f"kind-{n}" in changed:
        entry = entry | {"kind": changed[f"kind-{n}"]}
    if f"dr-{n}" not in changed and f"ep-{n}" not in changed:
        return entry
    dr, ep = form.get(f"dr-{n}", "").strip(), form.get(f"ep-{n}", "").strip()
    if bool(dr) != bool(ep):
        raise BadInput("Give both DR and EP, or leave both blank.", f"{'ep' if dr else 'dr'}-{n}")
    for name, text in (("DR", dr), ("EP", ep)) if dr else ():
        try:
            figure(text, name)
        except BadInput as error:
            raise BadInput(str(error), f"{name.lower()}-{n}") from None
    return _changed(entry, {"reworked": dr and {"dr": _number(dr), "ep": _number(ep)}})


def _changed(table: Document, changes: Document) -> Document:
    """A blank removes the field."""
    return {name: value for name, value in (table | changes).items() if changes.get(name) != ""}


def _number(text: str) -> int | str:
    return int(text) if text.isascii() and text.removeprefix("-").isdigit() and len(text) < 10 else text
