"""One against one: solved exactly, or played out."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from math import prod
from typing import NamedTuple, cast

import numpy as np

from gambeson import limits
from gambeson.enumeration import Enumerator, uncollected
from gambeson.errors import IllegalMove
from gambeson.exact.tables import Blows, Tables
from gambeson.fights.arming import armed
from gambeson.fights.battle import one_on_one
from gambeson.fights.best_play import BestPlay
from gambeson.fights.coarse import is_maimed
from gambeson.fights.contender import WAIT, Contender, check_fit_to_fight
from gambeson.fights.corner import Corner, Defeat, PlannedBlows, defeat
from gambeson.fights.graph import DuelGraph, Kind, Node
from gambeson.fights.menu import STALLS, Breadth
from gambeson.fights.plans import Plan
from gambeson.fights.playbook import Habit, playbooks
from gambeson.fights.results import Progress, Prospects
from gambeson.model.action import Action, Attack, Preparation
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Orders
from gambeson.model.state import State
from gambeson.model.traits import Trait
from gambeson.rollers import RandomDice
from gambeson.rules import stats, turn
from gambeson.rules.exchange import Exchange
from gambeson.rules.footing import footing
from gambeson.rules.resolution import Blow, declared

_MOST_PAIRS = 40_000  # of HP, for the full choice of moves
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
    breadth: Breadth = Breadth.PLANNED  # of the moves that were chosen among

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

    @cached_property
    def plain(self) -> "DuelResult | None":
        """The same duel with no tactics, unless it is that already."""
        if not self.duel.looks_ahead:
            return None
        first, second = (
            Contender(fighter, replace(orders, plain=True)) for fighter, orders in self.duel.given
        )
        return Duel(first, second, self.duel.rules).solve(self.seed)


class Duel:
    def __init__(
        self,
        first: Contender,
        second: Contender,
        rules: Ruleset,
        states: tuple[State, State] | None = None,
        widest: Breadth = Breadth.WIDEST,
    ) -> None:
        """With `states`, it starts from those, with the first fighter about to choose his move."""
        for contender in (first, second):
            check_fit_to_fight(contender.fighter, rules)
        self.given, self.rules, self._widest, self.enumerator = (
            (first, second),
            rules,
            widest,
            Enumerator(rules),
        )
        self.contenders = armed(first, second, rules, self.enumerator)
        self.plans = [
            Plan(*pair, rules, self.enumerator) for pair in (self.contenders, self.contenders[::-1])
        ]
        self.opener = int(not states and stats.turn_order(second.fighter) < stats.turn_order(first.fighter))
        self.starts = states or (self.contenders[0].start(rules), self.contenders[1].start(rules))
        self._is_under_way, self._progress = states is not None, cast(Progress | None, None)
        tables = Tables()
        self.corners = [Corner(each, rules, tables) for each in self.contenders]

    def solve(self, seed: int = 0, progress: Progress | None = None) -> DuelResult:
        """Exact, unless there are too many states. Then it is sampled with `seed`, and says so."""
        self._progress = progress
        return self._exact or self._sample(seed, progress)

    def solved(self, progress: Progress | None = None) -> BestPlay | None:
        self._progress = progress
        return self.best_play

    @property
    def looks_ahead(self) -> bool:
        return any(each.orders.looks_ahead for each in self.contenders)

    @cached_property
    def playbooks(self) -> list[list[Habit]]:
        """For each fighter. One who only follows a plan has none."""
        if not (self.best_play and self.best_play.has_choices):
            return [[], []]
        return playbooks(self.best_play, [each.orders.looks_ahead for each in self.contenders])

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
        return DuelResult(
            self,
            tuple(prospects),
            draw,
            rounds / runs if defeats else None,
            runs,
            seed,
            breadth=self._exact.breadth if self._exact else Breadth.PLANNED,
        )

    def story(self, seed: int | str) -> Iterator[Beat]:
        roll, states = RandomDice(seed), list(self.starts)
        for number in range(1, 1 + (limits.TURNS if self._can_end else 3)):
            for actor in (self.opener, 1 - self.opener):
                choose = partial(self._choose, actor, states[actor].maneuver in STALLS)
                for step in turn.take_turn(
                    roll, self.contenders[actor].fighter, states[actor], states[1 - actor], choose, self.rules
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

    def node(self, actor: int, own: State, foe: State, has_stalled: bool) -> Node:
        """Where the solver has him, as he is about to choose."""
        mine, his = self.corners[actor], self.corners[1 - actor]
        states = mine.against(his, mine.state(own), his.state(foe))
        is_full = self._is_under_way or (
            self.best_play is not None and self.best_play.graph.breadth >= Breadth.FULL
        )
        return Node(
            Kind.ACTION, actor, (states[actor], states[1 - actor]), has_stalled and not own.acted and is_full
        )

    def _choose(self, actor: int, has_stalled: bool, own: State, foe: State) -> Preparation | Exchange:
        """What best play has him do; or his plan, where the solver's states do not quite fit the real ones."""
        plan, play, hp = self.plans[actor], self.best_play, (foe.hp, own.hp) if actor else (own.hp, foe.hp)
        fighter, other = plan.attacker.fighter, plan.defender.fighter
        if play and play.has_choices and (chosen := play.choice(self.node(actor, own, foe, has_stalled), hp)):
            move = cast(Action, chosen[0])
            if isinstance(move, Preparation) and turn.is_legal(fighter, own, move, self.rules):
                return move
            if isinstance(move, Attack) and turn.is_legal(fighter, own, move, self.rules):
                replies = plan.replies(footing(other, foe, self.rules), move.weapon)
                reply = next(
                    (each for each in replies if each in (play.choice(chosen[1], hp) or ())), replies[0]
                )
                with suppress(IllegalMove):
                    declared(
                        exchange := Exchange(fighter, own, other, foe, move, reply, plan.scene, self.rules)
                    )
                    return exchange
        return plan.attacker.preparation(own, self.rules) or plan.exchange(own, foe) or WAIT

    @cached_property
    def best_play(self) -> BestPlay | None:
        """With the widest choice of moves that is not too large. None if even one move a turn is."""
        corners, starts = self.corners, self.starts
        # The solver needs HP that fall, and to an end.
        if any(each.regains or not each.ends for each in corners):
            return None
        lost = corners[0].lost(starts[0].hp), corners[1].lost(starts[1].hp)
        pairs = prod(len(corner.band_at) - each for corner, each in zip(corners, lost, strict=True))
        opening = Node(Kind.TURN, self.opener, (corners[0].state(starts[0]), corners[1].state(starts[1])))
        if self._is_under_way:
            opening = self.node(0, *starts, starts[0].foe is not None)
        rows = Blows(corners[0].tables, self.enumerator)
        blows = [PlannedBlows(plan, corner, rows) for plan, corner in zip(self.plans, corners, strict=True)]
        for breadth in self._breadths(pairs):
            graph = DuelGraph(corners, blows, breadth)
            with uncollected():
                if graph.walk(opening, limits.DUEL_EDGES, limits.DUEL_STATES // pairs, self._progress):
                    return BestPlay(graph, lost)
        return None

    def _breadths(self, pairs: int) -> list[Breadth]:
        """Those that are worth trying. Several blows a turn, or much more to keep track of, multiply the states."""
        if not self.looks_ahead:
            return [Breadth.PLANNED]
        is_intricate = self.rules.shield_damage or any(
            fighter.traits.keys() & {Trait.EXTRA_ATTACK, Trait.BERSERK}
            or any(piece.wears for piece in fighter.armor)
            or orders.effort
            or stats.arms(fighter)[0].ranged
            for fighter, orders in self.contenders
        )
        widest = Breadth.WIDEST if self._is_under_way else Breadth.FULL
        tried = [widest] * (not is_intricate and pairs < _MOST_PAIRS) + [Breadth.FEWER, Breadth.PLANNED]
        return [each for each in tried if each <= self._widest]

    @cached_property
    def _exact(self) -> DuelResult | None:
        if not (play := self.best_play):
            return None
        figures = np.zeros((2, len(Prospects._fields)))
        for node, chance in play.ends():
            figures[node.actor, node.detail] += chance
            figures[:, -1] += chance * np.array(node.states)
        figures /= figures[:, :-1].sum() + play.flow.drawn  # which lacks only chances too small to follow
        prospects, draw = (
            tuple(Prospects(*map(_tidy, each)) for each in figures),
            _tidy(round(1 - figures[:, :-1].sum(), 9)),
        )
        return DuelResult(
            self, prospects, draw, play.rounds if draw < 1 else None, breadth=play.graph.breadth
        )

    def _sample(self, seed: int, progress: Progress | None) -> DuelResult:
        result = one_on_one(self.contenders, self.rules, self.enumerator).run(
            SAMPLES, seed, progress=progress
        )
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
