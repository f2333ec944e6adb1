"""Finds the illegal moves in the JSON of a story. It shares no code with the program, and works in x and y."""

from collections import Counter
from itertools import pairwise
from math import atan2, ceil, degrees, hypot, sqrt
from typing import NamedTuple

STEP = ("attack", "ready", "aim", "concentrate", "shelter", "feint", "evaluate", "defensive-attack")
SIDES = ("front", "front-weapon", "weapon-side", "rear", "shield-side", "front-shield")
UPRIGHT = ("standing", "crouching")
ALL_OUT = ("all-out-attack", "all-out-strong", "all-out-double", "all-out-feint")
NOT_WHILE_HELD = {"cast", "heal", "aim", "feint", "shoot", "wait"}  # B371
WELL_INSIDE = 0.42  # a line that passes this near the middle of a hex surely crosses it
GRAZING = 0.6  # and one that passes this near may be blocked by it
WITH_A_BLOW = (
    "strike",
    "shoot",
    "feint",
    "squeeze",
    "catch",
)  # the deeds that each have one of an entry's blows


class Finding(NamedTuple):
    """Something wrong in a story, and the entry in which it happened."""

    kind: str
    entry: dict

    def __str__(self):
        return f"{self.kind}: turn {self.entry['turn']}: {self.entry['words'][0]}"


class Moment(NamedTuple):
    """An entry of a story, with the positions of those still fighting and everybody's state just before it."""

    entry: dict
    where: dict
    states: dict


def moments(told):
    """Yield a `Moment` for each entry of the story."""
    where, states = told["start"], told["states"]
    for entry in told["story"]:
        yield Moment(entry, where, states)
        where, states = entry["positions"], states | entry["changes"]


def deeds_of(entry):
    return [deed["deed"] for deed in entry["deeds"]]


def deeds_with_blows(entry):
    """Return each deed of an entry, paired with its blow or with None."""
    blows = iter(entry["blows"])
    return [(deed, next(blows) if deed["deed"] in WITH_A_BLOW else None) for deed in entry["deeds"]]


def caught_in(entry):
    """Return the blows of an entry that come from an area."""
    return [blow for deed, blow in deeds_with_blows(entry) if deed["deed"] == "catch"]


def hex_of(stand):
    return tuple(stand[:2])


def offset(start, end):
    q, r = end[0] - start[0], end[1] - start[1]
    return q + r / 2, r * sqrt(3) / 2


def yards(start, end):
    q, r = end[0] - start[0], end[1] - start[1]
    return max(abs(q), abs(r), abs(q + r))


def angle(stand, hex_):
    """Return the degrees to a hex, clockwise from his facing, from -180 to 180."""
    x, y = offset(stand, hex_)
    return round((degrees(atan2(y, x)) - 60 * stand[2] + 180) % 360 - 180, 6)


def side(stand, hex_, weapon_side="right"):
    """Return the name of the side of him on which a hex lies."""
    turn = angle(stand, hex_) if weapon_side == "right" else -angle(stand, hex_)
    band = sum(abs(turn) > edge for edge in (30, 90, 150))
    return SIDES[band if turn > 0 else -band]


def sides_turned(first, second):
    return min((first - second) % 6, (second - first) % 6)


def is_between(start, end, hex_, within=WELL_INSIDE):
    """Tell whether the line from start to end passes within so many yards of the middle of a third hex."""
    (x, y), (u, v) = offset(start, end), offset(start, hex_)
    length = hypot(x, y)
    return 0.1 < (x * u + y * v) / length < length - 0.1 and abs(x * v - y * u) / length < within


