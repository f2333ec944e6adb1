"""One against one: solved exactly, or played out."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gambeson import limits
from gambeson.exact.matchup import Matchup
from gambeson.fights import chain
from gambeson.fights.model import ENDS, Condition, is_maimed
from gambeson.fights.plans import Contender, Planner, armed_against, check_fit_to_fight
from gambeson.fights.play import Turn, play
from gambeson.fights.turns import chain_sides
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Group, Orders, Scenario, Team
from gambeson.model.situation import Direction
from gambeson.rollers import RandomDice
from gambeson.rules import stats

SAMPLES = 100_000  # for a duel that is too large to solve
Progress = Callable[[float], object]


class Fortune(NamedTuple):
    """One fighter's chances. The first three are the ways of losing."""

    disarmed: float
    unconscious: float
    dead: float
    crippled: float

    @property
    def loses(self) -> float:
        return self.disarmed + self.unconscious + self.dead


@dataclass(frozen=True)
class DuelResult:
    duel: "Duel"
    fortunes: tuple[Fortune, Fortune]
    draw: float
    mean_turns: float | None  # None if it is certainly a draw
    runs: int | None = None  # None if it is exact
    too_large: bool = False

    @property
    def first(self) -> float:
        """The chance that the first named wins."""
        return self.fortunes[1].loses

    @property
    def second(self) -> float:
        return self.fortunes[0].loses


class Duel:
    def __init__(self, first: Contender, second: Contender, rules: Ruleset) -> None:
        for contender in (first, second):
            check_fit_to_fight(contender.fighter, rules)
        self.rules = rules
        self.contenders = armed_against(first, second, rules), armed_against(second, first, rules)
        self.planners = [
            Planner(attacker, defender, Matchup(defender.fighter, rules), Direction.FRONT)
            for attacker, defender in (self.contenders, self.contenders[::-1])
        ]
        self.opener = int(stats.turn_order(second.fighter) < stats.turn_order(first.fighter))

    def solve(self, seed: int = 0, progress: Progress | None = None) -> DuelResult:
        """Exact, unless there are too many states. Then it is sampled with `seed`, and says so."""
        sides = self._sides
        pairs = len(sides[0].awake) * len(sides[1].awake)
        if pairs * sum(side.moves.shape[1] for side in sides) > limits.DUEL_STATES:
            return self._sample(seed, progress)
        order = slice(None, None, -1 if self.opener else 1)
        ends, crippled, draw, rounds = chain.solve(*sides[order])
        first, second = (
            Fortune(*map(_tidy, (*each, maimed)))
            for each, maimed in zip(ends[order], crippled[order], strict=True)
        )
        return DuelResult(self, (first, second), _tidy(draw), rounds if _tidy(draw) < 1 else None)

    def simulate(self, runs: int, seed: int, progress: Progress | None = None) -> DuelResult:
        limits.within(runs, 1, limits.SIMULATIONS, "simulate")
        tally: Counter[tuple[int, Condition | None]] = Counter()
        rounds = 0
        for run in range(runs if self._can_end else 0):
            maimed: set[int] = set()
            for turn in self.story(f"{seed} {run}"):
                maimed |= {n for n in (0, 1) if is_maimed(self.contenders[n].fighter, turn.states[n])}
            tally.update([*enumerate(turn.conditions), *((n, None) for n in maimed)])
            rounds += turn.round
            if progress:
                progress((run + 1) / runs)
        first, second = (Fortune(*(tally[n, end] / runs for end in (*ENDS, None))) for n in (0, 1))
        decided = sum(tally[n, end] for n in (0, 1) for end in ENDS)
        return DuelResult(
            self, (first, second), (runs - decided) / runs, rounds / runs if decided else None, runs
        )

    def story(self, seed: int | str) -> Iterator[Turn]:
        return play(RandomDice(seed), self.planners, self.opener, limits.TURNS if self._can_end else 3)

    @property
    def _can_end(self) -> bool:
        return any(
            (side.injury > 0).any() or (side.leads_to < 0).any() or side.awake[0] < 1 for side in self._sides
        )

    @cached_property
    def _sides(self) -> list[chain.Side]:
        return chain_sides(self.planners, self.rules)

    def _sample(self, seed: int, progress: Progress | None) -> DuelResult:
        # Compiled code, which a solvable duel does without.
        from gambeson.fights.battle import Battle

        first, second = (
            Team(each.fighter.name, (Group(each.fighter, 1, each.orders),)) for each in self.contenders
        )
        result = Battle(Scenario("", (first, second)), self.rules).run(SAMPLES, seed, progress=progress)
        fortunes = result.sides[0].fortunes[0], result.sides[1].fortunes[0]
        return DuelResult(self, fortunes, result.draw, result.mean_turns, SAMPLES, too_large=True)


def _tidy(chance: float) -> float:
    """Without the dust of floating point, so that what is certain says so."""
    return min(1.0, max(0.0, round(float(chance), 12)))


def duel(
    first: Fighter, second: Fighter, rules: Ruleset, orders: tuple[Orders, Orders] = (Orders(), Orders())
) -> DuelResult:
    """Who wins, one against one."""
    return Duel(Contender(first, orders[0]), Contender(second, orders[1]), rules).solve()
