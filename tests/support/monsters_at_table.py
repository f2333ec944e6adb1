"""Small fighters with abilities, and a fight among them over HTTP. Nobody has armor, so damage is injury."""

from support.web import Fight

GUARD = {
    "name": "Guard",
    "st": 13,
    "hp": 20,
    "weapon": [{"name": "Broadsword", "skill": 14, "damage": "2d cut", "reach": "1"}],
}
BREATH = {"name": "Breath", "skill": 14, "damage": "2d burn", "cone": 5, "range": "10"}
DRAKE = {
    "name": "Drake",
    "dx": 14,
    "ht": 12,
    "hp": 30,
    "traits": ["Extra Attack 1"],
    "weapon": [
        BREATH | {"fp_cost": 2, "uses": 2, "recharge": 2},
        {"name": "Bite", "skill": 14, "damage": "1d-2 cut"},
    ],
}
PYTHON = {
    "name": "Python",
    "st": 13,
    "dx": 14,
    "hp": 20,
    "weapon": [{"name": "Coils", "skill": 14, "squeezes": "constrict"}],
}
SLEEP = {
    "name": "Sleep",
    "seconds": 3,
    "fp_cost": 4,
    "resist": {"roll": "HT", "against": 14, "inflicts": "sleep"},
}
WITCH = {"name": "Witch", "dx": 14, "weapon": [{"name": "Knife", "skill": 8, "damage": "1d-4 imp"}, SLEEP]}
BOMBER = {
    "name": "Bomber",
    "dx": 14,
    "hp": 20,
    "weapon": [{"name": "Fire Seed", "skill": 12, "damage": "3d burn ex", "range": "20", "fp_cost": 10}],
}
EMBER = {
    "name": "Ember",
    "hp": 20,
    "weapon": [
        {"name": "Claw", "skill": 10, "damage": "1d cut"},
        {"name": "Flames", "aura": True, "damage": "1d burn"},
    ],
}


def against_guards(client, monster, guards=2, kind=Fight):
    """Start a fight between the monster, which is `my-1`, and some guards. A monster of DX 14 acts first."""
    keys = [client.post("/api/fighters", json=sheet).json()["key"] for sheet in (monster, GUARD)]
    fight = kind(client, keys[0])
    fight.step(action="join", fighter=keys[1], count=guards, side="Party")
    return fight


def seize(fight, victim="Guard 1"):
    fight.step(
        action="blow", attacker="Python", defender=victim, situation={"defense": "none"}, rolls={"attack": 10}
    )


def refusal(fight, **step):
    response = fight.post(fight.now["revision"], step)
    assert response.status_code == 422, response.text
    return response.json()["error"]


def headline(fight):
    return fight.now["log"][-1]["headline"]


def next_round(fight):
    for _ in fight.now["roster"]:
        fight.step(action="next")
