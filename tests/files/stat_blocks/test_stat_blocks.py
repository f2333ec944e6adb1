"""Stat blocks. The creatures here are invented, and their figures worked by hand."""

import json
import re
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gambeson import BadInput, load_fighter, load_rules
from gambeson.exact import final_figures
from gambeson.files.document.build import fighter_from
from gambeson.files.fighters import parse_document
from gambeson.files.rulesets import rules_from
from gambeson.files.stat_blocks.reader import read_stat_block
from gambeson.files.text import parse_toml, without
from gambeson.model.damage import BURN, CR, CUT
from gambeson.model.traits import Trait
from gambeson.rules.defense.scores import dodge_score
from gambeson.rules.fighter import health, stats
from gambeson.rules.turn.consequences import starting_state

BOOK = load_rules("4e")
HOUND = """Fen Hound
A lean thing of the marsh. Pups have only
HP 5.
ST: 14 HP: 17 Speed: 6.50
DX: 13 Will: 11 Move: 8/16
IQ: 4 Per: 12
HT: 12 FP: 12 SM: 0
Dodge: 10 Parry: N/A DR: 3 (1 vs. crushing)
Bite (15): 1d+1 cutting + follow-up 1d\u20132 toxic. Reach
C.
Howl (Resisted by Will): Those who hear it flee.
Traits: Combat Re\ufb02exes; DR 3; Quad-
ruped; Hard to Kill
2.
Notes: A pack leader has ST 18 and DR 5."""
GUARD = """Gate Guard
ST 12 [20]; DX 11 [20]; IQ 10 [0]; HT 11 [10].
Basic Speed 5.50 [0]; Move 4. {}
Skills: Shield (Shield) (E) DX+1 [2]-12; Spear (A) DX+2 [8]-13.
Equipment: Light encumbrance.
Spear, 1d+1 imp (reach 1*). $40.
Mail Shirt (torso), DR 4/2*. $150.
Medium Shield, DB 2. $60."""


def read(text):
    return fighter_from(parse_document(text.encode(), "block", {}))


def attacks(fighter, rules=BOOK):
    return {
        (each.skill, f"{stats.damage_dice(fighter, each, rules)} {each.damage.type}")
        for each in fighter.weapons
    }


def dr(fighter, kind=CUT, place="torso", rules=BOOK):
    return final_figures.figures_at(fighter, fighter.place(place), kind, rules).book_dr


def beast(figures="", rest=""):
    return read(f"Beast\nST 15; DX 12; IQ 3; HT 12.\nSpeed 6; {figures}\n{rest}")


@pytest.mark.parametrize(
    "text",
    [
        HOUND,
        re.sub(r" (?=[A-Z]\w+:)", "\t", HOUND).replace("\n", "\r\n"),
        re.sub(r"(?<=[A-Z]{2}): ", ":\n", HOUND),
        "## " + re.sub(r"\b([A-Z]\w+):", r"**\1**:", HOUND).replace("Bite (15)", "- **Bite** (15)"),
    ],
    ids=["grid", "tabs", "cells", "markdown"],
)
def test_one_creature_in_any_layout(text):
    hound = read(text)
    assert (hound.name, hound.st, hound.hp, hound.move, dodge_score(hound, BOOK).total) == (
        "Fen Hound",
        14,
        17,
        8,
        10,
    )
    assert (dr(hound), dr(hound, CR), hound.body.name) == (3, 1, "quadruped")
    assert [(str(each.damage), str(each.reach), each.parry) for each in hound.weapons] == [
        ("1d+1 cut + 1d-2 tox", "C", None)
    ]
    assert [trait.at(level) for trait, level in hound.traits.items()] == ["Combat Reflexes", "Hard to Kill 2"]
    assert list(hound.unusable) == ["Howl"]


@pytest.mark.parametrize(
    "defenses",
    [
        "Dodge 7; Parry 9; Block 9.",
        "Dodge 7 (9); Parry 9 (11); Block 9 (11).",
        "Dodge 9; Parry 11; Block 11.",
        "Dodge 7+DB; Parry 9+DB; Block 9+DB.",
    ],
)
def test_a_shield_counts_once_however_the_defenses_are_written(defenses):
    guard = read(GUARD.format(defenses))
    assert [each.total for each in final_figures.defenses(guard, BOOK).values()] == [9, 11, 11]
    assert (attacks(guard), dr(guard), dr(guard, place="leg")) == ({(13, "1d+1 imp")}, 4, 0)
    assert health.move(guard, starting_state(guard, BOOK), BOOK) == 4 and any(
        "DB of 2" in each for each in guard.notes
    )


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("Traits: Quadruped.", {(12, "1d cr")}),  # thrust is 1d+1
        ("Traits: Fangs; Blunt Claws.\nSkills: Brawling-14.", {(14, "1d+1 imp"), (14, "1d+2 cr")}),
        ("Traits: Crushing Striker (Tail); Sharp Beak.", {(12, "1d+2 cr"), (12, "1d pi+")}),
        ("Gore or Butt (13): 2d large piercing or 2 dice crushing.", {(13, "2d pi+"), (13, "2d cr")}),
        ("Bite (13): 1d cut. Claw (11): thr+1 imp.", {(13, "1d cut"), (11, "1d+2 imp")}),
        ("Traits: Claws (Talons).", {(12, "1d cut"), (12, "1d imp")}),
        ("Knife 15 - 1d cut.", {(15, "1d cut")}),
        ("Broadsword-14\nBroadsword damage 2d cut", {(14, "2d cut")}),
        ("Skills: Skills : Spear-15.\nEquipment: Spear, 1d+3 imp.", {(15, "1d+3 imp")}),
        ("Thrust: 2d; Swing: 3d+1\nClub (12): sw+1 cr.", {(12, "3d+2 cr")}),
    ],
)
def test_attacks_that_are_printed_or_worked_out(rest, expected):
    found = beast(rest=rest)
    assert attacks(found) == expected and any(
        "worked out from ST" in each for each in found.notes
    ) == rest.startswith("Traits")


