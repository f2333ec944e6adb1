"""One against one: solved exactly, or played out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gambeson import limits
from gambeson.exact.tables import Tables
from gambeson.fights import chain
from gambeson.fights.battle import Battle
from gambeson.fights.coarse import is_maimed
from gambeson.fights.compiling import ints
from gambeson.fights.corner import Corner, Defeat, PlannedBlows, defeat
from gambeson.fights.graph import DuelGraph, Kind
from gambeson.fights.plans import WAIT, Contender, Plan, armed_against, check_fit_to_fight
from gambeson.fights.results import Progress, Prospects
from gambeson.model.action import Preparation
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Group, Orders, Scenario, Team
from gambeson.model.state import State
from gambeson.rollers import RandomDice
from gambeson.rules import stats, turn
from gambeson.rules.exchange import Exchange
from gambeson.rules.resolution import Blow
from gambeson.stages import Enumerator

SAMPLES = 100_000  # for a duel that is too large to solve


class Beat(NamedTuple):
    """One action of a duel that is played out."""

    round: int
    actor: int
    blow: Blow | None
    states: tuple[State, ...]  # of both, after it


@dataclass(frozen=True, repr=False)
class DuelResult:
    duel: "Duel"
    prospects: tuple[Prospects, ...]
    draw: float
    mean_turns: float | None  # None if it is certainly a draw
    runs: int | None = None  # None if it is exact
    seed: int = 0
    too_large: bool = False

    def __repr__(self) -> str:
        first, second = (each.fighter for each in self.duel.contenders)
        return f"<Duel: {first} {self.first:.1%}, {second} {self.second:.1%}>"

    @property
    def first(self) -> float:
        """The chance that the first named wins."""
        return self.prospects[1].loses

    @property
    def second(self) -> float:
        return self.prospects[0].loses


class Duel:
    def __init__(self, first: Contender, second: Contender, rules: Ruleset) -> None:
        for contender in (first, second):
            check_fit_to_fight(contender.fighter, rules)
        self.rules, enumerator = rules, Enumerator(rules)
        self.contenders = armed_against(first, second, rules), armed_against(second, first, rules)
        self.plans = [Plan(*pair, rules, enumerator) for pair in (self.contenders, self.contenders[::-1])]
        self.opener = int(stats.turn_order(second.fighter) < stats.turn_order(first.fighter))

    def solve(self, seed: int = 0, progress: Progress | None = None) -> DuelResult:
        """Exact, unless there are too many states. Then it is sampled with `seed`, and says so."""
        return self._exact or self._sample(seed, progress)

    def simulate(self, runs: int, seed: int, progress: Progress | None = None) -> DuelResult:
        """Play it with dice, through the turn itself and with nothing about the fighters forgotten."""
        limits.within(runs, 1, limits.SIMULATIONS, "simulate")
        defeats: Counter[tuple[int, Defeat]] = Counter()
        maimed, rounds = [0, 0], 0
        for run in range(runs if self._can_end else 0):
            *_, last = self.story(f"{seed} {run}")
            if ending := self.ending(last):
                defeats[ending] += 1
            for n, (fighter, _) in enumerate(self.contenders):
                maimed[n] += is_maimed(fighter, last.states[n])
            rounds += last.round
            if progress:
                progress((run + 1) / runs)
        prospects = (
            Prospects._make([*(defeats[n, how] / runs for how in Defeat), maimed[n] / runs]) for n in (0, 1)
        )
        draw = 1 - defeats.total() / runs
        return DuelResult(self, tuple(prospects), draw, rounds / runs if defeats else None, runs, seed)

    def story(self, seed: int | str) -> Iterator[Beat]:
        roll, states = RandomDice(seed), [each.start(self.rules) for each in self.contenders]
        for number in range(1, 1 + (limits.TURNS if self._can_end else 3)):
            for actor in (self.opener, 1 - self.opener):
                plan = self.plans[actor]

                def choose(own: State, foe: State, plan: Plan = plan) -> Preparation | Exchange:
                    return plan.attacker.preparation(own, self.rules) or plan.exchange(own, foe) or WAIT

                fighter = plan.attacker.fighter
                for step in turn.take_turn(
                    roll, fighter, states[actor], states[1 - actor], choose, self.rules
                ):
                    states[actor], states[1 - actor] = step.actor, step.foe
                    yield (beat := Beat(number, actor, step.blow, tuple(states)))
                    if self.ending(beat):
                        return

    def ending(self, beat: Beat) -> tuple[int, Defeat] | None:
        """Who has lost, and how."""
        defeats = ((n, defeat(self.contenders[n], beat.states[n])) for n in (1 - beat.actor, beat.actor))
        return next(((n, how) for n, how in defeats if how is not None), None)

    @property
    def _can_end(self) -> bool:
        return self._exact is None or self._exact.draw < 1

    @cached_property
    def _exact(self) -> DuelResult | None:
        tables = Tables()
        corners = [Corner(each, self.rules, tables) for each in self.contenders]
        if any(
            each.regains or not each.ends for each in corners
        ):  # the solver needs HP that fall, and to an end
            return None
        blows = list(map(PlannedBlows, self.plans, corners))
        starts = [each.start(self.rules) for each in self.contenders]
        first, second = (
            ints(each.band_at[each.lost(start.hp) :]) for each, start in zip(corners, starts, strict=True)
        )
        graph = DuelGraph(corners, blows, self.opener)
        opening = corners[0].state(starts[0]), corners[1].state(starts[1])
        if not graph.walk(opening, min(limits.DUEL_NODES, limits.DUEL_STATES // (len(first) * len(second)))):
            return None
        arrays = graph.arrays()
        visits = chain.solve(arrays, (first, second))
        figures = np.zeros((2, len(Prospects._fields)))
        for node, chance in zip(graph.nodes, visits, strict=True):
            if node.kind is Kind.END:
                figures[node.actor, node.detail] += chance
                figures[:, -1] += chance * np.array(node.states)
        prospects = tuple(Prospects(*map(_tidy, each)) for each in figures)
        draw = _tidy(round(1 - figures[:, :-1].sum(), 9))
        return DuelResult(self, prospects, draw, float(visits[arrays.is_round].sum()) if draw < 1 else None)

    def _sample(self, seed: int, progress: Progress | None) -> DuelResult:
        first, second = (
            Team(fighter.name, (Group(fighter, 1, orders),)) for fighter, orders in self.contenders
        )
        result = Battle(Scenario("", (first, second)), self.rules).run(SAMPLES, seed, progress=progress)
        prospects = tuple(side.prospects[0] for side in result.sides)
        return DuelResult(self, prospects, result.draw, result.mean_turns, SAMPLES, seed, too_large=True)


def _tidy(chance: float) -> float:
    """Without the dust of floating point, so that what is certain says so."""
    return min(1.0, max(0.0, round(float(chance), 11)))


def duel(
    first: Fighter, second: Fighter, rules: Ruleset, orders: tuple[Orders, Orders] = (Orders(), Orders())
) -> DuelResult:
    """Who wins, one against one."""
    return Duel(Contender(first, orders[0]), Contender(second, orders[1]), rules).solve()
