"""Abilities under any rules: their exact odds, and a table's own rules."""

from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.abilities import conditions_of, creature
from support.arena import blow, man, piece
from support.own_rules import own
from support.strategies import rulesets, situations

from gambeson import IllegalMove, Situation, attack, odds
from gambeson.engine.chance import explore
from gambeson.rules.blow.resolution import resolve

GAZE = creature(skill=14, range="10", resist={"roll": "Will", "inflicts": "daze", "turns": 5})
FUMES = creature(damage="1d3 tox", radius=2, resist="HT-4")
PYTHON = creature({"st": 14}, skill=14, squeezes="constrict")
# Each with the situation that it needs. The dice are small, so that there are few paths.
ABILITIES = {
    "gaze": (GAZE, {}),
    "gas": (FUMES, {}),
    "constriction": (PYTHON, {"squeeze": True}),
    "venom": (creature(skill=14, damage="1d2+3 imp + 1d3 tox", resist={"roll": "HT", "success": "half"}), {}),
    "side effect": (creature(skill=14, damage="1d3+4 cut", resist={"roll": "HT", "per": 2, "inflicts": "stun"}), {}),
    "contest after a hit": (creature(skill=14, damage="7 burn", resist={"roll": "HT", "against": 6}), {"defense": "none"}),
    "spell": (creature(seconds=1, fp_cost=2, damage="1d3+4 burn", resist={"roll": "HT", "against": 14}), {"range": 2}),
    "cone": (creature(skill=12, damage="1d3+6 cr", cone=1, range="10", fp_cost=1), {"range": 5}),
    "bomb": (creature(skill=8, damage="1d3+20 cr ex", radius=3, range="10"), {"range": 7}),
    "dive": (creature(skill=8, damage="1d3+20 cr ex", range="10"), {"blast": 1, "drop": True}),
    "bite": (creature(skill=14, damage="1d3+4 cut", squeezes=True), {}),
}  # fmt: skip
KNIGHT = man(armor=[piece("4/2*", "mail", ["torso"])], shield={"type": "heater", "skill": 12})
EVERY_HOOK = """
dr = { add = -1 }
damage = [{ add = 1, per = "margin" }, { at_most = 7 }]
injury = { add = 1 }
[[rule]]
name = "Others"
attack = { add = 1 }
defense = { add = 1 }
cover = { add = 1 }
"""


def hit(rules, attacker, defender=KNIGHT, rolls=None, **situation):
    situation = Situation(defense="none", **situation)
    return attack(attacker, defender, rules, situation, rolls={"attack": 9, **(rolls or {})}, seed=1)


def check_odds(attacker, rules, situation):
    found = odds(attacker, KNIGHT, rules, situation)

    def outcome(roll):
        rolled = resolve(roll, found.exchange)
        return rolled.injury, rolled.hit is not None, rolled.defender_after.is_down

    paths = explore(outcome)
    assert found.injury == paths.map(lambda path: path[0]).fractions()
    assert found.hit == paths.mean(lambda path: path[1])
    assert found.exchange.defending.is_down or found.knockdown == paths.mean(lambda path: path[2])


@settings(max_examples=60)
@given(st.sampled_from(list(ABILITIES)), rulesets, situations)
def test_the_odds_are_those_of_rolling_it_every_way(name, rules, situation):
    attacker, needs = ABILITIES[name]
    assume(situation.at != "random" and not situation.massed)
    try:
        check_odds(attacker, replace(rules, criticals="simple"), replace(situation, **needs))
    except IllegalMove:
        assume(False)


@pytest.mark.parametrize("name", ABILITIES)
def test_so_they_are_under_a_tables_own_rules(name):
    attacker, needs = ABILITIES[name]
    check_odds(attacker, own(EVERY_HOOK, "house", criticals="simple"), Situation(**needs))


@pytest.mark.parametrize("rule", ["damage = { add = 2 }", "injury = { at_least = 1 }"])
def test_no_rule_of_the_tables_makes_a_wound_where_there_is_no_damage(rule):
    gazed = hit(own(rule), GAZE, man(), {"resist": 16})
    resisted = hit(own(rule), FUMES, man(), {"resist": 5})
    held_out = hit(own(rule), PYTHON, man(), {"attack": 16, "resist": 5}, squeeze=True)
    assert [each.injury for each in (gazed, resisted, held_out)] == [0, 0, 0]
    assert conditions_of(gazed.defender_after) == ["daze"]


def test_a_tables_rules_reach_a_side_effect_and_a_curse():
    """10 damage and 4 more get past DR 4 by 10, for -5. Skill 13 and 4 more is capped at 16."""
    rules = own("damage = { add = 4 }\nattack = { add = 4 }")
    claw = creature(skill=14, damage="10 cut", resist={"roll": "HT", "per": 2, "inflicts": "stun"})
    curse = creature(resist={"roll": "Will", "against": 13, "inflicts": "daze"})
    assert (hit(rules, claw).resisted.score.total, hit(rules, curse).skill.total) == (5, 16)


def test_a_shot_at_a_kneeling_mans_torso_at_10_yards_is_at_8_or_6_through_a_door():
    """Shooting through cover has no flag of its own, so its -2 is a modifier."""
    rifleman, kneeling = (
        creature(skill=14, damage="10 pi", range="100"),
        {"range": 10, "defender_posture": "kneeling"},
    )
    through = blow(
        rifleman,
        man(),
        "4e",
        {"attack": 6},
        modifier=-2,
        obstacle=6,
        obstacle_dr=6,
        defense="none",
        **kneeling,
    )
    assert (blow(rifleman, man(), "4e", **kneeling).skill.total, through.skill.total, through.injury) == (
        8,
        6,
        4,
    )
