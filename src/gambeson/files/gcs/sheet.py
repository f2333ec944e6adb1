"""A GCS sheet as a fighter document."""

from collections.abc import Iterator

from gambeson import limits
from gambeson.dice import Dice
from gambeson.errors import BadInput
from gambeson.files import figures, guesses
from gambeson.files.attacks import AttackMode, weapons_from
from gambeson.files.bonuses import Bonuses
from gambeson.files.gcs import load
from gambeson.files.gcs.armor import natural_armor, worn_armor
from gambeson.files.gcs.body import location_ids, read_body
from gambeson.files.gcs.rows import Row, Sheet, WeaponMode, enabled, in_use, walk
from gambeson.files.gcs.shields import carried_shields, included_db, shield_entry
from gambeson.files.text import Document
from gambeson.files.validation import validate

_UNARMED_SKILLS = ("Karate", "Boxing", "Brawling")
_CONTAINERS_COUNT_SINCE = "2025-10"


def read_sheet(content: Document, fallback_name: str) -> Document:
    if content.get("version") not in (2, 3, 4, 5):
        raise BadInput(f"GCS data version {str(content.get('version'))[:20]} is not known here; 2 to 5 are.")
    return _Reader(validate(Sheet, content)).document(fallback_name)


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.notes: list[str] = []
        self.attributes = {row.attr_id: row for row in sheet.attributes if row.calc}
        self.traits = list(enabled(sheet.traits))
        self.skills = {row.name: int(row.calc.level) for row in walk(sheet.skills)}
        is_recent = sheet.modified_date[:4].isdigit() and sheet.modified_date >= _CONTAINERS_COUNT_SINCE
        self.items = list(in_use(sheet.equipment, needs_container=is_recent))
        self.abilities = [*self.traits, *walk(sheet.skills), *walk(sheet.spells)]

    def document(self, fallback_name: str) -> Document:
        if missing := [name for name in ("st", "dx", "ht") if name not in self.attributes]:
            raise BadInput(
                f"the sheet has no computed {', '.join(missing).upper()}. Open it in GCS and save it."
            )
        sheet, notes = self.sheet, self.notes
        traits = self._trait_names()
        bonuses = Bonuses(traits)
        shields = carried_shields(self.items)
        ids = location_ids(sheet.settings.body)
        armor = [piece for row in self.abilities for piece in natural_armor(row, ids, notes)]
        armor += [piece for row in self.items for piece in worn_armor(row, ids, notes)]
        speed = self._value("basic_speed", (self._value("dx") + self._value("ht")) / 4)
        optional = {
            "encumbrance": self._encumbrance(),
            "sm": int(sheet.profile.size + self._bonus("sm")),
            **guesses.sex_and_hand(sheet.profile.gender, sheet.profile.handedness),
            "thrust": self._dice("thrust"),
            "swing": self._dice("swing"),
            "dodge_bonus": bonuses.dodge(self._dodge(speed) - included_db(shields, "dodge"), speed),
            "acrobatics": max(0, self.skills.get("Acrobatics", 0), self.skills.get("Judo", 0)),
            "parry_missiles": max(0, self.skills.get("Parry Missile Weapons", 0)),
            "traits": traits,
            **read_body(sheet.settings.body, notes),
            "weapon": weapons_from(self._attack_modes(), bonuses, included_db(shields, "parry"), notes),
            "armor": armor,
            "shield": shields and shield_entry(shields, bonuses, notes),
        }
        return {
            "name": sheet.profile.name.strip()[: limits.TEXT] or fallback_name,
            "edition": "4e",
            **{name: max(0, int(self._value(name))) for name in ("st", "dx", "ht")},
            **self._hit_points(),
            "basic_speed": speed,
            **{key: value for key, value in optional.items() if value},
            "notes": list(dict.fromkeys(notes)),
        }

    def _value(self, attribute: str, default: float = 0) -> float:
        row = self.attributes.get(attribute)
        return row.calc.value if row and row.calc else default

    def _bonus(self, attribute: str) -> float:
        features = [each for row in self.abilities for each in row.active_features(is_item=False)]
        features += [each for row in self.items for each in row.active_features(is_item=True)]
        return sum(
            each.amount for each in features if each.type == "attribute_bonus" and each.attribute == attribute
        )

    def _hit_points(self) -> Document:
        hp = max(0, int(self._value("hp", self._value("st"))))
        current = int(self.attributes["hp"].current) if "hp" in self.attributes else hp
        if current >= hp:
            return {"hp": hp}
        self.notes.append(f"The sheet was saved wounded, at {current} of {hp} HP, and starts so.")
        return {"hp": hp, "current_hp": current}

    def _dice(self, name: str) -> str:
        try:
            return str(Dice.parse(getattr(self.sheet.calc, name, "")))
        except BadInput:
            return ""

    def _dodge(self, speed: float) -> int:
        """Unencumbered. The stored Dodge is no use: low HP or FP may have halved it."""
        if "dodge" in self.attributes:
            return int(self._value("dodge"))
        return int(speed) + 3 + int(self.sheet.calc.dodge_bonus if self.sheet.calc else self._bonus("dodge"))

    def _encumbrance(self) -> int:
        calc, fatigue = self.sheet.calc, self.attributes.get("fp")
        is_tired = fatigue is not None and 3 * fatigue.current <= self._value("fp")  # which halves Basic Lift
        if calc and calc.basic_lift and not is_tired:
            lift = load.pounds(calc.basic_lift)
        else:
            lift = load.basic_lift(self._value("st") + (calc.lifting_st_bonus if calc else 0))
        if is_tired and self._value("fp"):
            self.notes.append("The sheet was saved with low FP. Fatigue is not applied.")
        return load.encumbrance(load.carried_weight(self.sheet.equipment), lift)

    def _trait_names(self) -> list[str]:
        def text(row: Row) -> str:
            if not row.name.lower().startswith("injury tolerance"):
                return row.name
            return " ".join(
                [row.name, *(modifier.name for modifier in enabled(row.modifiers)), row.raw_notes]
            )

        return figures.trait_labels((text(row), int(row.level)) for row in self.traits)

    def _attack_modes(self) -> Iterator[AttackMode]:
        spells = {id(row) for row in walk(self.sheet.spells)}
        items = {id(row) for row in self.items}
        for row in (*self.items, *self.abilities):
            for mode in row.weapons:
                if not mode.hide:
                    yield AttackMode(
                        name=row.name,
                        mode=row.fill(mode.usage),
                        level=int(mode.calc.level),
                        damage=mode.calc.damage,
                        skill=self._skill_for(row, mode, is_item=id(row) in items),
                        is_ranged=mode.is_ranged,
                        is_spell=id(row) in spells,
                        parry=mode.calc.parry,
                        two_handed=any(dagger in mode.text("strength") for dagger in "\u2020\u2021"),
                        swung=mode.damage.st.endswith("sw") if mode.damage.st else None,
                        **{
                            field: mode.text(field) for field in ("range", "accuracy", "bulk", "rate_of_fire")
                        },
                    )

    def _skill_for(self, row: Row, mode: WeaponMode, *, is_item: bool) -> str:
        names = [row.fill(each.name) for each in mode.defaults if each.type == "skill"]
        if (
            not mode.is_ranged
            and (not is_item or set(names) & set(_UNARMED_SKILLS))
            and "Innate Attack" not in names
        ):
            return next((name for name in _UNARMED_SKILLS if name in names and name in self.skills), "Punch")
        return next(
            (row.fill(each.name) for each in mode.defaults if each.type == "skill" and not each.modifier), ""
        )
