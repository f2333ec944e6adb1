"""Rulesets from presets, rules files and `OPTION=VALUE` settings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from gambeson import data, limits
from gambeson.errors import BadInput, reading
from gambeson.files.text import Document, decode, field_name, file_or_name, parse_toml, read_bytes
from gambeson.model.ruleset import OPTIONS, Ruleset
from gambeson.names import choose, decimal, printable

DEFAULT = "house"


def presets() -> dict[str, Ruleset]:
    return {name: Ruleset(name=name, **entry["options"]) for name, entry in data.table("presets").items()}


def load_rules(rules: str | Path = DEFAULT, /, **options: object) -> Ruleset:
    """A preset or a rules file, with any options changed: `load_rules("3e", pd="split")`."""
    found = file_or_name(rules, "ruleset", presets())
    if isinstance(found, Path):
        with reading(str(found)):
            found = rules_from(parse_toml(decode(read_bytes(found))), found.stem)
    if not options:
        return found
    changed = _parsed(options)
    names = (f"{name}={option_text(value)}" for name, value in changed.items())
    return replace(found, name=", ".join([found.name, *names]), **changed)


def rules_from(document: Document, name: str) -> Ruleset:
    options = {field_name(key): value for key, value in document.items()}
    base = choose("base", str(options.pop("base", DEFAULT)), presets(), "base")
    return replace(
        base, name=printable(str(options.pop("name", "") or name))[: limits.TEXT], **_parsed(options)
    )


def settings(pairs: Iterable[str], flag: str = "--set", example: str = "glancing=off") -> dict[str, str]:
    """Read `NAME=VALUE` pairs from the command line."""
    split = [pair.partition("=") for pair in pairs]
    for name, equals, _ in split:
        if not equals:
            raise BadInput(f"{flag} takes NAME=VALUE, like {example}, not {name!r}")
    return {name.strip(): value.strip() for name, _, value in split}


def choices(option: str) -> tuple[str, ...]:
    """The words that an option takes; none if it takes a number or free text."""
    kind = OPTIONS[option].type
    return ("false", "true") if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()


def option_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else decimal(value)


def _parsed(options: Mapping[str, object]) -> dict[str, Any]:
    parsed, complaints = {}, []
    for key, value in options.items():
        try:
            name = choose("option", key, {name: name for name in OPTIONS})
            parsed[name] = Ruleset.convert(name, value)
        except BadInput as error:
            complaints.append(error)
    if complaints:
        raise BadInput("\n".join(map(str, complaints)), complaints[0].field)
    return parsed
