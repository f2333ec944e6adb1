"""Figures that authors write in unusual ways, and the doubts about them. The creatures are invented."""

import re

import pytest

from gambeson import BadInput, load_rules
from gambeson.exact import final_figures
from gambeson.files.document.build import fighter_from
from gambeson.files.document.traits import trait_texts
from gambeson.files.stat_blocks.block import Use
from gambeson.files.stat_blocks.reader import read_stat_block, split_creatures
from gambeson.model.damage import BURN, CR, CUT
from gambeson.model.traits import Trait
from gambeson.rules.defense.scores import block_score, dodge_score, parry_score

BOOK = load_rules("4e")
HEAD = "Sentry\nST 14; DX 12; IQ 10; HT 12.\n"  # Basic Speed 6, Dodge 9, thrust 1d and swing 2d


def read(text, head=HEAD):
    return fighter_from(read_stat_block(head + text, "X").document)


def undoubted(text, head=HEAD):
    fighter = read(text, head)
    assert not fighter.doubts
    return fighter


def dr(fighter, place="torso", kind=CUT):
    return final_figures.figures_at(fighter, fighter.place(place), kind, BOOK).book_dr


def weapons(fighter):
    return {str(each): (each.skill, str(each.damage)) for each in fighter.weapons}


def parries(fighter):
    able = [each for each in fighter.weapons if each.parry is not None]
    return {each.name: parry_score(fighter, each, None, BOOK).total for each in able}


@pytest.mark.parametrize(
    ("text", "speed", "move"),
    [
        ("Speed 6½; Move 3½.", 6.5, 3),
        ("Speed 6 1/4; Move 6/12.", 6.25, 6),
        ("Speed 63/4; Move 21/2.", 6.75, 2),  # as an earlier release stored a paste
        ("Basic Speed 6,25; Move 12 (Air), 3 (Ground).", 6.25, 3),
    ],
)
def test_fractions_and_several_moves(text, speed, move):
    fighter = undoubted(text)
    assert (fighter.basic_speed, final_figures.move(fighter, BOOK)) == (speed, move)


def test_thousands():
    assert undoubted("HP 1,500.", head="Hulk\nST 1,000; DX 9; IQ 3; HT 12.\n").hp == 1500


def test_a_low_move_and_dodge_show_encumbrance():
    fighter = undoubted("Speed 6; Move 3; Dodge 7.")
    assert (fighter.encumbrance, fighter.dodge_bonus, final_figures.move(fighter, BOOK)) == (2, 0, 3)


