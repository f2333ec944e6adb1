"""A fighter's abilities as `show`, his card and his exported file give them."""

import tomllib

import pytest
from support.arena import rules
from support.menagerie import DRAKE, PYTHON, SPIDER, monster

from gambeson.report.sheets.documents import document_toml
from gambeson.report.sheets.fighter import fighter_json, fighter_report
from gambeson.report.sheets.printables import card

HOUSE = rules("house")
VENOM = {"roll": "HT-4", "success": "1d", "inflicts": "nausea", "turns": 5}


@pytest.mark.parametrize(
    "fields",
    [
        {"automatic": True, "radius": 2, "resist": VENOM},
        {"resist": {"roll": "HT", "per": 2, "inflicts": "stun"}},
        {"resist": {"roll": "Will", "against": 14, "success": "half"}},
        {"fp_cost": 2, "uses": 3, "recharge": 5, "per_turn": 1},
        {"grabs": True, "grip_st": 18},
        {"aura": True},
        {},
    ],
)
def test_show_and_an_exported_file_keep_just_the_fields_that_were_set(fields):
    weapon = {"name": "W", "skill": 12, "damage": "2d tox", **fields}
    shown = fighter_json(monster("A", weapon), HOUSE)["weapons"][0]
    assert {name: shown[name] for name in shown.keys() - {"name", "skill", "damage", "parry"}} == fields
    assert tomllib.loads(document_toml({"name": "A", "weapon": [weapon]}))["weapon"] == [weapon]


def test_squeezes_is_true_and_another_key_says_how():
    shown = fighter_json(PYTHON, HOUSE)["weapons"][0]
    assert (shown["squeezes"], shown["squeeze"], shown["damage"]) == (True, "constrict", "")


def test_show_and_the_card_describe_an_ability():
    words = "Fangs: The victim resists the poison with HT-2. If he fails, he is paralyzed"
    assert words in str(fighter_report(SPIDER, HOUSE))
    assert words in card(SPIDER, HOUSE)


def test_a_flyer_shows_its_air_move():
    assert "air Move 10" in str(fighter_report(DRAKE, HOUSE))  # twice Basic Speed 5
    assert (fighter_json(DRAKE, HOUSE)["air_move"], fighter_json(SPIDER, HOUSE)["air_move"]) == (10, None)
