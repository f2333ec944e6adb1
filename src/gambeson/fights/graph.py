"""A duel as a graph, walked out of its tables from the opening. HP are not in it: `chain` adds those."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from gambeson.chance import Chances
from gambeson.exact.tables import NONE, Numbering
from gambeson.fights import chain
from gambeson.fights.compiling import Floats, ints
from gambeson.fights.corner import Corner, Defeat, PlannedBlows

States = tuple[int, int]
Edges = dict[int, float]


class Kind(IntEnum):
    TURN = 0  # his turn is about to start
    ACTION = 1
    BLOW = 2  # part way through one
    END = 3


class Node(NamedTuple):
    kind: Kind
    actor: int  # at an end, the loser
    states: States  # at an end, whether each is maimed
    detail: int = NONE  # a blow's next row, or the defeat


class DuelGraph:
    def __init__(self, corners: Sequence[Corner], blows: Sequence[PlannedBlows], opener: int) -> None:
        self._corners, self._blows, self._rows, self.opener = corners, blows, corners[0].tables.rows, opener
        self.nodes = Numbering[Node]()
        self._arrivals = Numbering[
            tuple[int, int, int]
        ]()  # who was hurt, his state, and the node that follows
        self._variants: list[list[Edges]] = []  # by node, then by the band of the fighter whom it watches
        self._wounds: list[
            dict[tuple[int, int], float]
        ] = []  # by node: the chance of each injury and arrival

    def walk(self, opening: States, most_nodes: int) -> bool:
        """Find every node. Returns false, early, if there are too many."""
        self.nodes.number(Node(Kind.TURN, self.opener, opening))
        for node in self.nodes:
            self._wounds.append(defaultdict(float))
            self._variants.append(self._edges(node))
            if len(self._arrivals) > most_nodes:
                return False
        return True

    def _edges(self, node: Node) -> list[Edges]:
        actor, states = node.actor, node.states
        own, foe = self._corners[actor], self._corners[1 - actor]
        if node.kind is Kind.END:
            return [{}]
        if node.kind is Kind.BLOW:
            return [self._part_of_blow(node)]
        if node.kind is Kind.TURN:
            starts = (own.after(states[actor], own.turn_starts(band)) for band in range(len(own.band_hp) - 1))
            return [self._onward(node, chances) for chances in starts]
        if own.preparation(states[actor]):
            return [self._onward(node, own.alone(states[actor]))]
        seen = (foe.seen(states[1 - actor], band) for band in range(len(foe.band_hp) - 1))
        rows = (self._blows[actor].row(states[actor], each) for each in seen)
        return [{self.nodes.number(Node(Kind.BLOW, actor, states, row)): 1.0} for row in rows]

    def _onward(self, node: Node, own_states: Chances[int]) -> Edges:
        edges: Edges = defaultdict(float)
        for state, chance in own_states.floats():
            edges[self._next(node.actor, state, node.states[1 - node.actor])] += chance
        return edges

    def _part_of_blow(self, node: Node) -> Edges:
        actor, edges = node.actor, defaultdict[int, float](float)
        foe, before = self._corners[1 - actor], node.states[1 - actor]
        for outcome, chance in self._rows[node.detail].floats():
            own = node.states[actor] if outcome.actor == NONE else outcome.actor
            for state, share in (
                [(before, 1.0)] if outcome.event == NONE else foe.after(before, outcome.event).floats()
            ):
                after = self._next(actor, own, state, outcome.then)
                if outcome.injury:
                    arrival = self._arrivals.number((1 - actor, state, after))
                    self._wounds[-1][outcome.injury, arrival] += chance * share
                else:
                    edges[after] += chance * share
        return edges

    def _next(self, actor: int, own: int, foe: int, row: int = NONE) -> int:
        states = (foe, own) if actor else (own, foe)
        if row != NONE:
            return self.nodes.number(Node(Kind.BLOW, actor, states, row))
        for loser in (1 - actor, actor):
            if (how := self._corners[loser].defeat(states[loser])) is not None:
                maimed = self._corners[0].is_maimed(states[0]), self._corners[1].is_maimed(states[1])
                return self.nodes.number(Node(Kind.END, loser, maimed, how))
        if self._corners[actor].is_acting(own):
            return self.nodes.number(Node(Kind.ACTION, actor, states))
        return self.nodes.number(Node(Kind.TURN, 1 - actor, states))

    def arrays(self) -> chain.Graph:
        bands = max(len(corner.band_hp) for corner in self._corners)
        ends = [self._ends_after(*arrival) for arrival in self._arrivals]
        self._variants += [[{}]] * (len(self.nodes) - len(self._variants))
        self._wounds += [{}] * (len(self.nodes) - len(self._wounds))
        edges = [each for variants in self._variants for each in variants]
        first = iter(accumulate(map(len, edges), initial=0))
        spans = [
            [(start := next(first), start + len(each)) for each in variants] for variants in self._variants
        ]
        fates = Numbering[tuple[int, int]]()
        arrivals = [(hurt, fates.number((hurt, state)), node) for hurt, state, node in self._arrivals]
        return chain.Graph(
            watches=ints([node.actor ^ (node.kind is Kind.ACTION) for node in self.nodes]),
            spans=ints([each + each[-1:] * (bands - len(each)) for each in spans]),
            targets=ints([node for each in edges for node in each]),
            chances=np.array([chance for each in edges for chance in each.values()]),
            wound_starts=ints(list(accumulate(map(len, self._wounds), initial=0))),
            wounds=ints([wound for each in self._wounds for wound in each]).reshape(-1, 2),
            wound_chances=np.array([chance for each in self._wounds for chance in each.values()], float),
            arrivals=ints([(*each, *end) for each, end in zip(arrivals, ends, strict=True)]).reshape(-1, 5),
            fates=np.array([self._fates(*each, bands) for each in fates], float).reshape(-1, bands, bands, 2),
            is_round=np.array([node.kind is Kind.TURN and node.actor == self.opener for node in self.nodes]),
        )

    def _ends_after(self, hurt: int, state: int, node: int) -> list[int]:
        """Where it ends if the HP that he lost knock him out, and if they kill him."""
        after = self.nodes[node]
        maimed = after.states
        if after.kind is not Kind.END:
            maimed = self._corners[0].is_maimed(maimed[0]), self._corners[1].is_maimed(maimed[1])
        return [
            self.nodes.number(Node(Kind.END, hurt, maimed, how)) for how in (Defeat.UNCONSCIOUS, Defeat.DEAD)
        ]

    def _fates(self, hurt: int, state: int, bands: int) -> Floats:
        """By the band that he falls from and the one that he falls to: the chances of each of those."""
        corner, fates = self._corners[hurt], np.zeros((bands, bands, 2))
        for band in range(len(corner.band_hp)):
            found = Chances.certain(state)
            for lower in range(band + 1, len(corner.band_hp)):
                found = found.then(partial(corner.fallen, lower))
                for after, chance in found.floats():
                    if after != state and (how := corner.defeat(after)):
                        fates[band, lower, how - Defeat.UNCONSCIOUS] += chance
        return fates