@pytest.mark.parametrize(
    ("text", "torso", "crushing", "burning", "leg", "eye"),
    [
        ("DR 5 (including the eyes)", 5, 5, 5, 5, 5),
        ("DR 5 (not on the legs)", 5, 5, 5, 0, 0),
        ("DR: 5* on torso (3 vs. cr)", 5, 3, 5, 0, 0),
        ("DR: Torso 5, arms and legs 2", 5, 5, 5, 2, 0),
        ("DR 5 (torso)/2 (limbs)", 5, 5, 5, 2, 0),
        ("DR 3 (arms, legs 1)", 3, 3, 3, 1, 0),
        ("Torso DR 5; Legs DR 2", 5, 5, 5, 2, 0),
        ("DR 2.\nTraits: DR 6 (Limited, Fire).", 2, 2, 8, 2, 0),
        ("DR 2 (8 vs. fire).\nTraits: DR 2; DR 6 vs. heat/fire only.", 2, 2, 8, 2, 0),
        ("Traits: Damage Resistance 2 (Tough Skin, -40%) [6]; DR 6 (fire only).", 2, 2, 8, 2, 0),
        ("DR 4.\nGear: Mail Shirt (DR 4/2*); Leather Leggings (DR 1).", 4, 2, 4, 1, 0),
        ("Armor: DR 4 (mail)", 4, 4, 4, 4, 0),
        ("Scale armor DR 4", 4, 4, 4, 4, 0),
    ],
)
def test_dr(text, torso, crushing, burning, leg, eye):
    fighter = undoubted(text)
    assert [dr(fighter, kind=kind) for kind in (CUT, CR, BURN)] == [torso, crushing, burning]
    assert (dr(fighter, "leg"), dr(fighter, "eye")) == (leg, eye)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Axe, skill 13, 2d+2 cut\nPike: 14, 1d+3 imp", {"Axe": (13, "2d+2 cut"), "Pike": (14, "1d+3 imp")}),
        ("Club 15 (2d cr)\nDirk: 1d imp (skill 11)", {"Club": (15, "2d cr"), "Dirk": (11, "1d imp")}),
        ("Rapier [15]: 1d+1 imp", {"Rapier": (15, "1d+1 imp")}),
        ("Sword\nSkill: 13\nDamage: 2d cut\nReach: 1", {"Sword": (13, "2d cut")}),
        ("|Attack|Level|Damage|Type|\n|-|-|-|-|\n|Axe|16|2d+2|cut|", {"Axe": (16, "2d+2 cut")}),
        ("Weapon (13): Axe (2d cut) or flail (2d cr).", {"Axe": (13, "2d cut"), "Flail": (13, "2d cr")}),
        ("Sting (13): 1d imp (other rules: 2d imp) plus 2d poison.", {"Sting": (13, "1d imp + 2d tox")}),
        ("Bite (13): 1d cut. Follow-up: 1d-1 tox.", {"Bite": (13, "1d cut + 1d-1 tox")}),
        ("Bomb (13): 4d burn surge exp, 20 yards", {"Bomb": (13, "4d burn ex surge")}),
        ("Claw: 1d cut\nSkills: Claws-15.", {"Claw": (15, "1d cut")}),
        ("Bite: 1d cut\nAbilities: Night Vision 3; Brawling-15.", {"Bite": (15, "1d cut")}),
        ("Traits: Fangs.\nSkills: Bite-15.", {"Bite": (15, "1d-1 imp")}),
        ("Horn (13): 1d imp (2). Reach C.", {"Horn": (13, "1d(2) imp")}),
        ("Damage: Mace: 2d+3\nWeapon skill: 15", {"Mace": (15, "2d+3 cr")}),
        ("Glock 17, 2d+2 pi\nSkills: Guns/TL8 (Pistol)-13.", {"Glock": (13, "2d+2 pi")}),
        ("Gear: rifle (5d pi).\nSkills: Guns (Pistol)-15; Guns (Rifle)-11.", {"Rifle": (11, "5d pi")}),
        ("Skills: Stealth-12.\nBite (13): 1d cut.", {"Bite": (13, "1d cut")}),
        (
            "Skills: Spear-14; Thrown Weapon (Spear)-10.\nGear: Spear (1d+2 imp, Reach 1, Range 14/21).",
            {"Spear": (14, "1d+2 imp"), "Spear (thrown)": (10, "1d+2 imp")},
        ),
    ],
)
def test_attacks(text, expected):
    assert weapons(undoubted(text)) == expected


@pytest.mark.parametrize("damage", ["1d to 9d burn", "1d-9d burning", "1d burn per energy point"])
def test_a_missile_spell_does_its_damage_for_each_point(damage):
    text = f"Fireball (13): {damage}. Range 25/50.\nTraits: Magery 3.\nSpells: Fireball-16."
    (spell,) = undoubted(text).weapons
    assert (spell.skill, spell.spell, str(spell.damage)) == (13, 16, "1d burn/point")


def test_a_grenade_is_thrown():
    (grenade,) = undoubted("Frag Grenade (12): 4d cr ex [2d], 30 yards").weapons
    assert (grenade.ranged.maximum, grenade.parry, str(grenade.damage)) == (30, None, "4d cr ex [2d]")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Staff (14): 2d cr.\nDagger (14): 1d imp.", {"Staff": 12, "Dagger": 9}),
        ("Parry 10 (7 with dagger)\nAxe (14): 2d cut.\nDagger (10): 1d imp.", {"Axe": 10, "Dagger": 7}),
        ("Parry 7 (knife), 10 (axe)\nAxe (14): 2d cut.\nDagger (10): 1d imp.", {"Axe": 10, "Dagger": 7}),
        ("Parry 11 (Karate)\nKnife (12): 1d imp.\nSkills: Karate-16.", {"Punch": 11, "Knife": 8}),
        ("Parry (axe) 12\nAxe (14): 2d cut.\nTraits: Enhanced Parry 2.", {"Axe": 12}),
        ("Axe (14): 2d cut.\nPike (14): 1d imp.\nTraits: Enhanced Parry (Axe).", {"Axe": 11, "Pike": 10}),
        ("Knife (14): 1d imp, Parry -1.\nPike (14): 1d imp, Parry No.", {"Knife": 9}),
    ],
)
def test_each_weapon_has_its_own_parry(text, expected):
    assert parries(undoubted(text)) == expected


