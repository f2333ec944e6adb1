"""Cones and explosions in the tracker, and what they cost."""

import pytest
from support.campaigns import correct
from support.monsters_at_table import BOMBER, DRAKE, against_guards, headline, next_round, refusal

BREATHE = {"action": "area", "attacker": "Drake", "situation": {"weapon": "Breath", "range": 4}}


@pytest.fixture
def fight(client):
    return against_guards(client, DRAKE, guards=3)


def hp(fight):
    return [each["state"]["hp"] for each in fight.now["roster"]]


def test_a_breath_is_one_step_that_is_paid_for_once(fight):
    before = fight.now["roster"]
    victims = {"Guard 1": {"rolls": {"damage": 5}}, "Guard 3": {"rolls": {"damage": 9}}}
    fight.step(**BREATHE, victims=victims, rolls={"attack": 10})
    assert hp(fight) == [30, 15, 20, 11]
    assert (fight["Drake"]["fp"], fight["Drake"]["state"]["attacks_left"]) == (10, 1)
    assert fight["Drake"]["abilities"] == [{"name": "Breath", "uses_left": 1, "ready_in": 3}]
    fight.step(action="undo")
    assert fight.now["roster"] == before


def test_a_mob_shares_the_damage_roll_and_one_of_it_can_dive_clear(fight):
    diver = {"dives": True, "rolls": {"defense": 7}}  # Dodge 8, and +3 for dropping
    fight.step(**BREATHE, victims={"Guard 2": diver, "Guards": {}}, rolls={"damage": 6})
    assert hp(fight) == [30, 14, 20, 14] and fight["Guard 2"]["state"]["posture"] == "prone"


def test_a_miss_says_how_far_off_it_lands_and_is_still_paid_for(fight):
    fight.step(**BREATHE, victims={}, rolls={"attack": 13})  # skill 14, and -2 for 4 yards
    assert headline(fight) == "Drake uses Breath. It lands 1 yard from its mark. It catches nobody."
    assert fight["Drake"]["fp"] == 10


def test_a_blast_weakens_with_distance_and_can_catch_its_thrower(client):
    fight = against_guards(client, BOMBER)
    victims = {"Guard 1": {"yards": 0}, "Guard 2": {"yards": 1}, "Bomber": {"yards": 3}}
    fight.step(action="area", attacker="Bomber", victims=victims, rolls={"damage": 9})
    assert hp(fight) == [19, 11, 17] and fight["Bomber"]["fp"] == 0  # 9 / (3 x 3), 9, and 9 / 3


def test_a_blast_by_hand_follows_a_throw_that_took_his_last_energy(client):
    fight = against_guards(client, BOMBER)
    fight.step(action="blow", attacker="Bomber", defender="Guard 1", rolls={"attack": 15})
    fight.step(action="blast", attacker="Bomber", victims={"Guard 2": 1}, damages={"Guard 2": 9})
    assert (fight["Guard 2"]["state"]["hp"], fight["Bomber"]["fp"]) == (17, 0)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"victims": {"Drake": {}}}, "Drake cannot be caught in his own Breath."),
        (
            {"victims": {"Guard 1": {}, "Guard 2": {"rolls": {"damage": 13}}}},
            "Guard 2: damage 13 is impossible",
        ),
        ({"victims": {"Guard 1": {"yards": 11}}}, "Breath reaches 10 yards, not 11."),
        (
            {"victims": {"Guard 1": {}}, "situation": {"weapon": "Bite"}},
            "Bite has no cone, radius or explosion",
        ),
        ({"victims": {"Guard 1": {}}, "rolls": {"resist": 9}}, "resist"),
    ],
)
def test_a_mistake_is_refused_and_nothing_is_spent(fight, changes, words):
    assert words in refusal(fight, **BREATHE | changes)
    assert fight.client.get("/api/fights/1").json() == fight.now


def test_it_recharges_runs_out_and_can_be_overruled(fight):
    breathe = BREATHE | {"victims": {}}
    fight.step(**breathe)
    for wait in ("3 turns", "2 turns", "1 turn"):
        assert refusal(fight, **breathe) == f"Drake must let Breath recharge, and can use it again in {wait}."
        next_round(fight)
    assert "Drake's Breath has recharged." in headline(fight)
    fight.step(**breathe)
    assert refusal(fight, **breathe) == "Drake has no use of Breath left in this fight."
    assert "from 0 to 2" in refusal(fight, action="ability", name="Drake", weapon="Breath", uses=3)
    fight.step(action="ability", name="Drake", weapon="Breath", uses=1)
    fight.step(**breathe)
    assert fight["Drake"]["fp"] == 6


def test_with_no_weapon_named_he_does_without_one_that_is_spent(fight):
    fight.step(**BREATHE, victims={})
    fight.step(action="blow", attacker="Drake", defender="Guard 1")
    assert "Bite" in headline(fight)


def test_the_next_fight_gives_back_uses_but_not_fp(fight):
    fight.step(**BREATHE, victims={})
    (drake,) = fight.client.post("/api/fights", json={"after": 1, "side": "Foes"}).json()["roster"]
    assert (drake["fp"], drake["abilities"]) == (10, [{"name": "Breath", "uses_left": 2, "ready_in": 0}])


def test_a_corrected_sheet_shortens_the_wait(fight):
    fight.step(**BREATHE, victims={})
    correct(fight.client, weapon__0__recharge="1", weapon__0__uses="5", weapon__0__name="Flame")
    drake = fight.client.get("/api/fights/1").json()["roster"][0]
    assert drake["abilities"] == [{"name": "Flame", "uses_left": 4, "ready_in": 2}]
