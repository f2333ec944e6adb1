"""A fighter has the same figures from his Foundry actor as from the GCS sheet that it was imported from."""

import re
from collections import defaultdict
from dataclasses import fields, replace
from functools import cache

import pytest
from support.paths import SHARED

from gambeson import BadInput, load_fighter
from gambeson.files.document.abilities import AbilityFields
from gambeson.files.document.build import fighter_from
from gambeson.files.fighters import parse_document
from gambeson.model.armor import Armor, ArmorKind
from gambeson.model.damage import ByDamageType, DamageType
from gambeson.model.traits import Trait

DUNGEON = SHARED / "sheets" / "dungeon"
SHEETS = sorted(DUNGEON.glob("*/*.gcs"))
COMPARED_IN_PARTS = {"body", "armor", "weapons", "shield", "traits", "banes", "unmodeled", "missing"}


@cache
def both_readings(sheet):
    """The actor may only be refused to ask about its shield, and then the sheet gives the answer."""
    from_gcs, actor = load_fighter(sheet), DUNGEON / "foundry" / f"{sheet.stem}.json"
    try:
        return from_gcs, load_fighter(actor)
    except BadInput as refusal:
        if not from_gcs.shield or "include its DB" not in str(refusal):
            raise
    answer = {"defenses_include_db": any("defenses include DB" in note for note in from_gcs.notes)}
    return from_gcs, fighter_from(parse_document(actor.read_bytes(), sheet.stem, answer))


def heading(entry):
    """What is not modeled, without the levels and the remarks on modifiers that Foundry's importer drops."""
    if entry.startswith('"'):
        return entry.strip('"').partition(". ")[0]
    return re.sub(r"(?: \d+)?(?: \(.*\))?$", "", entry)


def weapon_figures(fighter, weapon):
    found = {each.name: getattr(weapon, each.name) for each in fields(weapon) if each.name != "id"}
    del found["unmodeled"]
    return found | {
        "swung": weapon.is_swung,
        "st_based": weapon.is_st_based,
        "is_mastered": weapon.is_mastered and Trait.WEAPON_MASTER in fighter.traits,
    }


def protection(fighter, spot):
    """The DR against each damage type, for each sort of layer that the rules treat in its own way."""
    layers = defaultdict(lambda: [0] * len(DamageType))
    bone = Armor("Bone", ArmorKind.NATURAL, ByDamageType(spot.dr), frozenset({spot.id}))
    for piece in (bone, *fighter.armor):
        if spot.id in piece.covers:
            sort = (piece.kind, piece.flexible, piece.is_mail, piece.hardened, piece.wears, piece.force_field)
            totals = layers[*sort, piece.only, piece.bane, piece.faces]
            for n, kind in enumerate(DamageType):
                totals[n] += piece.dr.against(kind)
    return {sort: totals for sort, totals in layers.items() if any(totals)}


def location_figures(fighter):
    """Locations are known by what they are, since the two programs label them differently."""
    found = {}
    for spot in fighter.body.spots:
        part = spot.id.removeprefix(f"{spot.side}-") if spot.whole != spot.id else ""
        seen = found.setdefault(("armor", "", "dr", spot.region, spot.side, spot.penalty, part), [])
        if protection(fighter, spot) not in seen:
            seen.append(protection(fighter, spot))
    table = fighter.body.tables.get("4e")
    for roll, place_id in table.rows.items() if table else ():
        place = fighter.place(place_id)
        found["location", "", "roll", roll] = (place.region, place.side, place.penalty)
    return found


def figures(fighter):
    """Each figure, under the key, item and field by which a doubt would name it."""
    found = {
        (each.name, "", ""): getattr(fighter, each.name)
        for each in fields(fighter)
        if each.name not in {"doubts", "notes", *COMPARED_IN_PARTS}
    }
    found |= {("traits", str(trait), ""): level for trait, level in fighter.traits.items()}
    found["traits", "Unkillable" if Trait.UNKILLABLE in fighter.traits else "", "banes"] = fighter.banes
    found |= {("unmodeled", each.name, ""): each for each in fighter.unmodeled}
    found |= {("missing", each.name, ""): True for each in fighter.missing}
    found["wields", "", ""] = [str(weapon) for weapon in fighter.weapons[:1]]
    for weapon in fighter.weapons:
        for field, value in weapon_figures(fighter, weapon).items():
            found["weapon", weapon.name, field, weapon.mode] = value
        for entry in weapon.unmodeled:
            found["weapon", weapon.name, "unmodeled", weapon.mode, heading(entry)] = True
    if shield := fighter.shield:
        found |= {("shield", "", each.name): getattr(shield, each.name) for each in fields(shield)}
    return found | location_figures(fighter)


def is_about(doubt, figure):
    key, item, field, *more = figure
    if (key, field) == ("weapon", "unmodeled"):  # the modifier whose figure is lost
        return (doubt.key, doubt.item) == (key, item) and more[-1] in doubt.sentence
    return (doubt.key, doubt.item) == (key, item) and (doubt.field == field or key == "traits")


def without_doubted_limited_dr(fighter, doubts):
    """The doubt excuses DR that counts against only some attacks, and no other DR of the same name."""
    doubted = {each.item for each in doubts if (each.key, each.field) == ("armor", "only")}
    names = doubted | {name.removeprefix("Limited ") for name in doubted}
    kept = (
        piece for piece in fighter.armor if piece.name not in names or (piece.dr.usual and not piece.only)
    )
    return replace(fighter, armor=tuple(kept))


def unexplained_differences(sheet):
    from_gcs, from_foundry = both_readings(sheet)
    doubts = from_foundry.doubts
    expected, found = (figures(without_doubted_limited_dr(each, doubts)) for each in (from_gcs, from_foundry))
    return {
        figure: (expected.get(figure), found.get(figure))
        for figure in expected | found
        if expected.get(figure) != found.get(figure) and not any(is_about(each, figure) for each in doubts)
    }


@pytest.mark.parametrize("sheet", SHEETS, ids=lambda sheet: sheet.stem)
def test_each_figure_is_the_same_or_is_in_doubt(sheet):
    assert unexplained_differences(sheet) == {}


def test_most_actors_have_no_doubt_that_their_sheet_lacks(shared):
    """Doubts about an ability's figures do not count: those are in modifiers' notes, which no export keeps."""
    readings = map(both_readings, SHEETS)
    doubted = [
        from_foundry.name
        for from_gcs, from_foundry in readings
        if any(
            doubt.field not in AbilityFields.model_fields
            for doubt in set(from_foundry.doubts) - set(from_gcs.doubts)
        )
    ]
    assert len(SHEETS) == 73 and len(doubted) <= len(SHEETS) / 3, doubted
