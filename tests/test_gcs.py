"""The GCS importer, on small sheets of our own."""

import json

import pytest

from gambeson import BadInput, load_fighter

BAKED = [{"type": "attribute_bonus", "attribute": name, "amount": 2} for name in ("dodge", "parry", "block")]
CONDITIONAL = [
    {"type": "conditional_modifier", "amount": 2, "situation": "to Dodge, Parry & Block from the front"}
]


def dr(amount, *locations, **more):
    return {"type": "dr_bonus", "locations": list(locations), "amount": amount, **more}


def item(name, **fields):
    return {"description": name, "quantity": 1, "equipped": True, **fields}


def sword(parry="10", **calc):
    return item(
        "Sword",
        weapons=[
            {"id": "w1", "usage": "Swung", "calc": {"level": 14, "damage": "2d cut", "parry": parry, **calc}}
        ],
    )


def shield(features, block, name="Heater Shield", **fields):
    bash = {"id": "w2", "block": "0", "calc": {"level": 12, "damage": "1d cr", "block": block}}
    return item(name, tags=["Shield"], features=features, weapons=[bash], **fields)


def sheet(attributes=(), calc=None, **fields):
    values = {"st": 10, "dx": 12, "ht": 12, "basic_speed": 6, "hp": 11, "fp": 12, **dict(attributes)}
    return {
        "version": 5,
        "profile": {"name": "Ingrid", "gender": "Female"},
        "attributes": [{"attr_id": name, "calc": {"value": value}} for name, value in values.items()],
        "calc": {"basic_lift": "20 lb", **(calc or {})},
        **fields,
    }


@pytest.fixture
def show(cli, write):
    return lambda content, rules="4e": cli.json(
        ["show", write("sheet.gcs", json.dumps(content)), "--rules", rules]
    )


@pytest.mark.parametrize(
    "content",
    [sheet(calc={"dodge_bonus": 2}, equipment=[sword("12"), shield(BAKED, "11")]),
     sheet(equipment=[sword("10"), shield(CONDITIONAL, "9")]),
     sheet(equipment=[sword("10"), shield([], "9", local_notes="DB 2; DR 4; HP 20; Cover DR 9")])],
    ids=["inside the defenses", "conditional", "in the notes"],
)  # fmt: skip
def test_db_is_counted_once_however_the_sheet_holds_it(show, content):
    scores = [
        [show(content, rules)[kind] for kind in ("dodge", "parry", "block")] for rules in ("4e", "cover")
    ]
    assert scores == [[11, 12, 11], [9, 10, 9]]


def test_an_amulet_is_no_shield(show):
    shown = show(
        sheet(calc={"dodge_bonus": 2}, equipment=[sword("12"), item("Amulet", features=BAKED)]), "cover"
    )
    assert (shown["shield"], shown["dodge"], shown["parry"]) == (None, 11, 12)


@pytest.mark.parametrize(("notes", "figures"), [("DR 7, HP 40", (7, 40, 4)), ("DR 3; HP 18", (3, 18, 3))])
def test_a_shields_own_figures(write, notes, figures):
    content = sheet(equipment=[shield(CONDITIONAL, "9", "Targe", local_notes=notes)])
    found = load_fighter(write("a.gcs", json.dumps(content))).shield
    assert (found.dr, found.hp, found.slab_dr) == figures


def test_a_halved_dodge_is_rebuilt(show):
    pack = item("Pack", calc={"extended_weight": "10 kg"})
    shown = show(sheet({"fp": 0}, {"basic_lift": "5 lb", "dodge": [5, 4, 3, 2, 1]}, equipment=[pack]))
    assert (shown["encumbrance"], shown["dodge"]) == (0, 9)


def test_only_what_is_in_use_counts(show):
    worn = [
        item("Mail", features=[dr(4, "torso"), dr(-2, "torso", specialization="Crushing")],
             modifiers=[{"name": "Fortify", "features": [dr(1)]}, {"name": "Thick", "disabled": True, "features": [dr(5)]}]),
        item("Spare", equipped=False, features=[dr(9, "torso")]),
        item("None left", quantity=0, features=[dr(9, "torso")]),
        item("Field", features=[dr(9, "torso", switchable=True)]),
    ]  # fmt: skip
    shown = show(sheet(equipment=worn, other_equipment=[item("At home", features=[dr(9, "torso")])]))["dr"]
    assert (shown["torso"]["cut"], shown["torso"]["cr"], shown["vitals"]["cut"]) == (5, 3, 0)


