"""The values that users build by keyword, whether from flags, files or Python."""

import re
from dataclasses import MISSING, dataclass, fields
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.names import Choice, choose, normalized_text

_WHOLE_NUMBER = re.compile(r"[+-]?(?:\d{1,9}|\d{1,3}(?:,\d{3}){1,2})")  # "-2", "1500" or "1,500"
_SWITCH = {"true": True, "false": False, "on": True, "off": False, "yes": True, "no": False}


@dataclass(frozen=True, repr=False)
class Settings:
    """A base class that converts each field to its declared type, or refuses it by name.

    Pydantic could do this, but it is too slow to import for the quick commands.
    """

    def __post_init__(self) -> None:
        for field in fields(self):
            if (value := getattr(self, field.name)) is not field.default:
                object.__setattr__(self, field.name, self.convert(field.name, value))

    def __repr__(self) -> str:
        """Show only the fields that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        given = (
            f"{field.name}={str(value) if isinstance(value, Choice) else value!r}"
            for field, value in values
            if field.default is MISSING or value != field.default
        )
        return f"{type(self).__name__}({', '.join(given)})"

    @classmethod
    def convert(cls, name: str, value: object) -> object:
        """Return `value` as the declared type of the field `name`, or raise `BadInput`."""
        declared_type: Any = cls.__dataclass_fields__[name].type
        if isinstance(declared_type, UnionType) and NoneType in get_args(declared_type):
            if value is None:
                return None
            declared_type = get_args(declared_type)[0]
        if type(value) is declared_type:
            return value
        text = normalized_text(str(value))
        if declared_type is bool:
            return choose(f"value for {name}", text, _SWITCH, name)
        if get_origin(declared_type) is Literal:
            text = {"true": "on", "false": "off"}.get(text, text)
            return choose(f"value for {name}", text, {word: word for word in get_args(declared_type)}, name)
        if declared_type is not int:
            return declared_type(value)
        if not _WHOLE_NUMBER.fullmatch(text):
            raise BadInput(f"{name} must be a whole number, not {text[: limits.TEXT]!r}", name)
        return int(text.replace(",", ""))
