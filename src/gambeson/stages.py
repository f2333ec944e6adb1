"""A process written once as a list of stages, then run with dice or enumerated exactly.

A stage is a pure function whose parameters name the facts that it reads, and whose result is a new fact.
Those parameters are also its cache key, so it cannot be cached on less than it reads. It may ask for `roll` and
`note`, first and in that order, and for `rules`, last.

Stages come in legs. A leg changes no result: it is a run of stages whose chances are worked out together and
remembered, by the facts that go into it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from inspect import signature
from itertools import pairwise
from math import lcm
from operator import itemgetter
from typing import Any, NamedTuple

from gambeson.chance import Chances, explore

Facts = tuple[Any, ...]  # in the order of a list of names that is known from where they are used
Pick = Callable[[Facts], Facts]
Weights = dict[Facts, int]


class Stage:
    def __init__(
        self, gives: str, rule: Callable[..., Hashable], *, when: str | None = None, can_wait: bool = False
    ) -> None:
        """Without the fact `when`, it gives None. If it `can_wait`, enumerating puts it off until it is read."""
        self.gives, self.rule, self.when, self.can_wait = gives, rule, when, can_wait
        self.parameters = tuple(signature(rule).parameters)
        self.reads = tuple(name for name in self.parameters if name not in ("roll", "note", "rules"))
        self.needs = {*self.reads, *filter(None, [when])}
        self.rolls = "roll" in self.parameters
        self.is_slight = self.reads == self.parameters  # it needs no rulebook, and is not worth remembering


Leg = tuple[Stage, ...]


class Loop(NamedTuple):
    """Legs that follow all others, again and again for as long as a fact holds."""

    condition: str
    legs: Sequence[Leg]


Bearing = tuple[
    list[Stage], set[str]
]  # the stages of a leg that matter, and the facts that are needed after it


def with_stage(legs: Sequence[Leg], extra: Stage) -> list[Leg]:
    """The legs with one more stage, placed as soon as all that it reads is final."""
    last = max(n for n, leg in enumerate(legs) for stage in leg if stage.gives in extra.needs)
    return [(*leg, extra) if n == last else leg for n, leg in enumerate(legs)]


def ignore(*reason: object) -> None:
    """The `note` for when nobody will read the working."""


def run(
    stages: Iterable[Stage], facts: dict[str, Any], overrule: Mapping[str, Callable[[Any], Any]] | None = None
) -> None:
    """Take one path, adding to `facts`. A fact that is overruled is changed before any later stage reads it."""
    for stage in stages:
        is_skipped = stage.when and not facts[stage.when]
        value = None if is_skipped else stage.rule(*[facts[name] for name in stage.parameters])
        facts[stage.gives] = overrule[stage.gives](value) if overrule and stage.gives in overrule else value


class Call(NamedTuple):
    """A stage, wired to tuples of facts."""

    stage: Stage
    reads: Pick
    when: int | None


class Step(NamedTuple):
    """A stage that rolls dice, if any, and those after it that do not."""

    rolling: Call | None
    plain: tuple[Call, ...]
    keeps: Pick  # what is still of use, from the facts so far and the new ones


@dataclass(frozen=True, eq=False, slots=True)
class Stretch:
    """A leg, wired likewise."""

    steps: tuple[Step, ...]
    reads: Pick
    keeps: Pick  # from the facts so far and all that it gives
    tells: Pick | None  # the wanted facts, from all that it gives; None for each that it does not


class Question:
    """The stages that bear on some facts, wired so that each fact is forgotten once nothing more will read it.

    Forgetting is what makes enumeration cheap: paths that differ only in forgotten facts are merged.
    """

    def __init__(
        self,
        given: Sequence[str],
        legs: Sequence[Leg],
        wanted: Sequence[str],
        *,
        by_leg: bool = False,
        loop: Loop | None = None,
    ) -> None:
        """With `by_leg`, each leg tells the wanted facts that it gives, and forgets them. Only then may it loop."""
        told, needed = (set(wanted), set()) if by_leg else (set(), set(wanted))
        again: list[Bearing] = []
        if loop:
            needed = {loop.condition}
            while not (found := _planned(loop.legs, told, needed))[1] <= needed:
                needed = needed | found[1]
            again = found[0]
        self._goes_on = sorted(needed).index(loop.condition) if loop else None
        plans, needed = _planned(legs, told, needed)
        if missing := needed - set(given):
            raise LookupError(
                f"the stages read {', '.join(sorted(missing))}, which this question does not give"
            )
        names = [name for name in given if name in needed]
        self.starts = _picker(given, names)
        self.blanks = (None,) * len(wanted)
        self.stretches: list[Stretch] = []
        for stages, later in plans + again:
            stretch, names = _wired(stages, names, later, wanted if by_leg else ())
            self.stretches.append(stretch)
        self._loop_start = len(plans)
        self.ends = _picker(names, () if by_leg else wanted)

    def after(self, leg: int, facts: Facts) -> tuple[int, Facts] | None:
        """Where to go on from, with the facts that a leg has left."""
        if leg + 1 not in (self._loop_start, len(self.stretches)):
            return leg + 1, facts
        return (self._loop_start, facts) if self._goes_on is not None and facts[self._goes_on] else None


class _Memory(dict[Any, Any]):
    """Works out what it lacks. Looking a tuple up here is much faster than calling a cached function with it."""

    __slots__ = ("_find",)

    def __init__(self, find: Callable[[Any], Any]) -> None:
        self._find = find

    def __missing__(self, key: Any) -> Any:
        self[key] = found = self._find(key)
        return found


def _remembered(rules: object, stage: Stage) -> _Memory:
    """What a stage gives, by what it reads. If it rolls dice, that is its chances."""
    first, last = (ignore,) * ("note" in stage.parameters), (rules,) * ("rules" in stage.parameters)
    rule = stage.rule
    if stage.rolls:
        return _Memory(lambda facts: explore(lambda roll: (rule(roll, *first, *facts, *last),)))
    return _Memory(lambda facts: rule(*first, *facts, *last))


class Enumerator:
    """Answers questions under one set of rules, remembering every stage and leg that it has worked out."""

    def __init__(self, rules: object) -> None:
        self._rules = _Memory(partial(_remembered, rules))
        self._told = _Memory(lambda key: self.next_told(*key))
        self._legs: dict[Stretch, dict[Facts, Chances[Facts]]] = defaultdict(dict)
        self._means: dict[Question, list[dict[Facts, tuple[int, int]]]] = {}

    def runner(self, given: Sequence[str], stages: Leg) -> Callable[[Facts], Facts]:
        """A function that adds to the given facts those of some stages that roll no dice."""
        steps = [(self._rules[stage], reads) for stage, reads, _ in _calls(tuple(given), stages)]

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
        rules = self._rules
        if rolling:
            stage, reads, when = rolling
            rule = rules[stage]
            so_far = _branched(
                so_far,
                [rule[reads(facts)] if when is None or facts[when] else _NOTHING for facts in so_far],
                tuple if plain else keeps,
            )
        if not plain:
            return so_far
        merged: Weights = {}
        for facts, weight in so_far.items():
            for stage, reads, when in plain:
                if when is not None and not facts[when]:
                    facts += (None,)
                else:
                    facts += (stage.rule(*reads(facts)) if stage.is_slight else rules[stage][reads(facts)],)
            kept = keeps(facts)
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
    common, merged = lcm(*[branch.total for branch in branches]), Weights()
    for (facts, weight), branch in zip(so_far.items(), branches, strict=True):
        scale = weight * (common // branch.total)
        for new, ways in branch.weights.items():
            kept = keeps(facts + new)
            merged[kept] = merged.get(kept, 0) + scale * ways
    return merged


def _planned(legs: Sequence[Leg], told: set[str], needed: set[str]) -> tuple[list[Bearing], set[str]]:
    """And the facts that are needed before them all."""
    plans: list[Bearing] = []
    for leg in reversed(_postponed(legs)):
        stages, before = _bearing_on(leg, needed | ({stage.gives for stage in leg} & told))
        plans[:0] = [(stages, needed)] if stages else []
        needed = before
    return plans, needed


def _postponed(legs: Sequence[Leg]) -> list[Leg]:
    """Move each stage that can wait, and that the rest of its leg leaves alone, to the start of the next."""
    moved: list[Leg] = []
    waiting: Leg = ()
    for leg in legs[:-1]:
        leg = waiting + leg
        waiting = tuple(
            stage
            for n, stage in enumerate(leg)
            if stage.can_wait
            and not any(stage.gives in later.needs or later.gives in stage.needs for later in leg[n + 1 :])
        )
        moved.append(tuple(stage for stage in leg if stage not in waiting))
    return [*moved, waiting + legs[-1]]


def _bearing_on(stages: Sequence[Stage], wanted: set[str]) -> tuple[list[Stage], set[str]]:
    """The stages that the wanted facts come from, and the facts that must be known before them."""
    kept: list[Stage] = []
    for stage in reversed(stages):
        if stage.gives in wanted:
            kept.insert(0, stage)
            wanted = wanted - {stage.gives} | stage.needs
    return kept, wanted


def _wired(
    stages: list[Stage], names: list[str], later: set[str], told: Sequence[str]
) -> tuple[Stretch, list[str]]:
    """A leg that starts from the facts `names`; and the names of those that are left after it."""
    gives = {stage.gives for stage in stages} & (later | set(told))
    inputs = live = sorted(_bearing_on(stages, gives)[1])
    steps = []
    starts = [n for n, stage in enumerate(stages) if stage.rolls or not n]
    for start, stop in pairwise([*starts, len(stages)]):
        calls, after = (
            _calls(tuple(live), tuple(stages[start:stop])),
            sorted(_bearing_on(stages[stop:], gives)[1]),
        )
        rolls, keeps = stages[start].rolls, _picker([*live, *(call.stage.gives for call in calls)], after)
        steps.append(Step(calls[0] if rolls else None, calls[rolls:], keeps))
        live = after
    tells = _picker([*told, *live], told) if gives & set(told) else None
    stretch = Stretch(tuple(steps), _picker(names, inputs), _picker([*names, *live], sorted(later)), tells)
    return stretch, sorted(later)


@cache
def _calls(given: tuple[str, ...], stages: Leg) -> tuple[Call, ...]:
    """For running these stages in turn, each adding its fact to the given ones."""
    calls, places = [], {name: n for n, name in enumerate(given)}
    for n, stage in enumerate(stages):
        names = [*given, *(earlier.gives for earlier in stages[:n])]
        calls.append(Call(stage, _picker(names, stage.reads), places[stage.when] if stage.when else None))
        places[stage.gives] = len(names)
    return tuple(calls)


def _picker(names: Sequence[str], wanted: Sequence[str]) -> Pick:
    """Takes the wanted facts from a tuple with these names. Of two with one name, the later counts."""
    place = {name: n for n, name in enumerate(names)}
    places = [place[name] for name in wanted]
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))
