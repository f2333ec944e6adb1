"""Both sides' best choices in a duel's graph, by backward induction. Like `chain`, it knows no rule.

HP only fall, so the pairs of HP are taken from the lowest up. Inside a pair, choices and values are improved
in turn until they agree. A value is the first fighter's chance to win, with a draw counting half.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gambeson.fights.chain import Flags, Graph, Ladder, find_stays, open_edges, reached
from gambeson.fights.compiling import Floats, Ints, compiled
from gambeson.fights.waves import in_waves

_MOST_PASSES, _MOST_SWEEPS = 30, 60


class Game(NamedTuple):
    graph: Graph
    order: Ints
    sense: NDArray[np.int8]  # by node: 1 where the first chooses, -1 where the second does, else 0
    worth: Floats  # by node: 1 at an end where the first has won, else 0
    barred: Flags  # by edge: it may not be chosen
    first: Ladder
    second: Ladder
    tolerance: float


class Solution(NamedTuple):
    policy: NDArray[np.int16]  # by the two rungs and choice: which of its edges
    arrivals: Floats  # the value, by the two rungs and arrival
    openings: Floats  # of node 0, by the two rungs


def solve(game: Game) -> Solution:
    shape = len(game.first.lost), len(game.second.lost)
    found = Solution(
        np.zeros((*shape, len(game.graph.choices)), np.int16),
        np.zeros((*shape, len(game.graph.arrivals))),
        np.zeros(shape),
    )
    guesses = np.full((shape[0], len(game.order)), 0.5)
    for _ in in_waves(partial(_solve_pairs, game, found, guesses), shape, game.graph.size, upward=True):
        pass
    return found


def values_at(game: Game, solution: Solution, rungs: tuple[int, int]) -> Floats:
    """Of every node."""
    values = np.full(len(game.order), solution.openings[rungs])
    _solve_pair(game, solution, *rungs, values)
    return values


@compiled
def _solve_pairs(game: Game, solution: Solution, guesses: Floats, pairs: Ints) -> None:
    """Each starts from the values of a neighbor. `guesses` has the latest for each of the first fighter's rungs."""
    for rung, other in pairs:
        _solve_pair(game, solution, int(rung), int(other), guesses[rung])
        if rung and other == len(game.second.lost) - 1:
            guesses[rung - 1] = guesses[rung]


@compiled
def _solve_pair(game: Game, solution: Solution, rung: int, other: int, values: Floats) -> None:
    graph, sense, barred = game.graph, game.sense, game.barred
    targets, chances, choices = graph.targets, graph.chances, graph.choices
    spans, stays = np.zeros((len(values), 2), np.int32), np.zeros(len(values))
    open_edges(
        graph, game.first.bands[game.first.lost[rung]], game.second.bands[game.second.lost[other]], spans
    )
    order, chosen = reached(graph, game.order, spans), spans.copy()
    settled = game.worth + _wound_values(graph, order, _injury_values(game, solution.arrivals, rung, other))
    for _ in range(_MOST_PASSES):
        change = 0.0
        for node in order[::-1]:
            value = settled[node]
            if sense[node]:
                value = -9.0 * sense[node]
                for edge in range(spans[node, 0], spans[node, 1]):
                    if not barred[edge] and sense[node] * (values[targets[edge]] - value) > 1e-14:
                        value, chosen[node, 0], chosen[node, 1] = values[targets[edge]], edge, edge + 1
            else:
                for edge in range(spans[node, 0], spans[node, 1]):
                    value += chances[edge] * values[targets[edge]]
            if graph.is_round[node]:
                change = max(change, abs(value - values[node]))
            values[node] = value
        if change < game.tolerance:
            break
        live = reached(graph, order, chosen)
        find_stays(graph, live, chosen, stays)
        for _ in range(_MOST_SWEEPS):
            change = 0.0
            for node in live[::-1]:
                value = settled[node]
                for edge in range(chosen[node, 0], chosen[node, 1]):
                    value += chances[edge] * values[targets[edge]]
                step = (value - values[node]) / (1 - stays[node])
                change, values[node] = max(change, abs(step)), values[node] + step
            if change < game.tolerance:
                break
    for choice, node in enumerate(choices):
        solution.policy[rung, other, choice] = chosen[node, 0] - spans[node, 0]
    for arrival in range(len(graph.arrivals)):
        solution.arrivals[rung, other, arrival] = values[graph.arrivals[arrival, 2]]
    solution.openings[rung, other] = values[0]


@compiled
def _wound_values(graph: Graph, order: Ints, injuries: Floats) -> Floats:
    """What each node has from its wounds."""
    wounds, starts, chances = graph.wounds, graph.wound_starts, graph.wound_chances
    values = np.zeros(len(starts) - 1)
    for node in order:
        value = 0.0
        for wound in range(starts[node], starts[node + 1]):
            value += chances[wound] * injuries[wounds[wound]]
        values[node] = value
    return values


@compiled
def _injury_values(game: Game, known: Floats, rung: int, other: int) -> Floats:
    """Injuries lead to pairs that are already solved."""
    injuries, arrivals, fates = game.graph.injuries, game.graph.arrivals, game.graph.fates
    (first_bands, first_rungs, _), (second_bands, second_rungs, _) = game.first, game.second
    lost, last = (game.first.lost[rung], game.second.lost[other]), (len(first_rungs), len(second_rungs))
    band, values = (first_bands[lost[0]], second_bands[lost[1]]), np.zeros(len(injuries))
    for injury in range(len(injuries)):
        arrival = injuries[injury, 1]
        hurt = arrivals[arrival, 0]
        after, value = lost[hurt] + injuries[injury, 0], float(hurt)
        if after < last[hurt]:
            lower = second_bands[after] if hurt else first_bands[after]
            value = (
                known[rung, second_rungs[after], arrival]
                if hurt
                else known[first_rungs[after], other, arrival]
            )
            if lower != band[hurt]:
                row = arrivals[arrival, 1]
                value += (fates[row, band[hurt], lower, 0] + fates[row, band[hurt], lower, 1]) * (
                    hurt - value
                )
        values[injury] = value
    return values
