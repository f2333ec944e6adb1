"""The parts of a GCS file that matter here, under the spellings of every version.

GCS keeps traits, skills, spells, items and modifiers as trees of "rows". What it computed when it saved a row is
under `calc`; the rest is what the player entered.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field, field_validator

from gambeson.files.validation import ForeignTable

EXPORT_PREFIX = "Gambeson figures: "  # begins each modifier and note that `export` adds
LOWERING_MODIFIER = "Gambeson: "  # begins the modifier of release 0.2.0, which changed DR
# From this month on, GCS ignores an equipped item inside a container that is not equipped.
_CONTAINERS_COUNT_SINCE = "2025-10"
Number = Annotated[float, Field(ge=-1e9, le=1e9)]


def _aliased(*names: str, default: Any = "") -> Any:
    """Return a pydantic field that is read from whichever of these keys the file has."""
    return Field(default, validation_alias=AliasChoices(*names))


# Recent saves may hold {compare, qualifier} where older ones hold a name.
Words = Annotated[
    str, BeforeValidator(lambda value: value.get("qualifier", "") if isinstance(value, dict) else value)
]


class Feature(ForeignTable):
    """A bonus that a trait, item or modifier gives, such as a `dr_bonus` or an `attribute_bonus`."""

    type: str = ""
    amount: Number = 0
    per_level: bool = False
    per_die: bool = False
    switchable: bool = False
    attribute: str = ""
    situation: str = ""
    specialization: Words = ""
    locations: Annotated[
        list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
    ] = _aliased("locations", "location", default=[])


class Default(ForeignTable):
    """A skill or attribute that a weapon can be used with, and the modifier for doing so."""

    type: str = ""
    name: Words = ""
    modifier: Number = 0


class WeaponText(ForeignTable):
    """The columns of a weapon table that GCS stores as text, both as entered and as computed."""

    parry: str = ""
    block: str = ""
    strength: str = ""
    accuracy: str = ""
    reach: str = ""
    range: str = ""
    rate_of_fire: str = ""
    bulk: str = ""
    recoil: str = ""
    shots: str = ""


class WeaponCalc(WeaponText):
    """A weapon's figures as GCS computed them for this character."""

    level: Number = 0
    damage: str = ""


class WeaponDamage(ForeignTable):
    """A weapon's damage as entered. `st` says whether it is based on thrust or on swing."""

    st: str = ""


class WeaponMode(WeaponText):
    """One way to attack with an item, trait or spell, such as a sword's swing."""

    id: str = ""
    type: str = ""
    usage: str = ""
    usage_notes: str = ""
    hide: bool = False
    damage: WeaponDamage = WeaponDamage()
    defaults: list[Default] = []
    calc: WeaponCalc = WeaponCalc()

    @property
    def is_ranged(self) -> bool:
        """Whether it is a ranged attack. Recent files have no `type`, and begin such an id with a capital W."""
        return self.type == "ranged_weapon" if self.type else self.id.startswith("W")

    def text(self, field: str) -> str:
        """Return a column of the weapon table as GCS computed it, or else as it was entered."""
        return str(getattr(self.calc, field) or getattr(self, field))


class RowCalc(ForeignTable):
    """The values that GCS computed for a row."""

    level: Number = 0
    current_level: Number | None = None
    extended_weight: str | None = None


class GcsRow(ForeignTable):
    """A trait, skill, spell, item or modifier, or a container of them."""

    id: str = ""
    title: str = _aliased("name", "description")
    raw_notes: str = _aliased("local_notes", "notes")
    type: str = ""
    tags: list[str] = _aliased("tags", "categories", default=[])
    tech_level: str = ""
    reference: str = ""
    difficulty: str = ""
    cr: Number = 0  # the self-control number
    specialization: Words = ""
    cost: str = _aliased("base_points", "cost_adj", "cost")
    points_per_level: Number = 0
    disabled: bool = False
    equipped: bool = False
    switched_on: bool = False
    quantity: Number | None = None
    weight: str = _aliased("base_weight", "weight")
    levels: Number = _aliased("levels", "level", default=0)
    use_level_from_trait: bool = False
    replacements: dict[str, str] = {}
    features: list[Feature] = []
    weapons: list[WeaponMode] = []
    modifiers: list["GcsRow"] = []
    children: list["GcsRow"] = []
    calc: RowCalc = RowCalc()

    @field_validator("modifiers")
    @classmethod
    def _without_exported(cls, modifiers: list["GcsRow"]) -> list["GcsRow"]:
        """Drop the modifiers that our own export added."""
        return [row for row in modifiers if not row.title.startswith((EXPORT_PREFIX, LOWERING_MODIFIER))]

    @property
    def name(self) -> str:
        return self.fill(self.title).strip()

    @property
    def notes(self) -> str:
        """The row's notes, joined with those of its enabled modifiers."""
        return "; ".join(
            self.fill(row.raw_notes) for row in (self, *enabled(self.modifiers)) if row.raw_notes
        )

    @property
    def level(self) -> float:
        """The level that GCS computed, or else the one that was entered."""
        return self.levels if self.calc.current_level is None else self.calc.current_level

    @property
    def count(self) -> float:
        """The quantity of an item. Older files store none for a container, which counts as one."""
        if self.quantity is not None:
            return self.quantity
        return 1.0 if self.type == "equipment_container" else 0.0

    @property
    def points(self) -> float:
        """What a trait or a modifier costs; 0 for a modifier that is priced as a share."""
        is_plain_number = re.fullmatch(r"[+-]?\d{1,6}(\.\d+)?", self.cost)  # "-5" or "2.5", but not "+20%"
        return float(self.cost) if is_plain_number else 0

    def fill(self, text: str) -> str:
        """Replace placeholders like `@Weapon@` in the text with what the player chose for them."""
        return re.sub(r"@([^@]+)@", lambda key: self.replacements.get(key[1], key[0]), text)

    def active_features(self, *, is_item: bool) -> Iterator[Feature]:
        """Yield the row's features and those of its enabled modifiers, with per-level amounts multiplied out.

        An item's modifiers go by the item's level. A trait's go by their own, unless they are set to use the trait's.
        """
        for owner in (self, *enabled(self.modifiers)):
            level = self.level if owner is self or is_item or owner.use_level_from_trait else owner.levels
            for feature in owner.features:
                if feature.switchable and not self.switched_on:
                    continue
                if feature.per_level:
                    yield feature.model_copy(update={"amount": feature.amount * level})
                else:
                    yield feature


