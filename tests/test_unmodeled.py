"""Traits and attack features on sheets: each is applied, or named beside every answer that it could change."""

import json

import pytest
from test_gcs import sheet, sword


def trait(name, *modifiers, **fields):
    return {
        "name": name,
        "modifiers": [{"name": each} if isinstance(each, str) else each for each in modifiers],
        **fields,
    }


@pytest.fixture
def shown(cli, write):
    def show(**fields):
        write("a.gcs", json.dumps(sheet(**fields)))
        return cli.json("show a.gcs --rules 4e")

    return show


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
        (trait("Ataque Adicional", levels=2, reference="B53", points_per_level=25), "Extra Attack 2"),
    ],
)
def test_traits_as_sheets_write_them(shown, row, read):
    assert shown(traits=[row])["traits"] == [read]


@pytest.mark.parametrize(
    "row", [trait("Unnatural Features"), trait("Resistant", "Poison", "+3"), trait("Regeneration", "Slow")]
)
def test_traits_that_only_look_like_them(shown, row):
    assert shown(traits=[row])["traits"] == []


@pytest.mark.parametrize(
    ("modifiers", "damage"),
    [(["No Wounding", "Double Knockback"], "2d cut dkb nw"), ([{"name": "Follow-Up", "local_notes": "1d+1 toxic"}], "2d cut + 1d+1 tox"),
     (["Flaming Weapon"], "2d cut + 2 burn"), ([{"name": "Cosmic", "local_notes": "Ignores DR"}], "2d(inf) cut")],
)  # fmt: skip
def test_features_that_are_only_in_modifiers(shown, modifiers, damage):
    item = sword(damage="2d cut") | {"modifiers": trait("", *modifiers)["modifiers"]}
    found = shown(equipment=[item])
    assert (found["weapons"][0]["damage"], found["unmodeled"]) == (damage, [])


def test_what_is_not_applied_is_in_every_answer_that_it_could_change(cli, write, shown):
    item = sword(damage="2d cut sur") | {"modifiers": [{"name": "Cyclic"}]}
    traits = [
        trait("Insubstantiality"),
        trait("Luck"),
        trait("Eldritch Gift", tags=["Exotic"]),
        trait("Doesn't Sleep", tags=["Exotic"]),
    ]
    assert len(shown(traits=traits, equipment=[item])["unmodeled"]) == 5
    write(
        "s.toml",
        '[[side]]\nname = "A"\nfighters = [{ fighter = "a.gcs" }]\n[[side]]\nname = "B"\nfighters = [{ fighter = "brigand" }]',
    )
    for command in (
        "attack brigand a.gcs",
        "odds brigand a.gcs",
        "tactics brigand a.gcs",
        "duel a.gcs brigand --plain",
        "battle s.toml --runs 9",
    ):
        found, words = cli.json(command), cli(command)
        assert "Ingrid's Insubstantiality" in (found[0] if isinstance(found, list) else found)["unmodeled"]
        assert "Not modeled" in words and "exactly" not in words
    as_attacker = " ".join(cli.json("attack a.gcs brigand")["unmodeled"])
    assert "Cyclic" in as_attacker and "sur" in as_attacker and "Insubstantiality" not in as_attacker


def test_a_plain_answer_has_no_such_line(cli):
    assert cli.json("attack knight viking")["unmodeled"] == [] and "Not modeled" not in cli(
        "odds knight viking"
    )


SURE = ["--rules", "4e", "--seed", "1", "--defense", "none", "--roll", "attack=7"]


@pytest.mark.parametrize(
    ("attacker", "defender", "weapon", "damage", "injury", "yards"),
    [("striker.toml", "vulnerable.gcs", "club", 6, 12, 0), ("striker.toml", "layered.toml", "monoblade", 44, 21, 0),
     ("no-wounding.gcs", "plain.toml", "force", 30, 0, 7), ("ignores-dr.gcs", "layered.toml", "chill", 7, 7, 0),
     ("shotgun.gcs", "plain.toml", "shotgun", 18, 18, 0), ("striker.toml", "plain.toml", "firebrand", 4, 8, 0),
     ("striker.toml", "plain.toml", "ram", 13, 13, 3), ("striker.toml", "plain.toml", "thud", 13, 13, 0)],
)  # fmt: skip
def test_the_shared_faults(shared, cli, attacker, defender, weapon, damage, injury, yards):
    files = [shared / "cases/faults" / name for name in (attacker, defender)]
    found = cli.json(["attack", *files, "--weapon", weapon, *SURE, "--roll", f"damage={damage}"])
    assert (found["injury"], found["knockback"]) == (injury, yards)
