"""The parts of a Foundry export that matter here."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, Field

from gambeson.files import figures
from gambeson.files.validation import Foreign

Whole = Annotated[int, BeforeValidator(figures.leading_number)]
# A list is stored as an object whose keys, "00000" and so on, give the order.
Rows = Annotated[
    list["Row"],
    BeforeValidator(lambda rows: [rows[key] for key in sorted(rows)] if isinstance(rows, dict) else rows),
]


class Row(Foreign):
    """A line of any of the actor's lists."""

    name: str = Field(default="", validation_alias=AliasChoices("name", "where"))
    notes: str = ""
    imported: Whole | None = Field(default=None, alias="import")  # a skill level, or a location's DR
    level: Whole = 0
    mode: str = ""
    damage: str = ""
    parry: str = ""
    block: str = ""
    acc: str = ""
    range: str = ""
    rof: str = ""
    bulk: str = ""
    rcl: str = ""
    shots: str = ""
    st: str = ""
    otf: str = ""
    roll: str = ""
    penalty: str = ""
    split: dict[str, Whole] = Field(default={})
    dr_mod: Whole = Field(default=0, alias="drMod")
    dr_cap: Whole = Field(default=0, alias="drCap")
    dodge: Whole = 0
    current: bool = False
    equipped: bool = False
    contains: Rows = Field(default=[])
    collapsed: Rows = Field(default=[])


class Value(Foreign):
    value: str = ""  # of an attribute, it is derived when Foundry loads the actor, and may be a stale 10
    imported: str = Field(default="", alias="import")
    max: Whole = 0


class Profile(Foreign):
    sizemod: Whole = 0
    gender: str = ""
    hand: str = ""


class Equipment(Foreign):
    carried: Rows = Field(default=[])


class Actor(Foreign):
    attributes: dict[str, Value]
    hp: Value = Field(default=Value(), alias="HP")
    fp: Value = Field(default=Value(), alias="FP")
    basicspeed: Value = Value()
    thrust: str = ""
    swing: str = ""
    currentdodge: Whole = 0
    traits: Profile = Profile()
    equipment: Equipment = Equipment()
    ads: Rows = Field(default=[])
    skills: Rows = Field(default=[])
    melee: Rows = Field(default=[])
    ranged: Rows = Field(default=[])
    hitlocations: Rows = Field(default=[])
    encumbrance: Rows = Field(default=[])


class ItemData(Foreign):
    bonuses: str = ""
    equipped: bool = True
    carried: bool = True


class Item(Foreign):
    name: str = "Item"
    data: ItemData = Field(default=ItemData(), validation_alias=AliasChoices("system", "data"))


class Export(Foreign):
    items: list[Item] = Field(default=[])


def walk(rows: list[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        yield from walk(row.contains + row.collapsed)
