"""A trait is known by its page and cost only if its name is not English."""

import json

import pytest
from support.gcs_sheets import sheet

from gambeson import load_fighter

FEATURES = [{"type": "attribute_bonus", "attribute": "dodge", "amount": 1}]


def trait(name, page, cost, **more):
    return {"name": name, "reference": page, "base_points": cost, **more}


@pytest.fixture
def read(write):
    def read(*traits, **fields):
        found = load_fighter(write("a.gcs", json.dumps(sheet(traits=traits, **fields))))
        return found, sorted(map(str, found.traits)), [doubt.label for doubt in found.doubts]

    return read


@pytest.mark.parametrize(
    ("name", "page", "cost"),
    [("Crushing Grip Attack", "B43", 15), ("Laziness", "B142", -10), ("Filter Lungs", "B55", 5),
     ("Corrosion Attack 1d-1", "B61", 7), ("Acid Breath", "B61", 20), ("Bad Temper", "B124", -10),
     ("Ogre Toughness", "B59", 10), ("Terror", "B93", 30)],
)  # fmt: skip
@pytest.mark.parametrize(
    "others", [[], [trait("Vis\u00e3o Agu\u00e7ada", "B35", 2)]], ids=["alone", "translated sheet"]
)
def test_an_english_name_is_never_matched(read, name, page, cost, others):
    assert read(trait(name, page, cost), *others)[1:] == ([], [])


def test_a_made_up_name_on_an_english_sheet_is_not_matched(read):
    assert read(trait("Zorblax", "B59", 10), trait("Night Vision", "B71", 3))[1:] == ([], [])


def test_an_english_skill_is_not_matched_by_its_page(read):
    skill = {"name": "Aerial Tumbling", "reference": "B174", "difficulty": "dx/h", "calc": {"level": 15}}
    assert read(skills=[skill])[0].acrobatics == 0
    assert read(skills=[skill | {"name": "Acrobacia"}])[0].acrobatics == 15


@pytest.mark.parametrize(
    ("listed", "applied", "doubted"),
    [(trait("Hipoalgia", "B59", 10), ["High Pain Threshold"], []),
     (trait("Kampfreflexe", "B43", 15, features=FEATURES), ["Combat Reflexes"], []),
     (trait("Kampfreflexe", "B43", 15), ["Combat Reflexes"], ["Combat Reflexes"]),
     (trait("Pregui\u00e7a", "B142", -10), [], ["Low Pain Threshold"])],
)  # fmt: skip
def test_a_match_that_is_not_certain_raises_a_doubt(read, listed, applied, doubted):
    assert read(listed)[1:] == (applied, doubted)
