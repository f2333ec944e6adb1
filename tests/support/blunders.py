"""Finds the moves in the JSON of a story that no table would make. It shares no code with the program.

It gives a fighter the benefit of the doubt: a turn is a blunder only if a plainly better move was open to him.
"""

from collections import deque
from dataclasses import dataclass
from functools import cached_property
from math import log10

from support.ability_referee import is_area, works_up_close
from support.map_referee import (
    GRAZING,
    UPRIGHT,
    Finding,
    deeds_of,
    hex_of,
    is_between,
    is_wall,
    is_wall_between,
    moments,
    offset,
    yards,
)

NEIGHBORS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))
IDLE_DEEDS = {"wait", "do-nothing", "move", "all-out-defense", "double-defense", "kneel", "stand"}
FAIR_SHOT = 8  # the least skill, after range, at which a shot is plainly worth taking
LONGEST_AIM = 3  # turns; more add nothing without a scope (B364)
LONGEST_WALK = 15  # yards to a friend's attacker, beyond which nobody is expected to help


def blunders(told):
    """Return a `Finding` for each turn of the story that is a blunder."""
    return [Finding(kind, turn.entries[-1]) for turn in turns(told) if (kind := turn.blunder())]


def turns(told):
    """Return each fighter's turns, in order. A blow after a Wait is part of the turn in which he Waited."""
    found, latest, latest_entry = [], {}, {}
    for entry, where, states in moments(told):
        name = entry["fighter"]
        previous = latest.get(name)
        if previous and (entry["after_wait"] or previous.entries[0]["turn"] == entry["turn"]):
            previous.entries.append(entry)
        else:
            recent = [each for other, each in latest_entry.items() if other in where]
            latest[name] = Turn(told, name, [entry], where, states, recent)
            found.append(latest[name])
        latest_entry[name] = entry
    return found


def range_penalty(distance):
    """Return the Speed/Range Table's penalty, which grows by 6 for each tenfold distance past 2 yards (B550)."""
    return max(0, round(6 * log10(distance / 2)))


def is_everyday(weapon):
    """Tell whether a weapon is aimed at one foe, and can be used in every turn for nothing."""
    return not is_area(weapon) and not weapon["ability"].keys() & {"aura", "fp_cost", "uses", "recharge"}


def neighbors(hex_):
    return [(hex_[0] + q, hex_[1] + r) for q, r in NEIGHBORS]


