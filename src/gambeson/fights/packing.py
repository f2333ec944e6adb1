"""Filling a battle's tables for every state that it can reach, and packing them into arrays."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, combinations

import numpy as np
from numpy.typing import NDArray

from gambeson import limits
from gambeson.chance import Chances
from gambeson.errors import reading
from gambeson.fights import kernel
from gambeson.fights.compiling import Floats, Ints, compiled, ints
from gambeson.fights.plans import Plan
from gambeson.fights.results import Progress
from gambeson.fights.tables import NONE, Blows, Corner, Outcome, Row

Front = tuple[int, int, int]  # the attacker's kind, the defender's, and the direction


class Packer:
    def __init__(self, corners: Sequence[Corner], plans: Mapping[Front, Plan]) -> None:
        self._corners, self._plans = corners, plans
        self.rows: list[Row] = []
        self.owners: list[int] = []  # by row: the kind whose states it leads to
        self.victims: list[int] = []  # by row: the kind that it strikes, or NONE
        self._blows = {
            front: Blows(plan, corners[front[0]], corners[front[1]], self.rows)
            for front, plan in plans.items()
        }
        self._state_rows: dict[tuple[int, Chances[int]], int] = {}

    def row_of(self, kind: int, states: Chances[int]) -> int:
        if (kind, states) not in self._state_rows:
            self._state_rows[kind, states] = len(self.rows)
            self.rows.append(
                Row([(Outcome(state, NONE, 0, NONE), chance) for state, chance in states.floats()])
            )
            self._claim(kind, NONE)
        return self._state_rows[kind, states]

    def pack(self, progress: Progress | None) -> kernel.Packed:
        """A pass may find new states and events. The tables are those of the first pass that finds none."""
        corners, sizes = self._corners, None
        bands = max(len(corner.band_hp) for corner in corners)
        turn_starts, falls = (
            np.zeros((len(corners), bands), np.int32),
            np.zeros((len(corners), bands, bands), np.int32),
        )
        for kind, corner in enumerate(corners):
            for band, lower in combinations(range(len(corner.band_hp)), 2):
                turn_starts[kind, band], falls[kind, band, lower] = (
                    corner.turn_starts(band),
                    corner.falls(band, lower),
                )
        while sizes != (sizes := [(len(each.states), len(each.events)) for each in corners]):
            own = [self._own_tables(kind, bands) for kind in range(len(corners))]
            blows = {}
            for done, front in enumerate(self._blows, start=1):
                blows[front] = self._blow_rows(front)
                if progress:
                    progress(done / len(self._blows))

        offsets = list(accumulate((len(each.states) for each in corners), initial=0))
        attacks, flat = np.full((offsets[-1], len(corners), kernel.VOLLEY + 1), NONE, np.int32), [NONE]
        for (kind, foe, direction), by_state in blows.items():
            for state, rows in by_state.items():
                attacks[offsets[kind] + state, foe, direction] = len(flat)
                flat += rows
        states, after, footings = ([row for tables in own for row in tables[n]] for n in range(3))
        return kernel.Packed(
            *self._row_arrays(offsets),
            states=ints(states),
            after=_padded(after),
            attacks=attacks,
            blows=ints(flat),
            footings=_padded(footings),
            bands=_padded([each.band_at for each in corners]),
            most_lost=ints([len(each.band_at) - 1 for each in corners]),
            turn_starts=turn_starts,
            falls=falls,
        )

    def _own_tables(self, kind: int, bands: int) -> tuple[list[list[int]], ...]:
        """For each of his states: its facts, its row after each event, and its footing in each band."""
        corner = self._corners[kind]
        facts, after, footings = [], [], []
        for number, state in enumerate(corner.states):  # which grows as it is read
            defeat = corner.defeat(number)
            is_acting = state.is_acting and defeat is None
            alone = self.row_of(kind, corner.alone(number)) if is_acting else NONE
            facts.append([is_acting, NONE if defeat is None else defeat, corner.is_maimed(number), alone])
            events = range(0 if is_acting else len(corner.events))
            after.append([self.row_of(kind, corner.after(number, event)) for event in events])
            is_target = not is_acting and defeat is None
            footings.append(
                [corner.seen(number, band) for band in range(len(corner.band_hp) - 1) if is_target]
            )
        return facts, after, footings

    def _blow_rows(self, front: Front) -> dict[int, list[int]]:
        own, foe = self._corners[front[0]], self._corners[front[1]]
        with reading(own.contender.fighter.name):
            rows = {
                state: [self._blows[front].row(state, seen) for seen in range(len(foe.footings))]
                for state in range(len(own.states))
                if own.attacks(state)
            }
        self._claim(front[0], front[1])
        return rows

    def _claim(self, owner: int, victim: int) -> None:
        new = len(self.rows) - len(self.owners)
        self.owners += [owner] * new
        self.victims += [victim] * new

    def _row_arrays(self, offsets: list[int]) -> tuple[Ints, NDArray[np.uint32], Ints, Ints]:
        lengths = ints([len(row.outcomes) for row in self.rows])
        rows = ints(np.stack([np.cumsum(lengths) - lengths, lengths], axis=1))
        outcomes = np.array([outcome for row in self.rows for outcome, _ in row.outcomes], np.int64)
        outcomes[:, 0] += np.repeat(np.array(offsets)[self.owners], lengths) * (outcomes[:, 0] != NONE)
        outcomes[:, 2] = np.minimum(outcomes[:, 2], limits.FIGURE)
        chances = np.array([chance for row in self.rows for _, chance in row.outcomes])
        return rows, *_alias_tables(rows, chances), ints(outcomes)


def _padded(rows: Sequence[Sequence[int]]) -> Ints:
    table = np.zeros((len(rows), max(map(len, rows))), np.int32)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


@compiled
def _alias_tables(rows: Ints, chances: Floats) -> tuple[NDArray[np.uint32], Ints]:
    """For each entry: the chance in 2**32 of keeping it when it is picked, and the entry to take otherwise."""
    keep, alias = np.zeros(len(chances), np.uint32), np.arange(len(chances), dtype=np.int32)
    for start, size in rows:
        shares = chances[start : start + size] * size
        short, tall = [n for n in range(size) if shares[n] < 1], [n for n in range(size) if shares[n] >= 1]
        while short and tall:
            low, high = short.pop(), tall[-1]
            keep[start + low], alias[start + low] = shares[low] * 2.0**32, start + high
            shares[high] -= 1 - shares[low]
            if shares[high] < 1:
                short.append(tall.pop())
    return keep, alias
