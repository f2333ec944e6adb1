"""What a fighter's HP mean. No other rule reads them, so a solver may treat alike all HP of equal health."""

from typing import NamedTuple

from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.rules.editions import book
from gambeson.rules.stats import hit_points

CERTAIN_DEATH = 5  # times HP below zero


class Health(NamedTuple):
    reeling: bool
    fainting: (
        int | None
    )  # the modifier of the consciousness roll that starts each turn; None if there is none
    death_checks: int  # between full HP and here
    is_dead: bool


def health(fighter: Fighter, hp: int, rules: Ruleset) -> Health:
    edition, full = book(rules), hit_points(fighter, rules)
    if hp <= -CERTAIN_DEATH * full:
        return Health(True, None, 0, is_dead=True)
    fainting = edition.consciousness_penalty(hp, full) if hp <= 0 else None
    return Health(edition.is_reeling(hp, full), fainting, edition.death_checks(hp, full), is_dead=False)
