"""Small stories that a test writes by hand, to try the referees on."""

from support.ability_blunders import ability_blunders
from support.ability_referee import illegal_uses
from support.blunders import blunders
from support.map_referee import illegal_moves


def weapon(name, most=1, **more):
    plain = {"skill": 14, "grip": "held", "ranged": most > 3, "thrown": False, "spell": False}
    plain |= {"close_combat": False, "type": "cut", "ability": {}}
    return plain | {"name": name, "id": name, "yards": [1, most], "must_regrip": False} | more


SWORD, BOW = weapon("Sword"), weapon("Bow", 200)
SHEET = {"wits": "trained", "hp": 12, "fp": 12, "weapon_side": "right", "stance": None, "orders": {}}
SHEET |= {"in_wall": False, "obstacle": 0, "heals": False, "weapons": [SWORD]}
SHEET |= {"speed": 5, "flies": False, "has_wings": False, "immunities": []}
STATE = {"hp": 12, "fp": 12, "move": 5, "posture": "standing", "stunned": False, "held": False}
STATE |= {"berserk": False, "crippled": [], "lame": False, "ready": True, "loaded": None, "aimed": 0}
STATE |= {"energy": 12, "conditions": [], "holders": []}
BLOW = {"weapon": "Sword", "yards": 1, "from": "front", "runaround": False, "ranged": False}
BLOW |= {"defends": False, "retreats": False, "knockback": 0}
BLOW |= {"dives": False, "outcome": "hit", "injury": 0, "most_damage": 6, "dr": 0}
BLOW |= {"conditions": [], "holders": [], "meets_aura": False}
FELLED = {"posture": "prone", "lame": True, "ready": False}


class Tale:
    """A story that a test writes turn by turn. Those whose names start with "Orc" are the second side."""

    def __init__(self, ground="open"):
        self.told = {"ground": ground, "sides": {}, "fighters": {}, "start": {}, "states": {}, "story": []}
        self.where, self.states, self.turn = {}, {}, 1

    def add(self, name, q, r, weapons=(SWORD,), sheet=None, **state):
        is_orc, names = name.startswith("Orc"), [each["name"] for each in weapons]
        self.told["sides"][name] = 1 if is_orc else 0
        self.told["fighters"][name] = SHEET | {"weapons": weapons} | (sheet or {})
        self.told["start"][name] = self.where[name] = [q, r, 3 if is_orc else 0]
        state = STATE | {"weapon": names[0], "usable": names, "at_once": names[:1]} | state
        self.told["states"][name] = self.states[name] = state
        return self

    def does(self, name, *deeds, path=(), blow=None, changes=None, moved=None, **more):
        if any(entry["fighter"] == name for entry in self.told["story"]) and "after_wait" not in more:
            self.turn += 1
        if path:
            self.where[name] = [*path[-1], self.where[name][2]]
        self.where |= moved or {}
        changes = {other: self.states[other] | change for other, change in (changes or {}).items()}
        self.states |= changes
        used = (BLOW | blow)["weapon"] if blow else self.states[name]["weapon"]
        maneuver = deeds[0] if deeds[0] in ("wait", "move", "do-nothing") else "ready"
        entry = {"turn": self.turn, "fighter": name, "maneuver": "attack" if blow else maneuver, "path": path}
        entry |= {
            "deeds": [{"deed": deed, "weapon": used} for deed in deeds],
            "blows": [BLOW | blow] if blow else [],
        }
        entry |= {"changes": changes, "positions": dict(self.where), "fallen": {}, "after_wait": False}
        self.told["story"].append(entry | more)
        return self

    def strikes(self, name, target, blow=None, **more):
        return self.does(name, "strike", blow={"target": target} | (blow or {}), **more)

    def shoots(self, name, target, yards):
        return self.does(
            name, "shoot", blow={"target": target, "weapon": "Bow", "ranged": True, "yards": yards}
        )

    def sweeps(self, name, aimed_at, *caught, area=None, blow=None, **more):
        """Have him aim his first weapon, an area, at a hex. It catches those who are named."""
        used = self.told["fighters"][name]["weapons"][0]
        is_thrown = used["ranged"] and "cone" not in used["ability"]
        placing = {"deed": "area", "weapon": used["id"], "aimed_at": aimed_at, "swing": 0, "radius": 4}
        placing |= {"origin": aimed_at if is_thrown else tuple(self.where[name][:2])} | (area or {})
        deeds = [placing, *({"deed": "catch", "weapon": used["id"]} for _ in caught)]
        blows = [BLOW | {"target": each, "weapon": used["name"]} | (blow or {}) for each in caught]
        self.does(name, "area", **more)
        self.told["story"][-1] |= {"deeds": deeds, "blows": blows}
        return self

    @property
    def blunders(self):
        return [finding.kind for finding in blunders(self.told) + ability_blunders(self.told)]

    @property
    def illegal(self):
        return [finding.kind for finding in illegal_moves(self.told) + illegal_uses(self.told)]


def facing(yards=1, orc=None, **hero):
    return Tale().add("Hero", 0, 0, **hero).add("Orc", yards, 0, **(orc or {}))
