"""Small fighters for tests, and one blow between them."""

from gambeson import Situation, attack, load_rules
from gambeson.files.build import fighter_from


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
