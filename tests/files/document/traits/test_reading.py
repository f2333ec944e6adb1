"""Tests of gambeson.files.document.traits.reading."""

import pytest
from support.bodies import has
from support.unmodeled import (
    shown,  # noqa: F401
    trait,
)

from gambeson import BadInput


def test_a_vulnerability_must_say_to_what():
    with pytest.raises(BadInput, match="to, like"):
        has("Vulnerability x2")


@pytest.mark.parametrize(
    ("row", "read"),
    [
        (trait("Vulnerability", "Wounding x3", local_notes="Silver"), "Vulnerability x3 (silver)"),
        (trait("Vulnerability", "Crushing", "Wounding x2"), "Vulnerability x2 (crushing)"),
        (
            trait("Vulnerability", "@Rare@", "Wounding x4", replacements={"Rare": "Jade"}),
            "Vulnerability x4 (jade)",
        ),
        (trait("Resistant", "Poison", "Immunity"), "Immunity to Poison"),
        (trait("Fragile", "Unnatural"), "Unnatural"),
        (
            trait("Unkillable", {"name": "Achilles' Heel", "local_notes": "Fire"}, levels=2),
            "Unkillable 2 (fire)",
        ),
        (trait("Regeneration", "Extreme"), "Regeneration (Extreme)"),
        (trait("Berserk", cr=9), "Berserk 9"),
        (trait("Extra Attack", levels=3), "Extra Attack 3"),
        (trait("Resistant", "Poison", "+8"), "Resistant to Poison 8"),
        (trait("Resistant to Poison", levels=2), "Resistant to Poison 2"),
        (trait("Resistant (Metabolic Hazards)", "Degree: +3 to HT rolls", levels=4), "Resistant to Poison 3"),
        (trait("Resistant to Poison"), "Resistant to Poison 3"),
        (trait("Resistant to Poison", "Immunity"), "Immunity to Poison"),
        (trait("Immunity", "Mind Control"), "Immunity to Mind Control"),
        (trait("Magic Resistance", levels=4), "Magic Resistance 4"),
        (trait("Extra Arm", levels=4), "Extra Arms 4"),
        (trait("Flight", "Lighter Than Air"), "Flight"),
        (trait("Slithers"), "No Legs"),
        (trait("Vermiform"), "No Legs"),
        (trait("No Legs (Aerial)"), "No Legs"),
        (trait("Voo", reference="B56", base_points=40), "Flight"),
        (
            trait("Resist\u00eancia a Magia", levels=3, reference="B67", points_per_level=2),
            "Magic Resistance 3",
        ),
        (trait("Ataque Adicional", levels=2, reference="B53", points_per_level=25), "Extra Attack 2"),
    ],
)
def test_traits_as_sheets_write_them(shown, row, read):
    assert shown(traits=[row])["traits"] == [read]


@pytest.mark.parametrize(
    "row", [trait("Unnatural Features"), trait("Resistant", "Disease", "+3"), trait("Regeneration", "Slow")]
)
def test_traits_that_only_look_like_them(shown, row):
    assert shown(traits=[row])["traits"] == []


@pytest.mark.parametrize(
    ("row", "named"),
    [
        (
            trait(
                "Extra Attack", {"name": "Single Skill", "local_notes": "Brawling"}, "Multi-Strike", levels=1
            ),
            ["Single Skill (Brawling) on Extra Attack"],
        ),
        (
            trait("Injury Tolerance", "Unliving", "No Blood", "Only by night"),
            ["Only by night on Injury Tolerance"],
        ),
        (trait("Unkillable", "Hindrance", levels=2), ["Hindrance on Unkillable"]),
        (trait("Regeneration", "Under the moon"), ["Regeneration, Under the moon"]),
        (
            trait(
                "Deflect",
                features=[{"type": "conditional_modifier", "amount": 1, "situation": "to Dodge arrows"}],
            ),
            ["+1 to Dodge arrows, from Deflect"],
        ),
    ],
)
def test_what_qualifies_a_trait_is_named(shown, row, named):
    assert shown(traits=[row])["unmodeled"] == named
