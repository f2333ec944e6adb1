"""Finds the blunders with areas, spells and holds in the JSON of a story. It shares no code with the program."""

from collections import Counter

from support.ability_referee import (
    USES,
    areas_of,
    covers,
    energy_cost,
    is_area,
    is_thrown_area,
    weapon_used,
)
from support.blunders import FAIR_SHOT, turns
from support.map_referee import Finding, deeds_with_blows, yards

CHANCES_MISSED = 3  # turns with an ability ready and a foe in range, after which never using it is a blunder
HOPELESS_SKILL = 5  # a roll against it works less than one time in twenty
POISON, METABOLIC, MIND = "Immunity to Poison", "Immunity to Metabolic Hazards", "Immunity to Mind Control"
USEFUL_WHILE_HELD = {"break-free", "strike", "area", "squeeze", "draw", "ready", "rise"}


def ability_blunders(told):
    """Return a `Finding` for each turn that blunders with an ability, and for each fighter who neglects his own."""
    story = turns(told)
    found = [Finding(kind, turn.entries[-1]) for turn in story if (kind := blunder_in(turn))]
    return found + neglected_abilities(story)


def blunder_in(turn):
    """Return the kind of blunder that a turn is, or None."""
    if catches_more_friends(turn):
        return "catches more friends than foes"
    if casts_in_vain(turn):
        return "casts what cannot hurt"
    if casts_from_too_far(turn):
        return "casts from too far away"
    if tires_himself(turn):
        return "spends below a third of his FP"
    if not turn.is_his_own_choice():
        return None
    is_resting = turn.state["hp"] <= 0 and turn.deeds == {"do-nothing"}
    if turn.state["holders"] and not turn.deeds & USEFUL_WHILE_HELD and not is_resting:
        return "does nothing useful while held"
    if ignores_a_holder(turn):
        return "strikes the harmless beside a holder"
    return None


def is_immune(sheet, weapon):
    """Tell whether nothing that the weapon does can touch a fighter, whatever his armor."""
    immunities, ability = set(sheet["immunities"]), weapon["ability"]
    if weapon["type"]:
        return bool(immunities & {"tox": {POISON, METABOLIC}, "fat": {METABOLIC}}.get(weapon["type"], set()))
    if ability.get("resisted_by") == "will":
        return MIND in immunities
    return METABOLIC in immunities and ability.get("inflicts") not in (None, "stun", "blindness")


def can_hurt(told, weapon, blow, yards_from_blast=0):
    """Tell whether a blow could do anything to its target. A blast is divided by three times the yards (B414)."""
    if is_immune(told["fighters"][blow["target"]], weapon):
        return False
    most = blow["most_damage"] // max(1, 3 * yards_from_blast)
    return bool(blow["injury"]) or "inflicts" in weapon["ability"] or most > blow["dr"]


def catches_more_friends(turn):
    """Tell whether an area that fell where he aimed it caught more friends who can be hurt than it did foes."""
    where = turn.where | {turn.name: turn.end}
    for area, _earlier, caught in (each for entry in turn.entries for each in areas_of(entry)):
        weapon = weapon_used(turn.sheet, area)
        if area["swing"] or (is_thrown_area(weapon) and area["origin"] != area["aimed_at"]):
            continue
        foes, friends = 0, 0
        for blow in caught:
            distance = yards(area["origin"], where[blow["target"]]) if "explodes" in weapon["ability"] else 0
            if blow["target"] in turn.foes:
                foes += 1
            elif can_hurt(turn.told, weapon, blow, distance):
                friends += 1
        if friends > foes:
            return True
    return False


def is_spell(weapon):
    return weapon["spell"] or "seconds" in weapon["ability"]


def attacks_in(turn, kinds):
    """Return the weapon and any blow of each of a turn's deeds of these kinds, leaving out bare fists."""
    pairs = (pair for entry in turn.entries for pair in deeds_with_blows(entry) if pair[0]["deed"] in kinds)
    attacks = ((weapon_used(turn.sheet, deed, blow), blow) for deed, blow in pairs)
    return [(weapon, blow) for weapon, blow in attacks if weapon]


def casts_in_vain(turn):
    """Tell whether he threw a spell that could hurt none of the foes whom it was thrown at."""
    attacks = attacks_in(turn, ("shoot", "catch"))
    spells = [(weapon, blow) for weapon, blow in attacks if is_spell(weapon) and blow["target"] in turn.foes]
    return bool(spells) and not any(can_hurt(turn.told, weapon, blow) for weapon, blow in spells)


