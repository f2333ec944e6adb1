"""A battle as the files that `gambeson battle` reads: the scenario, its fighters and the rules, in a ZIP."""

import re
from collections.abc import Iterator, Sequence
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import tomlkit

from gambeson.files.scenarios import UNZIPPED_COMMAND
from gambeson.files.text import Document
from gambeson.model.fighter import Fighter, is_anything_missing
from gambeson.model.scenario import Scenario, Team
from gambeson.names import slug
from gambeson.report.sheets.documents import document_toml

_LONGEST_STEM = 40


def scenario_zip(scenario: Scenario, fighters: Sequence[Document], rules: Document) -> bytes:
    """Return a ZIP of scenario.toml, rules.toml and a file for each group's fighter.

    `fighters` has a document for each group, side by side and in order. Only what the Encounters page can set
    is written, so orders, ranks and volleys are not.
    """
    files = {
        _fighter_path(number, document): document_toml(document)
        for number, document in enumerate(fighters, start=1)
    }
    paths = iter(files)
    document = _without_blanks(
        name=scenario.name,
        ground=scenario.ground.value,
        distance=scenario.distance,
        width=scenario.width,
        side=[_side(side, paths) for side in scenario.sides],
    )
    files["scenario.toml"] = _how_to_run(scenario, rules) + tomlkit.dumps(document)
    files["rules.toml"] = document_toml(rules)
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as zipped:
        for name, text in files.items():
            zipped.writestr(name, text)
    return archive.getvalue()


def _fighter_path(number: int, document: Document) -> str:
    """Return a path like `fighters/2-orc-warrior.toml`, which any file system accepts."""
    words = re.findall(r"[a-z0-9]+", slug(document["name"])[:_LONGEST_STEM])
    return f"fighters/{'-'.join([str(number), *words])}.toml"


def _side(side: Team, paths: Iterator[str]) -> Document:
    """Return a `[[side]]` table. Each of its groups takes the next of the `paths`."""
    return _without_blanks(
        name=side.name,
        breaks_at=str(side.breaks_at) if side.breaks_at < 1 else None,
        surprised=side.surprised and side.surprised.value,
        fighters=[
            _without_blanks(fighter=next(paths), count=group.count, wits=group.wits and group.wits.value)
            for group in side.groups
        ],
    )


def _without_blanks(**values: object) -> Document:
    return {key: value for key, value in values.items() if value is not None}


def battle_command(foes: Sequence[Fighter]) -> str:
    """Return the command that fights an unzipped download with these foes in it."""
    return f"{UNZIPPED_COMMAND} --anyway" if is_anything_missing(foes) else UNZIPPED_COMMAND


def _how_to_run(scenario: Scenario, rules: Document) -> str:
    """Return the comment at the top of the scenario, with the command that gives the page's figures."""
    lines = [
        "For the same figures as on the Encounters page, run this in the unpacked folder:",
        f"  {battle_command(scenario.foes)}",
    ]
    if "plugins" in rules:
        lines.append("Add the same --plugin options that you give to gambeson serve.")
    return "".join(f"# {line}\n" for line in lines) + "\n"
