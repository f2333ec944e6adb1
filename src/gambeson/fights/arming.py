"""Which weapon each of two duelists keeps in hand."""

from dataclasses import replace

from gambeson.fights.battle import Battle
from gambeson.fights.contender import Contender
from gambeson.fights.plans import weapon_choices
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Group, Orders, Scenario, Team

_RUNS, _CLEARLY = 10_000, 0.02


def armed(first: Contender, second: Contender, rules: Ruleset) -> tuple[Contender, Contender]:
    """One blow does not tell what a parry or an empty gun is worth. So a close second choice is fought out."""
    choices = weapon_choices(first, second, rules), weapon_choices(second, first, rules)
    pair = [choices[0][0], choices[1][0]]
    for side, (_, *rivals) in enumerate(choices):
        for rival in rivals:
            tried = [rival, pair[1]] if side == 0 else [pair[0], rival]
            if _wins(tried, rules)[side] > _wins(pair, rules)[side] + _CLEARLY:
                pair = tried
    return pair[0], pair[1]


def _wins(pair: list[Contender], rules: Ruleset) -> list[float]:
    first, second = (
        Team("", (Group(fighter, 1, replace(orders, weapon=orders.weapon or _in_hand(fighter, orders))),))
        for fighter, orders in pair
    )
    return [side.wins for side in Battle(Scenario("", (first, second)), rules).run(_RUNS, seed=0).sides]


def _in_hand(fighter: Fighter, orders: Orders) -> str | None:
    return fighter.weapons[0].name if fighter.weapons and not orders.plain else None
