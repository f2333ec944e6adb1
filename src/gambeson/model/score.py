"""A number to roll against, which remembers how it was reached."""

from typing import NamedTuple

Term = tuple[str, int]  # a rule's name, and what it adds


class Score(NamedTuple):
    total: int
    terms: tuple[Term, ...]

    @staticmethod
    def of(base: Term, *modifiers: Term) -> "Score":
        """Add up `base` and `modifiers`, keeping only the modifiers that count."""
        terms = (base, *[term for term in modifiers if term[1]])
        return Score(sum([value for _, value in terms]), terms)

    def plus(self, *modifiers: Term) -> "Score":
        return Score.of(*self.terms, *modifiers)