@pytest.mark.parametrize("text", ["Parry 10U.\nAxe (14): 2d cut.", "Axe (14): 2d cut (unbalanced)."])
def test_a_weapon_that_is_said_to_be_unbalanced(text):
    assert undoubted(text).weapons[0].unbalanced


def test_each_defense_may_count_the_shield_in_its_own_way():
    fighter = undoubted(
        "Dodge 9; Parry 10+DB; Block 13.\nAxe (14): 2d cut.\nSkills: Shield-14.\nGear: large shield."
    )
    assert (dodge_score(fighter, BOOK).total, parries(fighter)) == (9, {"Axe": 10})
    assert (fighter.shield.db, block_score(fighter, fighter.shield, BOOK).total) == (3, 10)


@pytest.mark.parametrize(
    "text",
    [
        "Traits: Greed, Very\nFit\nHigh Pain Threshold",
        "Advantages: Very Fit and High Pain Threshold.",
        "Bestial; High Pain Threshold; Night Vision 4; Very Fit",
    ],
)
def test_no_trait_is_lost_between_separators(text):
    assert set(trait_texts(undoubted(text))) == {"Very Fit", "High Pain Threshold"}


@pytest.mark.parametrize(
    ("text", "label", "says"),
    [
        (
            "Speed 6; Dodge 12.",
            "dodge_bonus",
            "Dodge 12, which is used, but Basic Speed 6 and its other figures give 9",
        ),
        ("Speed 9.", "basic_speed", "but DX and HT give 6"),
        ("HP 2.", "hp", "far from its ST of 14"),
        ("Basic Move 6; Move 5; no encumbrance.", "move", "Basic Move 6"),
        ("Damage 2d/3d.", "thrust", "ST 14 gives 1d"),
        ("Parry 13.\nAxe (14): 2d cut.", "Axe parry", "its skill of 14 gives 10"),
        ("Block 13.\nSkills: Shield-12.\nGear: small shield.", "shield block_bonus", "Shield-12 gives 9"),
        ("Block 9.", "shield db", "names no shield"),
        ("Gear: small shield.", "shield skill", "no Block and no Shield skill"),
        ("Gear: Axe (2d+2 cut).", "Axe skill", "its DX of 12 is used"),
        ("Axe (14): 12d cut.", "Axe damage", "far from what ST 14 gives"),
        ("Acid Spit (14): 1d cor.", "Acid Spit range", "no range"),
        ("DR 2.\nGear: Mail Shirt (DR 4).", "armor", "traits and gear come to 4"),
        ("DR 4 (front only).", "armor", "without that limit"),
        ("Notes: Its hide gives DR 3.", "armor", '"DR 3" only in its description or notes'),
        ("Notes: It has High Pain Threshold.", "traits", "High Pain Threshold"),
        ("DR 4,0,2.", "text", '"DR 4,0,2"'),
        ("Toughness rating 7", "text", "rating 7"),
        ("Axe (14): 2d cut, 2 attacks.", "text", "2 attacks"),
    ],
)
def test_what_may_be_wrong_is_in_doubt(text, label, says):
    (doubt,) = read(text).doubts
    assert doubt.label == label and says in doubt.sentence


def test_two_traits_on_two_lines_do_not_make_a_third():
    assert undoubted("Traits:\nResistant to Poison\nImmunity to Disease").traits == {
        Trait.RESISTANT_TO_POISON: 3
    }


def test_many_stray_numbers_make_one_short_doubt():
    (doubt,) = read("".join(f"Rating {each}\n" for each in range(20, 60))).doubts
    assert doubt.sentence.endswith('"Rating 20", "Rating 21", "Rating 22", and 37 more.')


