"""Small creatures, each with one kind of ability."""

from support.arena import man, piece


def creature(name, *weapons, **fields):
    return man(**{"name": name, "st": 14, "dx": 12, "ht": 12, "weapon": list(weapons)} | fields)


BITE = {"name": "Bite", "skill": 14, "damage": "1d+1 cut", "reach": "C"}
SWORD = {"name": "Sword", "skill": 13, "damage": "2d cut", "reach": "1"}
BREATH = {"name": "Breath", "skill": 14, "damage": "2d burn", "range": "10", "cone": 5, "fp_cost": 2}
FUMES = {"name": "Fumes", "automatic": True, "damage": "1d tox", "radius": 2, "resist": {"roll": "HT-4"}}
GAZE = {"name": "Gaze", "skill": 14, "range": "10/10", "recharge": 5}
GAZE |= {"resist": {"roll": "Will", "inflicts": "daze", "turns": 5}}
SLEEP = {
    "name": "Sleep",
    "seconds": 3,
    "fp_cost": 4,
    "resist": {"roll": "HT", "against": 18, "inflicts": "sleep"},
}
BLAST = {
    "name": "Explosive Fireball",
    "skill": 14,
    "spell": 15,
    "damage": "1d burn ex/2 points",
    "range": "25/50",
}

SOLDIER = creature("Soldier", SWORD, st=12, ht=11, armor=[piece(2)])
DRAKE = creature(
    "Drake",
    BITE | {"per_turn": 1},
    {"name": "Claws", "skill": 14, "damage": "1d cut", "reach": "C", "per_turn": 1},
    BREATH,
    hp=20,
    traits=["Extra Attack 2"],
)
CLOUD = creature("Cloud", FUMES, traits=["Flight", "Immunity to Poison"])
GAZER = creature("Gazer", BITE, GAZE)
GHOUL = creature("Ghoul", BITE | {"resist": {"roll": "HT-2", "inflicts": "paralysis", "success": "full"}})
PYTHON = creature("Python", BITE | {"grabs": True, "squeezes": "constrict"}, st=20, iq=2, traits=["No Legs"])
HOUND = creature("Hound", BITE | {"grabs": True, "squeezes": True}, iq=4)
SALAMANDER = creature("Salamander", BITE, {"name": "Flames", "aura": True, "damage": "1d+2 burn"})
WITCH = creature("Witch", SLEEP, st=9, fp=15)
BOMBER = creature("Bomber", BLAST, st=9, fp=18, traits=["Magery 2"])
