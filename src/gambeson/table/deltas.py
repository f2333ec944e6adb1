"""A step of a fight is stored as what it changed, both ways, so that it can be undone and redone."""

import json
import zlib
from typing import Any

from gambeson import limits

Json = dict[str, Any]


def delta(before: Json, after: Json) -> Json:
    """Between two encounters as JSON. It names the roster only if that changed."""
    old = {each["name"]: each for each in before.get("roster", [])}
    roster = after.get("roster", [])
    names = [each["name"] for each in roster]
    return {
        "fields": {key: value for key, value in after.items() if key != "roster"},
        "changed": [each for each in roster if old.get(each["name"]) != each],
        "names": None if names == list(old) else names,
    }


def applied(encounter: Json, change: Json) -> Json:
    roster = {each["name"]: each for each in (*encounter.get("roster", []), *change["changed"])}
    names = roster if change["names"] is None else change["names"]
    return {**change["fields"], "roster": [roster[name] for name in names]}


def packed(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode(), 9)


def unpacked(content: bytes) -> Any:
    return json.loads(inflated(content))


def inflated(content: bytes) -> bytes:
    return zlib.decompressobj().decompress(content, limits.FILE_BYTES)
