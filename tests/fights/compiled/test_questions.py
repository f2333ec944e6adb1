"""Questions, asked by compiled code and by the same code in plain Python."""

import pytest
from numba import njit

from gambeson import Ruleset
from gambeson.errors import BadInput
from gambeson.fights.choosing import FightTables
from gambeson.fights.compiled.answers import Answers
from gambeson.fights.compiled.generator import random_below, seed_run
from gambeson.fights.compiled.questions import question


class Counting(Answers):
    def __init__(self):
        super().__init__(FightTables(Ruleset()).blows)
        self.asked = []


@question
def weighed(answers: Counting, ones: int, tens: int, hundreds: int, thousands: int, is_halved: bool) -> float:
    answers.asked.append(is_halved)
    return (ones + 10 * tens + 100 * hundreds + 1000 * thousands) / (2 if is_halved else 1)


def ask(lookups, ones):
    seed_run(lookups, 3, 4)
    halved, whole = weighed(lookups, ones, 2, 3, 4, True), weighed(lookups, ones, 2, 3, 4, False)
    return halved, whole, weighed(lookups, ones, 2, 3, 4, True), random_below(lookups, 10**6)


compiled_ask = njit(ask)


def test_a_question_is_answered_once_and_alike_in_compiled_code_and_in_python():
    first, second = Counting(), Counting()
    with first.for_compiled_code() as lookups:
        compiled = compiled_ask(lookups, -1)
    with second.for_plain_python() as lookups:
        assert ask(lookups, -1) == compiled
    assert compiled[:3] == (2159.5, 4319, 2159.5)
    assert repr(first.asked) == repr(second.asked) == "[True, False]"


def test_an_error_in_an_answer_is_raised_once_the_compiled_code_returns():
    with pytest.raises(BadInput, match="too many"), Counting().for_compiled_code() as lookups:
        compiled_ask(lookups, 2**20)


def test_a_question_takes_only_integers():
    def vague(answers: Answers, share: float) -> int: ...

    with pytest.raises(TypeError, match="integers"):
        question(vague)
