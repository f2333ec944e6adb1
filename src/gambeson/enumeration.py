"""Taking every path through some stages, exactly, and remembering what has been worked out."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any

from gambeson.chance import Chances, explore
from gambeson.stages import Facts, Leg, Stage, ignore
from gambeson.wiring import Pick, Question, Step, Stretch, calls_of

Weights = dict[Facts, int]


@contextmanager
def uncollected() -> Iterator[None]:
    """What is remembered is many small tuples that all stay alive, so it is a waste to look for garbage in it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Memory(dict[Any, Any]):
    """Works out what it lacks. Looking a tuple up here is much faster than calling a cached function with it."""

    __slots__ = ("_find",)

    def __init__(self, find: Callable[[Any], Any]) -> None:
        self._find = find

    def __missing__(self, key: Any) -> Any:
        self[key] = found = self._find(key)
        return found


class _Results(dict[Facts, Any]):
    """What a stage gives, by what it reads. If it rolls dice, that is its chances."""

    __slots__ = ("_first", "_last", "_stage")

    def __init__(self, rules: object, stage: Stage) -> None:
        self._stage, self._first, self._last = stage, (ignore,) * stage.notes, (rules,) * stage.reads_rules

    def __missing__(self, facts: Facts) -> Any:
        rule, given = self._stage.rule, self._first + facts + self._last
        self[facts] = found = _explored(rule, given) if self._stage.rolls else rule(*given)
        return found


def _explored(rule: Callable[..., Any], given: Facts) -> Chances[Facts]:
    return explore(lambda roll: (rule(roll, *given),))


class Enumerator:
    """Answers questions under one set of rules, remembering every stage and leg that it has worked out."""

    def __init__(self, rules: object) -> None:
        self._rules = _Memory(partial(_Results, rules))
        self._told = _Memory(lambda key: self.next_told(*key))
        self._legs: dict[Stretch, dict[Facts, Chances[Facts]]] = defaultdict(dict)
        self._means: dict[Question, list[dict[Facts, tuple[int, int]]]] = {}

    def runner(self, given: Sequence[str], stages: Leg) -> Callable[[Facts], Facts]:
        """A function that adds to the given facts those of some stages that roll no dice."""
        steps = [(self._rules[stage], reads) for stage, reads, _ in calls_of(tuple(given), stages)]

        def add_to(facts: Facts) -> Facts:
            for rule, reads in steps:
                facts += (rule[reads(facts)],)
            return facts

        return add_to

    def chances(self, question: Question, given: Facts) -> Chances[Facts]:
        """Every way that the wanted facts can come out."""
        found = {question.starts(given): 1}
        for stretch in question.stretches:
            found = _branched(found, [self.leg(stretch, facts) for facts in found], stretch.keeps)
        return Chances(found).map(question.ends)

    def mean(self, question: Question, given: Facts) -> Fraction:
        """The mean of the one wanted fact. Unlike `chances`, it shares what lies ahead between all askings."""
        known = self._means.get(question) or self._means.setdefault(
            question, [{} for _ in question.stretches]
        )
        return Fraction(*self._mean_from(0, question.starts(given), question, known))

    def next_told(
        self, question: Question, leg: int, facts: Facts
    ) -> Chances[tuple[Facts, tuple[int, Facts] | None]]:
        """For a question asked by leg: what the next leg to tell anything tells, and where to go on from."""
        stretch = question.stretches[leg]
        found, tells, keeps = self.leg(stretch, facts), stretch.tells, stretch.keeps
        if not tells:
            return found.then(lambda new: self._told[question, leg + 1, keeps(facts + new)])
        return found.map(lambda new: (tells(question.blanks + new), question.after(leg, keeps(facts + new))))

    def leg(self, stretch: Stretch, facts: Facts) -> Chances[Facts]:
        known = self._legs[stretch]
        found = known.get(inputs := stretch.reads(facts))
        if found is None:
            weights = {inputs: 1}
            for step in stretch.steps:
                weights = self._after(step, weights)
            known[inputs] = found = Chances(weights)
        return found

    def _after(self, step: Step, so_far: Weights) -> Weights:
        rolling, plain, keeps = step
        rules, paths, weights = self._rules, list(so_far), list(so_far.values())
        if rolling:
            rule, reads, when = rules[rolling.stage], rolling.reads, rolling.when
            branches = [rule[reads(facts)] if when is None or facts[when] else _NOTHING for facts in paths]
            common = lcm(*[branch.total for branch in branches])
            paths = [
                facts + new for facts, branch in zip(paths, branches, strict=True) for new in branch.weights
            ]
            weights = [
                weight * (common // branch.total) * ways
                for weight, branch in zip(weights, branches, strict=True)
                for ways in branch.weights.values()
            ]
        for stage, reads, when in plain:
            if stage.is_slight:
                slight = stage.rule
                paths = [
                    facts + (slight(*reads(facts)) if when is None or facts[when] else None,)
                    for facts in paths
                ]
            else:
                rule = rules[stage]
                paths = [
                    facts + (rule[reads(facts)] if when is None or facts[when] else None,) for facts in paths
                ]
        merged: Weights = {}
        for kept, weight in zip(map(keeps, paths), weights, strict=True):
            merged[kept] = merged.get(kept, 0) + weight
        return merged

    def _mean_from(
        self, leg: int, facts: Facts, question: Question, known: list[dict[Facts, tuple[int, int]]]
    ) -> tuple[int, int]:
        """As a numerator and a denominator, since adding Fractions would reduce them at every step."""
        stretch = question.stretches[leg]
        found, keeps = self.leg(stretch, facts), stretch.keeps
        if leg + 1 == len(known):
            return sum(
                [ways * (keeps(facts + new)[0] or 0) for new, ways in found.weights.items()]
            ), found.total
        ahead, total, common = known[leg + 1], 0, 1
        for new, ways in found.weights.items():
            rest = keeps(facts + new)
            mean = ahead.get(rest) or ahead.setdefault(rest, self._mean_from(leg + 1, rest, question, known))
            if common % mean[1]:
                wider = lcm(common, mean[1])
                total, common = total * (wider // common), wider
            total += ways * mean[0] * (common // mean[1])
        return total, common * found.total


_NOTHING = Chances.certain((None,))


def _branched(so_far: Weights, branches: list[Chances[Facts]], keeps: Pick) -> Weights:
    """Follow each outcome with the facts of its own branch, and merge those that are alike in the facts kept."""
    common, merged = lcm(*{branch.total for branch in branches}), Weights()
    for (facts, weight), branch in zip(so_far.items(), branches, strict=True):
        scale = weight * (common // branch.total)
        for new, ways in branch.weights.items():
            kept = keeps(facts + new)
            merged[kept] = merged.get(kept, 0) + scale * ways
    return merged
