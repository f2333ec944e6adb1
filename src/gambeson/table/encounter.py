"""A fight at the table: a roster in turn order."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Annotated

from pydantic import WrapSerializer

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.model.state import State
from gambeson.names import slug, unknown


@dataclass(frozen=True)
class Combatant:
    name: str
    fighter: str  # the key of his sheet
    mob: str  # his name without its number
    side: str
    full_hp: int
    order: tuple[float, int]
    state: Annotated[
        State, WrapSerializer(lambda state, dump: dict(zip(State._fields, dump(state), strict=True)))
    ]
    cuts: dict[str, int] = field(default_factory=dict)  # by piece of armor
    shield_stopped: int = 0
    sheet_hp: int | None = None  # as his sheet had them, by 4e's count, when `full_hp` was set


@dataclass(frozen=True)
class Encounter:
    roster: tuple[Combatant, ...] = ()
    turn: str | None = None  # None until someone acts: so far it is the first on the roster who can
    round: int = 1
    departed: tuple[str, ...] = ()  # whose names no newcomer takes

    @property
    def acting(self) -> Combatant | None:
        named = (each for each in self.roster if each.name == self.turn)
        return next(chain(named, (each for each in self.roster if not each.state.is_out), self.roster), None)

    def find(self, name: str, field: str = "name") -> Combatant:
        """By the whole name, or by the start of it and his number: `bri 2`."""
        wanted = slug(name)
        number = wanted[len(wanted.rstrip("0123456789")) :]
        start = wanted.removesuffix(number).rstrip("-")
        found = [each for each in self.roster if slug(each.name) == wanted] or [
            each
            for each in self.roster
            if f"-{start}" in f"-{slug(each.name)}" and number in ("", _number(each))
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise BadInput(f"{name!r} could be {' or '.join(each.name for each in found[:4])}.", field)
        raise BadInput(unknown("fighter", name, (each.name for each in self.roster)), field)

    def rank(self, names: str, field: str) -> list[Combatant]:
        """A side, a mob, or part of a mob: `Hoplites`, `hop 1-5`."""
        part = re.fullmatch(r"(.*)-(\d{1,3})-(\d{1,3})", slug(names))
        mob, low, high = part.groups() if part else (slug(names), "", "")
        found = [
            each for each in self.roster if {mob, mob.removesuffix("s")} & {slug(each.mob), slug(each.side)}
        ]
        if not found and len({each.mob for each in self.roster if f"-{mob}" in f"-{slug(each.mob)}"}) == 1:
            found = [each for each in self.roster if f"-{mob}" in f"-{slug(each.mob)}"]
        if low:
            found = [each for each in found if int(low) <= int(_number(each) or 1) <= int(high)]
        return found or [self.find(names, field)]

    def caught(
        self, victims: Mapping[str, int], damages: Mapping[str, int]
    ) -> Iterator[tuple[str, int, int | None]]:
        """Each who is in a blast: his name, his yards from it, and any damage roll of the table's."""
        limits.within(len(victims), 1, limits.ROSTER, "victims")
        return (
            (each.name, yards, damages.get(name))
            for name, yards in victims.items()
            for each in self.rank(name, "victims")
        )

    def foe_of(self, combatant: Combatant) -> Combatant | None:
        """Whom he faces, unless told otherwise: the one he has his eye on, or the one across from him."""
        foes = [each for each in self.roster if each.side != combatant.side and not each.state.is_out]
        friends = [each.name for each in self.roster if each.side == combatant.side]
        watched = (each for each in foes if each.name == combatant.state.foe)
        return next(watched, foes[friends.index(combatant.name) % len(foes)] if foes else None)

    def with_(self, changed: Combatant) -> "Encounter":
        return replace(
            self, roster=tuple(changed if each.name == changed.name else each for each in self.roster)
        )


def _number(combatant: Combatant) -> str:
    return combatant.name.removeprefix(combatant.mob).strip()
