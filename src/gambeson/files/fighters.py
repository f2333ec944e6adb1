"""Loading a fighter: a bundled example, a fighter file, or a sheet, told apart by content."""

import re
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from gambeson import data
from gambeson.errors import BadInput, reading
from gambeson.files.build import fighter_from
from gambeson.files.corrections import corrected
from gambeson.files.text import Document, decode, file_or_name, parse_json, parse_toml, read_bytes
from gambeson.files.validation import tidy_keys
from gambeson.model.fighter import Fighter

_WAY_FORWARD = "Write a TOML fighter instead: the manual's page on fighters shows how."


def load_fighter(fighter: str | Path, /) -> Fighter:
    """A bundled example by its name, or a fighter file or character sheet by its path."""
    return load_document(fighter)[1]


def load_document(fighter: str | Path, folder: Path | None = None) -> tuple[Document, Fighter]:
    """A fighter and the document that describes him. A relative path starts from `folder`."""
    bundled = data.examples("fighters")
    path = (folder or Path()) / file_or_name(fighter, "fighter", bundled)
    with reading(str(path)):
        _, document = sheet_and_fighter(
            read_bytes(path), path.stem, lambda sheet: read_bytes(path.parent / sheet)
        )
        return document, fighter_from(document)


def sheet_and_fighter(
    content: bytes, stem: str, open_sheet: Callable[[str], bytes], answers: Document | None = None
) -> tuple[Document, Document]:
    """A fighter document without and with its corrections, if it names a sheet. Only `open_sheet` opens anything."""
    document = parse_document(content, stem, answers or {})
    if (named := document.pop("sheet", None)) is None:
        return document, document
    answers = (answers or {}) | {
        key: document.pop(key) for key in ("defenses_include_db",) if key in document
    }
    if isinstance(shield := document.get("shield"), dict):
        answers["db"] = shield.get("db")
    path = str(named).replace("\\", "/")
    with reading(f"sheet {path!r}"):
        sheet = parse_document(open_sheet(path), PurePosixPath(path).stem, answers)
        if "sheet" in sheet:
            raise BadInput("that file names a sheet in its turn. Name the sheet itself.")
        fighter_from(sheet)  # its own mistakes are reported under its own name
    return sheet, corrected(sheet, document)


def parse_document(content: bytes, stem: str, answers: Document) -> Document:
    """Read any supported format as a fighter document. No other file is opened."""
    text = decode(content).strip()
    fallback_name = re.sub(r"[_-]+", " ", stem).strip().title() or "Unnamed"
    if text.startswith("Encoding="):
        raise BadInput(f"GCA4 files cannot be read. {_WAY_FORWARD}")
    if text.startswith("<"):
        return _from_xml(text, fallback_name)
    if re.match(r'\{|\[\s*(\{|"|\]|$)', text):
        return _from_json(parse_json(text), fallback_name, answers)
    return tidy_keys(parse_toml(text))


# Each importer is loaded only when it is needed: a TOML fighter need not wait for their schemas.


def _from_xml(text: str, fallback_name: str) -> Document:
    from gambeson.files.gca5 import parse_xml, read_gca5

    root = parse_xml(text)
    if root.tag == "gca5":
        return read_gca5(root, fallback_name)
    if root.tag == "character":
        raise BadInput(
            f"GCS XML sheets (to mid-2020) store no computed values, so they cannot be read. {_WAY_FORWARD}"
        )
    raise BadInput("this XML is not a GCA5 character.")


def _from_json(sheet: object, fallback_name: str, answers: Document) -> Document:
    from gambeson.files.foundry.actor import actor_in, read_actor
    from gambeson.files.gcs.sheet import read_sheet

    if isinstance(sheet, dict):
        if actor_in(sheet):
            return read_actor(sheet, fallback_name, answers)
        if "rows" in sheet:
            raise BadInput(
                "this is a GCS library, not a character. For equipment, use `gambeson armor rework`."
            )
        if sheet.get("version") == 1 or "ST" in sheet:
            raise BadInput(
                f"GCS version 1 sheets store no computed values, so they cannot be read. {_WAY_FORWARD}"
            )
        if "version" in sheet and "attributes" in sheet:
            return read_sheet(sheet, fallback_name)
    raise BadInput("this JSON is neither one GCS character nor one Foundry actor.")
