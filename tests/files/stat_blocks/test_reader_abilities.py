"""Abilities in a stat block's attacks."""

import pytest

from gambeson.files.document.build import fighter_from
from gambeson.files.stat_blocks.reader import read_stat_block

SCORES = "Thing\nST: 14 HP: 14 Speed: 6.00\nDX: 12 Will: 10 Move: 6\nIQ: 4 Per: 10\nHT: 12 FP: 12 SM: 0\nDodge: 9 DR: 1\n\n"


def read(text):
    return read_stat_block(SCORES + text, "Thing").document


def ability_in(document):
    """A block that prints no blow is given bare-handed ones at DX as well."""
    (weapon,) = (
        each
        for each in document["weapon"]
        if each["name"] not in ("Punch", "Kick", "Bite") or each.get("skill") == 14
    )
    return weapon


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Bite (14): 1d cutting + follow-up 2d toxic (HT-4 to resist). Reach C.", {"resist": {"roll": "HT-4"}}),
        ("Bite (14): 1d impaling + follow-up 2d toxic, or 1d with a successful HT roll. Reach C.",
         {"damage": "1d imp + 2d tox", "resist": {"roll": "HT", "success": "1d"}}),
        ("Bite (14): 1d cutting. Reach C. Any hit counts as a grapple.", {"grabs": True}),
        ("Bite (14): 1d cutting. Roll vs. HT at -1 per 2 points of penetrating\ndamage or be paralyzed for (20 - HT) minutes. Reach C.",
         {"resist": {"roll": "HT", "per": 2, "success": "full", "inflicts": "paralysis"}}),
        ("Breath (15): 3d burning in a cone 2 yards wide and 10 yards long. Costs 2 FP per use.",
         {"damage": "3d burn", "cone": 2, "range": "10", "fp_cost": 2}),
        ("Breath (15): 3d burning. This is a 5-yard-wide, 20-yard-long cone. Once per day.", {"cone": 5, "range": "20", "uses": 1}),
        ("Spit (13): 1d corrosion in a 3-yard radius. Range 10.", {"radius": 3, "range": "10", "skill": 13}),
        ("Fumes (Resisted by HT-4): These emanate in a two-yard radius. Victims must resist or take 1d toxic damage.",
         {"automatic": True, "radius": 2, "damage": "1d tox", "resist": {"roll": "HT-4"}}),
        ("Fumes (Resisted by HT): 1d toxic in a 2-yard radius around it, no roll required.",
         {"automatic": True, "radius": 2, "damage": "1d tox", "resist": {"roll": "HT"}}),
        ("Glare (14): Roll Will-2 or be stunned. Range 10.", {"skill": 14, "range": "10", "resist": {"roll": "Will-2", "inflicts": "stun"}}),
        ("Grapple (14): 1d control. Reach C.\nTraits: Constriction Attack.", {"skill": 14, "squeezes": "constrict"}),
        ("Traits: Constriction Attack.\nSkills: Wrestling-14.", {"skill": 14, "grip_st": 16, "squeezes": "constrict"}),
        ("Bite (14): 1d cutting. Reach C.\nNotes: It can use each natural weapon just once.", {"per_turn": 1}),
        ("Spells: Daze-15.", {"resist": {"roll": "HT", "inflicts": "daze", "against": 15}}),
    ],
)  # fmt: skip
def test_what_is_read_whole(text, fields):
    document = read(text)
    weapon = ability_in(document)
    assert {key: weapon.get(key) for key in fields} == fields
    assert not weapon.get("unmodeled") and not document.get("unusable") and not document.get("doubts")
    fighter_from(document)


def test_damage_that_takes_a_bad_failure_is_not_dealt_to_everyone():
    text = "Gas (-): All in a 3-yard radius around it roll HT-5 or suffer nausea; failure by 5 adds 1d toxic."
    weapon = ability_in(read(text))
    assert "damage" not in weapon and weapon["unmodeled"] == ['"failure by 5 adds 1d toxic"']


def test_a_cone_of_no_stated_width_is_missing():
    assert [each.name for each in fighter_from(read("Breath (15): 3d burning cone. Range 10.")).missing] == [
        "Breath"
    ]


def test_flight():
    document = read("Traits: Flight (Air Move 12; Winged); No Legs (Aerial).")
    assert set(document["traits"]) == {"Flight", "Winged Flight", "No Legs"} and "unmodeled" not in document
