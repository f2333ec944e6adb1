"""Playing a duel blow by blow through the ordinary resolver, with no tables: the check on the solver."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.fights.model import Condition, condition_of, live_through, open_turn
from gambeson.fights.plans import Planner
from gambeson.model.state import State
from gambeson.rules import fight
from gambeson.table.blow import Blow, resolve


class Turn(NamedTuple):
    round: int
    actor: int
    blow: Blow | None
    states: tuple[State, ...]  # of both, after it
    conditions: tuple[Condition, ...]


def play(roll: Roll, planners: Sequence[Planner], first: int, most_rounds: int) -> Iterator[Turn]:
    """`planners[n]` is fighter n's, against the other."""
    fighters, rules = [planner.attacker.fighter for planner in planners], planners[0].matchup.rules
    states = [fight.fresh(fighter, rules) for fighter in fighters]
    for number in range(1, most_rounds + 1):
        for actor in (first, 1 - first):
            foe, blow = 1 - actor, None
            states[actor], can_attack = open_turn(roll, fighters[actor], states[actor], rules)
            if can_attack:
                if not planners[actor].attacker.shelters(rules):
                    blow = resolve(roll, planners[actor].exchange(states[actor], states[foe]))
                    states[foe] = live_through(roll, fighters[foe], states[foe], blow.defender_events, rules)
                events = [*(blow.attacker_events if blow else ()), fight.Moment.TURN_ENDS]
                states[actor] = live_through(roll, fighters[actor], states[actor], events, rules)
            conditions = tuple(map(condition_of, fighters, states))
            yield Turn(number, actor, blow, tuple(states), conditions)
            if any(condition.is_out for condition in conditions):
                return
