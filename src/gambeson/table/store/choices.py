"""The campaign's saved choices: small JSON values, such as who is in the party."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gambeson.table.store.deltas import Json

_FIGHTER_KEY = re.compile(r"my-[0-9]{1,9}")  # like "my-3"
DELETED = "is_deleted"  # a key in the value of a choice that the GM has deleted, and can still bring back


class SavedChoice(NamedTuple):
    """Something that the GM chose and the campaign remembers, such as the party.

    Any string in its value that is a fighter's key, like "my-3", refers to him, and a restore keeps it so. That
    fighter may since have been removed.
    """

    kind: str  # what it is a choice of, in a word or two: "party"
    value: Json
    id: str = ""  # empty if a campaign has only one of this kind
    name: str = ""  # the GM's label for one that has an id
    revision: int = 0

    @property
    def is_deleted(self) -> bool:
        return bool(self.value.get(DELETED))

    @property
    def title(self) -> str:
        """Return what a message calls this choice."""
        return f'the saved {self.kind} "{self.name}"' if self.id else f"the choice of {self.kind}"


def fighters_in(value: Any) -> Iterator[str]:
    """Yield the key of each of the GM's own fighters that a value refers to."""
    if isinstance(value, dict):
        yield from fighters_in([*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from fighters_in(item)
    elif isinstance(value, str) and _FIGHTER_KEY.fullmatch(value):
        yield value


def with_fighter_keys(value: Any, keys: Mapping[str, str]) -> Any:
    """Return a value with each fighter's key replaced by the one that `keys` gives for it."""
    if isinstance(value, dict):
        return {keys.get(name, name): with_fighter_keys(item, keys) for name, item in value.items()}
    if isinstance(value, list):
        return [with_fighter_keys(item, keys) for item in value]
    return keys.get(value, value) if isinstance(value, str) else value
