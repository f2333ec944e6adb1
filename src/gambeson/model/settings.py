"""The values that users build by keyword, whether from flags, files or Python."""

import re
from dataclasses import MISSING, dataclass, fields
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.names import Choice, choose, plain

_SWITCH = {"true": True, "false": False, "on": True, "off": False, "yes": True, "no": False}


@dataclass(frozen=True, repr=False)
class Settings:
    """Each field is converted to its declared type, or refused by name. (Pydantic is too slow to import here.)"""

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, self.convert(field.name, value))

    def __repr__(self) -> str:
        values = ((field, getattr(self, field.name)) for field in fields(self))
        given = (
            f"{field.name}={str(value) if isinstance(value, Choice) else value!r}"
            for field, value in values
            if field.default is MISSING or value != field.default
        )
        return f"{type(self).__name__}({', '.join(given)})"

    @classmethod
    def convert(cls, name: str, value: object) -> object:
        kind: Any = cls.__dataclass_fields__[name].type
        if isinstance(kind, UnionType) and NoneType in get_args(kind):
            if value is None:
                return None
            kind = get_args(kind)[0]
        if type(value) is kind:
            return value
        text = plain(str(value))
        if kind is bool:
            return choose(f"value for {name}", text, _SWITCH, name)
        if get_origin(kind) is Literal:
            text = {"true": "on", "false": "off"}.get(text, text)
            return choose(f"value for {name}", text, {word: word for word in get_args(kind)}, name)
        if kind is int and not re.fullmatch(r"[+-]?\d{1,9}", text):
            raise BadInput(f"{name} must be a whole number, not {text[: limits.TEXT]!r}", name)
        return kind(text if kind is int else value)
