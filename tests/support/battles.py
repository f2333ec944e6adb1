"""Fighters, sides and short battles on the map."""

from gambeson import Orders, load_fighter
from gambeson.fights.battle.battle import Battle
from gambeson.fights.battle.story import play
from gambeson.model.scenario import Group, Scenario, Stance, Team
from gambeson.report.fights.telling.record import story_json
from support.arena import armed, man, piece, rules

PLAIN, SIMPLE, HOUSE = Orders(plain=True), rules("4e criticals=simple"), rules("house")
HOLD = Stance.HOLD
TANK = man(name="Tank", armor=[piece(500)])
KNIGHT, BRIGAND, ARCHER, VIKING, TROLL, DUELIST = map(
    load_fighter, ("knight", "brigand", "archer", "viking", "troll", "duelist")
)
MAGE = armed(
    "1d burn/point",
    range="25/50",
    accuracy=1,
    spell=15,
    fighter={"name": "Mage", "fp": 20, "traits": ["Magery 2"]},
)


def side(fighter, count=1, orders=PLAIN, stance=Stance.CLOSE, **more):
    return Team("", (Group(fighter, count, orders, stance=stance),), **more)


def mixed(*groups, stance=Stance.CLOSE, **more):
    return Team("", tuple(Group(*each, stance=stance) for each in groups), **more)


def battle(first, second, ruleset=SIMPLE, **more):
    return Battle(Scenario("", (first, second), **more), ruleset)


def fought(*sides, runs=20_000, **more):
    return battle(*sides, **more).run(runs, seed=1)


def told(*sides, seed=1, **more):
    return story_json(play(battle(*sides, **more), seed))


def turns_of(story, name):
    return [each for each in story["story"] if each["fighter"] == name]


def near(sampled, exact, runs, slack=0):
    return abs(sampled - exact) <= 4 * (exact * (1 - exact) / runs) ** 0.5 + 2 / runs + slack


def scenario(group='fighter = "brigand"', top="", side=""):
    return f'{top}\n[[side]]\nname = "A"\n{side}\nfighters = [{{ fighter = "viking" }}]\n[[side]]\nname = "B"\nfighters = [{{ {group} }}]'
