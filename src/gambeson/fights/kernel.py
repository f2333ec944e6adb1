"""The battle's inner loop, compiled. It decides who faces whom and draws from the tables; it knows no rule."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from gambeson.fights.compiling import Ints, compiled
from gambeson.fights.tables import NONE

Counts = NDArray[np.int64]

FRONT, WEAPON_SIDE, SHIELD_SIDE, REAR, VOLLEY = range(5)
ACTOR, DEFEAT, IS_MAIMED, ALONE = range(4)  # the columns of `Packed.states`
UNKNOWN, WANTED = -2, -3  # in place of a row


class Packed(NamedTuple):
    """The tables as arrays. Fighters who share a sheet and orders are one kind; no two kinds share a state."""

    rows: Ints  # each row's first entry, its length, and the shield's blows and damage
    keep: NDArray[np.uint32]  # Walker's alias method: one random number picks an entry from any row
    alias: Ints
    outcomes: Ints  # by entry. In a row of states, only the first column counts
    states: Ints
    footings: Ints  # by state and band
    after: Ints  # a row of states, by state and event
    blows: Ints  # a row, by actor, direction and the foe's footing
    bands: Ints  # by kind and HP lost
    most_lost: Ints  # by kind
    turn_starts: Ints  # an event, by kind and band
    falls: Ints  # an event, by kind and the two bands


class Field(NamedTuple):
    kind: Ints  # by fighter
    side: Ints
    start: Ints  # his HP lost, and a row of states
    order: Ints  # the fighters, in turn order
    # By side, and a third entry for the end: its fighters' numbers run from here, front rank first.
    first: Ints
    frontage: Ints
    is_wall: Ints
    is_anchored: Ints
    breaks_at: Ints  # fighters out
    volleys: int
    most_turns: int


class Tally(NamedTuple):
    totals: Counts  # wins for each side, draws, turns and blows
    fates: Counts  # by fighter: each kind of defeat, and being maimed
    casualties: Counts  # by side: the runs with each number out
    shielding: Counts  # by side: blows and damage


@njit(inline="always")
def _next(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """SplitMix64: the new state, and 64 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@njit(inline="always")
def _below(bits: np.uint64, count: int) -> np.int64:
    return np.int64(((bits >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32))


@njit(inline="always")
def _draw(
    rows: Ints, keep: NDArray[np.uint32], alias: Ints, row: int, state: np.uint64
) -> tuple[np.uint64, int]:
    if rows[row, 1] == 1:
        return state, rows[row, 0]
    state, bits = _next(state)
    entry = rows[row, 0] + _below(bits, rows[row, 1])
    return state, entry if np.uint32(bits) < keep[entry] else alias[entry]


@njit(inline="always")
def _happen(
    rows: Ints, keep: NDArray[np.uint32], alias: Ints, outcomes: Ints, after: Ints,
    state: int, event: int, random: np.uint64, wants: int,
) -> tuple[np.uint64, int, int]:  # fmt: skip
    """Draw his state after an event. If that is not yet known, he stays as he is, and it is wanted."""
    row = after[state, event]
    if row < 0:
        after[state, event] = WANTED
        return random, state, wants + 1
    random, entry = _draw(rows, keep, alias, row, random)
    return random, outcomes[entry, 0], wants


@njit(inline="always")
def _facing(slot: int, width: int, is_wall: bool, holds_ends: bool) -> tuple[int, int]:
    """The place in the enemy's line that the man at `slot` strikes, and from where; NONE if he must wait."""
    if slot < width:
        return slot, FRONT
    if not is_wall:  # up to four on one
        return (slot % width, slot // width) if slot < 4 * width else (NONE, FRONT)
    extra = slot - width  # only a wall's two ends can be reached, from the side and from behind
    if holds_ends or extra >= 4:
        return NONE, FRONT
    return (width - 1) * (extra % 2), REAR if extra >= 2 else WEAPON_SIDE + extra


@njit(inline="always")
def _fall(man: int, side: int, line: Ints, slot: Ints, standing: Ints) -> None:
    """The last man steps into his place, so that nobody else changes opponent."""
    standing[side] -= 1
    last = line[side, standing[side]]
    line[side, slot[man]], slot[last] = last, slot[man]


@compiled
def fight(tables: Packed, field: Field, tally: Tally, seed: int, runs: Counts) -> Counts:
    """Add these battles to `tally`. A run depends only on the seed and its own number.

    One that comes to an unknown entry marks it as wanted and counts for nothing. Those are returned.
    """
    # Numba is slow to reach an array through a tuple, so they are taken out once.
    rows, keep, alias, outcomes, states, footings, after, blows, bands, most_lost, turn_starts, falls = tables
    kinds, sides, start, order, first, frontage, is_wall, is_anchored, breaks_at, volleys, most_turns = field
    totals, fates, casualties, shielding = tally
    count, sizes = len(kinds), first[1:] - first[:-1]
    lost, band, state, slot = np.zeros((4, count), np.int32)
    line = np.zeros((2, count), np.int32)  # each side's standing fighters; the first `frontage` of them fight
    standing, shielded = np.zeros(2, np.int32), np.zeros((2, 2), np.int64)
    is_void = np.zeros(len(runs), np.bool_)

    for number, run in enumerate(runs):
        _, random = _next(np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(run))
        standing[0] = standing[1] = shielded[0, 0] = shielded[0, 1] = shielded[1, 0] = shielded[1, 1] = 0
        for man in range(count):
            random, entry = _draw(rows, keep, alias, start[man, 1], random)
            lost[man], band[man], state[man] = (
                start[man, 0],
                bands[kinds[man], start[man, 0]],
                outcomes[entry, 0],
            )
            if states[state[man], DEFEAT] == NONE:
                slot[man] = standing[sides[man]]
                line[sides[man], slot[man]] = man
                standing[sides[man]] += 1
        loser = (
            0
            if sizes[0] - standing[0] >= breaks_at[0]
            else 1
            if sizes[1] - standing[1] >= breaks_at[1]
            else NONE
        )
        turn = struck = wants = 0

        while loser == NONE and turn < volleys + most_turns and not wants:
            turn += 1
            for man in order:
                if states[state[man], DEFEAT] != NONE:
                    continue
                side, enemy = sides[man], 1 - sides[man]
                event = turn_starts[kinds[man], band[man]]
                random, own, wants = _happen(
                    rows, keep, alias, outcomes, after, state[man], event, random, wants
                )

                while states[own, ACTOR] != NONE and loser == NONE:
                    place, direction = NONE, VOLLEY
                    if turn <= volleys:
                        random, bits = _next(random)
                        place = int(_below(bits, standing[enemy]))
                    elif slot[man] < frontage[side]:
                        width = min(standing[enemy], frontage[enemy])
                        holds_ends = is_anchored[enemy] != 0 and width == frontage[enemy]
                        place, direction = _facing(slot[man], width, is_wall[enemy] != 0, holds_ends)
                    foe = line[enemy, max(place, 0)]
                    kind = kinds[foe]
                    actor, seen = states[own, ACTOR], footings[state[foe], band[foe]]
                    row = NONE if place == NONE else blows[actor, direction, seen]
                    if row < NONE:
                        blows[actor, direction, seen], row, wants = WANTED, NONE, wants + 1
                    struck += row != NONE
                    row = states[own, ALONE] if row == NONE else row

                    while row != NONE:
                        shielded[enemy, 0] += rows[row, 2]
                        shielded[enemy, 1] += rows[row, 3]
                        random, entry = _draw(rows, keep, alias, row, random)
                        event, injury, row = outcomes[entry, 1], outcomes[entry, 2], outcomes[entry, 3]
                        own = own if outcomes[entry, 0] == NONE else outcomes[entry, 0]
                        if event != NONE:
                            random, state[foe], wants = _happen(
                                rows, keep, alias, outcomes, after, state[foe], event, random, wants
                            )
                        if injury:
                            lost[foe] = min(lost[foe] + injury, most_lost[kind])
                            was, band[foe] = band[foe], bands[kind, lost[foe]]
                            if was != band[foe]:
                                event = falls[kind, was, band[foe]]
                                random, state[foe], wants = _happen(
                                    rows, keep, alias, outcomes, after, state[foe], event, random, wants
                                )
                    if states[state[foe], DEFEAT] != NONE:
                        _fall(foe, enemy, line, slot, standing)
                        loser = enemy if sizes[enemy] - standing[enemy] >= breaks_at[enemy] else NONE

                state[man] = own
                if states[own, DEFEAT] != NONE:
                    _fall(man, side, line, slot, standing)
                    loser = (
                        side if loser == NONE and sizes[side] - standing[side] >= breaks_at[side] else loser
                    )
                if loser != NONE:
                    break

        if wants:
            is_void[number] = True
            continue
        shielding += shielded
        totals[2 if loser == NONE else 1 - loser] += 1
        totals[3] += max(0, turn - volleys)
        totals[4] += struck
        for side in range(2):
            casualties[side, sizes[side] - standing[side]] += 1
        for man in range(count):
            if states[state[man], DEFEAT] != NONE:
                fates[man, states[state[man], DEFEAT]] += 1
            fates[man, 3] += states[state[man], IS_MAIMED]
    return runs[is_void]