def test_dr_by_type_and_by_place():
    assert [dr(beast("DR 3 (13 vs. fire)."), kind) for kind in (CUT, BURN)] == [3, 13]
    assert [
        dr(beast("DR 5 on the torso, 6 on the skull, 1 elsewhere."), place=each)
        for each in ("torso", "skull", "leg")
    ] == [5, 6, 1]
    assert beast("DR 15 (not vs. silver).").armor[0].bane == {"silver"}
    assert dr(beast("DR 4.", "Traits: DR 2.\nEquipment: Leather Armor, DR 2.")) == 4


@pytest.mark.parametrize("parry", ["n/a", "0"])
def test_the_figure_after_a_missing_parry_is_read(parry):
    found = beast(f"Parry: {parry} DR: 3", "Club (12): 2d cr.")
    assert (dr(found), found.weapons[0].parry) == (3, None)


def test_armor_that_is_named_before_its_dr_is_worn():
    assert [dr(beast(rest="Leather Armor DR 2"), place=each) for each in ("torso", "eye")] == [2, 0]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Tollman 77 Points Attributes:", "Tollman"),
        ("Bog Folk: Elder\n", "Bog Folk: Elder"),
        ("## 2. Bog Troll\n", "Bog Troll"),
    ],
)
def test_a_name_is_found_in_its_title(title, name):
    assert read(f"{title} ST 11; DX 12; IQ 10; HT 11.").name == name


def test_an_attack_among_the_traits_is_named_as_left_out():
    assert list(beast(rest="Traits: Fangs; Burning Attack 2d.").unusable) == ["Burning Attack 2d"]


def test_a_label_in_the_middle_of_a_grid_hides_no_attribute():
    assert (
        read("Stoat\nST: 2 Move/Dodge: 9/7\nDX: 14\nIQ: 4\nHabitats: F, P\nHT: 13/4 Damage: 1d-4 cut").hp == 4
    )


@pytest.mark.parametrize("written", ["PD/DR 3/4", "PD 3, DR 4"])
def test_armor_late_in_a_list_of_gear(written):
    (mail,) = beast(rest=f"Gear: knife (1d imp), rope, mail shirt ({written}), tinder").armor
    assert (mail.name, mail.pd.usual, mail.dr.usual) == ("mail shirt", 3, 4)


@pytest.mark.parametrize(
    ("gear", "named"), [("rope, studded armor", "studded armor"), ("a wolf pelt (DR 1)", "DR 1")]
)
def test_gear_that_seems_to_be_armor_is_never_dropped_in_silence(gear, named):
    (doubt,) = beast(rest=f"Gear: {gear}").doubts
    assert named in doubt.sentence


@pytest.mark.parametrize(
    ("written", "half", "most"),
    [("Range -/20", None, 20), ("Range 75 yd / 90 yd", 75, 90), ("1/2 220", 220, 100_000)],
)
def test_the_figures_of_a_gun(written, half, most):
    gun = beast(rest=f"Gun (12): 2d pi, Acc 3, {written}, Bulk -2, Rcl 3").weapons[0].ranged
    assert (gun.half_damage, gun.maximum, gun.bulk, gun.recoil) == (half, most, -2, 3)


def test_a_round_shield_is_medium():
    assert beast(rest="Gear: round shield.").shield.db == 2


def test_labels_with_no_colons():
    found = beast(rest="Attacks Slam (12): 1d cr\nTraits Injury Tolerance (Diffuse); Mute")
    assert (found.weapons[0].name, [str(each) for each in found.traits]) == ("Slam", ["Diffuse"])


def test_show_gives_the_move_that_is_printed(cli, write):
    write("hound.txt", HOUND)
    assert cli.json("show hound.txt")["move"] == 8 and "Move 8" in cli("show hound.txt")


def test_a_third_edition_beast():
    bear = read(
        "Crag Bear\nST: 20-24 Move/Dodge: 7/6 Size: 2\nDX: 12 PD/DR: 1/2\nIQ: 4 Damage: 1d+2 cut\nHT: 14/20 Reach: C"
    )
    third = load_rules("3e")
    assert (bear.st, bear.ht, bear.hp, dodge_score(bear, third).total, dr(bear, rules=third)) == (
        22,
        14,
        20,
        6,
        2,
    )