def test_numbers_that_do_not_matter_raise_no_doubt():
    undoubted(
        "BL 39 lbs.; Per 11 [5]; SM 0 (1 hex); 5'9\"; 170 lbs.; Age 31; TL3.\n"
        "Axe (14): 2d+2 cut (p. B271). Costs 1 FP a blow.\n"
        "Traits: Bad Temper (9) [-15]; Night Vision 3.\nSkills: Cooking-12; Axe/Mace-14.\n"
        "Gear: 3 torches, $9; rope (10 yards).\nNotes: A captain has ST 16."
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Speed 525.", "Basic Speed 525 is too high"),
        ("Dodge 29.", "Dodge is 29"),
        ("Axe (140): 2d cut.", "Axe 140"),
    ],
)
def test_the_implausible_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Web (14): Binding ST 20.", "Web"),
        ("Stench: Anyone who comes near must roll against HT or be sick.", "Stench"),
        ("Heat Aura: 1d burning.", "Heat Aura"),
        ("Gear: Longbow; 20 arrows.", "Longbow"),
        ("Traits: Toxic Attack 2d (Cyclic).", "Toxic Attack 2d (Cyclic)"),
        ("\nIt can also lash out with what is left of its chain for 3d crushing.", "Attack of 3d crushing"),
    ],
)
def test_an_attack_that_cannot_be_played_is_named(text, name):
    assert list(read(f"Bite (13): 1d cut.\n{text}").unusable) == [name]


def test_a_table_of_creatures():
    table = "| Name | ST | DX | IQ | HT | HP |\n|--|--|--|--|--|--|\n| Imp | 7 | 13 | 9 | 10 | 8 |\n| Ogre | 20 | 9 | 7 | 13 | 25 |"
    assert {name: read(text, head="").hp for name, text in split_creatures(table).items()} == {
        "Imp": 8,
        "Ogre": 25,
    }


def test_only_the_numbers_that_are_used_are_shown_as_used():
    pieces = read_stat_block(
        f"{HEAD}DR 3(1).\nGear: Axe (2d cut), $50.\nSkills: Axe/Mace-15; Bow-16.", "X"
    ).pieces
    numbers = {
        use: re.findall(r"\d+", " ".join(each.words for each in pieces if each.use is use)) for use in Use
    }
    assert numbers == {
        Use.USED: ["14", "12", "10", "12", "3", "2", "15"],
        Use.SET_ASIDE: ["50", "16"],
        Use.UNREAD: ["1"],
    }


def test_the_preview_shows_the_doubts_and_marks_what_is_not_used(client):
    page = client.post("/fighters/paste", data={"text": f"{HEAD}DR 3(1).\nSkills: Cooking-16."}).text
    assert "<mark>1</mark>" in page and '<mark class="aside">Cooking-16</mark>' in page
    assert "which is not used" in page


def test_the_shared_faults(shared):
    def case(name):
        return read((shared / "cases" / "readers" / f"{name}.txt").read_text(encoding="utf-8"), head="")

    assert dodge_score(case("fractions"), BOOK).total == 8
    assert dr(case("limited-dr-trait"), kind=BURN) == 11
    assert sorted(each.skill for each in case("skill-forms").weapons) == [11, 12, 13, 14]
    assert parries(case("parry-named-by-skill"))["Small Knife"] == 7
    assert parries(case("enhanced-parry-taken-as-parry")) == {"Saber": 12}
    assert weapons(case("markdown-tables"))["Mace"] == (15, "1d+5 cr")
    assert weapons(case("thrown-skill"))["Large Knife (thrown)"] == (11, "1d imp")
    assert weapons(case("old-edition-shorthand")) == {"Maul": (14, "2d+3 cr")}


def test_a_jet_with_a_reach_does_not_parry():
    fighter = undoubted(
        "Parry: 10\nMaul (14): 2d+4 crushing. Reach 1.\nSteam Jets (14): 2d burning. Reach C-3."
    )
    assert parries(fighter) == {"Maul": 10}


@pytest.mark.parametrize("words", ["Skull DR is only 2", "It has DR 1 on its wings"])
def test_the_dr_of_one_place_in_the_notes_is_a_doubt(words):
    fighter = read(
        f"DR: 3\nBite (12): 1d cutting.\nNotes: {words}, so it is often struck there by those who know."
    )
    assert [each.key for each in fighter.doubts] == ["armor"]


def test_a_block_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="characters in one stat block must be from 0 to 30,000"):
        read("Dodge 9; " * 4000)


def test_the_doubt_about_reloading_speaks_of_no_sheet():
    fighter = read("Pistol (12): 2d pi. Acc 2, Range 150/1850, RoF 3, Shots 8.")
    sentences = [doubt.sentence for doubt in fighter.doubts]
    assert "No time to reload is given for Pistol, so it is taken as one Ready." in sentences
