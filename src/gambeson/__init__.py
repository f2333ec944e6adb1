"""A GURPS combat calculator with house rules for armor and shields.

>>> from gambeson import load_rules, plain_armor, wound
>>> wound(13, "cut", load_rules("house"), plain_armor(dr=2, ep=5)).injury
14
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gambeson.errors import BadInput, GambesonError, IllegalMove
    from gambeson.exact.bare_wound import plain_armor, wound
    from gambeson.exact.odds import Odds
    from gambeson.exact.tactics import Move, tactics
    from gambeson.fights.duel import DuelResult, duel
    from gambeson.files.fighters import load_fighter
    from gambeson.files.rulesets import load_rules
    from gambeson.model.fighter import Fighter
    from gambeson.model.ruleset import Ruleset
    from gambeson.model.scenario import Orders
    from gambeson.model.situation import Situation
    from gambeson.report.explain import explain
    from gambeson.table.blow import Blow

__all__ = [
    "BadInput",
    "Blow",
    "DuelResult",
    "Fighter",
    "GambesonError",
    "IllegalMove",
    "Move",
    "Odds",
    "Orders",
    "Ruleset",
    "Situation",
    "attack",
    "duel",
    "explain",
    "load_fighter",
    "load_rules",
    "odds",
    "plain_armor",
    "tactics",
    "wound",
]

# Each name is imported on first use, so that a quick command does not load the whole package.
_HOMES = {
    "exact.bare_wound": ("plain_armor", "wound"),
    "table.blow": ("Blow", "attack"),
    "exact.odds": ("Odds", "odds"),
    "exact.tactics": ("Move", "tactics"),
    "fights.duel": ("DuelResult", "duel"),
    "model.scenario": ("Orders",),
    "errors": ("BadInput", "GambesonError", "IllegalMove"),
    "files.fighters": ("load_fighter",),
    "files.rulesets": ("load_rules",),
    "model.fighter": ("Fighter",),
    "model.ruleset": ("Ruleset",),
    "model.situation": ("Situation",),
    "report.explain": ("explain",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
