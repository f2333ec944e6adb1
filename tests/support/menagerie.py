"""Small monsters, each with one kind of ability, for testing what users read about it."""

from gambeson.files.document.build import fighter_from


def monster(name, weapon, **fields):
    return fighter_from({"name": name, "weapon": [weapon], **fields})


DRAKE = monster(
    "Drake",
    {
        "name": "Breath",
        "skill": 14,
        "damage": "2d burn",
        "range": "10",
        "cone": 5,
        "fp_cost": 2,
        "recharge": 2,
    },
    st=25,
    traits=["Flight"],
)
TOAD = monster(
    "Toad", {"name": "Fumes", "automatic": True, "damage": "1d tox", "radius": 2, "resist": "HT-4"}, st=14
)
SPIDER = monster(
    "Spider",
    {
        "name": "Fangs",
        "skill": 14,
        "damage": "1d imp + 2d tox",
        "resist": {"roll": "HT-2", "success": "1d", "inflicts": "paralysis"},
    },
)
GHOST = monster(
    "Ghost",
    {
        "name": "Gaze",
        "skill": 14,
        "range": "10/10",
        "resist": {"roll": "Will", "inflicts": "daze", "turns": 5},
    },
)
WITCH = monster(
    "Witch",
    {
        "name": "Sleep",
        "seconds": 3,
        "fp_cost": 4,
        "resist": {"roll": "HT", "against": 22, "inflicts": "sleep"},
    },
    fp=20,
)
EEL = monster(
    "Eel",
    {
        "name": "Jolt",
        "skill": 14,
        "damage": "2d burn",
        "resist": {"roll": "HT", "per": 2, "inflicts": "stun"},
    },
)
PYTHON = monster("Python", {"name": "Coils", "skill": 14, "squeezes": True}, st=20)
WOLF = monster("Wolf", {"name": "Bite", "skill": 14, "damage": "1d+1 cut", "squeezes": True}, st=12)
EMBER = monster("Ember", {"name": "Flames", "aura": True, "damage": "1d burn"})
BOMBER = monster("Bomber", {"name": "Bomb", "skill": 12, "damage": "3d cr ex", "range": "20", "uses": 2})
