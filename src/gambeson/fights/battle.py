"""Two sides, fought many times over on the tables."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate, islice, product
from math import ceil
from typing import NamedTuple

import numpy as np

from gambeson import limits
from gambeson.chance import Chances
from gambeson.errors import reading
from gambeson.exact.matchup import Matchup
from gambeson.fights import kernel
from gambeson.fights.duel import Fortune, Progress
from gambeson.fights.model import ATTACKING, FIGHTING, Condition, condition_of
from gambeson.fights.plans import Contender, Planner, armed_against, check_fit_to_fight
from gambeson.fights.tables import NONE, USED, Assault, Tables, Vitality
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Group, Scenario, Team
from gambeson.model.situation import Direction, Guard, Situation
from gambeson.rules import stats

# In the kernel's order.
_DIRECTIONS = (Direction.FRONT, Direction.WEAPON_SIDE, Direction.SHIELD_SIDE, Direction.REAR)
_BATCH = 20_000  # fighters times runs between looks at the progress bar and at Ctrl-C


class TeamResult(NamedTuple):
    side: Team
    wins: float
    fortunes: list[Fortune]  # for one member of each group
    casualties: list[float]  # the chance of each number out of the fight
    shield_blows: float  # a battle, that met one of its shields
    shield_damage: float

    @property
    def mean_casualties(self) -> float:
        return sum(number * chance for number, chance in enumerate(self.casualties))


@dataclass(frozen=True)
class BattleResult:
    battle: "Battle"
    runs: int
    seed: int
    sides: tuple[TeamResult, ...]
    draw: float
    mean_turns: float
    blows: int


class Battle:
    def __init__(self, scenario: Scenario, rules: Ruleset, progress: Progress | None = None) -> None:
        """Choose every plan and fill the tables, which for a small battle takes longer than fighting it."""
        self.scenario, self.rules = scenario, rules
        self._kinds = [(n, group) for n, side in enumerate(scenario.sides) for group in side.groups]
        for _, group in self._kinds:
            check_fit_to_fight(group.fighter, rules)
        self._contenders = [self._armed(group, scenario.sides[1 - n]) for n, group in self._kinds]
        self._tables = Tables(rules, tracks_defenses=True)
        self.planners: dict[tuple[int, int, int], Planner] = dict(self._planners())
        self._packed = self._pack(progress)
        self._field = self._deploy()

    def run(
        self, runs: int, seed: int, jobs: int | None = None, progress: Progress | None = None
    ) -> BattleResult:
        self.scenario.check_runs(runs)
        jobs = limits.within((os.cpu_count() or 1) if jobs is None else jobs, 1, limits.JOBS, "jobs")
        size = max(1, _BATCH // len(self._field.kind))
        starts, total, done = iter(range(0, runs, size)), self._new_tally(), 0

        def batch(start: int) -> kernel.Tally:
            tally = self._new_tally()
            kernel.fight(self._packed, self._field, tally, seed % 2**63, start, min(size, runs - start))
            return tally

        with ThreadPoolExecutor(jobs) as pool:
            # A few at a time, so that memory does not grow with runs.
            while wave := list(islice(starts, 4 * jobs)):
                for tally in pool.map(batch, wave):
                    for whole, part in zip(total, tally, strict=True):
                        whole += part
                    done += size
                    if progress:
                        progress(min(1, done / runs))
        wins, (draws, turns, blows) = total.totals[:2], total.totals[2:].tolist()
        sides = tuple(self._side_result(n, int(wins[n]), total, runs) for n in (0, 1))
        return BattleResult(self, runs, seed, sides, draws / runs, turns / runs, blows)

    def _armed(self, group: Group, enemy: Team) -> Contender:
        commonest = max(enemy.groups, key=lambda each: each.count)
        with reading(group.fighter.name):
            return armed_against(
                Contender(group.fighter, group.orders),
                Contender(commonest.fighter, commonest.orders),
                self.rules,
            )

    def _planners(self) -> Iterator[tuple[tuple[int, int, int], Planner]]:
        matchups = [Matchup(contender.fighter, self.rules) for contender in self._contenders]
        volleys, sides = self.scenario.volleys, self.scenario.sides
        for (own, (n, group)), (foe, (m, _)) in product(enumerate(self._kinds), repeat=2):
            pair = self._contenders[own], self._contenders[foe], matchups[foe]
            if n != m and not pair[0].shelters(self.rules):
                for number, direction in enumerate(_DIRECTIONS[: sides[n].width]):
                    yield (own, foe, number), Planner(*pair, direction)
            if n != m and volleys.count and (bow := group.missile_weapon):
                guard = Guard.COMPLETE if sides[m].shelters else pair[1].orders.guard
                shot = Situation(weapon=str(bow), massed=True, guard=guard, **volleys.flags)
                yield (own, foe, kernel.VOLLEY), Planner(*pair, Direction.FRONT, shot)

    def _pack(self, progress: Progress | None) -> kernel.Packed:
        tables, kinds = self._tables, len(self._kinds)
        lives: list[Vitality] = [tables.vitality(contender) for contender in self._contenders]
        shocks = 1 + max(each.most_shock for each in lives)
        attacks = np.full(
            (kinds, kinds, kernel.VOLLEY + 1, len(FIGHTING), len(ATTACKING), shocks), NONE, np.int32
        )
        for done, (key, planner) in enumerate(self.planners.items()):
            assault = Assault(tables, planner)
            with reading(planner.attacker.fighter.name):
                for index in product(FIGHTING, ATTACKING, range(1 + lives[key[0]].most_shock)):
                    attacks[(*key, *index)] = assault.row(*index)
            if progress:
                progress((done + 1) / len(self.planners))
        lengths, spans = [len(row.weights) for row in tables.rows], [len(each.awake) for each in lives]
        starts = [0, *accumulate(lengths)]
        aliases = [_alias_table(row, start) for row, start in zip(tables.rows, starts, strict=False)]
        return kernel.Packed(
            _ints(list(zip(starts, lengths, strict=False))),
            np.array([keep for table in aliases for keep, _ in table], np.uint32),
            _ints([alias for table in aliases for _, alias in table]),
            _ints(
                [
                    [min(each, limits.FIGURE) for each in (*outcome, 0, 0, 0)[:4]]
                    for row in tables.rows
                    for outcome in row.weights
                ]
            ),
            attacks,
            _ints(tables.approaches).reshape(-1, 2, len(USED)),
            _ints(
                [
                    [min(tables.shock_after(jolt, shock), shocks) for shock in range(shocks)]
                    for jolt in range(len(tables.jolts))
                ]
            ),
            _ints([each.openings for each in lives]),
            _ints([each.death for each in lives]),
            _ints([each.most_shock for each in lives]),
            _ints(list(zip([0, *accumulate(spans)], spans, strict=False))),
            _ints([flag for each in lives for flag in each.reeling]),
            np.array([chance for each in lives for chance in each.awake]),
            _ints([checks for each in lives for checks in each.death_checks]),
        )

    def _deploy(self) -> kernel.Field:
        sides = self.scenario.sides
        men = [(kind, n) for kind, (n, group) in enumerate(self._kinds) for _ in range(group.count)]

        def initiative(man: int) -> tuple[object, ...]:
            kind, n = men[man]
            place = man - n * sides[0].size
            # Ties alternate down the line.
            return (*stats.turn_order(self._contenders[kind].fighter), place, (n + place) % 2)

        return kernel.Field(
            _ints([kind for kind, _ in men]),
            _ints([n for _, n in men]),
            _ints([each for kind in range(len(self._kinds)) for each in self._starts(kind)]),
            _ints(sorted(range(len(men)), key=initiative)),
            _ints([0, sides[0].size, len(men)]),
            _ints([side.frontage or side.size for side in sides]),
            _ints([side.frontage is not None for side in sides]),
            _ints([side.anchored for side in sides]),
            _ints([max(1, ceil(side.breaks_at * side.size)) for side in sides]),
            self.scenario.volleys.count,
            self.scenario.most_turns,
        )

    def _starts(self, kind: int) -> list[tuple[int, int]]:
        group = self._kinds[kind][1]
        hp, most = stats.current_hp(group.fighter, self.rules), int(self._packed.lives[kind, 1]) - 1
        given = [
            (min(max(0, hp - each.hp), most), condition_of(group.fighter, each)) for each in group.states
        ]
        return [*given] or [(0, Condition.READY)] * group.count

    def _new_tally(self) -> kernel.Tally:
        men = len(self._field.kind)
        shapes = ((5,), (men, 4), (2, men + 1), (len(self._tables.rows),))
        return kernel.Tally(*(np.zeros(shape, np.int64) for shape in shapes))

    def _side_result(self, n: int, wins: int, tally: kernel.Tally, runs: int) -> TeamResult:
        side = self.scenario.sides[n]
        kinds = [kind for kind, (m, _) in enumerate(self._kinds) if m == n]
        fortunes = [
            Fortune(*(tally.fates[self._field.kind == kind].mean(axis=0) / runs).tolist()) for kind in kinds
        ]
        ours = {planner.matchup for (_, foe, _), planner in self.planners.items() if foe in kinds}
        landings = [
            (int(tally.landings[row]), *landing)
            for row, landing in self._tables.landings.items()
            if tally.landings[row]
        ]

        def a_battle(figure: Callable[..., float]) -> float:
            return (
                sum(
                    count * figure(arrival, glances)
                    for count, arrival, glances, matchup in landings
                    if matchup in ours
                )
                / runs
            )

        return TeamResult(
            side,
            wins / runs,
            fortunes,
            (tally.casualties[n, : side.size + 1] / runs).tolist(),
            a_battle(lambda arrival, _: float(arrival.spots.mean(lambda spot: spot.shielded))),
            a_battle(lambda arrival, glances: float(arrival.stopped_by_shield(glances))),
        )


def _ints(values: object) -> kernel.Ints:
    return np.array(values, np.int32)


def _alias_table(row: Chances[tuple[int, ...]], start: int) -> list[tuple[int, int]]:
    """For each entry: the chance in 2**32 of keeping it when it is picked, and the entry to take otherwise."""
    size, total = len(row.weights), row.total
    shares = [weight * size for weight in row.weights.values()]
    table = [(0, start + n) for n in range(size)]
    short, tall = ([n for n in range(size) if (shares[n] < total) is flag] for flag in (True, False))
    while short:
        low, high = short.pop(), tall[-1]
        table[low] = (shares[low] << 32) // total, start + high
        shares[high] -= total - shares[low]
        if shares[high] < total:
            short.append(tall.pop())
    return table
