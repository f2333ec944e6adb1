"""A duel's graph with both sides' best choices in it: what comes of them, and what each is worth."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple, cast

import numpy as np

from gambeson import limits
from gambeson.fights import chain, induction
from gambeson.fights.chain import Flow, Ladder
from gambeson.fights.compiling import Ints, ints
from gambeson.fights.graph import DuelGraph, Kind, Node
from gambeson.fights.induction import Game, Solution
from gambeson.model.action import Action, Reply
from gambeson.model.state import State

_WORK = 160_000_000  # edges times pairs of HP, for which choices are made at every HP
_SMALL = 20_000  # edges, up to which everything is worked out to the last digit


class Taken(NamedTuple):
    """A move that best play makes."""

    actor: int
    move: Action
    own: State
    foe: State
    times: float  # in a duel, on average


class BestPlay:
    def __init__(self, graph: DuelGraph, lost: tuple[int, int]) -> None:
        """`lost` has the HP that each has lost at the start."""
        self.graph, self._lost, (arrays, self._moves) = graph, lost, graph.arrays()
        self._bands = [
            ints(corner.band_at[start:]) for corner, start in zip(graph.corners, lost, strict=True)
        ]
        self._is_small = graph.size < _SMALL
        sense = [
            (1 - 2 * node.actor) * {Kind.ACTION: 1, Kind.REPLY: -1}.get(node.kind, 0) for node in graph.nodes
        ]
        self._game = induction.Game(
            arrays,
            chain.in_order(arrays),
            np.array(sense, np.int8),
            np.array([node.kind is Kind.END and node.actor for node in graph.nodes], float),
            np.zeros(len(arrays.targets), np.bool_),
            *self._ladders(_WORK),
            tolerance=1e-13 if self._is_small else 1e-5,
        )
        self._choice = {node: n for n, node in enumerate(arrays.choices.tolist())}
        self.has_choices = bool((np.ptp(arrays.spans[arrays.choices], axis=2) > 1).any())

    def _ladders(self, work: int) -> tuple[Ladder, Ladder]:
        """Where there is too much to do, HP below 0 are taken in steps, and then the others too."""
        above = [
            corner.band_hp[0] - start for corner, start in zip(self.graph.corners, self._lost, strict=True)
        ]
        for step, is_fine in _steps():
            first, second = (
                chain.ladder(bands, step, hp * is_fine) for bands, hp in zip(self._bands, above, strict=True)
            )
            if len(first.lost) * len(second.lost) * self.graph.size <= work:
                break
        return first, second

    @cached_property
    def solution(self) -> Solution:
        return induction.solve(self._game)

    @cached_property
    def flow(self) -> Flow:
        """Whatever steps the choices were made in, this counts every HP."""
        game, dust = self._game, 1e-17 if self._is_small else 1e-10 if self.has_choices else 1e-13
        if self.has_choices:
            return chain.follow(game.graph, game.order, (game.first, game.second), self.solution.policy, dust)
        first, second = (chain.ladder(bands, len(bands)) for bands in self._bands)
        return chain.follow(game.graph, game.order, (first, second), dust=dust)

    @property
    def rounds(self) -> float:
        return float(self.flow.visits[self._game.graph.is_round].sum())

    def ends(self) -> Iterator[tuple[Node, float]]:
        return (
            (node, chance)
            for node, chance in zip(self.graph.nodes, self.flow.visits.tolist(), strict=True)
            if node.kind is Kind.END
        )

    def openings(self) -> Iterator[tuple[int, int, float]]:
        """The first fighter's chance to win from the opening, at each pair of HP above 0."""
        first, second = (
            [
                (rung, hp)
                for rung, lost in enumerate(ladder.lost.tolist())
                if (hp := corner.band_hp[0] - start - lost) > 0
            ]
            for ladder, corner, start in zip(
                (self._game.first, self._game.second), self.graph.corners, self._lost, strict=True
            )
        )
        return (
            (own, foe, float(self.solution.openings[row, column]))
            for (row, own), (column, foe) in product(first, second)
        )

    def taken(self) -> Iterator[Taken]:
        """The moves that open a turn."""
        corners = self.graph.corners
        for edge in np.flatnonzero(self.flow.taken > 1e-7).tolist():
            _, actor, states, *_ = node = self.graph.nodes[self._owners[edge]]
            own, foe = corners[actor].at(states[actor]), corners[1 - actor].at(states[1 - actor])
            if node.kind is Kind.ACTION and not own.acted:
                yield Taken(
                    actor,
                    cast(Action, self._move(edge)),
                    own,
                    foe,
                    float(self.flow.taken[edge]),
                )

    def cost_of_barring(self, actor: int, is_barred: Callable[[Action], bool]) -> float:
        """How much his chance to win falls without some moves, when both sides make the best of that."""
        graph, starts = self.graph, np.unique(self._game.graph.spans)
        is_his = np.array([node.kind is Kind.ACTION and node.actor == actor for node in graph.nodes])
        verdicts = np.array([not isinstance(move, Reply) and is_barred(move) for move in graph.moves])
        barred = is_his[self._owners] & verdicts[self._moves]
        barred &= ~np.repeat(
            np.logical_and.reduceat(barred, starts[:-1]), np.diff(starts)
        )  # he must do something
        if not barred.any():
            return 0.0
        value = induction.solve(self._rough._replace(barred=barred)).openings[0, 0]
        return max(0.0, float(self.rough_value - value) * (1 - 2 * actor))

    @cached_property
    def rough_value(self) -> float:
        return float(induction.solve(self._rough).openings[0, 0])

    @cached_property
    def _rough(self) -> Game:
        first, second = self._ladders(_WORK // 8)
        return self._game._replace(first=first, second=second, tolerance=max(1e-6, self._game.tolerance * 10))

    def choice(self, node: Node, hp: Sequence[int]) -> tuple[Action | Reply, Node] | None:
        """What is chosen there, and where it leads. None if the graph never comes to it."""
        if (number := self.graph.nodes.find(node)) is None or number not in self._choice:
            return None
        start, _ = self._span(number, hp)
        edge = start + int(self.solution.policy[(*self._rungs(hp), self._choice[number])])
        return self._move(edge), self.graph.nodes[self._game.graph.targets[edge]]

    def ranking(self, node: Node, hp: Sequence[int]) -> list[tuple[Action, float]] | None:
        """Each move there with its maker's chance to win, the best first."""
        if (number := self.graph.nodes.find(node)) is None:
            return None
        values = induction.values_at(self._game, self.solution, self._rungs(hp))
        found = [
            (cast(Action, self._move(edge)), float(abs(node.actor - values[self._game.graph.targets[edge]])))
            for edge in range(*self._span(number, hp))
        ]
        return sorted(found, key=lambda each: -round(each[1], 12))

    def _move(self, edge: int) -> Action | Reply:
        move: Action | Reply = self.graph.moves[self._moves[edge]]
        return move

    def _places(self, hp: Sequence[int]) -> list[int]:
        lost = (
            corner.lost(each) - start
            for corner, each, start in zip(self.graph.corners, hp, self._lost, strict=True)
        )
        return [max(0, min(each, len(bands) - 2)) for each, bands in zip(lost, self._bands, strict=True)]

    def _rungs(self, hp: Sequence[int]) -> tuple[int, int]:
        first, second = self._places(hp)
        return int(self._game.first.rungs[first]), int(self._game.second.rungs[second])

    def _span(self, number: int, hp: Sequence[int]) -> list[int]:
        watched = self._game.graph.watches[number]
        span: list[int] = self._game.graph.spans[
            number, self._bands[watched][self._places(hp)[watched]]
        ].tolist()
        return span

    @cached_property
    def _owners(self) -> Ints:
        """The node of each edge."""
        return ints(
            np.searchsorted(
                self._game.graph.spans[:, :, 1].max(axis=1),
                np.arange(len(self._game.graph.targets)),
                side="right",
            )
        )


def _steps() -> Iterator[tuple[int, bool]]:
    yield from ((step, True) for step in (1, 2, 3, 4, 6, 10, limits.FIGHT_HP))
    yield from ((round(1.4**power), False) for power in range(2, 24))
