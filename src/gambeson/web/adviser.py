"""Advice for the pages, from one process that keeps its solved duels. A page asks again until it is there."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from multiprocessing.pool import Pool
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from gambeson.errors import GambesonError
from gambeson.fights.contender import Contender
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.web.helpers import CONTEXT, step_back

if TYPE_CHECKING:
    from gambeson.fights.duel import Duel

_MOST_KEPT, _MOST_SHOWN = 200, 5


@dataclass(frozen=True)
class Pair:
    """Fighters are equal only to themselves, so `label` tells whether two pairs are the same."""

    label: Hashable
    contenders: tuple[Contender, Contender] = field(compare=False)
    rules: Ruleset


class Question(NamedTuple):
    pair: Pair
    actor: int
    states: tuple[State, State]  # his, and his foe's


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

    def close(self) -> None:
        if pool := vars(self).pop("_pool", None):
            pool.terminate()
            pool.join()

    def _keep(self, question: Question, answer: Answer) -> None:
        with self._lock:
            self._answers[question], self._is_busy = answer, False

    @cached_property
    def _pool(self) -> Pool:
        return CONTEXT.Pool(1, step_back)


def _answer(pair: Pair, actor: int, states: tuple[State, State]) -> Answer:
    from gambeson.fights.advice import from_solved
    from gambeson.report.advice import advice_json

    try:
        return advice_json(from_solved(_duel(pair), actor, states))[:_MOST_SHOWN]
    except GambesonError as error:
        return str(error)


@lru_cache(maxsize=2)  # each is some 300 MB
def _duel(pair: Pair) -> "Duel":
    from gambeson.fights.duel import Duel

    return Duel(*pair.contenders, pair.rules)
