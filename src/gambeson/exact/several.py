"""Exact odds where there are several hits: a burst, a follow-up, fragments, or all the blows of a turn.

The chance of each total injury is carried through the rows of `tables`, beside the states of the two fighters.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntFlag, auto
from fractions import Fraction
from functools import cache, partial
from math import lcm
from typing import NamedTuple

from gambeson import limits
from gambeson.chance import Chances
from gambeson.exact.tables import NONE, Blows, Outcome, Tables, Track
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Harm
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.rules import blow
from gambeson.rules.exchange import Exchange
from gambeson.rules.hands import kinds_crippled
from gambeson.rules.resolution import given_by
from gambeson.rules.whole_turn import next_blow
from gambeson.stages import Enumerator, Facts, Stage

Totals = dict[int, int]  # the weight of each total injury


class TooMany(Exception):
    """It would take too many steps."""


class Mark(IntFlag):
    HIT = auto()
    MAJOR_WOUND = auto()
    CRIPPLING = auto()
    DOWN = auto()


def marks(harm: Harm) -> Mark:
    return Mark.HIT | Mark.MAJOR_WOUND * harm.major_wound | Mark.CRIPPLING * (harm.crippled is not None)


_MARKS = Stage("marks", lambda harm: int(marks(harm)), when="harm")


class Node(NamedTuple):
    own: int  # the attacker's state; NONE once he will strike no more
    foe: int  # NONE once it no longer matters
    band: int  # the lowest that the foe's state takes account of
    row: int  # NONE between blows


_MARKED = Node(NONE, NONE, NONE, NONE)
Steps = Chances[tuple[Node, int]]  # where it goes next, and the injury on the way


class Several:
    """For the blows of one matchup, which share their rows."""

    def __init__(self, exchange: Exchange, enumerator: Enumerator) -> None:
        self._exchange, self._tables = exchange, Tables()
        self._own, self._foe = (
            Track(fighter, state.hp, exchange.rules, self._tables, partial(likeness, fighter))
            for fighter, state, likeness in (
                (exchange.attacker, exchange.attacking, _as_attacker),
                (exchange.defender, exchange.defending, _as_defender),
            )
        )
        self._blows = Blows(self._own, enumerator, _MARKS)
        self._declare = enumerator.runner(blow.GIVEN, blow.DECLARATION)
        self._next_row = cache(self._find_next_row)
        self._steps = cache(self._find_steps)

    def totals(
        self, first: Facts, turn: Situation | None, sought: Mark = Mark(0), cap: int | None = None
    ) -> tuple[Chances[int], Fraction]:
        """The total injury, or with `sought` the chance of that. `turn` describes the blows after the first."""
        own, foe = self._own.state(self._exchange.attacking), self._foe.state(self._exchange.defending)
        is_followed = turn or sought is Mark.DOWN
        live = {
            Node(NONE, foe if is_followed else NONE, 0, self._blows.row(first, own if turn else None)): {0: 1}
        }
        ended: list[tuple[Totals, int]] = []
        whole, budget, marked = 1, limits.EXACT_STEPS, Fraction(0)
        while live:
            parts = [(node, *part) for node, totals in live.items() for part in self._by_band(node, totals)]
            is_between = all(node.row == NONE and node.band == band for node, band, _ in parts)
            moves = [
                (totals, self._steps(node, band, is_between, turn, sought)) for node, band, totals in parts
            ]
            budget -= sum(len(totals) * len(steps.weights) + _NODE_COST for totals, steps in moves)
            if budget < 0:
                raise TooMany
            live, scale = _followed(moves, cap)
            whole *= scale
            marked += Fraction(sum(live.pop(_MARKED, {}).values()), whole)
            ended.append((live.pop(Node(NONE, NONE, 0, NONE), {}), whole))
        weights: Totals = defaultdict(int)
        for totals, then in ended:
            for total, weight in totals.items():
                weights[total] += weight * (whole // then)
        return Chances(weights), marked

    def _by_band(self, node: Node, totals: Totals) -> Iterator[tuple[int, Totals]]:
        parts: dict[int, Totals] = defaultdict(dict)
        for total, weight in totals.items() if node.foe != NONE else ():
            parts[self._foe.band(total)][total] = weight
        yield from parts.items() or [(0, totals)]

    def _find_steps(
        self, node: Node, band: int, is_between: bool, turn: Situation | None, sought: Mark
    ) -> Steps:
        """Those who have finished a blow wait for the rest, so that they can be merged."""
        own, foe, _, row = node
        if band > node.band:
            states = Chances.certain(foe)
            for lower in range(node.band + 1, band + 1):
                states = states.then(partial(self._foe.fallen, lower))
            return states.map(lambda state: (self._node(own, state, band, row, sought), 0))
        if row == NONE and is_between:
            row = self._next_row(own, foe, band, turn) if own != NONE else NONE
            foe = NONE if row == NONE else foe
            own = NONE
        if row == NONE:
            return Chances.certain((self._node(own, foe, band, NONE, sought), 0))

        def step(outcome: Outcome) -> Steps:
            if outcome.tally != NONE and outcome.tally & sought:
                return Chances.certain((_MARKED, 0))
            actor = own if outcome.actor == NONE else outcome.actor
            actor = actor if actor != NONE and self._own.at(actor).is_acting else NONE
            if foe == NONE or (actor == NONE and sought is not Mark.DOWN):
                return Chances.certain((Node(NONE, NONE, 0, outcome.then), 0 if sought else outcome.injury))
            states = Chances.certain(foe) if outcome.event == NONE else self._foe.after(foe, outcome.event)
            return states.map(
                lambda state: (self._node(actor, state, band, outcome.then, sought), outcome.injury)
            )

        return self._tables.rows[row].then(step)

    def _node(self, own: int, foe: int, band: int, row: int, sought: Mark) -> Node:
        if foe == NONE:
            return Node(NONE, NONE, 0, row)
        state = self._tables.states[foe][1]
        if sought is Mark.DOWN and state.is_down:
            return _MARKED
        return Node(NONE, NONE, 0, row) if state.is_out else Node(own, foe, band, row)

    def _find_next_row(self, own: int, foe: int, band: int, turn: Situation) -> int:
        if not (
            exchange := next_blow(
                self._exchange, turn, self._own.at(own), self._foe.at(foe, band), self._declared
            )
        ):
            return NONE
        return self._blows.row(self._declared(exchange), own)

    def _declared(self, exchange: Exchange) -> Facts:
        return self._declare(given_by(exchange))


_NODE_COST = 300  # steps' worth of time, for finding where a node leads


def _followed(moves: list[tuple[Totals, Steps]], cap: int | None) -> tuple[dict[Node, Totals], int]:
    """The next nodes, and what their weights have been multiplied by."""
    common, after = lcm(*[steps.total for _, steps in moves]), defaultdict[Node, Totals](dict)
    for totals, steps in moves:
        scale, pairs = common // steps.total, list(totals.items())
        for (node, injury), ways in steps.weights.items():
            merged, ways = after[node], ways * scale
            for total, weight in pairs:
                total += injury
                merged[total] = merged.get(total, 0) + weight * ways
    for totals in after.values() if cap is not None else ():
        if over := [total for total in totals if total > (cap or 0)]:
            totals[cap or 0] = totals.get(cap or 0, 0) + sum(map(totals.pop, over))
    return after, common


def _as_attacker(fighter: Fighter, state: State) -> State:
    return state._replace(hp=0, off_balance=False)


def _as_defender(fighter: Fighter, state: State) -> State:
    """Until his own turn, shock does nothing to him, and one crippled limb does as much as another of its kind."""
    return state._replace(hp=0, shock=0, crippled=kinds_crippled(fighter, state))
