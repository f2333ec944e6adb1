"""Solving a duel as a Markov chain.

HP only fall, so a pair of HP totals is never returned to. The chance of being in each state flows through
the pairs in order of total injury, with one small linear solve inside each pair for the turns that hurt nobody.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

_THREADS = ThreadpoolController()

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

# Moves that put the foe out lead to these, in place of a state.
DISARMED, UNCONSCIOUS, DEAD = -1, -2, -3


class Side(NamedTuple):
    """One fighter's tables. His states are what matters, apart from HP, as his turn starts; the fight starts in 0."""

    # By the HP that he has lost. Past the end he is dead.
    awake: Floats
    reeling: Ints
    death_checks: Ints
    passes: float  # one death check, and fights on
    lives: float  # passes it, or only collapses
    # His turn: the chance of each move, by whether the foe is reeling and by his own state
    moves: Floats
    injury: Ints  # by move
    leads_to: Ints  # by move: the foe's state, or how the foe is out. No two moves have the same of both
    cripples: Floats  # by reeling and state


class Solution(NamedTuple):
    ends: Floats  # for each side, the chance that he ends disarmed, unconscious and dead
    crippled: Floats
    draw: float
    rounds: float


def solve(first: Side, second: Side) -> Solution:
    # The matrices are small, so more threads only wait for each other; on a busy machine, for a long time.
    with _THREADS.limit(limits=1, user_api="blas"):
        return _solve(first, second)


def _solve(first: Side, second: Side) -> Solution:
    sides = (first, second)
    sizes = len(first.awake), len(second.awake)
    # waiting[n][his HP lost, the foe's, his state]: the chance of arriving there as his turn starts
    waiting = [np.zeros((sizes[n], sizes[1 - n], sides[n].moves.shape[1])) for n in (0, 1)]
    waiting[0][0, 0, 0] = 1
    quiet = [_quiet_moves(sides[n], waiting[1 - n].shape[2]) for n in (0, 1)]

    @cache
    def lull(awake: tuple[float, float], reeling: tuple[int, int]) -> _Lull:
        moves, can_leave = zip(
            *((matrix[reeling[1 - n]], more[reeling[1 - n]]) for n, (matrix, more) in enumerate(quiet)),
            strict=True,
        )
        return _Lull([awake[n] * moves[n] for n in (0, 1)], [can_leave[n] | (awake[n] < 1) for n in (0, 1)])

    ends, crippled, draw, rounds = np.zeros((2, 3)), np.zeros(2), 0.0, 0.0

    for total in range(sum(sizes) - 1):
        mine = np.arange(max(0, total - sizes[1] + 1), min(total + 1, sizes[0]))
        lost = (mine, total - mine)
        visits = [waiting[n][lost[n], lost[1 - n]] for n in (0, 1)]
        keys = np.stack(
            [first.awake[lost[0]], second.awake[lost[1]], first.reeling[lost[0]], second.reeling[lost[1]]],
            axis=1,
        )
        starts = [0, *(np.flatnonzero((keys[1:] != keys[:-1]).any(axis=1)) + 1), len(mine)]
        for start, stop in pairwise(starts):
            key = keys[start]
            draw += lull((key[0], key[1]), (int(key[2]), int(key[3]))).pass_through(
                [each[start:stop] for each in visits]
            )
        rounds += visits[0].sum()

        for n, (side, foe) in enumerate((sides, sides[::-1])):
            acting = visits[n] * side.awake[lost[n], None]
            ends[n, 1] += (visits[n] - acting).sum()
            flow = np.empty((len(mine), len(side.injury)))
            for reeling, moves in enumerate(side.moves):
                rows = foe.reeling[lost[1 - n]] == reeling
                flow[rows] = acting[rows] @ moves
                crippled[1 - n] += acting[rows].sum(axis=0) @ side.cripples[reeling]
            ends[1 - n] += _land(flow, side, foe, lost[n], lost[1 - n], waiting[1 - n])
    return Solution(ends, crippled, float(draw), float(rounds))


def _land(flow: Floats, side: Side, foe: Side, own_lost: Ints, foe_lost: Ints, waiting: Floats) -> Floats:
    """Send each move that hurts on to the foe's turn. Returns what ends the fight: disarmed, unconscious, dead."""
    size = len(foe.awake)
    after = foe_lost[:, None] + side.injury
    checks = foe.death_checks[np.minimum(after, size - 1)] - foe.death_checks[foe_lost, None]
    powers = np.arange(checks.max() + 1)
    can_live = flow * ((after < size) & (side.leads_to != DEAD))
    alive = can_live * (foe.lives**powers)[checks]
    conscious = can_live * (foe.passes**powers)[checks] * (side.leads_to != UNCONSCIOUS)
    pairs, moves = np.nonzero(conscious * ((side.injury > 0) & (side.leads_to >= 0)))
    waiting[after[pairs, moves], own_lost[pairs], side.leads_to[moves]] += conscious[pairs, moves]
    return np.array(
        [conscious[:, side.leads_to == DISARMED].sum(), (alive - conscious).sum(), (flow - alive).sum()]
    )


def _quiet_moves(side: Side, foe_states: int) -> tuple[Floats, NDArray[np.bool_]]:
    """By reeling: the chance of going from each state to each of the foe's unhurt; and which can do more."""
    is_quiet = (side.injury == 0) & (side.leads_to >= 0)
    matrix = np.zeros((*side.moves.shape[:2], foe_states))
    matrix[:, :, side.leads_to[is_quiet]] = side.moves[:, :, is_quiet]
    return matrix, np.asarray((side.moves[:, :, ~is_quiet] > 0).any(axis=2))


class _Lull:
    """The turns that pass at one pair of HP totals before anyone is hurt."""

    def __init__(self, quiet: Sequence[Floats], can_leave: Sequence[NDArray[np.bool_]]) -> None:
        free, count = list(can_leave), -1
        while count != (count := sum(int(each.sum()) for each in free)):
            free = [free[n] | (quiet[n] @ free[1 - n] > 0) for n in (0, 1)]
        self._stuck = [~each for each in free]  # from these nobody can ever be hurt: a draw
        self._there, self._back = (quiet[n] * free[n][:, None] for n in (0, 1))
        self._repeat = np.linalg.inv(np.eye(len(self._there)) - self._there @ self._back)

    def pass_through(self, visits: Sequence[Floats]) -> float:
        """Turn chances of arriving into expected visits, in place. Returns the chance of being stuck for good."""
        first, second = visits
        first[:] = (first + second @ self._back) @ self._repeat
        second += first @ self._there
        stuck = sum(float(each[:, mask].sum()) for each, mask in zip(visits, self._stuck, strict=True))
        for each, mask in zip(visits, self._stuck, strict=True):
            each[:, mask] = 0
        return stuck
