"""A number to roll against, which remembers how it was reached."""

from operator import itemgetter
from typing import NamedTuple

Term = tuple[str, int]  # a rule's name, and what it adds
_AMOUNT = itemgetter(1)


class Score(NamedTuple):
    total: int
    terms: tuple[Term, ...]

    @staticmethod
    def of(base: Term, *modifiers: Term) -> "Score":
        """Add up `base` and `modifiers`, keeping only the modifiers that count."""
        terms = (base, *filter(_AMOUNT, modifiers))
        return Score(sum(map(_AMOUNT, terms)), terms)

    def plus(self, *modifiers: Term) -> "Score":
        return Score.of(*self.terms, *modifiers)


def counted_terms(*terms: Term) -> tuple[Term, ...]:
    return tuple(filter(_AMOUNT, terms))
