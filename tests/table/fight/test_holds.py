"""Grabbing, squeezing, breaking free and letting go in the tracker."""

import pytest
from support.campaigns import correct
from support.monsters_at_table import PYTHON, against_guards, headline, next_round, refusal, seize

SQUEEZE = {"action": "blow", "attacker": "Python", "situation": {"squeeze": True}}


@pytest.fixture
def fight(client):
    fight = against_guards(client, PYTHON)
    seize(fight)
    return fight


def holders(fight, name="Guard 1"):
    return [hold["holder"] for hold in fight[name]["state"]["holds"]]


def test_a_hold_follows_new_names_and_undo(fight):
    fight.step(action="edit", name="Python", rename="Kaa")
    assert (holders(fight), fight["Kaa"]["holding"]) == (["Kaa"], ["Guard 1"])
    fight.step(action="let-go", name="Kaa")
    assert headline(fight) == "Kaa lets go of Guard 1." and not fight["Guard 1"]["state"]["grappled"]
    assert refusal(fight, action="let-go", name="Kaa") == "Kaa is not holding anyone."
    fight.step(action="undo")
    assert holders(fight) == ["Kaa"]


def test_he_squeezes_only_whom_he_holds(fight):
    next_round(fight)
    assert refusal(fight, **SQUEEZE, defender="Guard 2") == "Python must take hold of Guard 2 first."
    fight.step(**SQUEEZE, defender="Guard 1", rolls={"attack": 6, "resist": 11})  # both have ST 13
    assert fight["Guard 1"]["state"]["hp"] == 15
    fight.step(action="join", fighter="my-1")
    assert "must take hold" in refusal(fight, **SQUEEZE | {"attacker": "Python 2"}, defender="Guard 1")


@pytest.mark.parametrize(
    ("is_stunned", "hold", "is_free"),
    [(False, 13, False), (False, 14, True), (True, 9, False), (True, 10, True)],
)
def test_breaking_free_is_a_contest_that_he_must_win(fight, is_stunned, hold, is_free):
    """He makes ST 13 by 5. The coils roll against 13 + 5, or 4 less if they are stunned."""
    fight.step(action="edit", name="Python", stunned=is_stunned)
    fight.step(action="next")
    fight.step(action="break-free", name="Guard 1", rolls={"escape": 8, "hold": hold})
    state = fight["Guard 1"]["state"]
    assert (state["grappled"], state["acted"], state["owed"]) == (not is_free, True, [])


def test_only_someone_who_is_held_can_break_free(fight):
    assert refusal(fight, action="break-free", name="Guard 2") == "Nothing has hold of Guard 2."
    assert "impossible" in refusal(fight, action="break-free", name="Guard 1", rolls={"hold": 19})


@pytest.mark.parametrize(
    "step",
    [
        {"action": "leave", "name": "Python"},
        {"action": "edit", "name": "Python", "hp": -100},
        {"action": "damage", "name": "Python", "damage": "200 cr"},
        {"action": "condition", "name": "Python", "condition": "paralysis", "turns": 2},
        {
            "action": "blow",
            "attacker": "Guard 2",
            "defender": "Python",
            "situation": {"retreat": True},
            "rolls": {"attack": 10, "defense": 7},
        },
    ],
)
def test_a_hold_ends_with_its_holder(fight, step):
    fight.step(**step)
    assert not fight["Guard 1"]["state"]["grappled"]
    assert headline(fight).endswith("Python no longer holds Guard 1.")
    fight.step(action="undo")
    assert holders(fight) == ["Python"]


def test_a_hold_ends_when_the_holder_fails_an_owed_roll(fight):
    fight.step(action="edit", name="Python", hp=0)
    next_round(fight)
    assert holders(fight) == ["Python"]
    fight.step(action="roll", name="Python", rolled=16)
    assert holders(fight) == []


def test_a_victim_who_leaves_comes_back_free(fight):
    fight.step(action="edit", name="Guard 1", rename="Odo")
    fight.step(action="leave", name="Odo")
    fight.step(action="return", name="Odo")
    assert not fight["Odo"]["state"]["grappled"]


def test_no_hold_goes_into_the_next_fight(fight):
    after = fight.client.post("/api/fights", json={"after": 1}).json()
    assert [each["state"]["grappled"] for each in after["roster"]] == [False, False]


def test_a_hold_follows_a_corrected_sheet(fight):
    def holds():
        return fight.client.get("/api/fights/1").json()["roster"][1]["state"]["holds"]

    correct(fight.client, weapon__0__grip_st="17")
    assert holds() == [{"holder": "Python", "st": 17, "bonus": 5}]
    correct(fight.client, weapon__0__grip_st="", weapon__0__squeezes="", weapon__0__damage="1d cr")
    assert holds() == []