def casts_from_too_far(turn):
    """Tell whether he cast a resisted spell that its -1 a yard made hopeless (B239)."""
    return any(
        "seconds" in weapon["ability"] and weapon["skill"] - blow["yards"] <= HOPELESS_SKILL
        for weapon, blow in attacks_in(turn, ["shoot"])
    )


def tires_himself(turn):
    """Tell whether an attack took him below a third of his FP (B426), unless it would even when he is fresh."""
    fp = turn.sheet["fp"]
    weapons = [weapon for weapon, _blow in attacks_in(turn, (*USES, "cast"))]
    has_paid = any(weapon["spell"] or 0 < 3 * energy_cost(weapon) <= 2 * fp for weapon in weapons)
    return has_paid and turn.state_after["fp"] < turn.state["fp"] and 3 * turn.state_after["fp"] < fp


def ignores_a_holder(turn):
    """Tell whether he struck a foe who is no threat, when he could have struck the one beside him who holds a friend."""
    attacks = attacks_in(turn, ["strike"])
    is_heedless = turn.sheet["wits"] == "simple" or turn.state["berserk"]
    if not attacks or turn.is_in_a_hold or is_heedless or turn.entries[-1]["after_wait"]:
        return False
    weapon, blow = attacks[0]
    friends = (other for other in turn.where if other not in turn.foes)
    holders = [holder for friend in friends for holder in turn.states[friend]["holders"]]
    if blow["target"] in holders or turn.is_threat(blow["target"]):
        return False
    return any(
        yards(turn.start, turn.where[holder]) == 1 and turn.reaches(weapon, turn.start, holder)
        for holder in holders
    )


def main_abilities(sheet):
    """Return the innate attacks and the spells that do more than a plain blow. An aura needs no using."""
    return [
        weapon
        for weapon in sheet["weapons"]
        if (weapon["grip"] != "held" or is_spell(weapon))
        and (is_area(weapon) or weapon["ability"].keys() & {"resisted_by", "grabs"})
        and "aura" not in weapon["ability"]
    ]


def neglected_abilities(story):
    """Return a `Finding` for each fighter who had several good chances to use a main ability, and never used any."""
    chances, latest, users = Counter(), {}, set()
    for turn in story:
        abilities = main_abilities(turn.sheet)
        if any(weapon in abilities for weapon, _blow in attacks_in(turn, (*USES, "cast"))):
            users.add(turn.name)
        is_free = turn.is_his_own_choice() and not turn.is_in_a_hold and not turn.sheet["orders"]
        if is_free and any(has_a_good_chance(turn, weapon) for weapon in abilities):
            chances[turn.name] += 1
            latest[turn.name] = turn.entries[-1]
    neglectful = [name for name, count in chances.items() if count >= CHANCES_MISSED and name not in users]
    return [Finding("never uses a main ability", latest[name]) for name in neglectful]


def has_a_good_chance(turn, weapon):
    """Tell whether he can afford an ability that he has not yet used, and has a foe in range and no friend in the way."""
    ability = weapon["ability"]
    can_afford = 3 * (turn.state["energy"] - energy_cost(weapon)) >= turn.sheet["fp"]
    if weapon["name"] not in turn.state["at_once"] or not can_afford or "explodes" in ability:
        return False
    for foe in turn.foes:
        distance = yards(turn.start, turn.where[foe])
        if is_immune(turn.told["fighters"][foe], weapon) or turn.states[foe]["held"]:
            continue
        if "seconds" in ability and weapon["skill"] - distance < FAIR_SHOT:  # B239
            continue
        sure_weapon = (
            weapon | {"ranged": False} if "automatic" in ability else weapon
        )  # range costs it nothing
        if turn.reaches(sure_weapon, turn.start, foe) and not would_catch_his_side(turn, weapon, foe):
            return True
    return False


def would_catch_his_side(turn, weapon, foe):
    """Tell whether an area that he aimed at this foe might cover himself or a friend."""
    if not is_area(weapon):
        return False
    aimed_at = turn.where[foe]
    area = {"origin": aimed_at if is_thrown_area(weapon) else turn.start, "aimed_at": aimed_at, "swing": 0}
    his_side = (at for other, at in turn.where.items() if other not in turn.foes)
    return any(covers(turn.told, weapon, area, at) is not False for at in his_side)
