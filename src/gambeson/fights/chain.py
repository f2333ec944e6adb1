"""Solving a duel as a Markov chain. This knows no rule: only nodes, edges, and wounds.

HP only fall, so a pair of HP totals is never returned to. The chance of being at each node flows through the
pairs in order. Inside a pair it goes round and round, for as long as nobody is hurt.
"""

from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gambeson.fights.compiling import Floats, Ints, compiled, ints

_DUST = 1e-16  # a chance too small to follow
_MOST_ROUNDS = 20_000  # with nobody hurt; what is still going round after these is a draw


class Graph(NamedTuple):
    """The fight starts at node 0. A node with no edges and no wounds is an end."""

    watches: Ints  # by node: the fighter whose band of HP picks its edges
    spans: Ints  # by node and band: its edges, which hurt nobody
    targets: Ints  # by edge
    chances: Floats
    wound_starts: Ints  # by node
    wounds: Ints  # each one's injury and arrival
    wound_chances: Floats
    arrivals: Ints  # who is hurt; his row of `fates`; the next node; and the ends if he collapses, or dies
    fates: Floats  # by row, the band that he was in and the one that he is in: the chances of those two
    is_round: NDArray[np.bool_]  # by node: a round starts here. Every cycle has one such


def solve(graph: Graph, bands: tuple[Ints, Ints]) -> Floats:
    """The expected visits to each node. `bands` has each fighter's band, by the HP that he has lost."""
    before: dict[int, set[int]] = {node: set() for node in range(len(graph.watches))}
    is_round, targets = graph.is_round.tolist(), graph.targets.tolist()
    for node, spans in enumerate(graph.spans.tolist()):
        for target in targets[spans[0][0] : spans[-1][1]]:
            if not is_round[target]:
                before[target].add(node)
    return _flow(graph, ints(list(TopologicalSorter(before).static_order())), *bands)


@compiled
def _flow(graph: Graph, order: Ints, first: Ints, second: Ints) -> Floats:
    nodes, sizes = len(order), (len(first), len(second))
    total, visits, waiting = np.zeros(nodes), np.zeros(nodes), np.zeros(nodes)
    arriving = np.zeros((sizes[0] - 1, sizes[1] - 1, len(graph.arrivals)))
    stays, band = np.zeros(nodes), np.full(2, -1)
    waiting[0] = 1.0
    for lost in np.ndindex(sizes[0] - 1, sizes[1] - 1):
        if band[0] != first[lost[0]] or band[1] != second[lost[1]]:
            band[0], band[1] = first[lost[0]], second[lost[1]]
            _find_stays(graph, order, band, stays)
        for arrival, chance in enumerate(arriving[lost]):
            waiting[graph.arrivals[arrival, 2]] += chance
        _go_round(graph, order, band, stays, waiting, visits)

        for node in range(nodes):
            total[node] += visits[node]
            if visits[node] < _DUST:
                continue
            for wound in range(graph.wound_starts[node], graph.wound_starts[node + 1]):
                chance, arrival = visits[node] * graph.wound_chances[wound], graph.wounds[wound, 1]
                hurt = graph.arrivals[arrival, 0]
                after = min(lost[hurt] + graph.wounds[wound, 0], sizes[hurt] - 1)
                lower = second[after] if hurt else first[after]
                if lower != band[hurt]:
                    row = graph.arrivals[arrival, 1]
                    collapses, dies = (
                        graph.fates[row, band[hurt], lower, 0],
                        graph.fates[row, band[hurt], lower, 1],
                    )
                    total[graph.arrivals[arrival, 3]] += chance * collapses
                    total[graph.arrivals[arrival, 4]] += chance * dies
                    chance *= 1 - collapses - dies
                    if after == sizes[hurt] - 1:  # certain death, and so he was dead already
                        total[graph.arrivals[arrival, 4]] += chance
                        continue
                arriving[lost[0] if hurt else after, after if hurt else lost[1], arrival] += chance
    return total


@compiled
def _find_stays(graph: Graph, order: Ints, band: NDArray[np.int64], stays: Floats) -> None:
    """For the start of each round, the chance that the round leads straight back to it.

    It is found by following each node's likeliest quiet way to the next round. Too low a figure only slows things.
    """
    home, chances = np.full(len(order), -1), np.zeros(len(order))
    for node in order[::-1]:
        start, stop = graph.spans[node, band[graph.watches[node]]]
        best = 0.0
        for sums in (False, True):
            for edge in range(start, stop):
                target = graph.targets[edge]
                way = target if graph.is_round[target] else home[target]
                chance = graph.chances[edge] * (1.0 if graph.is_round[target] else chances[target])
                if sums and way == home[node]:
                    chances[node] += chance
                elif not sums and chance > best:
                    best, home[node] = chance, way
    for node in order:
        stays[node] = min(chances[node], 0.999) if home[node] == node else 0.0


@compiled
def _go_round(
    graph: Graph, order: Ints, band: NDArray[np.int64], stays: Floats, waiting: Floats, visits: Floats
) -> None:
    """Turn the chances that are waiting into expected visits. All the returns to a node are taken at once."""
    visits[:] = 0
    enough = max(_DUST, 1e-11 * waiting.sum())
    for _ in range(_MOST_ROUNDS):
        moved = 0.0
        for node in order:
            if abs(waiting[node]) < _DUST:
                continue
            chance = waiting[node] / (1 - stays[node])
            moved = max(moved, abs(chance))
            waiting[node] -= chance  # which its returns will make good
            visits[node] += chance
            side = band[graph.watches[node]]
            for edge in range(graph.spans[node, side, 0], graph.spans[node, side, 1]):
                waiting[graph.targets[edge]] += chance * graph.chances[edge]
        if moved < enough:
            break
    waiting[:] = 0
