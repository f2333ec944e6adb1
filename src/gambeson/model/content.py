"""Comparing fighters, weapons and the like by what is in them. With `==`, each is equal only to itself."""

from collections.abc import Hashable, Mapping, Set
from dataclasses import fields, is_dataclass
from enum import Enum


def content_of(value: object) -> Hashable:
    """Return a key that is equal for two values if all their fields are, however deeply those are nested."""
    if isinstance(value, Enum):
        return value
    if is_dataclass(value):
        return type(value).__name__, *(content_of(getattr(value, field.name)) for field in fields(value))
    if isinstance(value, Mapping):
        return tuple(map(content_of, value.items()))
    if isinstance(value, Set):
        return frozenset(map(content_of, value))
    if isinstance(value, tuple | list):
        return tuple(map(content_of, value))
    return value
