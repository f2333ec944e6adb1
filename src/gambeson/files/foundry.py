"""A Foundry VTT actor export (GURPS Game Aid 0.x) as a fighter document."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import AliasChoices, BeforeValidator, Field

from gambeson import limits
from gambeson.dice import Dice
from gambeson.errors import BadInput
from gambeson.files import figures, guesses
from gambeson.files.attacks import AttackMode, weapons_from
from gambeson.files.bonuses import Bonuses
from gambeson.files.locations import body_fields, body_of, place_name
from gambeson.files.text import Document
from gambeson.files.validation import Foreign, validate
from gambeson.model.armor import ArmorKind
from gambeson.model.body import Body, Region

Whole = Annotated[int, BeforeValidator(figures.leading_number)]
Rows = Annotated[
    list["Row"], BeforeValidator(lambda rows: list(rows.values()) if isinstance(rows, dict) else rows)
]
_SIZES = {
    "light|small|buckler": 1,
    "medium|heater|hoplon|argive|heavy cloak": 2,
    "large|kite|scutum|tower": 3,
}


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
    otf: str = ""
    roll: str = ""
    penalty: str = ""
    split: dict[str, Whole] = Field(default={})
    dodge: Whole = 0
    current: bool = False
    equipped: bool = False
    contains: Rows = Field(default=[])
    collapsed: Rows = Field(default=[])


class Value(Foreign):
    value: str = ""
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


def actor_in(content: Document) -> Any:
    """The actor's data, if this JSON is an export."""
    data = content.get("system") or content.get("data")
    is_actor = (
        isinstance(data, dict) and isinstance(data.get("attributes"), dict) and "ST" in data["attributes"]
    )
    return data if is_actor else None


def read_actor(content: Document, fallback_name: str, answers: Document) -> Document:
    actor, notes = validate(Actor, actor_in(content)), list[str]()
    scores = figures.attributes({name: each.value for name, each in actor.attributes.items()})
    traits = figures.trait_labels(
        (f"{row.name} {row.notes * row.name.startswith('Injury Tolerance')}", 0) for row in _walk(actor.ads)
    )
    bonuses, speed = Bonuses(traits), actor.basicspeed.value or str((scores["dx"] + scores["ht"]) / 4)
    shield, included = _shield(actor, bonuses, answers)
    load = next((row for row in actor.encumbrance if row.current), Row(dodge=actor.currentdodge))
    dodge = load.dodge and bonuses.dodge(load.dodge - included, figures.leading_number(speed), load.level)
    body = body_fields("custom", [(row.name, row.roll, row.penalty) for row in actor.hitlocations])
    hp, now = actor.hp.max, figures.leading_number(actor.hp.value, actor.hp.max)
    if now < hp:
        notes.append(f"The actor was exported wounded, at {now} of {hp} HP, and starts so.")
    if dodge < 0:
        notes.append(
            f"Its Dodge is {-dodge} below the formula's. If Foundry halved it for low HP or FP, set dodge_bonus."
        )
    muscle = dict(_muscle(actor))
    optional = {
        "hp": hp,
        "encumbrance": load.level,
        "sm": actor.traits.sizemod,
        **guesses.sex_and_hand(actor.traits.gender, actor.traits.hand),
        **{name: str(dice) for name, dice in muscle.items()},
        "dodge_bonus": dodge,
        "traits": traits,
        **body,
        "weapon": weapons_from(
            _attack_modes(actor, scores["dx"], bonuses, included, notes), bonuses, included, notes, muscle
        ),
        "armor": _armor(actor, body_of(body), notes),
        "shield": shield,
    }
    return {
        "name": str(content.get("name") or "").strip()[: limits.TEXT] or fallback_name,
        "edition": "4e",
        **scores,
        "basic_speed": speed,
        **({"current_hp": now} if now < hp else {}),
        **{key: value for key, value in optional.items() if value},
        "notes": list(dict.fromkeys(notes)),
    }


