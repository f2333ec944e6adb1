"""What `attack` says of abilities, in words and JSON."""

from support.arena import armed, blow, man, piece
from support.menagerie import BOMBER, DRAKE, EEL, EMBER, GHOST, PYTHON, SPIDER, TOAD, WITCH, WOLF

from gambeson.report.blow.attack import blow_json

VICTIM = man(hp=40)


def told(attacker, defender=VICTIM, rolls=None, **situation):
    return blow_json(blow(attacker, defender, rolls={"defense": 15, **(rolls or {})}, **situation))


def stages(facts):
    return [line.partition(":")[0] for line in facts["working"] if not line.startswith(("Rules", "Rolled"))]


def test_a_glance_is_a_term_of_the_resistance_roll_and_not_a_reminder():
    facts = told(SPIDER, rolls={"attack": 15, "damage": 6, "resist": 11})
    assert "Resistance: HT 10, Fangs -2, glancing blow +2 = 10; rolled 11: fails" in facts["working"]
    assert facts["resistance"] == {"score": 10, "rolled": 11, "passed": False}
    assert facts["after"]["conditions"] == ["paralysis"]
    assert "paralyzed for the rest of the fight" in facts["headline"]
    assert not any("to resist any" in line for line in facts["working"])


def test_a_glance_with_nothing_to_resist_keeps_its_reminder():
    facts = told(armed(), rolls={"attack": 15})
    assert any("+2 to resist any" in line for line in facts["working"])
    assert (facts["resistance"], facts["after"]["conditions"]) == (None, [])


def test_poison_that_armor_keeps_out_calls_for_no_roll():
    facts = told(SPIDER, man(armor=[piece(20)]))
    assert facts["resistance"] is None
    assert "Resistance: no roll, since the poison does not reach B" in facts["working"]


def test_an_immune_victim_makes_no_roll():
    facts = told(TOAD, man(traits=["Immunity to Poison"]))
    assert (facts["headline"], facts["resistance"]) == ("B is immune to Toad's Fumes.", None)


def test_an_attack_that_is_resisted_or_has_no_damage_has_no_lines_for_a_wound():
    assert stages(told(TOAD, rolls={"resist": 6})) == ["Area", "Resistance"]
    facts = told(GHOST, rolls={"resist": 11})
    assert stages(facts) == ["Attack", "Defense", "Resistance", "Condition"]
    assert facts["headline"] == "B fails to resist Ghost's Gaze. B is dazed for 5 turns."


def test_a_resistance_roll_does_not_take_the_place_of_a_knockdown_roll():
    facts = told(EEL, man(), rolls={"damage": 7, "resist": 5, "knockdown": 9})
    assert "Resistance: HT 10, penetrating damage -3 = 7; rolled 5: resists" in facts["working"]
    assert "Check: knockdown roll: HT 10; rolled 9: passes" in facts["working"]


def test_a_resisted_spell_shows_both_halves_of_the_contest_and_its_cost():
    facts = told(WITCH, rolls={"attack": 11, "resist": 5}, range=2)
    assert facts["headline"] == "B resists Witch's Sleep."
    assert (
        "Attack: Sleep: skill 22, range -2, Rule of 16 -4 = 16; rolled 11: succeeds by 5" in facts["working"]
    )
    assert "Resistance: HT 10; rolled 5: succeeds by 5, and resists (a tie goes to him)" in facts["working"]
    assert "Cost: 2 FP, which leaves 18" in facts["working"]  # 4, less 2 for skill 20


def test_a_cone_is_placed_and_can_be_dived_from():
    wide = told(DRAKE, rolls={"attack": 16}, range=6)
    assert any("3 yards off target, and B is clear of it" in line for line in wide["working"])
    assert (
        told(DRAKE, rolls={"defense": 5}, range=2)["headline"]
        == "B dives clear of Drake's Breath. B is down."
    )
    assert "Cost" not in stages(told(DRAKE, caught=True))


def test_an_explosive_that_misses_lands_its_margin_away_up_to_half_the_range():
    for attack, yards in ((11, 2), (14, 4)):  # against 12, with -3 for 7 yards
        working = told(BOMBER, rolls={"attack": attack}, range=7)["working"]
        assert any(line.startswith(f"Scatter: it lands {yards} yards away") for line in working)


def test_a_grab_says_what_it_takes_to_break_free():
    facts = told(WOLF, man(st=12, hp=40))
    assert facts["after"]["held"]
    assert any(
        "ST 12 against the hold's ST 12, which is a chance of 45.4%" in line for line in facts["working"]
    )


def test_a_strong_attack_adds_no_damage_to_a_grab_that_has_none():
    assert told(PYTHON, maneuver="all-out-strong")["injury"] == 0


def test_a_squeeze_shows_its_contest():
    facts = told(PYTHON, rolls={"attack": 10, "resist": 9}, squeeze=True)
    assert facts["headline"] == "Python constricts B: 9 injury."
    assert any(
        "ST 20, rolled 10, against ST 10, rolled 9: Python wins by 9" in line for line in facts["working"]
    )


def test_an_aura_answers_a_hit_with_its_own_dice():
    facts = told(armed("1d cr"), EMBER, rolls={"damage": 2, "aura-damage": 5})
    assert facts["headline"].endswith("Ember's Flames strikes A: 5 injury.")
    assert "Damage: 1d burning rolled 5" in facts["working"]
    assert (facts["injury"], facts["aura_injury"]) == (2, 5)
