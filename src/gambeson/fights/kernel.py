"""The battle's inner loop, compiled. It decides who faces whom and draws from the tables; it knows no rule."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Counts = NDArray[np.int64]

FRONT, WEAPON_SIDE, SHIELD_SIDE, REAR, VOLLEY = range(5)
NONE = -1
OUT, UNCONSCIOUS, DEAD = 7, 8, 9  # `Condition`'s numbers, which compiled code needs as plain constants


class Packed(NamedTuple):
    """`Tables` as arrays. Fighters who share a sheet and orders are one kind."""

    rows: Ints  # each row's first entry and its length
    keep: NDArray[np.uint32]  # Walker's alias method: one random number picks an outcome from any row
    alias: Ints
    outcomes: Ints
    attacks: Ints  # rows by kind, foe's kind, direction, foe's condition, own condition and shock
    approaches: Ints
    jolts: Ints  # shock afterwards, by jolt and shock before
    openings: Ints  # rows by kind and condition
    death: Ints  # rows by kind
    most_shock: Ints
    lives: Ints  # by kind: where its stretch of the next three starts, and its length
    reeling: Ints
    awake: NDArray[np.float64]
    death_checks: Ints


class Field(NamedTuple):
    kind: Ints  # by fighter
    side: Ints
    start: Ints  # his HP lost and his condition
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
    fates: Counts  # by fighter: disarmed, unconscious, dead, crippled
    casualties: Counts  # by side: the runs with each number out
    landings: Counts  # by row of harm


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
    state, bits = _next(state)
    entry = rows[row, 0] + _below(bits, rows[row, 1])
    return state, entry if np.uint32(bits) < keep[entry] else alias[entry]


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


@njit(nogil=True)
def fight(tables: Packed, field: Field, tally: Tally, seed: int, first_run: int, runs: int) -> None:
    """Add `runs` battles to `tally`. A run depends only on the seed and its own number."""
    (
        rows,
        keep,
        alias,
        outcomes,
        attacks,
        approaches,
        jolts,
        openings,
        death,
        most_shock,
        lives,
        reeling,
        awake,
        death_checks,
    ) = tables
    kinds, sides, start, order, first, frontage, is_wall, is_anchored, breaks_at, volleys, most_turns = field
    totals, fates, casualties, landings = tally
    count = len(kinds)
    lost, shock, condition, used, crippled, slot = np.zeros((6, count), np.int32)
    line = np.zeros((2, count), np.int32)  # each side's standing fighters; the first `frontage` of them fight
    standing = np.zeros(2, np.int32)

    for run in range(first_run, first_run + runs):
        _, state = _next(np.uint64(seed) * np.uint64(0xD1342543DE82EF95) + np.uint64(run))
        for man in range(count):
            lost[man], condition[man] = start[man, 0], start[man, 1]
            shock[man] = used[man] = crippled[man] = 0
            slot[man] = man - first[sides[man]]
            line[sides[man], slot[man]] = man
        standing[0], standing[1] = first[1], count - first[1]
        loser, turn, blows = NONE, 0, 0

        while loser == NONE and turn < volleys + most_turns:
            turn += 1
            for man in order:
                if condition[man] >= OUT:
                    continue
                kind, enemy, fallen, attacking = kinds[man], 1 - sides[man], NONE, False
                pain, shock[man], used[man] = shock[man], 0, 0

                stays_awake = awake[lives[kind, 0] + lost[man]]
                if stays_awake < 1:
                    state, bits = _next(state)
                    if (bits >> np.uint64(11)) * 2.0**-53 >= stays_awake:
                        condition[man], fallen = UNCONSCIOUS, man
                if fallen == NONE:
                    row = openings[kind, condition[man]]
                    entry = rows[row, 0]
                    if rows[row, 1] > 1:
                        state, entry = _draw(rows, keep, alias, row, state)
                    condition[man], attacking = outcomes[entry, 0], outcomes[entry, 1] != 0

                place, direction = NONE, VOLLEY
                if attacking and turn <= volleys:
                    state, bits = _next(state)
                    place = int(_below(bits, standing[enemy]))
                elif attacking and slot[man] < frontage[1 - enemy]:
                    width = min(standing[enemy], frontage[enemy])
                    holds_ends = is_anchored[enemy] != 0 and width == frontage[enemy]
                    place, direction = _facing(slot[man], width, is_wall[enemy] != 0, holds_ends)

                foe = line[enemy, max(place, 0)]
                foe_kind = kinds[foe]
                row = (
                    NONE
                    if place == NONE
                    else attacks[kind, foe_kind, direction, condition[foe], condition[man], pain]
                )
                if row != NONE:
                    blows += 1
                    state, entry = _draw(rows, keep, alias, row, state)
                    condition[man], used[man], row = (
                        outcomes[entry, 0],
                        outcomes[entry, 1],
                        outcomes[entry, 2],
                    )
                if row != NONE:
                    row = approaches[row, reeling[lives[foe_kind, 0] + lost[foe]], used[foe]]
                    state, entry = _draw(rows, keep, alias, row, state)
                    condition[foe], used[foe], row = (
                        outcomes[entry, 0],
                        outcomes[entry, 1],
                        outcomes[entry, 3],
                    )
                    if outcomes[entry, 2] != NONE:
                        condition[man] = outcomes[entry, 2]
                if row != NONE:
                    landings[row] += 1
                    state, entry = _draw(rows, keep, alias, row, state)
                    now, before = outcomes[entry, 0], lives[foe_kind, 0] + lost[foe]
                    lost[foe] += outcomes[entry, 1]
                    shock[foe] = min(jolts[outcomes[entry, 2], shock[foe]], most_shock[foe_kind])
                    crippled[foe] |= outcomes[entry, 3]
                    if lost[foe] >= lives[foe_kind, 1]:
                        now = DEAD
                    else:
                        for _ in range(death_checks[before + outcomes[entry, 1]] - death_checks[before]):
                            state, check = _draw(rows, keep, alias, death[foe_kind], state)
                            now = max(now, outcomes[check, 0])
                    condition[foe] = now
                    if now >= OUT:
                        fallen = foe

                if fallen != NONE:  # the last man steps into his place, so that nobody else changes opponent
                    side = sides[fallen]
                    standing[side] -= 1
                    last = line[side, standing[side]]
                    line[side, slot[fallen]], slot[last] = last, slot[fallen]
                    if first[side + 1] - first[side] - standing[side] >= breaks_at[side]:
                        loser = side
                        break

        totals[2 if loser == NONE else 1 - loser] += 1
        totals[3] += max(0, turn - volleys)
        totals[4] += blows
        for side in range(2):
            casualties[side, first[side + 1] - first[side] - standing[side]] += 1
        for man in range(count):
            if condition[man] >= OUT:
                fates[man, condition[man] - OUT] += 1
            fates[man, 3] += crippled[man]


with suppress(RuntimeError):  # with nowhere to keep the compiled code, it is compiled in each run
    fight.enable_caching()
