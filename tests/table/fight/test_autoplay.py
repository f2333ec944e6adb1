"""Tests of gambeson.table.fight.autoplay."""

from support.campaigns import correct
from support.monsters_at_table import DRAKE, PYTHON, WITCH, against_guards, headline, next_round, seize
from support.web import Fight


def test_the_program_plays_a_turn_and_passes_it_on(client):
    fight = Fight(client, "six-arms")
    fight.step(action="join", fighter="troll", side="Party")
    fight.step(action="play", seed=1)
    assert fight.now["turn"] == "Troll" and fight.now["log"][-1]["headline"].count("Six-Arms's") == 4


def test_a_drake_breathes_once_and_then_bites(client):
    fight = against_guards(client, DRAKE)
    fight.step(
        action="play", situation={"weapon": "Breath"}, victims={"Guards": {}}, rolls={"damage": 4}, seed=1
    )
    assert fight["Guard 2"]["state"]["hp"] == 16 and headline(fight).count("Drake's Bite") == 1
    fight.step(action="undo")
    fight.step(action="play", seed=1)
    assert fight["Drake"]["fp"] == 10 and headline(fight).count("Drake's Bite") == 1


def test_a_drake_does_not_bite_from_afar(client):
    fight = against_guards(client, DRAKE)
    fight.step(action="play", situation={"range": 6}, seed=1)
    assert fight["Drake"]["fp"] == 10 and "Bite" not in headline(fight)


def test_a_constrictor_squeezes_its_own_victim_who_struggles_if_he_has_a_chance(client):
    fight = against_guards(client, PYTHON)
    seize(fight, "Guard 2")
    next_round(fight)
    fight.step(action="play", rolls={"attack": 6, "resist": 11})
    assert fight["Guard 2"]["state"]["hp"] == 15
    fight.step(action="edit", name="Python", stunned=True)
    correct(client, "my-2", st="18")
    fight.step(action="next")
    fight.step(action="play", rolls={"escape": 10, "hold": 10})
    assert headline(fight).startswith("Guard 2 breaks free of Python.")


def test_a_witch_sees_her_spell_through_and_then_turns_to_someone_who_is_awake(client):
    fight = against_guards(client, WITCH)
    for second in (1, 2):
        fight.step(action="play", seed=1)
        assert headline(fight) == f"Witch concentrates on Sleep: second {second} of 3."
        for _ in range(2):
            fight.step(action="next")
    fight.step(action="play", rolls={"attack": 9, "resist": 12})
    assert fight["Guard 1"]["state"]["conditions"] == [{"condition": "sleep", "turns": None}]
    assert fight["Witch"]["fp"] == 6
    for _ in range(2):
        fight.step(action="next")
    fight.step(action="play", seed=1)
    assert fight["Witch"]["target"] == "Guard 2"


def test_a_constrictor_takes_hold_before_it_bites(client):
    fangs = {"name": "Fangs", "skill": 14, "damage": "2d imp"}
    fight = against_guards(client, PYTHON | {"weapon": [fangs, *PYTHON["weapon"]]})
    fight.step(action="play", rolls={"attack": 8, "defense": 16})
    assert fight["Python"]["holding"] == ["Guard 1"]
