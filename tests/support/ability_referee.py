"""Finds the illegal uses of areas, holds, conditions, flight and limited abilities in the JSON of a story.

Like the map's referee, it shares no code with the program.
"""

from collections import Counter, defaultdict
from math import ceil, sqrt

from support.map_referee import (
    GRAZING,
    UPRIGHT,
    Finding,
    angle,
    deeds_of,
    deeds_with_blows,
    hex_of,
    is_wall_between,
    moments,
    offset,
    yards,
)

SENSELESS = {"sleep", "paralysis", "unconsciousness"}  # he can neither act nor defend (B428)
USES = ("strike", "shoot", "area")  # the deeds that use up an ability
ON_THE_EDGE = 0.05  # yards from the side of a cone, within which either answer is accepted
MOST_HEXES_A_YARD = 2 / sqrt(3)  # along a line that zigzags between two rows


def illegal_uses(told):
    """Return a `Finding` for each illegal use of an ability in the story."""
    return AbilityReferee(told).findings


def weapon_used(sheet, deed, blow=None):
    """Return the weapon of an attack or a casting, or None for bare fists, which are on no sheet."""
    modes = [each for each in sheet["weapons"] if each["id"] == deed["weapon"]]
    named = [each for each in modes if blow and each["name"] == blow["weapon"]]
    areas = [each for each in modes if deed["deed"] in ("area", "catch") and is_area(each)]
    return next(iter(named or areas or modes), None)


def is_area(weapon):
    return bool(weapon["ability"].keys() & {"cone", "radius", "explodes"})


def works_up_close(weapon):
    """Tell whether a held man may use the weapon: a part of his body, or nothing longer than a knife (B371)."""
    return not weapon["ranged"] and (weapon["grip"] not in ("held", "shield") or weapon["close_combat"])