def _walk(rows: list[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        yield from _walk(row.contains + row.collapsed)


def _muscle(actor: Actor) -> Iterator[tuple[str, Dice]]:
    for name, text in (("thrust", actor.thrust), ("swing", actor.swing)):
        with suppress(BadInput):
            yield name, Dice.parse(text)


def _shield(actor: Actor, bonuses: Bonuses, answers: Document) -> tuple[Document | None, int]:
    """The shield, and how much of it is inside the exported defenses."""
    items = {row.name: row for row in _walk(actor.equipment.carried)}
    blocking = (
        row
        for row in _walk(actor.melee)
        if figures.parry_code(row.block) and guesses.is_shield_name(row.name)
    )
    row = next((each for each in blocking if each.name not in items or items[each.name].equipped), None)
    if row is None:
        return None, 0
    is_included = answers.get("defenses_include_db")
    if not isinstance(is_included, bool):
        raise BadInput(
            f"this actor has a shield ({row.name}), and a Foundry export does not show whether Dodge, Parry and Block "
            'include its DB. Write a TOML file with sheet = "this file" and defenses_include_db = true or false; '
            "in the page, answer under the drop box."
        )
    by_name = next(
        (
            db
            for words, db in reversed(_SIZES.items())
            if re.search(words, row.name.partition(",")[0].lower())
        ),
        None,
    )
    db = answers.get("db") or figures.noted_db(f"{items.get(row.name, row).notes} {row.notes}") or by_name
    if not isinstance(db, int):
        raise BadInput(
            f"the export does not give the DB of {row.name}. In the TOML file, give db under [shield]."
        )
    included, skill, block = db * is_included, row.imported or row.level, figures.leading_number(row.block)
    trained = (
        {"skill": skill, "block_bonus": bonuses.block(block - included, skill) if block > 3 else block}
        if skill
        else {}
    )
    return guesses.shield_entry(row.name, db, None, None) | trained, included


def _attack_modes(
    actor: Actor, dx: int, bonuses: Bonuses, included: int, notes: list[str]
) -> Iterator[AttackMode]:
    for rows, is_ranged in ((actor.melee, False), (actor.ranged, True)):
        for row in _walk(rows):
            level = row.imported or row.level
            if not level and (level := _level_by_formula(row.otf, dx, actor.skills)):
                notes.append(f"{row.name} has no skill level in the export. Its formula gives {level}.")
            parry, code = row.parry, figures.parry_code(row.parry)
            if code and code.number <= 3:  # a row made in Foundry holds the modifier, not the score
                parry = bonuses.parry_text(level, code, included + bonuses.reflexes)
            yield AttackMode(
                name=row.name,
                mode=row.mode,
                level=level,
                damage=row.damage,
                skill=row.mode if row.name == "Natural Attacks" else row.name,
                is_ranged=is_ranged,
                parry=parry,
                range=row.range,
                accuracy=row.acc,
                bulk=row.bulk,
                rate_of_fire=row.rof,
            )


def _level_by_formula(formula: str, dx: int, skills: list[Row]) -> int:
    """The best of a formula like `S:"Guns*(Rifle)"|dx-4`."""
    levels = [0]
    for skill, modifier in re.findall(r'(?:S:"([^"\[]{1,60})"|\bdx)([+-]\d{1,2})?', formula[:2000]):
        known = (
            [row.imported or row.level for row in _walk(skills) if fnmatchcase(row.name, skill)]
            if skill
            else [dx]
        )
        levels += [level + int(modifier or 0) for level in known]
    return max(levels)


def _armor(actor: Actor, body: Body, notes: list[str]) -> list[Document]:
    """An export holds each location's total. The skull's own DR and any Damage Resistance are taken back out."""
    hide = next((row for row in _walk(actor.ads) if re.match(r"Damage Resistance \d", row.name)), None)
    hide_dr = figures.leading_number(hide.name.removeprefix("Damage Resistance")) if hide else 0
    alike: dict[tuple[int, tuple[tuple[str, int], ...]], list[str]] = defaultdict(list)
    natural: dict[int, list[str]] = defaultdict(list)
    for row in actor.hitlocations:
        place = body.places[place_name(row.name)]
        own = 0 if place.region is Region.EYE else max(0, min(hide_dr, (row.imported or 0) - place.dr))
        natural[own].append(place.id)
        split = tuple((kind, dr - place.dr - own) for kind, dr in row.split.items())
        alike[(row.imported or 0) - place.dr - own, split].append(place.id)

    def piece(name: str, dr: object, places: list[str]) -> Document:
        spares_vitals = "torso" in places and "vitals" in body.places and "vitals" not in places
        return {"name": name, "dr": dr, "covers": places} | ({"except": ["vitals"]} if spares_vitals else {})

    worn = []
    for (usual, split), places in alike.items():
        if dr := figures.split_table(
            usual, {kind: dr for against, dr in split for kind in figures.types_named(against)}
        ):
            worn.append(piece(f"Armor on the {places[0].replace('-', ' ')}", dr, places))
    if worn:
        notes.append("A Foundry export holds only each location's total DR. Say what kind each piece is.")
    elif armor := [
        row.name
        for row in _walk(actor.equipment.carried)
        if row.equipped and re.search(r"(?i)armor|vest|jacket|mail|helm", row.name)
    ]:
        notes.append(f"The export gives no DR for {', '.join(armor)}, so none is counted.")
    skin = {
        "kind": ArmorKind.NATURAL.value,
        "flexible": bool(hide and "Tough Skin" in hide.name + hide.notes),
    }
    return [piece("Damage Resistance", dr, places) | skin for dr, places in natural.items() if dr] + worn
