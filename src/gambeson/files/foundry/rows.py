"""The parts of a Foundry export that matter here."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Annotated

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field

from gambeson.files.document import figures
from gambeson.files.validation import ForeignTable

# A Parry or Block of this or less is a modifier, as in a row that was made in Foundry. A higher one is the score.
HIGHEST_DEFENSE_MODIFIER = 3

_TAG_OR_PAGE_LINK = r"(?i)<[^<>]{0,500}>|\[\s*PDF:[^\]]{0,100}\]"  # `<p>` or `[PDF:B283]`
_BUTTON = r"""\[\s*["']([^"'\]]{0,200})["'][^\]]{0,500}\]"""  # `["Resist"HT-2]`, capturing the label
_DOCUMENT_LINK = r"@\w{1,40}\[[^\]]{0,200}\](?:\{([^}]{0,200})\})?"  # `@Item[id]{Sword}`, capturing the label

Whole = Annotated[int, BeforeValidator(figures.leading_number)]
# A list is stored as an object whose keys, "00000" and so on, give the order.
Rows = Annotated[
    list["FoundryRow"],
    BeforeValidator(lambda rows: [rows[key] for key in sorted(rows)] if isinstance(rows, dict) else rows),
]


def _without_markup(text: str) -> str:
    """Return notes as plain text, without HTML or page links. Of a button like `["Resist"HT-2]`, keep the label."""
    text = re.sub(_TAG_OR_PAGE_LINK, " ", text)
    text = re.sub(_BUTTON, r"\1", text)
    text = re.sub(_DOCUMENT_LINK, r"\1", text)
    return " ".join(unescape(text).split())


Prose = Annotated[str, AfterValidator(_without_markup)]


class FoundryRow(ForeignTable):
    """A line of any of the actor's lists."""

    name: str = Field(default="", validation_alias=AliasChoices("name", "where"))
    original_name: str = Field(default="", alias="originalName")  # as imported: a trait's has no level in it
    uuid: str = ""
    notes: Prose = ""
    description: Prose = Field(default="", alias="userdesc")  # also repeated at the end of the notes
    pages: str = Field(default="", alias="pageref")
    points: Whole | None = None
    cr: Whole = 0  # the self-control number
    weight: str = ""
    total_weight: str = Field(default="", alias="weightsum")
    count: Whole = 1
    written_dr: str = Field(default="", validation_alias="import")  # such as `12*` or `4/2*`
    imported: Whole | None = Field(default=None, alias="import")  # a skill level, or a location's DR
    level: Whole = 0
    mode: str = ""
    damage: Annotated[
        Prose, BeforeValidator(lambda value: ", ".join(map(str, value)) if isinstance(value, list) else value)
    ] = ""
    parry: str = ""
    block: str = ""
    acc: str = ""
    reach: str = ""
    range: str = ""
    rof: str = ""
    bulk: str = ""
    rcl: str = ""
    shots: str = ""
    st: str = ""
    otf: str = ""  # an "on-the-fly" formula for the skill level
    modifier: Whole = 0
    situation: Prose = ""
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

    @property
    def children(self) -> list["FoundryRow"]:
        """The rows inside this one, whether it is shown open or collapsed."""
        return self.contains + self.collapsed

    @property
    def skill(self) -> int:
        """The level of a skill, spell or attack: as it was imported, or else as Foundry has it."""
        return self.imported or self.level


class Value(ForeignTable):
    """An attribute, a secondary characteristic, or a pool such as HP."""

    value: str = ""  # of an attribute, it is derived when Foundry loads the actor, and may be a stale 10
    imported: str = Field(default="", alias="import")
    max: Whole = 0


class FoundryProfile(ForeignTable):
    """An actor's personal details."""

    sizemod: Whole = 0
    gender: str = ""
    hand: str = ""


class Equipment(ForeignTable):
    """An actor's items: those that he carries, and the others that he owns."""

    carried: Rows = Field(default=[])
    other: Rows = Field(default=[])


class Tracker(ForeignTable):
    """A counter on the actor's sheet, such as an Energy Reserve."""

    name: str = ""
    alias: str = ""
    value: Whole = 0
    max: Whole = 0


class Resources(ForeignTable):
    """The actor's `additionalresources`, of which only the counters matter here."""

    tracker: Annotated[
        list[Tracker],
        BeforeValidator(lambda value: list(value.values()) if isinstance(value, dict) else value),
    ] = Field(default=[])


class Actor(ForeignTable):
    """The character data of a Foundry export."""

    attributes: dict[str, Value]
    hp: Value = Field(default=Value(), alias="HP")
    fp: Value = Field(default=Value(), alias="FP")
    basicspeed: Value = Value()
    basicmove: Value = Value()
    thrust: str = ""
    swing: str = ""
    currentdodge: Whole = 0
    equippedblock: Whole = 0
    equippedparry: Whole = 0
    conditionalmods: Rows = Field(default=[])
    spells: Rows = Field(default=[])
    traits: FoundryProfile = FoundryProfile()
    equipment: Equipment = Equipment()
    ads: Rows = Field(default=[])
    skills: Rows = Field(default=[])
    notes: Rows = Field(default=[])
    melee: Rows = Field(default=[])
    ranged: Rows = Field(default=[])
    hitlocations: Rows = Field(default=[])
    encumbrance: Rows = Field(default=[])
    additionalresources: Resources = Resources()

    @property
    def in_use(self) -> list[FoundryRow]:
        """The items that he has equipped."""
        return [row for row in walk(self.equipment.carried) if row.equipped and row.count > 0]


class ItemData(ForeignTable):
    """The bonuses that a Foundry item gives, one a line, and whether it is in use."""

    bonuses: str = ""
    equipped: bool = True
    carried: bool = True


class Item(ForeignTable):
    """A Foundry item that is attached to the actor, apart from his imported equipment list."""

    name: str = "Item"
    data: ItemData = Field(default=ItemData(), validation_alias=AliasChoices("system", "data"))


class FoundryExport(ForeignTable):
    """The top level of a Foundry export, of which only the attached items are read here."""

    items: list[Item] = Field(default=[])


def walk(rows: list[FoundryRow]) -> Iterator[FoundryRow]:
    """Yield each row and all its descendants."""
    for row in rows:
        yield row
        yield from walk(row.children)