@dataclass
class Turn:
    """One fighter's turn, with the field as he saw it when it began."""

    told: dict
    name: str
    entries: list
    where: dict
    states: dict
    recent: list  # the latest entry of each fighter who is still in the fight

    def blunder(self):
        """Return the kind of blunder that this turn is, or None."""
        if not self.is_his_own_choice():
            return None
        if self.blows:
            return "strikes the helpless" if self.strikes_the_helpless() else None
        if "quick-draw" in self.deeds and self.could_shoot_his_bow():
            return "does not shoot after a quick draw"
        if self.reloads_under_blows():
            return "reloads while he is cut down"
        if not self.is_idle():
            return None
        if self.could_attack() and not self.has_reason_not_to_attack():
            return "moves when he could attack" if self.has_moved else "idles when he could attack"
        if "wait" in self.deeds and self.ignores_his_attacker():
            return "does not strike back"
        if self.stands_under_fire():
            return "stands still under fire"
        if self.leaves_a_friend():
            return "does not help a friend"
        return None

    # What he is, and what he did

    @cached_property
    def sheet(self):
        return self.told["fighters"][self.name]

    @cached_property
    def state(self):
        return self.states[self.name]

    @cached_property
    def state_after(self):
        changed = [entry["changes"][self.name] for entry in self.entries if self.name in entry["changes"]]
        return changed[-1] if changed else self.state

    @cached_property
    def start(self):
        return hex_of(self.where[self.name])

    @cached_property
    def end(self):
        path = self.entries[0]["path"]
        return tuple(path[-1]) if path else self.start

    @property
    def has_moved(self):
        return self.end != self.start

    @cached_property
    def deeds(self):
        return {deed for entry in self.entries for deed in deeds_of(entry)}

    @cached_property
    def blows(self):
        return [blow for entry in self.entries for blow in entry["blows"]]

    @property
    def is_in_a_hold(self):
        return self.state["held"] or any(self.name in self.states[other]["holders"] for other in self.where)

    @property
    def can_walk(self):
        return self.state["move"] > 0 and not self.is_in_a_hold and not self.state["lame"]

    @property
    def is_badly_hurt(self):
        return 3 * self.state["hp"] < self.sheet["hp"]

    @property
    def has_a_post(self):
        """Whether the scenario gives him a reason to stay where he is: a stance, a place in a wall, or cover."""
        is_in_cover = self.sheet["obstacle"] and self.start == hex_of(self.told["start"][self.name])
        return self.sheet["stance"] in ("hold", "skirmish") or self.sheet["in_wall"] or is_in_cover

    def is_his_own_choice(self):
        """Tell whether he was free to act, and was not cut short by a foe's Wait or by fainting."""
        was_cut_short = not self.deeds or (self.has_moved and self.deeds == {"do-nothing"})
        is_stunned = self.state["stunned"] or self.state_after["stunned"]
        return self.name in self.entries[-1]["positions"] and not is_stunned and not was_cut_short

    def is_idle(self):
        """Tell whether he did nothing but Wait, defend, move or aim for longer than helps."""
        if self.state["hp"] <= 0 and self.deeds == {"do-nothing"}:  # resting spares him a roll (B419)
            return False
        return self.deeds <= IDLE_DEEDS or (self.deeds == {"aim"} and self.state["aimed"] >= LONGEST_AIM)

    def weapons(self, which, name=None):
        """Return the weapons that a fighter, by default this one, has `usable` or `at_once`."""
        name = name or self.name
        return [
            each
            for each in self.told["fighters"][name]["weapons"]
            if each["name"] in self.states[name][which]
        ]

    @cached_property
    def arms(self):
        """The weapons that he could attack with now and would think of.

        Nobody is expected to throw his weapon away, or to kick or bash if he carries something better. Areas
        and rationed attacks are for the right moment, which `ability_blunders` judges.
        """
        ordered = self.sheet["orders"].get("weapon", "").lower()
        kept = [each for each in self.weapons("at_once") if not each["thrown"] and is_everyday(each)]
        if self.state["holders"]:
            kept = list(filter(works_up_close, kept))
        ready = [each for each in kept if ordered in each["name"].lower()]
        carries_better = any(each["grip"] == "held" or each["spell"] for each in self.weapons("usable"))
        return [each for each in ready if each["grip"] == "held" or each["spell"] or not carries_better]

    # The field

    @cached_property
    def foes(self):
        return [other for other in self.where if self.told["sides"][other] != self.told["sides"][self.name]]

    def is_helpless(self, foe):
        """Tell whether a foe is on the ground and will be no danger for some turns."""
        state = self.states[foe]
        has_nothing_to_drop = not any(
            each["grip"] == "held" for each in self.told["fighters"][foe]["weapons"]
        )
        is_unarmed = not state["ready"] or (state["stunned"] and has_nothing_to_drop)
        troubles = [state["lame"], state["stunned"], is_unarmed]
        return state["posture"] == "prone" and troubles.count(True) >= 2

    def is_threat(self, foe):
        state = self.states[foe]
        return state["posture"] in UPRIGHT and state["ready"] and not state["stunned"]

    def is_free(self, hex_):
        return not is_wall(self.told, hex_) and all(hex_of(at) != hex_ for at in self.where.values())

    def may_go(self, hex_):
        """Tell whether he can be expected to enter a hex. Nobody is expected to give up a door that he holds."""
        is_behind_door = offset((0, 0), self.start)[0] <= 0
        holds_door = (
            self.told["ground"] == "doorway" and self.told["sides"][self.name] == 0 and is_behind_door
        )
        return self.is_free(hex_) and not (holds_door and offset((0, 0), hex_)[0] >= 0)

    def is_clear(self, start, end):
        """Tell whether no wall or other fighter could be in the way of an attack between two hexes."""
        others = (at for other, at in self.where.items() if other != self.name)
        is_blocked = any(is_between(start, end, at, GRAZING) for at in others)
        return not is_blocked and not is_wall_between(self.told, start, end, GRAZING)

    def reaches(self, weapon, start, foe):
        """Tell whether an attack with the weapon from that hex is surely possible, and worth making."""
        distance, (least, most) = yards(start, self.where[foe]), weapon["yards"]
        if not least <= distance <= most or (weapon["must_regrip"] and least < most):
            return False
        if weapon["ranged"] and weapon["skill"] - range_penalty(distance) < FAIR_SHOT:
            return False
        return self.is_clear(start, self.where[foe])

    def attackers(self, victims, ranged):
        """Return the foes who attacked any of the victims in their latest turn, with shots or else with blows."""
        return [
            entry["fighter"]
            for entry in self.recent
            if entry["fighter"] in self.foes
            and any(blow["target"] in victims and blow["ranged"] == ranged for blow in entry["blows"])
        ]

    def is_being_charged(self):
        """Tell whether a foe who has just run toward him can reach him next turn, which makes a Wait sensible."""
        for entry in self.recent:
            foe = entry["fighter"]
            if foe in self.foes and len(entry["path"]) > 1 and not entry["blows"]:
                distance = yards(self.start, self.where[foe])
                is_closing = distance < yards(self.start, entry["path"][0])
                if is_closing and distance <= self.states[foe]["move"] + 1:
                    return True
        return False

    def walk_to(self, foes, start):
        """Return the yards from a hex to a free one beside any of these foes, or None if there is no short way."""
        queue, seen = deque([(start, 0)]), {start}
        while queue:
            here, walked = queue.popleft()
            if any(yards(here, self.where[foe]) == 1 for foe in foes):
                return walked
            if walked < LONGEST_WALK:
                onward = [hex_ for hex_ in neighbors(here) if hex_ not in seen and self.may_go(hex_)]
                seen.update(onward)
                queue.extend((hex_, walked + 1) for hex_ in onward)
        return None

    # The blunders

    def strikes_the_helpless(self):
        blow = self.blows[0]
        has_no_pick = self.entries[-1]["after_wait"] or self.is_in_a_hold or "area" in self.deeds
        if not self.is_helpless(blow["target"]) or has_no_pick:
            return False
        weapons = [each for each in self.sheet["weapons"] if each["name"] == blow["weapon"]]
        threats = [
            foe
            for foe in self.foes
            if self.is_threat(foe) and any(self.reaches(weapon, self.start, foe) for weapon in weapons)
        ]
        if self.sheet["wits"] == "simple" or self.state["berserk"]:  # he goes for the nearest
            distance = yards(self.start, self.where[blow["target"]])
            return any(yards(self.start, self.where[foe]) < distance for foe in threats)
        return bool(threats)

    def could_shoot_his_bow(self):
        """Tell whether he had a fair shot with the bow that he has just drawn."""
        bows = [
            each
            for each in self.weapons("usable")
            if each["ranged"] and not (each["spell"] or each["thrown"])
        ]
        return any(self.reaches(bow, self.end, foe) for bow in bows for foe in self.foes)

    def reloads_under_blows(self):
        if "reload" not in self.deeds or self.state_after["loaded"] or "weapon" in self.sheet["orders"]:
            return False
        has_sidearm = any(each["grip"] == "held" and not each["ranged"] for each in self.weapons("usable"))
        return has_sidearm and any(map(self.is_threat, self.attackers([self.name], ranged=False)))

    def could_attack(self):
        """Tell whether he could attack a foe who is not helpless, from his hex or, with a blow, after a step."""
        may_step = self.can_walk and self.state["posture"] in UPRIGHT and not self.has_a_post
        steps = list(filter(self.may_go, neighbors(self.start))) if may_step else []
        for weapon in self.arms:
            if weapon["ranged"] and self.state["held"]:
                continue
            starts = [self.start] if weapon["ranged"] else [self.start, *steps]
            foes = (foe for foe in self.foes if not self.is_helpless(foe))
            if any(self.reaches(weapon, start, foe) for foe in foes for start in starts):
                return True
        return False

    def has_reason_not_to_attack(self):
        """Tell whether he is saving his life, or is a shooter who is backing away or taking shelter."""
        if self.is_badly_hurt and (self.has_moved or self.deeds & {"all-out-defense", "double-defense"}):
            return True
        if not self.has_moved:
            return False
        gap_before, gap_after = (
            min(yards(at, self.where[foe]) for foe in self.foes) for at in (self.start, self.end)
        )
        return gap_after > gap_before and any(weapon["ranged"] for weapon in self.arms)

    def ignores_his_attacker(self):
        """Tell whether a foe in his reach has just struck at him, however feebly."""
        attackers = self.attackers([self.name], ranged=False)
        return any(self.reaches(weapon, self.start, foe) for weapon in self.arms for foe in attackers)

    def stands_under_fire(self):
        if self.has_moved or not self.can_walk or self.has_a_post or "kneel" in self.deeds:
            return False
        if self.is_being_charged() or not any(map(self.is_free, neighbors(self.start))):
            return False
        shooters = self.attackers([self.name], ranged=True)
        return any(not is_wall_between(self.told, self.where[foe], self.start) for foe in shooters)

    def leaves_a_friend(self):
        is_caster = self.sheet["heals"] or any(weapon["spell"] for weapon in self.sheet["weapons"])
        is_spent_caster = is_caster and 3 * self.state["fp"] <= self.sheet["fp"]
        if not self.can_walk or self.has_a_post or self.is_badly_hurt or is_spent_caster:
            return False
        if self.is_being_charged() and not self.has_moved:
            return False
        friends = [other for other in self.where if other != self.name and other not in self.foes]
        maulers = list(filter(self.is_threat, self.attackers(friends, ranged=False)))
        if not maulers or self.walk_to(maulers, self.start) is None:
            return False
        if not self.has_moved:
            return True
        if is_caster or any(
            weapon["ranged"] for weapon in self.arms
        ):  # he may be after a clear line or a patient
            return False
        return not any(self.has_closed_on(foe) for foe in self.foes)

    def has_closed_on(self, foe):
        """Tell whether his move took him nearer to a foe, either as the crow flies or on foot."""
        if yards(self.end, self.where[foe]) < yards(self.start, self.where[foe]):
            return True
        before, after = self.walk_to([foe], self.start), self.walk_to([foe], self.end)
        return after is not None and (before is None or after < before)