def energy_cost(weapon):
    """Return the FP that one use costs. A spell costs 1 less at skill 15, and again at every further 5 (B237)."""
    ability = weapon["ability"]
    discount = max(0, (weapon["skill"] - 10) // 5) if "seconds" in ability else 0
    return max(0, ability.get("fp_cost", 0) - discount)


def areas_of(entry):
    """Return each area of an entry, with the blows that came before it and the blows at those whom it caught."""
    areas, so_far = [], []
    for deed, blow in deeds_with_blows(entry):
        if deed["deed"] == "area":
            areas.append((deed, so_far.copy(), []))
        elif deed["deed"] == "catch":
            _area, _earlier, caught = areas[-1]
            caught.append(blow)
        if blow:
            so_far.append(blow)
    return areas


def covers(told, weapon, area, hex_):
    """Tell whether an area covers a hex. Return None if it is so near an edge or a wall that tables would differ."""
    origin, ability = area["origin"], weapon["ability"]
    if is_wall_between(told, origin, hex_) if yards(origin, hex_) else not is_thrown_area(weapon):
        return False
    if "cone" in ability:
        is_inside = is_in_cone(area, hex_, width=ability["cone"], length=weapon["yards"][1])
    else:
        is_inside = yards(origin, hex_) <= (area["radius"] if "explodes" in ability else ability["radius"])
    if is_inside and yards(origin, hex_) and is_wall_between(told, origin, hex_, GRAZING):
        return None
    return is_inside


def is_thrown_area(weapon):
    """Tell whether an area spreads from where it lands, rather than from its user."""
    return weapon["ranged"] and "cone" not in weapon["ability"]


def is_in_cone(area, hex_, width, length):
    """Tell whether the middle of a hex is in a cone, or return None if it is on the edge (B413)."""
    if yards(area["origin"], hex_) > length:
        return False
    aim, point = complex(*offset(area["origin"], area["aimed_at"])), complex(*offset(area["origin"], hex_))
    turned = point * aim.conjugate() / abs(aim)  # so that the hex that was aimed at lies along the real axis
    ahead = turned.real
    aside = abs(turned.imag - area["swing"] * ahead / abs(aim))
    narrowest, widest = (max(1, far * width / length) for far in (ahead, ahead * MOST_HEXES_A_YARD))
    if ahead < -ON_THE_EDGE or aside > widest / 2 + ON_THE_EDGE:
        return False
    return True if ahead > ON_THE_EDGE and aside < narrowest / 2 - ON_THE_EDGE else None


def holds_in(states, where):
    """Return each hold on someone who is in the fight, as a pair of the holder and his victim."""
    return {(holder, victim) for victim in where for holder in states[victim]["holders"]}


class Ledger:
    """Counts what each fighter has used, and says when he cannot use it again."""

    def __init__(self):
        self.own_turn = {}  # by fighter: the turn in which he last had the move
        self.used = defaultdict(list)  # by fighter and weapon: the turns in which he used it

    def open_turn(self, entry):
        """Note that a fighter has the move, unless this is a blow from his Wait."""
        if not entry["after_wait"]:
            self.own_turn[entry["fighter"]] = entry["turn"]

    def use(self, name, weapon):
        self.used[name, weapon["id"]].append(self.own_turn[name])

    def why_spent(self, name, weapon):
        """Return the fault that it would be to use the weapon now, or None."""
        ability, turns, now = weapon["ability"], self.used[name, weapon["id"]], self.own_turn[name]
        if "uses" in ability and len(turns) >= ability["uses"]:
            return "has no use of it left"
        if "recharge" in ability and turns and now - turns[-1] <= ability["recharge"]:
            return "does not let it recharge"
        if "per_turn" in ability and turns.count(now) >= ability["per_turn"]:
            return "uses it too often in a turn"
        return None


class AbilityReferee:
    """Reads a story from start to end. Each rule is a method that yields the name of any fault in one entry."""

    def __init__(self, told):
        self.told, self.sheets = told, told["fighters"]
        self.findings, self.ledger = [], Ledger()
        self.seconds_cast = defaultdict(Counter)  # by fighter and spell: his unbroken turns of casting
        self.roused = set()  # the dazed who have since been struck
        rules = (self.areas, self.limits, self.casting, self.holds, self.being_held, self.conditions)
        for moment in moments(told):
            self.ledger.open_turn(moment.entry)
            for rule in (*rules, self.flight, self.auras):
                self.findings += [Finding(kind, moment.entry) for kind in rule(*moment)]

    def weapons_used(self, entry, kinds):
        """Return the weapon of each deed of these kinds, leaving out bare fists."""
        sheet = self.sheets[entry["fighter"]]
        weapons = (weapon_used(sheet, *pair) for pair in deeds_with_blows(entry) if pair[0]["deed"] in kinds)
        return [weapon for weapon in weapons if weapon]

    def areas(self, entry, where, states):
        name, after = entry["fighter"], entry["positions"]
        stand = entry["path"][-1] if entry["path"] else where[name]
        for area, earlier, caught in areas_of(entry):
            weapon = weapon_used(self.sheets[name], area)
            yield from self.placing(weapon, area, stand, after.get(name))
            targets = Counter(blow["target"] for blow in caught)
            struck_before = {blow["target"] for blow in earlier}
            for other, at in (where | {name: stand}).items():
                if (
                    other in struck_before and after.get(other) != at
                ):  # the story does not say when he left it
                    continue
                is_covered = covers(self.told, weapon, area, at)
                if is_covered and not targets[other]:
                    yield "spares someone in the area"
                if is_covered is False and targets[other]:
                    yield "strikes someone outside the area"
                if targets[other] > 1:
                    yield "catches someone twice"
            if any(blow["target"] == name and blow["dives"] for blow in caught):
                yield "dives from his own area"
            if "automatic" in weapon["ability"] and (
                area["swing"] or any(blow["defends"] for blow in caught)
            ):
                yield "misses or is dodged, though automatic"

    def placing(self, weapon, area, stand, end):
        """Yield the faults in where an area is aimed from the hex `stand`, and in where it lands."""
        distance, (least, most) = yards(stand, area["aimed_at"]), weapon["yards"]
        if not least <= distance <= most or is_wall_between(self.told, stand, area["aimed_at"]):
            yield "aims an area where he cannot"
        if (
            weapon["ranged"]
            and end
            and hex_of(end) == hex_of(stand)
            and abs(angle(end, area["aimed_at"])) > 90
        ):
            yield "attacks what is not in front of him"
        is_thrown = is_thrown_area(weapon)
        scatter = yards(area["origin"], area["aimed_at"]) if is_thrown else abs(area["swing"])
        if scatter > ceil(distance / 2) or (not is_thrown and hex_of(area["origin"]) != hex_of(stand)):
            yield "lands an area where it cannot"

    def limits(self, entry, where, states):
        name, owed = entry["fighter"], 0
        energy, energy_after = states[name]["energy"], (states | entry["changes"])[name]["energy"]
        for weapon in self.weapons_used(entry, USES):
            if fault := self.ledger.why_spent(name, weapon):
                yield fault
            self.ledger.use(name, weapon)
            if owed + energy_cost(weapon) > energy:
                yield "spends FP that he does not have"
            elif "seconds" not in weapon["ability"]:  # what a spell costs depends on its roll
                owed += energy_cost(weapon)
        if owed and energy - energy_after < owed:
            yield "does not pay the FP"

    def casting(self, entry, where, states):
        name = entry["fighter"]
        so_far = self.seconds_cast.pop(name, Counter())
        for weapon in self.weapons_used(entry, USES):
            if so_far[weapon["id"]] + 1 < weapon["ability"].get("seconds", 0):
                yield "casts a spell too fast"
        for weapon in self.weapons_used(entry, ["cast"]):
            self.seconds_cast[name][weapon["id"]] = so_far[weapon["id"]] + 1

    def holds(self, entry, where, states):
        name, after, states_after = entry["fighter"], entry["positions"], states | entry["changes"]
        earlier, later = holds_in(states, where), holds_in(states_after, after)
        for holder, victim in later:
            if holder not in after or SENSELESS & set(states_after[holder]["conditions"]):
                yield "a hold outlives its holder"
            elif yards(after[holder], after[victim]) != 1:
                yield "holds someone who is not in the next hex"
            if (holder, victim) not in earlier and not self.has_grabbed(entry, holder, victim):
                yield "is held without a grab"
        for pair in earlier:
            if not all(each in after for each in pair):
                continue
            has_moved = any(hex_of(after[each]) != hex_of(where[each]) for each in pair)
            gives_ground = any(blow["retreats"] for blow in entry["blows"] if blow["target"] in pair)
            if (has_moved or gives_ground) and (pair in later or name in pair):
                yield "moves or retreats in a hold"
        squeezes = [blow for deed, blow in deeds_with_blows(entry) if deed["deed"] == "squeeze"]
        if any(name not in blow["holders"] for blow in squeezes):
            yield "squeezes someone whom he does not hold"
        if len(squeezes) > 1:
            yield "squeezes twice in a turn"

    def has_grabbed(self, entry, holder, victim):
        """Tell whether the holder hits the victim in this entry with something that can take hold."""
        grabs = [each["name"] for each in self.sheets[holder]["weapons"] if "grabs" in each["ability"]]
        hits = [blow for blow in entry["blows"] if blow["target"] == victim and blow["outcome"] == "hit"]
        return entry["fighter"] == holder and any(blow["weapon"] in grabs for blow in hits)

    def being_held(self, entry, where, states):
        name = entry["fighter"]
        if not states[name]["holders"]:
            if "break-free" in deeds_of(entry):
                yield "breaks free of nobody"
            return
        used = self.weapons_used(entry, (*USES, "cast"))
        is_freed = not (states | entry["changes"])[name]["holders"]  # perhaps by his first blow
        if not all(works_up_close(weapon) for weapon in (used[:1] if is_freed else used)):
            yield "uses what a held man cannot"

    def conditions(self, entry, where, states):
        name = entry["fighter"]
        idling = SENSELESS | ({"stun"} if name in self.roused else {"stun", "daze"})
        has_acted = set(deeds_of(entry)) - {"do-nothing"} or entry["path"]
        if has_acted and idling & set(states[name]["conditions"]):
            yield "acts under a condition that forbids it"
        if "retching" in states[name]["conditions"] and {"cast", "heal"} & set(deeds_of(entry)):
            yield "acts under a condition that forbids it"
        self.roused.discard(name)
        for blow in entry["blows"]:
            if blow["defends"] and SENSELESS & set(blow["conditions"]):
                yield "defends under a condition that forbids it"
            if blow["outcome"] == "hit" and "daze" in blow["conditions"]:
                self.roused.add(blow["target"])

    def flight(self, entry, where, states):
        sheet = self.sheets[entry["fighter"]]
        if is_aloft(sheet, states[entry["fighter"]]) and len(entry["path"]) > 2 * sheet["speed"]:
            yield "flies farther than his air Move"
        for other, new in entry["changes"].items():
            has_gone_down = new["posture"] not in UPRIGHT and new["posture"] != states[other]["posture"]
            if other in entry["positions"] and has_gone_down and is_aloft(self.sheets[other], new):
                is_knocked_down = self.sheets[other]["has_wings"] and (new["stunned"] or new["berserk"])
                is_felled = is_knocked_down or (SENSELESS | {"agony"}) & set(new["conditions"])
                if not (is_felled and new["posture"] == "prone"):
                    yield "a flyer kneels or lies"

    def auras(self, entry, where, states):
        touches = [
            blow
            for deed, blow in deeds_with_blows(entry)
            if deed["deed"] in ("strike", "squeeze")
            and blow["outcome"] == "hit"
            and any("aura" in each["ability"] for each in self.sheets[blow["target"]]["weapons"])
        ]
        felt = sum(blow["meets_aura"] for blow in entry["blows"])
        if felt != min(1, len(touches)):
            yield "an aura does not strike once for a touch"


def is_aloft(sheet, state):
    """Tell whether a fighter can fly, with no wing crippled."""
    return sheet["flies"] and not any("wing" in place for place in state["crippled"])
