"""Battles with areas, holds, conditions and flight are played legally and sensibly, and show the ability in use."""

from dataclasses import replace
from functools import cache

import pytest
from support.arena import armed
from support.battles import KNIGHT, side, told, turns_of
from support.paths import ROOT
from support.refereeing import MOST_BLUNDERS, Review, review

from gambeson import Orders, load_fighter, load_rules, load_scenario
from gambeson.fights.battle.battle import Battle
from gambeson.model.scenario import Ground, Stance

FOLDER = ROOT / "scripts/battles/abilities"
GROUNDS = (Ground.OPEN, Ground.DOORWAY)
ABILITY_BY_SCENARIO = {
    "aura": "Flames",
    "breath": "Fire breath",
    "coils": "Coils (constrict)",
    "fireball": "Explosive Fireball",
    "gas": "Fumes",
    "jaws": "Bite (worry)",
    "sleep": "Sleep",
    "venom": "Fangs",
    "wings": "Talons",
}


@cache
def reviewed(name, ground):
    scenario = replace(load_scenario(str(FOLDER / f"{name}.toml")), ground=ground, most_turns=15)
    return review(Battle(scenario, load_rules("4e")), seeds=range(3))


def test_every_scenario_is_tried():
    assert {path.stem for path in FOLDER.glob("*.toml")} == ABILITY_BY_SCENARIO.keys()


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize(("name", "ability"), ABILITY_BY_SCENARIO.items())
def test_the_ability_is_used_and_no_move_is_illegal(name, ability, ground):
    found = reviewed(name, ground)
    assert not found.illegal, "\n".join(found.lines())
    assert found.used[ability]


@pytest.mark.parametrize("ground", GROUNDS)
def test_there_are_few_blunders(ground):
    total = sum((reviewed(name, ground) for name in ABILITY_BY_SCENARIO), Review())
    assert total.turns > 1000
    assert total.blunder_rate < MOST_BLUNDERS, "\n".join(total.lines())


def test_a_constrictor_takes_hold_though_its_bite_would_hurt_more():
    python = load_fighter(str(FOLDER / "monsters/python.toml"))
    story = told(side(python, orders=Orders()), side(KNIGHT), most_turns=2)
    assert turns_of(story, "Python")[0]["blows"][0]["weapon"] == "Coils"


def test_a_breath_that_only_tires_is_worth_using():
    spirit = armed("2d fat", cone=3, range="10")
    story = told(side(spirit, orders=Orders()), side(KNIGHT), distance=8, most_turns=1)
    assert turns_of(story, "A")[0]["deeds"][0]["deed"] == "area"


def test_nobody_waits_with_an_area():
    reek = load_fighter(str(FOLDER / "monsters/marsh-reek.toml"))
    story = told(side(reek, stance=Stance.HOLD), side(KNIGHT), distance=12, most_turns=2)
    assert [turn["maneuver"] for turn in turns_of(story, "Marsh reek")] == ["move", "move"]
