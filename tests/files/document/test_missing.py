"""Which fighters have a main means that is not played, and how the GM supplies it."""

import csv
import json

import pytest

from gambeson.files.document.build import fighter_from
from gambeson.files.document.corrections import with_corrections
from gambeson.files.document.doubts import doubt_entry
from gambeson.files.fighters import load_fighter

BITE = {"name": "Bite", "skill": 12, "damage": "2d cut"}
NIP = BITE | {"damage": "1d-2 cut"}
BREATH = {"name": "Breath", "skill": 12, "damage": "3d burn", "cone": 2, "range": "10"}
SWORDS = [{"name": name, "skill": 14, "damage": "2d cut"} for name in ("Saber", "Axe", "Scimitar")]


def monster(**fields):
    return {"name": "Thing", "edition": "4e", "weapon": [BITE], **fields}


def missing(document):
    return [each.name for each in fighter_from(document).missing]


@pytest.mark.parametrize(
    ("fields", "names"),
    [
        ({}, []),
        ({"weapon": [], "unusable": {"Fumes": "it has no skill level."}}, ["Fumes"]),
        ({"unusable": {"Blast": "its damage is 3d burn, but it has no skill level."}}, ["Blast"]),
        ({"unusable": {"Spit": "its damage is 1d cor, but it has no skill level."}}, []),
        ({"unusable": {"Gaze": "its damage, 'Paralysis', is not dice."}}, ["Gaze"]),
        ({"unusable": {"Garrote": "its damage, 'special', is not dice."}}, []),
        ({"weapon": [NIP], "unusable": {"Spray": "its damage, 'special', is not dice."}}, ["Spray"]),
        ({"weapon": [NIP], "unusable": {"Arms (Grapple)": "its damage, '2d ctrl', is not dice that wound."}}, []),
        ({"traits": ["Terror"]}, ["Terror"]),
        ({"unmodeled": ["Mind Control"]}, ["Mind Control"]),
        ({"traits": ["Bloodlust", "Flight"]}, []),
        ({"traits": ["Spells"]}, ["Spells"]),
        ({"traits": ["Magery 3"], "unmodeled": ["Spells"]}, ["Spells"]),
        ({"traits": ["Magery 3"], "unmodeled": ["other spells"], "weapon": [BITE | {"name": "Spells"}]}, []),
        ({"traits": ["Magery 2"], "unmodeled": ["Spells"]}, []),
        ({"traits": ["Extra Arms", "Extra Attack 2"], "weapon": SWORDS}, []),
        ({"traits": ["Constriction Attack"]}, ["Constriction Attack"]),
        ({"traits": ["Constriction Attack"], "weapon": [BITE | {"squeezes": True}]}, []),
        ({"weapon": [BITE, BREATH]}, []),
        ({"weapon": [BITE, BREATH | {"fp_cost": 11}]}, ["Breath"]),
        ({"weapon": [BITE, BREATH | {"fp_cost": 11}], "traits": ["Energy Reserve 1"]}, []),
        ({"weapon": [BITE, BREATH | {"unmodeled": ["victims turn to stone"]}]}, ["Breath"]),
        ({"weapon": [BITE | {"unmodeled": ["the victim is stuck"]}]}, ["Bite"]),
        ({"weapon": [BITE | {"unmodeled": ["the victim is stuck"], "grabs": True}]}, []),
        ({"unusable": {"Engulf": 'it has no damage. The sheet says "it is like a grapple".'}}, ["Engulf"]),
        ({"weapon": [{"name": "Grab", "skill": 12, "grabs": True}]}, ["weapon"]),
        ({"traits": ["Extra Arms"], "weapon": SWORDS}, []),
        ({"weapon": [BITE, BITE | {"name": "Breath", "damage": "3d burn cone"}]}, ["Breath"]),
        ({"weapon": [BITE | {"unmodeled": ["roll HT or be paralyzed"]}]}, ["Bite"]),
        ({"weapon": []}, ["weapon"]),
        ({"weapon": [BITE | {"name": "Shield"}], "shield": {"type": "heater"}}, ["weapon"]),
        ({"doubts": [doubt_entry("He owns an axe, but it is not equipped.", "weapon")]}, ["weapon"]),
    ],
)  # fmt: skip
def test_the_signs(fields, names):
    assert missing(monster(**fields)) == names


def test_a_fighter_written_with_no_weapon_is_meant_to_punch():
    assert missing({"name": "Farmer"}) == []


@pytest.mark.parametrize(
    "correction",
    [
        {"weapon": [{"name": "fumes", "skill": 12, "damage": "1d tox"}]},
        {"weapon": [{"name": "Cloud", "skill": 12, "damage": "1d tox"}]},
        {"confirmed": "Fumes"},
    ],
)
def test_the_gm_supplies_the_attack_or_does_without_it(correction):
    sheet = monster(weapon=[], unusable={"Fumes": "its damage is 1d tox, but it has no skill level."})
    assert missing(with_corrections(sheet, correction)) == []


def test_supplying_one_thing_leaves_the_other():
    sheet = monster(traits=["Terror", "Telekinesis"])
    supplied = {"weapon": [{"name": "Telekinesis", "skill": 14, "damage": "2d cr"}]}
    assert missing(with_corrections(sheet, supplied)) == ["Terror"]


def test_no_bundled_fighter_has_anything_missing_or_in_doubt():
    from gambeson import data

    fighters = map(load_fighter, data.examples("fighters"))
    assert [each.name for each in fighters if each.missing or each.doubts] == []


@pytest.mark.parametrize("route", ["monsters/{}.gcs", "foundry/{}.json"])
def test_real_monsters(shared, write, route):
    folder = shared / "sheets/dungeon"
    with (folder / "INDEX.tsv").open(encoding="utf-8") as index:
        status = {
            row["file"][9:-4]: row["status"] for row in csv.DictReader(index, delimiter="\t") if row["status"]
        }
    fighters = {}
    for name in status:
        answer = "defenses_include_db = false" if route.endswith("json") else ""
        fighters[name] = load_fighter(write("a.toml", f"sheet = '{folder / route.format(name)}'\n{answer}"))
    caught = {name for name, fighter in fighters.items() if fighter.missing}
    assert {name for name, fighter in fighters.items() if not fighter.weapons} <= caught
    assert {name for name in status if status[name] == "beyond"} <= caught
    assert {name for name in caught if status[name] != "beyond"} == set()


def test_unplayed_spells_are_one_item_that_is_confirmed_at_once():
    wizard = monster(
        unusable={"Smoke (Area)": "it stuns.", "Fire Cloud (Area)": "its damage is 3d burn."},
        unplayed_spells=["Light", "Haste", "Smoke", "Fire Cloud"],
    )
    assert fighter_from(wizard).missing == (
        ("Spells", "Some spells are not played: Smoke, Fire Cloud, Light and 1 more."),
    )
    assert missing(wizard | {"confirmed": ["Spells"]}) == []


def test_a_mode_that_repeats_the_name_is_left_off(tmp_path):
    attack = {"type": "melee_weapon", "usage": "Drain", "damage": {"type": "special"}}
    sheet = {
        "version": 5,
        "attributes": [{"attr_id": name, "calc": {"value": 10}} for name in ("st", "dx", "iq", "ht")],
        "traits": [{"name": "Drain", "weapons": [attack]}],
    }
    (tmp_path / "demon.gcs").write_text(json.dumps(sheet))
    assert list(load_fighter(str(tmp_path / "demon.gcs")).unusable) == ["Drain"]
