"""A run of stages, written out as one Python function, as `dataclasses` writes out an `__init__`.

Passing facts about in tuples or dictionaries costs more than the rules themselves do. Here each fact is a local
variable, and each stage that rolls dice is a loop. The text is made only of the names of facts and of rules'
parameters, and `inspect.getsource` shows it.
"""

import linecache
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import count, pairwise
from typing import Any, NamedTuple

from gambeson.chance import Chances, explore, widen
from gambeson.stages import Facts, Leg, Stage, ignore

Memory = defaultdict[object, dict[Facts, Any]]  # what each rule gave, by what it read
Names = tuple[str, ...]

_OPENING = """\
if found := memory[stages].get(inputs := {inputs}):
    return found
merged = {{(): 1}}"""

_CLOSING = """\
found = memory[stages][inputs] = Chances(merged)
return found"""

_FORK = """\
paths, merged, common = merged, {{}}, 1
for {carried}, weight in paths.items():
    {branch}
    if common % branch.total:
        common = widen(merged, common, branch.total)
    weight *= common // branch.total
    for {fact}, ways in branch.weights.items():
        {plain}
        kept = {kept}
        merged[kept] = merged.get(kept, 0) + weight * ways"""

_RECALL = """\
if ({fact} := memory[rule{n}].get(key := {key}, UNKNOWN)) is UNKNOWN:
    {fact} = memory[rule{n}][key] = {call}"""

_numbers = count()


class _Call(NamedTuple):
    """A stage, with the variable that holds each fact at that point. None is assigned twice."""

    n: int
    stage: Stage
    variables: dict[str, str]

    @property
    def fact(self) -> str:
        return f"{self.stage.gives}_{self.n}"

    @property
    def needs(self) -> set[str]:
        return {self.variables[name] for name in self.stage.needs}

    def __str__(self) -> str:
        """What sets its variable; or for a stage that rolls, `branch` to its chances."""
        n, stage, variables = self
        fact, reads = "branch" if stage.rolls else self.fact, [variables[name] for name in stage.reads]
        given = ", ".join(["ignore"] * stage.notes + reads + ["rules"] * stage.reads_rules)
        call = f"explore(rule{n}, {given})" if stage.rolls else f"rule{n}({given})"
        text = (
            f"{fact} = {call}"
            if stage.is_slight
            else _RECALL.format(fact=fact, n=n, key=_tuple(reads), call=call)
        )
        skipped = "NOTHING" if stage.rolls else "None"
        return (
            f"if {variables[stage.when]}:\n    {_indented(text)}\nelse:\n    {fact} = {skipped}"
            if stage.when
            else text
        )


@cache
def straight(given: Names, stages: Leg) -> Callable[[Memory, object, Facts], Facts]:
    """Adds to the given facts those of some stages that roll no dice."""
    calls, _ = _calls(given, stages)
    return _function(
        given, calls, [*map(str, calls), f"return facts + {_tuple([call.fact for call in calls])}"]
    )


@cache
def branching(
    given: Names, stages: Leg, wanted: Names | str
) -> Callable[[Memory, object, Facts], Chances[Any]]:
    """The chances of the wanted facts, or of the one. Paths that differ only in spent facts are merged."""
    calls, variables = _calls(given, stages)
    ends = [variables[name] for name in ([wanted] if isinstance(wanted, str) else wanted)]
    return _function(
        given, calls, list(_forks(calls, ends, ends[0] if isinstance(wanted, str) else _tuple(ends)))
    )


def _forks(calls: list[_Call], ends: list[str], result: str) -> Iterator[str]:
    def read_from(start: int) -> set[str]:
        return set(ends).union(*(call.needs for call in calls[start:]))

    starts = [call.n for call in calls if call.stage.rolls]
    first = min(starts, default=len(calls))
    yield from map(str, calls[:first])
    if not starts:
        yield f"return Chances({{{result}: 1}})"
        return
    yield _OPENING.format(inputs=_tuple(sorted(read_from(first) - {call.fact for call in calls[first:]})))
    carried = "()"
    for start, stop in pairwise([*starts, len(calls)]):
        kept = _tuple([call.fact for call in calls[first:stop] if call.fact in read_from(stop)])
        yield _FORK.format(
            carried=carried,
            branch=_indented(str(calls[start])),
            fact=calls[start].fact,
            plain=_indented("\n".join(map(str, calls[start + 1 : stop])), 2),
            kept=kept if calls[stop:] else result,
        )
        carried = kept
    yield _CLOSING


def _calls(given: Names, stages: Leg) -> tuple[list[_Call], dict[str, str]]:
    """And the variable that holds each fact at the end."""
    calls, variables = [], {name: f"{name}_" for name in given}
    for n, stage in enumerate(stages):
        calls.append(_Call(n, stage, variables))
        variables = variables | {stage.gives: calls[-1].fact}
    return calls, variables


def _function(given: Names, calls: list[_Call], body: list[str]) -> Callable[..., Any]:
    opening = f"{_tuple([f'{name}_' for name in given])} = facts"
    text = "def stages(memory, rules, facts):\n    " + _indented("\n".join([opening, *body])) + "\n"
    name, scope = f"<stages {next(_numbers)}>", _SCOPE | {f"rule{n}": stage.rule for n, stage, _ in calls}
    linecache.cache[name] = len(text), None, text.splitlines(keepends=True), name  # for tracebacks
    exec(compile(text, name, "exec"), scope)
    function: Callable[..., Any] = scope["stages"]
    return function


def _tuple(variables: Sequence[str]) -> str:
    return f"({', '.join(variables)}{',' * (len(variables) == 1)})"


def _indented(text: str, levels: int = 1) -> str:
    return text.replace("\n", "\n" + "    " * levels)


_SCOPE: dict[str, Any] = {
    **{each.__name__: each for each in (Chances, explore, ignore, widen)},
    "UNKNOWN": object(),
    "NOTHING": Chances.certain(None),
}
