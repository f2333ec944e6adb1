"""Tests of gambeson.table.fight.autoplay."""

from support.campaigns import correct
from support.fight_page import Page
from support.monsters_at_table import (
    BREATH,
    DRAKE,
    PYTHON,
    WITCH,
    against_guards,
    headline,
    next_round,
    seize,
)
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


# Its bite does 3d to one guard, and its breath 2d to each who is caught.
WYRM = DRAKE | {
    "name": "Wyrm",
    "traits": [],
    "weapon": [{"name": "Bite", "skill": 14, "damage": "3d cr"}, BREATH | {"uses": 1}],
}


def test_a_wyrm_breathes_on_a_crowd_and_says_why(client):
    fight = against_guards(client, WYRM, guards=5)
    fight.step(action="play", nearby=["Guard 2", "Guard 3", "Guard 4"], rolls={"attack": 9, "damage": 4})
    assert [fight[f"Guard {number}"]["state"]["hp"] for number in range(1, 6)] == [16, 16, 16, 16, 20]
    assert headline(fight).startswith(
        "Wyrm's best first attack is Breath, at Guard 1, Guard 2, Guard 3 and Guard 4."
    )
    for _ in range(5):
        fight.step(action="next")
    fight.step(action="play", nearby=["Guards"], seed=1)
    assert "Breath" not in headline(fight)  # it had only the one use


def test_a_wyrm_bites_rather_than_breathe_on_more_friends_than_foes(client):
    fight = against_guards(client, WYRM)
    fight.step(action="join", fighter="my-2", count=3, side="Foes")
    fight.step(action="play", defender="Guard 1", nearby=["Guard 2", "Foes"], seed=1)
    assert "Bite" in headline(fight) and "Breath" not in headline(fight)


def test_a_breath_that_goes_wide_catches_nobody_and_is_spent(client):
    fight = against_guards(client, WYRM, guards=4)
    fight.step(action="play", nearby=["Guards"], rolls={"attack": 16})
    assert "It catches nobody." in headline(fight) and fight["Wyrm"]["abilities"][0]["uses_left"] == 0


def test_the_page_asks_who_is_nearby_and_only_a_played_turn_heeds_it(client):
    page = against_guards(client, WYRM, guards=4, kind=Page)
    assert "Who else would be in it?" in client.get("/fights/1").text
    ticked = {f"nearby.{each['id']}": "true" for each in page.now["roster"][1:]}
    page.send("blow", ticked | {"roll-attack": 16})
    assert "Bite" in page.said
    page.step(action="undo")
    page.send("blow", ticked | {"play": "true", "roll-attack": 9, "roll-damage": 4})
    assert page["Guard 4"]["state"]["hp"] == 16


def test_a_weak_blow_is_preferred_to_a_grab_that_leads_to_nothing(client):
    grapple = {"name": "Grapple", "skill": 16, "grabs": True}
    goblin = {
        "name": "Goblin",
        "dx": 14,
        "weapon": [grapple, {"name": "Kick", "skill": 9, "damage": "1d-4 cr"}],
    }
    fight = against_guards(client, goblin)
    fight.step(action="play", seed=1)
    assert "Kick" in headline(fight) and "Grapple" not in headline(fight)
