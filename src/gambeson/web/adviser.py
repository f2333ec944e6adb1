"""Advice for the pages, from one process that keeps its solved duels. A page asks again until it is there."""

import multiprocessing
import os
import signal
from functools import cached_property, partial
from multiprocessing.pool import Pool
from threading import Lock
from typing import Any, NamedTuple

from gambeson.errors import GambesonError
from gambeson.fights.contender import Contender
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State

_MOST_KEPT, _MOST_SHOWN = 200, 5


class Question(NamedTuple):
    own: Contender
    foe: Contender
    rules: Ruleset
    states: tuple[State, State]


Answer = list[dict[str, Any]] | str  # the moves, or why there are none


class Adviser:
    def __init__(self) -> None:
        self._answers: dict[Question, Answer | None] = {}
        self._is_busy, self._lock = False, Lock()

    def ask(self, question: Question) -> Answer | None:
        """None while it is to come. Work starts only at the second asking, so that none is spent on passing choices."""
        with self._lock:
            if question not in self._answers:
                self._answers = dict(list(self._answers.items())[-_MOST_KEPT:]) | {question: None}
            elif self._answers[question] is None and not self._is_busy:
                self._is_busy, keep = True, partial(self._keep, question)
                self._pool.apply_async(
                    _answer, question, callback=keep, error_callback=lambda error: keep(str(error))
                )
            return self._answers[question]

    def _keep(self, question: Question, answer: Answer) -> None:
        with self._lock:
            self._answers[question], self._is_busy = answer, False

    @cached_property
    def _pool(self) -> Pool:
        return multiprocessing.get_context("spawn").Pool(1, _step_back)


def _step_back() -> None:
    """A blow comes first, and Ctrl-C is the server's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)


def _answer(own: Contender, foe: Contender, rules: Ruleset, states: tuple[State, State]) -> Answer:
    from gambeson.fights.advice import advise_again
    from gambeson.report.advice import advice_json

    try:
        return advice_json(advise_again(own, foe, rules, states))[:_MOST_SHOWN]
    except GambesonError as error:
        return str(error)
