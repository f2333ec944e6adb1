"""Small fighters for tests, and one blow between them."""

from dataclasses import replace
from functools import partial

from gambeson import Situation, attack, load_rules
from gambeson.files.document.build import fighter_from
from gambeson.table.fight import gm, roster, volleys
from gambeson.table.fight.encounter import Encounter
from gambeson.table.fight.referee import Referee

MISS = {"attack": 16}


def man(**fields):
    return fighter_from({"name": "B", **fields})


def armed(damage="2d cut", skill=14, fighter=None, **weapon):
    return fighter_from(
        {
            "name": "A",
            "weapon": [{"name": "W", "skill": skill, "damage": damage, **weapon}],
            **(fighter or {}),
        }
    )


def piece(dr, kind="hard", covers=("all",), **fields):
    return {"name": "Armor", "kind": kind, "dr": dr, "covers": list(covers), **fields}


def rules(text):
    """`house glancing=off`"""
    preset, *options = text.split()
    return load_rules(preset, **dict(option.split("=") for option in options))


def blow(attacker, defender, ruleset="house", rolls=None, **situation):
    """An attack roll of 9 unless `rolls` says otherwise."""
    return attack(
        attacker,
        defender,
        rules(ruleset),
        Situation(**situation),
        rolls={"attack": 9, **(rolls or {})},
        seed=0,
    )


def skill(attacker, defender, ruleset="house", **situation):
    return blow(attacker, defender, ruleset, **situation).skill.total


def defense(defender, ruleset="house", attacker=None, **situation):
    """The score of the first defense tried, or None."""
    plan = blow(attacker or armed(skill=30), defender, ruleset, **situation).plan
    return plan.active[0].score.total if plan.active else None


def step_named(referee, name):
    """Return the step with this name, which takes an encounter first, wherever it is defined."""
    for module in (roster, volleys):
        if hasattr(module, name):
            return partial(getattr(module, name), referee)
    if name == "blast":
        return lambda encounter, attacker, victims, seed=0: gm.blast(
            referee, encounter, attacker, victims, {}, Situation(), seed
        )
    return getattr(referee, name)


class Table:
    """A fight in the tracker. Each keyword is a fighter; any step of the referee's is taken on the present fight."""

    def __init__(self, ruleset, join=True, **sheets):
        self.sheets = {name: replace(fighter, name=name) for name, fighter in sheets.items()}
        self.referee, self.encounter = Referee(self.sheets.__getitem__, rules(ruleset)), Encounter()
        for name in sheets if join else ():
            self.join(name, 1, name)

    def __getitem__(self, name):
        return self.encounter.find(name).state

    def __getattr__(self, step):
        return partial(self._take, step)

    def _take(self, step, *arguments, **keywords):
        found = step_named(self.referee, step)(self.encounter, *arguments, **keywords)
        self.encounter, told = found if isinstance(found, tuple) else (found, None)
        return told

    def next_turn(self, times=1):
        for _ in range(times):
            self._take("next_turn")

    def strike(self, attacker, defender, rolls=None, injury=None, seed=0, **situation):
        rolls = {"attack": 9, **(rolls or {})}
        return self._take("strike", attacker, defender, Situation(**situation), rolls, seed, injury).blow


def struck(damage, victim, /, ruleset="4e", rolls=None, **situation):
    """A sure hit that is not defended."""
    return blow(
        armed(damage, 25), victim, ruleset, {"knockdown": 5, **(rolls or {})}, defense="none", **situation
    )