def test_a_bow_is_not_shot_every_turn():
    assert beast(rest="Bow (12): 1d imp.").weapons[0].ranged.magazine[:2] == (1, 2)


@pytest.mark.parametrize("damage", ["2d1 cutting", "2d 1 cutting", "2d+1"])
def test_damage_that_cannot_be_trusted_is_named_in_every_answer(cli, write, damage):
    write("b.txt", f"Beast\nST 15; DX 12; IQ 3; HT 12.\nBite (13): {damage}.\nClaw (11): 1d cut.")
    assert attacks(load_fighter("b.txt")) == {(11, "1d cut")}
    assert "Beast's Bite" in cli.json("duel b.txt brigand --plain")["unmodeled"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A lean thing of the marsh.", "needs scores for ST, DX, IQ and HT, and it has none"),
        ("Hound\nST 14; DX 13; HT 12.", "there is no score for IQ"),
        ("Hound\nST 14; DX 13; IQ 4; HT 12; HP 14; HP 20.", "HP is given twice, as 14 and as 20"),
        ("Hound\nST 14-9; DX 13; IQ 4; HT 12.", "ST is 14-9, which is no range"),
        ('name = "Hound\n# ST 14; DX 13; IQ 4; HT 12', "not valid TOML"),
        ("ST 1; DX 1; " * 30_000, "must be from 0 to 300,000"),
    ],
    ids=range(6),
)
def test_a_message_names_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_one_of_several_is_picked_by_name(cli, write):
    write("foes.md", f"{HOUND}\n\n{GUARD.format('')}")
    assert "They are: Fen Hound, Gate Guard" in " ".join(cli.refusal("show foes.md").split())
    assert load_fighter("foes.md#gate guard").st == 12 and "Fen Hound's Bite" in cli(
        "attack 'foes.md#Fen Hound' knight"
    )


def test_a_paste_is_shown_before_it_is_saved_and_an_edited_one_asks(client):
    def paste(text, saving=None):
        page = client.post("/fighters/paste", data={"text": text}).text
        token = re.search('name="save" value="([^"]*)"', page)[1]
        return page, client.post("/fighters/paste", data={"text": saving or text, "save": token}).text

    shown, after = paste(HOUND + " <b>", saving=HOUND.replace("HP: 17", "HP: 99"))
    assert "<mark>" in shown and "&lt;b&gt;" in shown and "Nothing is saved yet" in after
    assert "Fen Hound is added" in paste(HOUND)[1] and "is here already" in paste(HOUND)[1]
    assert "A new version of Fen Hound" in paste(HOUND.replace("HP: 17", "HP: 19"))[1]


def test_the_shared_samples(shared):
    folder = shared / "cases" / "stat_blocks"
    files = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    for name, expected in ((file, each) for file in files if file != "_about" for each in files[file]):
        fighter = load_fighter(f"{folder / name}#{expected['name']}")
        rules = load_rules(expected.get("edition", "4e"))
        # The samples give a flyer's Move on the ground.
        on_foot = replace(fighter, traits=without(fighter.traits, Trait.FLIGHT))
        found = {
            **{key: getattr(fighter, key) for key in ("name", "st", "dx", "ht", "hp")},
            "move": health.move(on_foot, starting_state(fighter, rules), rules),
            "dodge": dodge_score(fighter, rules).total,
            "dr": dr(fighter, rules=rules),
        }
        assert found == {key: expected[key] for key in found}
        assert not fighter.doubts
        assert attacks(fighter, rules) == {
            (each["skill"], f"{each['dice']} {each['type']}") for each in expected["attacks"]
        }


def mangled(text, seed):
    random, words = Random(seed), re.findall(r"\w+|\W", text)
    for _ in range(random.randrange(1, 12)):
        at = random.randrange(len(words))
        words[at : at + random.randrange(3)] = random.choices(
            [*words, "0", "99999", "(", "/", "\n", "-", "N/A"], k=random.randrange(3)
        )
    return "".join(words)


@settings(max_examples=300)
@given(
    st.sampled_from([HOUND, GUARD.format("Dodge 7 (9); Parry 9U (spear); DR 4/2* (torso), 2 (limbs).")]),
    st.integers(0, 10**6),
)
def test_a_mangled_block_is_read_or_refused(text, seed):
    try:
        document, pieces = read_stat_block(mangled(text, seed), "X")
        assert fighter_from(document).dx > 0 and any(is_read for _, is_read in pieces)
    except BadInput as error:
        assert str(error)


@settings(max_examples=300)
@given(st.integers(0, 10**6))
def test_a_mangled_rule_is_read_or_refused(seed):
    text = '[[rule]]\nname = "R"\nwhen = { type = ["imp", "cut"], weapon = "swing" }\ninjury = [{ add = -1, per = "die" }, { at_most = "2 HP" }]'
    try:
        assert all(each.operations for each in rules_from(parse_toml(mangled(text, seed)), "").own)
    except BadInput as error:
        assert str(error)
