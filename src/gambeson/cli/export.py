"""`gambeson export`."""

from pathlib import Path

from gambeson.cli.flags import Force, Shared
from gambeson.cli.output import print_json, print_report
from gambeson.errors import BadInput, reading
from gambeson.files.build import fighter_from
from gambeson.files.fighters import sheet_and_fighter
from gambeson.files.gcs.export import export as exported
from gambeson.files.saving import save
from gambeson.files.text import read_bytes
from gambeson.model.armor import Armor
from gambeson.report.blocks import Report, Step, Table, counted


def export(sheet: Path, /, *, out: Path, force: Force = False, shared: Shared = Shared()) -> None:
    """Write a copy of a GCS sheet or equipment library with the table's DR and EP.

    Example: gambeson export my-sheet.gcs --out my-sheet-house.gcs

    Parameters
    ----------
    sheet
        A GCS sheet (.gcs), an equipment library (.eqp), or a fighter file that corrects a GCS sheet.
    out
        The copy to write. The original is never changed.
    """
    rules, (content, corrected) = shared.ruleset(), _source(sheet)
    with reading(str(sheet)):
        result = exported(content, rules, corrected)
    if out.suffix.lower() not in (result.suffix, ".json"):
        raise BadInput(f"{out}: GCS opens this kind of file only if its name ends in {result.suffix}.", "out")
    save(result.content, out, force=force)
    if shared.json:
        changes = [{"name": name, "figures": words} for name, words in result.changes]
        return print_json({"rules": str(rules), "file": str(out), "changes": changes, "notes": result.notes})
    done = (
        f"{counted(len(result.changes), 'item')} reworked"
        if rules.edge_protection == "on"
        else "the book's figures"
    )
    tables = [
        Table(
            "Armor", ("Item", "Now"), result.changes, "Against burning and corrosion, the book's DR stands."
        )
    ] * bool(result.changes)
    return print_report(
        Report(f"Wrote {out}, with {done}.", [Step("Rules", str(rules))], tables, result.notes)
    )


def _source(path: Path) -> tuple[bytes, tuple[Armor, ...]]:
    """The GCS file, and the armor as the GM has corrected it."""
    with reading(str(path)):
        files = [read_bytes(path)]
    if path.suffix.lower() != ".toml":
        return files[0], ()

    def open_sheet(name: str) -> bytes:
        files.append(read_bytes(path.parent / name))
        return files[-1]

    with reading(str(path)):
        _, document = sheet_and_fighter(files[0], path.stem, open_sheet)
        return files[-1], fighter_from(document).armor