def is_wall(told, hex_):
    """Tell whether a hex is solid. A corridor runs along x, and a door is at the origin of a wall across x."""
    if told["ground"] == "corridor":
        return not -(told["width"] // 2) <= hex_[1] < told["width"] - told["width"] // 2
    x, _y = offset((0, 0), hex_)
    return told["ground"] == "doorway" and x in (0, 0.5) and hex_of(hex_) != (0, 0)


def is_wall_between(told, start, end, within=WELL_INSIDE):
    """Tell whether the wall that has the door lies between two hexes."""
    if told["ground"] != "doorway":
        return False
    rows = range(min(start[1], end[1]) - 1, max(start[1], end[1]) + 2)
    return any(is_between(start, end, (-(r // 2), r), within) for r in rows if r != 0)


def illegal_moves(told):
    """Return a `Finding` for each illegal move in the story."""
    return Referee(told).findings


def check(told):
    """Assert that the story has no illegal move, and return the names of the things that were seen done."""
    referee = Referee(told)
    assert not referee.findings, "\n".join(map(str, referee.findings))
    return referee.seen


class Referee:
    """Reads a story from start to end. Each rule is a method that yields the name of any fault in one entry."""

    def __init__(self, told):
        self.told, self.sides = told, told["sides"]
        self.findings, self.seen = [], set()
        self.bodies = []
        self.began = {}  # where each fighter stood as his latest turn began
        self.latest_turn = {}
        self.waiting, self.retreated, self.defenseless = set(), set(), set()
        self.dropped = {}  # by fighter: his weapon, and the hexes in which it may lie
        self.fetches = Counter()  # turns that each has spent going after it
        rules = (self.turn_order, self.walk, self.condition, self.blows, self.giving_ground, self.picking_up)
        for moment in moments(told):
            self.findings += [Finding(kind, moment.entry) for rule in rules for kind in rule(*moment)]
            self.remember(*moment)

    def remember(self, entry, where, states):
        """Note what later entries will be judged by."""
        name = entry["fighter"]
        self.bodies += map(hex_of, entry["fallen"].values())
        self.seen.add(entry["maneuver"])
        if entry["maneuver"] == "wait":
            self.waiting.add(name)
        if entry["maneuver"] in ALL_OUT or (states | entry["changes"])[name]["berserk"]:
            self.defenseless.add(name)
        for other, new in entry["changes"].items():
            old = states[other]
            if old["berserk"] and not new["berserk"]:
                self.defenseless.discard(other)
            has_fallen = new["stunned"] and new["posture"] == "prone" and old["posture"] != "prone"
            has_lost_grip = has_fallen or new["crippled"] != old["crippled"]
            if old["ready"] and not new["ready"] and has_lost_grip and other in entry["positions"]:
                self.dropped[other] = new["weapon"], on_the_way(where[other], entry["positions"][other])
                self.fetches[other] = 0

    def turn_order(self, entry, where, states):
        name = entry["fighter"]
        if entry["after_wait"]:
            self.seen.add("sprung")
            if name not in self.waiting:
                yield "strikes out of turn"
        elif self.latest_turn.get(name) != entry["turn"]:
            self.began[name], self.latest_turn[name] = where[name], entry["turn"]
            self.retreated.discard(name)
            self.defenseless.discard(name)
        elif entry["path"] or "sprung" not in self.seen:  # only a Wait can break a turn in two
            yield "takes two turns"
        self.waiting.discard(name)

    def walk(self, entry, where, states):
        name, maneuver = entry["fighter"], entry["maneuver"]
        stand, path = where[name], list(map(tuple, entry["path"]))
        move = max(states[name]["move"], (states | entry["changes"])[name]["move"])  # he may regenerate first
        others = {hex_of(at): other for other, at in where.items() if other != name}
        facing, spent, is_forward = stand[2], 0, True
        for here, there in pairwise([hex_of(stand), *path]):
            is_foe_there = there in others and self.sides[others[there]] != self.sides[name]
            if yards(here, there) != 1 or is_wall(self.told, there) or is_foe_there:
                yield "walks where he cannot"
            turn = round(angle((*here, facing), there) / 60)
            spent += (
                (1 if abs(turn) <= 1 else 2)
                + min(2, self.bodies.count(there))
                + (1 if there in others else 0)
            )
            is_forward = is_forward and abs(turn) <= 1
            if abs(turn) != 3:  # a step straight back leaves his facing alone
                facing = (facing + turn) % 6
        last_hex = path[-1] if path else hex_of(stand)
        end = entry["positions"].get(name, [*last_hex, facing])
        if any(blow["target"] == name for blow in caught_in(entry)):  # his own blast may have moved him since
            end = [*last_hex, end[2]]
        if hex_of(end) != last_hex or last_hex in others:
            yield "ends in the wrong hex"

        if maneuver in ("wait", "do-nothing") or entry["after_wait"]:
            is_allowed = end == stand
        elif maneuver in STEP:
            is_allowed = len(path) <= ceil(move / 10)
        elif maneuver in ALL_OUT:
            is_near = spent <= max(2, ceil(move / 2)) or len(path) == 1
            is_allowed = not path or (is_forward and end[2] == facing and is_near)
        else:
            may_turn = 2 * spent <= move or sides_turned(facing, end[2]) <= 1
            is_allowed = len(path) <= 1 or (spent <= move and may_turn)
        if not is_allowed:
            yield "moves more than his maneuver allows"

    def condition(self, entry, where, states):
        name, deeds = entry["fighter"], set(deeds_of(entry))
        before, after = states[name], (states | entry["changes"])[name]
        if before["held"] and after["held"] and (deeds & NOT_WHILE_HELD or entry["path"]):
            yield "does what a held man cannot"
        if before["stunned"] and after["stunned"] and (deeds - {"do-nothing"} or entry["path"]):
            yield "acts while stunned"
        if before["lame"] and after["lame"] and after["posture"] in UPRIGHT:
            yield "stands on a crippled leg"
        if deeds & {"kneel", "stand"} and entry["path"]:
            yield "both steps and changes posture"
        if before["posture"] not in UPRIGHT and len(entry["path"]) > max(1, before["move"] // 3):
            yield "runs while down"

    def blows(self, entry, where, states):
        name, blows = entry["fighter"], entry["blows"]
        weapons = self.told["fighters"][name]["weapons"]
        deeds = [deed["deed"] for deed, blow in deeds_with_blows(entry) if blow]
        for number, (deed, blow) in enumerate(zip(deeds, blows, strict=True)):
            victim = blow["target"]
            if self.sides[victim] == self.sides[name] and deed != "catch":
                yield "attacks a friend"
            if blow["defends"] and victim in self.defenseless:
                yield "defends while berserk or all out"
            may_have_fallen = any(
                earlier["target"] == victim for earlier in blows[:number]
            )  # and can then roll
            if (
                blow["retreats"]
                and not can_retreat(states[victim])
                and (states[victim]["lame"] or not may_have_fallen)
            ):
                yield "retreats when he cannot"
            is_prepared = blow["weapon"] in states[name]["at_once"] or "quick-draw" in deeds_of(entry)
            if number == 0 and blow["ranged"] and not is_prepared:
                yield "shoots what is not ready"
            has_anyone_moved = any(
                each["knockback"] or each["retreats"] or each["dives"] for each in blows[:number]
            )
            if name in entry["positions"] and not has_anyone_moved and deed not in ("catch", "squeeze"):
                modes = [weapon for weapon in weapons if weapon["name"] == blow["weapon"]]
                yield from self.line_of_blow(entry, where, states, blow, modes)

    def line_of_blow(self, entry, where, states, blow, modes):
        name = entry["fighter"]
        end, target = entry["positions"][name], where[blow["target"]]
        weapon_side = self.told["fighters"][blow["target"]]["weapon_side"]
        if blow["yards"] != yards(end, target) or blow["from"] != side(target, end, weapon_side):
            yield "misstates where the blow comes from"
        if abs(angle(end, target)) > 90:
            yield "attacks what is not in front of him"
        reaches = [mode["yards"] for mode in modes] or [(1, 1)]  # bare fists are on no sheet
        if not any(least <= blow["yards"] <= most for least, most in reaches):
            yield "attacks out of reach"
        between = [other for other, at in where.items() if other != name and is_between(end, target, at)]
        is_foe_between = any(
            self.sides[other] != self.sides[name] and states[other]["posture"] in UPRIGHT for other in between
        )
        if is_wall_between(self.told, end, target) or (is_foe_between and not blow["ranged"]):
            yield "attacks through a wall or a foe"
        came_round = blow["from"] == "rear" and side(target, self.began[name]) != "rear"
        if not entry["after_wait"] and blow["runaround"] != came_round:
            yield "misjudges a runaround"
        self.seen.add(blow["from"])
        if came_round:
            self.seen.add("runaround")
        if between:
            self.seen.add("past a friend")

    def giving_ground(self, entry, where, states):
        name, after = entry["fighter"], entry["positions"]
        attacker = (after | entry["fallen"])[name]
        for other, at in after.items():
            if other not in where:
                yield "comes back into the fight"
            elif other != name and at != where[other]:
                blows = [blow for blow in entry["blows"] if blow["target"] == other]
                knocked = sum(blow["knockback"] for blow in blows)
                dives = sum(blow["dives"] for blow in blows)
                is_caught = any(blow["target"] == other for blow in caught_in(entry))
                is_away = yards(attacker, at) > yards(attacker, where[other])
                if is_caught and (
                    dives or knocked
                ):  # a dive goes any way, and a blast pushes from its middle
                    is_away = True
                steps = max(1, dives + any(blow["retreats"] for blow in blows))
                is_near = (
                    yards(at, where[other]) <= steps + knocked and sides_turned(at[2], where[other][2]) <= 1
                )
                if not (blows and is_away and is_near):
                    yield "is moved without cause"
                if not knocked and not dives:
                    if other in self.retreated:
                        yield "retreats twice"
                    self.retreated.add(other)
                self.seen.add("knockback" if knocked else "dive" if dives else "retreat")
        hexes = list(map(hex_of, after.values()))
        if len(set(hexes)) < len(hexes) or any(is_wall(self.told, hex_) for hex_ in hexes):
            yield "shares a hex with a man or a wall"

    def picking_up(self, entry, where, states):
        name = entry["fighter"]
        if name not in self.dropped:
            return
        if "fetch" in deeds_of(entry):
            self.fetches[name] += 1
        weapon, hexes = self.dropped[name]
        state = (states | entry["changes"])[name]
        if state["ready"] and state["weapon"] == weapon:
            del self.dropped[name]
            visited = [where[name], *entry["path"]]
            gap = min(yards(hex_, at) for hex_ in hexes for at in visited)
            if gap > self.fetches[name] * state["move"]:
                yield "picks up a weapon from a distance"


def on_the_way(start, end):
    """Return the hexes in which a man may have dropped something: where he began, retreated to, or ended."""
    q, r = hex_of(start)
    near = [(q + step_q, r + step_r) for step_q in (-1, 0, 1) for step_r in (-1, 0, 1)]
    retreats = {hex_ for hex_ in near if yards(start, hex_) == 1 and yards(hex_, end) < yards(start, end)}
    return {hex_of(start), hex_of(end), *retreats}


def can_retreat(state):
    """Tell whether a fighter in this state may retreat. One who lies down may roll, if his legs are whole (B377)."""
    is_hampered = state["stunned"] or state["held"] or state["lame"]
    return not is_hampered and state["posture"] not in ("kneeling", "sitting")