@pytest.mark.parametrize(("saved", "total"), [("2024-06-01T00:00:00Z", 3), ("2025-11-01T00:00:00Z", 0)])
def test_containers_count_in_recent_saves(show, saved, total):
    chest = item("Chest", equipped=False, children=[item("Plate", features=[dr(3, "torso")])])
    assert show(sheet(modified_date=saved, equipment=[chest]))["dr"]["torso"]["cut"] == total


def test_limited_dr_counts_only_against_its_type(show):
    trait = {"name": "Damage Resistance", "levels": 5, "features": [dr(1, "all", per_level=True)],
             "modifiers": [{"name": "Limited", "local_notes": "Fire"}]}  # fmt: skip
    shown = show(sheet(traits=[trait]), "house")
    assert (shown["dr"]["torso"]["burn"], shown["dr"]["torso"]["cut"]) == (5, 0)
    assert "only against Fire" in " ".join(shown["notes"])


def test_version_2_spellings(show):
    old = sheet(
        version=2,
        advantages=[{"name": "Combat Reflexes", "features": [{"type": "attribute_bonus", "attribute": "dodge", "amount": 1}]}],
        equipment=[item("Mail Shirt", weight="25 lb", notes="Reduce DR by 2 against crushing attacks",
                        features=[{"type": "dr_bonus", "location": "torso", "amount": 4}])],
    )  # fmt: skip
    del old["calc"]
    shown = show(old)
    assert (shown["dodge"], shown["dr"]["torso"]["cut"], shown["dr"]["torso"]["cr"]) == (9, 4, 2)


def test_an_unusable_attack_is_refused_by_name(cli, write):
    write("a.gcs", json.dumps(sheet(equipment=[sword(damage="Blinds"), shield(CONDITIONAL, "9")])))
    assert "Sword (Swung) is left out: its damage, 'Blinds'" in cli.refusal(
        "attack a.gcs knight --weapon sword"
    )


def test_under_3e_an_explosion_is_one_direct_hit_and_says_so(cli, write):
    write("a.gcs", json.dumps(sheet(equipment=[sword(damage="3d cr ex [2d cut]")])))
    assert "taken as one direct hit" in cli("attack a.gcs knight --rules 3e")


def test_a_toml_file_corrects_a_sheet_and_leaves_it_alone(cli, write):
    worn = [
        sword(),
        item("Coat", features=[dr(4, "torso")]),
        item("Hat", features=[dr(2, "skull")]),
        shield(CONDITIONAL, "9"),
    ]
    before = write("ingrid.gcs", json.dumps(sheet(equipment=worn))).read_bytes()
    path = write(
        "fixed.toml",
        'sheet = "ingrid.gcs"\nhp = 15\n[[armor]]\nname = "coat"\nkind = "mail"\n[[armor]]\nname = "Hat"\nremove = true\n'
        '[[weapon]]\nname = "Sword"\nskill = 16\n[shield]\ntype = "kite"',
    )
    shown = cli.json("show fixed.toml")
    assert (shown["hp"], shown["parry"], shown["block"], shown["cover"]["left-shin"]) == (15, 11, 9, 3)
    assert (shown["dr"]["torso"]["cut"], shown["ep"]["torso"]["cut"], shown["dr"]["skull"]["cut"]) == (
        3,
        5,
        2,
    )
    assert path.with_name("ingrid.gcs").read_bytes() == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [(json.dumps(sheet())[:90], "cut off"), ('{"version": 1, "ST": 10}', "version 1"), ("<character version='4'/>", "GCS XML"),
     ("Encoding=UTF-8\n[Character]", "GCA4"), ('{"version": 5, "rows": []}', "library"), (json.dumps(sheet(version=6)), "version 6"),
     (json.dumps(sheet(equipment=7)), "equipment"), ('{"a":' * 5000, "nested too deeply"), ("", "empty")],
    ids=range(9),
)  # fmt: skip
def test_what_cannot_be_read_is_refused_by_name(write, content, cause):
    with pytest.raises(BadInput, match=rf"bad\.gcs: .*{cause}"):
        load_fighter(write("bad.gcs", content))


def test_a_near_miss_of_a_name_does_not_add_a_second_piece(cli, write):
    write("a.gcs", json.dumps(sheet(equipment=[item("Scale Armor", features=[dr(4, "torso")])])))
    write("a.toml", 'sheet = "a.gcs"\n[[armor]]\nname = "Scale Armour"\ndr = 5\ncovers = ["torso"]')
    assert "did you mean the sheet's 'Scale Armor'?" in cli.refusal("show a.toml")
