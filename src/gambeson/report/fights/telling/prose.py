"""Joining what happened into sentences, so that names and words are not repeated."""

from itertools import groupby

from gambeson.report.blocks import listed

# What may be said of several fighters in a row, and how to say it of them all at once.
_PLURALS = {
    "takes no injury": "take no injury",
    "is immune": "are immune",
    "resists": "resist",
    "resists the poison": "resist the poison",
    "dives clear": "dive clear",
    "gets clear": "get clear",
}


class Prose:
    """Sentences that are written a clause at a time."""

    def __init__(self) -> None:
        self._sentences: list[tuple[str, str]] = []  # each is a subject and the rest
        self._subject = ""
        self._predicates: list[str] = []  # of the sentence that is not yet finished

    def say(self, subject: str, *predicates: str) -> None:
        """Add things that someone does or is, like "falls". They join the last sentence if he is its subject."""
        if not predicates:
            return
        if subject != self._subject:
            self.end()
        self._subject = subject
        self._predicates = list(dict.fromkeys([*self._predicates, *predicates]))

    def end(self, closing: str = "") -> None:
        """Finish the sentence, with any last words such as ", but misses"."""
        if self._predicates:
            self._sentences.append((self._subject, listed(self._predicates) + closing))
        self._predicates = []

    def text(self) -> str:
        """Finish the last sentence, and return them all."""
        self.end()
        written = []
        for rest, alike in groupby(self._sentences, key=lambda sentence: sentence[1]):
            subjects = [subject for subject, _rest in alike]
            if len(subjects) > 1 and rest in _PLURALS:
                written.append(f"{listed(subjects)} {_PLURALS[rest]}.")
            else:
                written += [f"{subject} {rest}." for subject in subjects]
        return " ".join(written)
