"""The GM's corrections as the difference between two fighter documents, to be laid over a sheet's next version."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from gambeson.files.schema import one_or_more
from gambeson.files.text import Document
from gambeson.files.validation import tidy_keys
from gambeson.names import slug

Patch = dict[str, Any]  # None removes a field
_ROWS = ("weapon", "armor")


def tidy(document: Document) -> Document:
    """With its keys as the schema spells them, so that documents can be compared."""

    def tidied(key: str, value: Any) -> Any:
        if key in _ROWS and isinstance(value, list):
            return [tidy(row) if isinstance(row, dict) else row for row in value]
        if key == "traits":
            return one_or_more(value)
        return tidy_keys(value) if key in ("shield", "reworked") and isinstance(value, dict) else value

    return {key: tidied(key, value) for key, value in tidy_keys(document).items()}


def difference(before: Document, after: Document) -> Patch:
    return _changes(_keyed(before), _keyed(after), depth=0)


def patched(document: Document, patch: Patch) -> Document:
    """A correction to a weapon or a piece that the sheet no longer has does nothing."""
    merged = _merged(_keyed(document), patch)
    lists = {key: list(merged[key].values()) for key in _ROWS} | {"traits": list(merged["traits"])}
    return {key: value for key, value in (merged | lists).items() if value != []}


def changes_in_words(before: Document, after: Document) -> Iterator[str]:
    old, new = _keyed(before), _keyed(after)
    for key, change in difference(before, after).items():
        if key in (*_ROWS, "traits"):
            for name, edit in change.items():
                row = new[key].get(name) or old[key][name]
                title = (
                    name
                    if key == "traits"
                    else f"{row.get('name', row.get('catalog'))} {row.get('mode', '')}".strip()
                )
                yield (
                    f"{title} is gone"
                    if edit is None
                    else f"{title} is new"
                    if name not in old[key]
                    else f"{title}: {_fields(old[key][name], edit)}"
                )
        elif key == "shield":
            yield (
                "the shield is gone"
                if change is None
                else "the shield is new"
                if key not in old
                else f"shield: {_fields(old[key], change)}"
            )
        elif key not in ("notes", "unusable", "unmodeled", "location"):
            yield _fields(old, {key: change})


def _fields(old: Document, changes: Patch) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, dict):
            return " ".join(f"{key} {shown(each)}" for key, each in value.items())
        return (
            "none"
            if value is None
            else " ".join(map(shown, value))
            if isinstance(value, list)
            else str(value)
        )

    return ", ".join(
        f"{key.upper() if len(key) == 2 else key.replace('_', ' ')} {shown(old.get(key))} to {shown(value)}"
        for key, value in changes.items()
    )


def _keyed(document: Document) -> Document:
    """Lists become tables, so that a row is known by its name and not by its place."""
    keyed = dict(document) | {"traits": dict.fromkeys(document.get("traits", []), True)}
    for key in _ROWS:
        seen, keyed[key] = Counter[str](), {}
        for row in document.get(key, []):
            seen[name := slug(f"{row.get('name', row.get('catalog', ''))} {row.get('mode', '')}")] += 1
            keyed[key][f"{name}{seen[name]}"] = row
    return keyed


def _changes(before: Document, after: Document, depth: int) -> Patch:
    patch: Patch = dict.fromkeys(key for key in before if key not in after)
    for key, value in after.items():
        is_table = _is_table(key, depth)
        if key in before and before[key] == value:
            continue
        if is_table and isinstance(value, dict) and isinstance(before.get(key), dict):
            patch[key] = _changes(before[key], value, depth + 1 if key in _ROWS and not depth else 2)
        else:
            patch[key] = {**value, _WHOLE: True} if is_table and isinstance(value, dict) else value
    return patch


_WHOLE = "(new)"  # marks a table that stands by itself, and is not changes to one


def _merged(document: Document, patch: Patch, depth: int = 0) -> Document:
    merged = dict(document)
    for key, change in patch.items():
        is_table = _is_table(key, depth)
        if change is None:
            merged.pop(key, None)
        elif not is_table or not isinstance(change, dict):
            merged[key] = change
        elif _WHOLE in change:
            merged[key] = {name: value for name, value in change.items() if name != _WHOLE}
        elif isinstance(merged.get(key), dict):
            merged[key] = _merged(merged[key], change, depth + 1 if key in _ROWS and not depth else 2)
    return merged


def _is_table(key: str, depth: int) -> bool:
    return depth == 1 or (depth == 0 and key in (*_ROWS, "traits", "shield"))
