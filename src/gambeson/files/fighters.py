"""Loading a fighter: a bundled example, a fighter file, or a sheet, told apart by content."""

import re
from pathlib import Path

from gambeson import data
from gambeson.errors import BadInput, reading
from gambeson.files.build import fighter_from
from gambeson.files.corrections import corrected
from gambeson.files.text import Document, decode, file_or_name, parse_json, parse_toml, read_bytes
from gambeson.files.validation import tidy_keys
from gambeson.model.fighter import Fighter

_WAY_FORWARD = "Write a TOML fighter instead; docs/fighters.md shows how."


def load_fighter(fighter: str | Path, /) -> Fighter:
    """A bundled example by its name, or a fighter file or character sheet by its path."""
    return load_document(fighter)[1]


def load_document(fighter: str | Path, folder: Path | None = None) -> tuple[Document, Fighter]:
    """A fighter and the document that describes him. A relative path starts from `folder`."""
    bundled = data.examples("fighters")
    path = (folder or Path()) / file_or_name(fighter, "fighter", bundled)
    with reading(str(path)):
        document = parse_document(read_bytes(path), path.stem)
        if (sheet_name := document.pop("sheet", None)) is not None:
            sheet_path = path.parent / str(sheet_name).replace("\\", "/")
            with reading(f"sheet {sheet_name!r}"):
                sheet = parse_document(read_bytes(sheet_path), sheet_path.stem)
                if "sheet" in sheet:
                    raise BadInput("that file names a sheet in its turn. Name the sheet itself.")
            document = corrected(sheet, document)
        return document, fighter_from(document)


def parse_document(content: bytes, stem: str) -> Document:
    """Read any supported format as a fighter document. No other file is opened."""
    text = decode(content).strip()
    fallback_name = re.sub(r"[_-]+", " ", stem).strip().title() or "Unnamed"
    if text.startswith("Encoding="):
        raise BadInput(f"GCA4 files cannot be read. {_WAY_FORWARD}")
    if text.startswith("<"):
        raise BadInput(
            f"GCS XML sheets (to mid-2020) store no computed values, so they cannot be read. {_WAY_FORWARD}"
        )
    if text.startswith("{"):
        return _from_json(parse_json(text), fallback_name)
    return tidy_keys(parse_toml(text))


def _from_json(sheet: Document, fallback_name: str) -> Document:
    from gambeson.files.gcs import read_sheet  # a TOML fighter need not pay for its schema

    if "rows" in sheet:
        raise BadInput("this is a GCS library, not a character. For equipment, use `gambeson armor rework`.")
    if sheet.get("version") == 1 or "ST" in sheet:
        raise BadInput(
            f"GCS version 1 sheets store no computed values, so they cannot be read. {_WAY_FORWARD}"
        )
    if "version" in sheet and "attributes" in sheet:
        return read_sheet(sheet, fallback_name)
    raise BadInput("this JSON is not a GCS character.")
