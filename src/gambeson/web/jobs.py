"""Long questions, each answered in a process of its own: it cannot hold up the page, and ends at once if cancelled."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from threading import Thread
from typing import TYPE_CHECKING, Any, TypeVar

from gambeson.errors import BadInput, GambesonError
from gambeson.fights.contender import Contender
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Scenario
from gambeson.report import unmodeled
from gambeson.report.blocks import Report, Step, percent
from gambeson.web.helpers import CONTEXT, step_back

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
Tell = Callable[[float], object]
_RUNS, _CANCELLED = 10_000, "Cancelled."


@dataclass
class Answer:
    report: Report
    chart: str = ""
    wins: dict[str, list[str]] = field(default_factory=dict)  # by fighter, under each ruleset


class Job:
    def __init__(self, title: str, work: Callable[..., Answer], *arguments: object) -> None:
        self.title, self.progress = title, 0.0
        self.answer: Answer | None = None
        self.error: str | None = None
        ours, theirs = CONTEXT.Pipe(duplex=False)
        self._process = CONTEXT.Process(target=_run, args=(theirs, work, arguments), daemon=True)
        self._process.start()
        theirs.close()
        Thread(target=self._listen, args=[ours], daemon=True).start()

    @property
    def is_running(self) -> bool:
        return self.answer is None and self.error is None

    @property
    def is_cancelled(self) -> bool:
        return self.error == _CANCELLED

    def cancel(self) -> None:
        if self.is_running:
            self.error = _CANCELLED
            self._process.terminate()

    def _listen(self, connection: "Connection[Any, Any]") -> None:
        with connection, suppress(EOFError, OSError):
            while True:
                name, value = connection.recv()
                setattr(self, name, value)
        self._process.join()
        if self.is_running:
            self.error = "It stopped without an answer."


def duel(tell: Tell, first: Fighter, second: Fighter, rulesets: list[Ruleset]) -> Answer:
    from gambeson.fights.duel import Duel
    from gambeson.report.charts import svg
    from gambeson.report.duel import duel_report
    from gambeson.report.plots import duel_chart

    results = [
        Duel(Contender(first), Contender(second), rules, progress=stage).solve()
        for rules, stage in _staged(tell, rulesets)
    ]
    answer = Answer(duel_report(results))
    with suppress(BadInput):  # a sampled duel has no chart
        answer.chart = svg(duel_chart(results[-1].duel))
    return answer


def party(tell: Tell, heroes: dict[str, Fighter], foe: Fighter, rulesets: list[Ruleset]) -> Answer:
    """With one planned move a turn, since best play for each would take a minute."""
    from gambeson.fights.duel import Duel
    from gambeson.fights.menu import Breadth

    wins, left_out, refusals = {key: list[str]() for key in heroes}, list[str](), list[Step]()
    for (key, rules), stage in _staged(tell, list(product(heroes, rulesets))):
        try:
            fight = Duel(
                Contender(heroes[key]), Contender(foe), rules, widest=Breadth.PLANNED, progress=stage
            )
            wins[key].append(percent(fight.solve().first))
            left_out += unmodeled.in_fight((each.fighter for each in fight.contenders), rules)
        except GambesonError as error:
            wins[key].append("-")
            refusals.append(Step("No duel", str(error)))
    return Answer(Report("", [*dict.fromkeys(refusals), *unmodeled.step(left_out)]), wins=wins)


def balance(
    tell: Tell, party: list[Fighter], foe: Fighter, risk: float, rulesets: list[Ruleset], seed: int
) -> Answer:
    from gambeson.fights.balance import balance as weigh
    from gambeson.report.balance import balance_report
    from gambeson.report.charts import svg
    from gambeson.report.plots import balance_chart

    results = [weigh(party, foe, rules, risk, _RUNS, seed, stage) for rules, stage in _staged(tell, rulesets)]
    return Answer(balance_report(results), svg(balance_chart(results)))


def battle(tell: Tell, scenario: Scenario, rulesets: list[Ruleset], seed: int) -> Answer:
    from gambeson.fights.battle import Battle
    from gambeson.report.battle import battle_report
    from gambeson.report.charts import svg
    from gambeson.report.plots import battle_chart

    spare_cores = max(1, (os.cpu_count() or 1) - 1)
    results = [
        Battle(scenario, rules).run(_RUNS, seed, spare_cores, stage)
        for rules, stage in _staged(tell, rulesets)
    ]
    return Answer(battle_report(results), svg(battle_chart(results)))


def _staged(tell: Tell, tasks: list[T]) -> Iterator[tuple[T, Tell]]:
    """Each task, with its own part of the progress bar."""

    def stage(number: int) -> Tell:
        return lambda share: tell((number + share) / len(tasks))

    return ((task, stage(number)) for number, task in enumerate(tasks))


def _run(
    connection: "Connection[Any, Any]", work: Callable[..., Answer], arguments: tuple[object, ...]
) -> None:
    step_back()
    with suppress(BrokenPipeError):
        try:
            connection.send(("answer", work(lambda share: connection.send(("progress", share)), *arguments)))
        except GambesonError as error:
            connection.send(("error", str(error)))
