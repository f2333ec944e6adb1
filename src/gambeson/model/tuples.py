"""A quicker `_replace`, for the named tuples that solvers copy by the hundred thousand."""

from typing import Any, TypeVar

T = TypeVar("T")


def often_copied(kind: type[T]) -> type[T]:
    """The usual one looks up every field by name. This looks up only those that change."""
    named: Any = kind
    places = {name: place for place, name in enumerate(named._fields)}

    def replaced(self: tuple[object, ...], /, **changes: object) -> object:
        fields = list(self)
        for name, value in changes.items():
            fields[places[name]] = value
        return tuple.__new__(named, fields)

    named._replace = replaced
    return kind