def walk(rows: Iterable[GcsRow]) -> Iterator[GcsRow]:
    """Yield each row and all its descendants."""
    for row in rows:
        yield row
        yield from walk(row.children)


def enabled(rows: Iterable[GcsRow]) -> Iterator[GcsRow]:
    """Yield the rows and their descendants, skipping any that is disabled along with all that is inside it."""
    for row in rows:
        if not row.disabled:
            yield row
            yield from enabled(row.children)


def in_use(items: Iterable[GcsRow], *, needs_container: bool) -> Iterator[GcsRow]:
    """Yield the equipped items. With `needs_container`, an item counts only if its container is equipped too."""
    for item in items:
        used = item.equipped and item.count > 0
        if used:
            yield item
        if used or not needs_container:
            yield from in_use(item.children, needs_container=needs_container)


class GcsLocation(ForeignTable):
    """A row of a sheet's hit location table."""

    id: str
    table_name: str = ""
    slots: Annotated[int, Field(ge=0, le=1000)] = 0
    hit_penalty: int = 0
    dr_bonus: int = 0
    sub_table: "BodyType | None" = None


class BodyType(ForeignTable):
    """A hit location table, or the sub-table of one location."""

    name: str = "custom"
    roll: str = "3d"
    locations: list[GcsLocation] = []


class GcsSettings(ForeignTable):
    """A sheet's settings, of which only the body matters here."""

    body: BodyType = _aliased("body_type", "hit_locations", default=BodyType())


class AttributeCalc(ForeignTable):
    """An attribute's computed score and, for a pool such as HP, what is left of it."""

    value: Number = 0
    current: Number | None = None


class Attribute(ForeignTable):
    """An attribute, a secondary characteristic, or a pool such as HP."""

    attr_id: str
    damage: Number = 0
    calc: AttributeCalc | None = None

    @property
    def current(self) -> float:
        """The points left in a pool: as GCS computed them, or else its full value less the damage."""
        calc = self.calc or AttributeCalc()
        return calc.value - self.damage if calc.current is None else calc.current


class GcsProfile(ForeignTable):
    """A character's personal details."""

    name: str = ""
    gender: str = ""
    handedness: str = ""
    size: Number = _aliased("SM", default=0)


class SheetCalc(ForeignTable):
    """The values that GCS computed for the whole character."""

    thrust: str = ""
    swing: str = ""
    basic_lift: str = ""
    dodge_bonus: Number = 0
    lifting_st_bonus: Number = 0


class GcsNote(ForeignTable):
    """One of a sheet's general notes, or a container of them."""

    text: str = _aliased("markdown", "text")
    children: list["GcsNote"] = []

    @property
    def whole_text(self) -> str:
        """Its text, followed by that of the notes inside it."""
        return "\n".join([self.text, *(child.whole_text for child in self.children)])


class GcsSheet(ForeignTable):
    """The top level of a GCS character file."""

    version: int
    modified_date: str = ""
    profile: GcsProfile = GcsProfile()
    settings: GcsSettings = GcsSettings()
    attributes: list[Attribute]
    traits: list[GcsRow] = _aliased("traits", "advantages", default=[])
    skills: list[GcsRow] = []
    spells: list[GcsRow] = []
    equipment: list[GcsRow] = []
    other_equipment: list[GcsRow] = []
    notes: list[GcsNote] = []
    calc: SheetCalc | None = None
    third_party: dict[str, Any] = {}

    @property
    def name(self) -> str:
        """The character's name, or else the one that our export recorded for a nameless sheet."""
        ours = self.third_party.get("gambeson")
        return self.profile.name.strip() or (str(ours.get("name", "")) if isinstance(ours, dict) else "")

    @property
    def in_use(self) -> list[GcsRow]:
        """The equipped items, as the version of GCS that saved the sheet would count them."""
        is_recent = self.modified_date[:4].isdigit() and self.modified_date >= _CONTAINERS_COUNT_SINCE
        return list(in_use(self.equipment, needs_container=is_recent))


class Library(ForeignTable):
    """The top level of a GCS equipment library."""

    rows: list[GcsRow]
