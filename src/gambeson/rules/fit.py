"""Fitting DR and EP to a piece, so that it protects as well as it did by the book. This is ours, not T. Bone's.

Armor is judged by the exact mean injury of a square blow to the torso, with no cap.
"""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from gambeson.chance import explore
from gambeson.model.armor import Armor, Depth, Layer
from gambeson.model.damage import Damage, Strike
from gambeson.model.harm import NORMAL_BLOW
from gambeson.model.ruleset import Ruleset
from gambeson.model.threats import threat_mix
from gambeson.rules import rework
from gambeson.rules.editions import book
from gambeson.rules.flesh import plain_torso
from gambeson.rules.wound import Target, impact, roll_wound

Pair = tuple[int, int]  # DR and EP


@lru_cache(maxsize=50_000)
def mean_injury(threat: Damage, dr: int, ep: float, flexible: bool, rules: Ruleset) -> Fraction:
    layer = Layer("", Depth.WORN, dr, dr, ep, flexible=flexible)
    target = Target((layer,), 0, plain_torso(threat.type, rules))
    landed = impact(target, Strike(threat.dice, threat.type, threat.divisor), 0, NORMAL_BLOW, rules)
    return explore(lambda roll: roll_wound(roll, landed, rules).injury).mean(int)


def injury_by_the_book(piece: Armor, threat: Damage, rules: Ruleset) -> Fraction:
    dr = int(book(rules).book_dr(piece).against(threat.type))
    return mean_injury(threat, dr, 0, piece.flexible, Ruleset(edition=rules.edition))


def injury_with(pair: Pair, piece: Armor, threat: Damage, rules: Ruleset) -> Fraction:
    dr, ep = rework.against(pair, piece, threat.type, rules)
    return mean_injury(threat, dr, ep, False, rules)


def mix_by_the_book(piece: Armor, rules: Ruleset) -> Fraction:
    mix = threat_mix(rules.threats)
    return Fraction(
        sum(n * injury_by_the_book(piece, threat, rules) for threat, n in mix), sum(n for _, n in mix)
    )


def mix_with(pair: Pair, piece: Armor, rules: Ruleset) -> Fraction:
    mix = threat_mix(rules.threats)
    return Fraction(
        sum(n * injury_with(pair, piece, threat, rules) for threat, n in mix), sum(n for _, n in mix)
    )


def trade(piece: Armor, rules: Ruleset) -> Iterator[Pair]:
    """The pairs that protect at least as well as the book and waste nothing, from the least DR to the least EP."""
    goal = mix_by_the_book(piece, rules)
    ample = _ample(rules)
    dr = bisect_left(range(ample), True, key=lambda dr: mix_with((dr, ample), piece, rules) <= goal)
    ep = ample + 1
    while ep:
        least = _least_ep(dr, ep, piece, rules)
        if least < ep:
            yield dr, (ep := least)
        dr += 1


def fitted(piece: Armor, rules: Ruleset) -> Pair:
    """The rule of thumb if it is enough. If not, the least DR above it that is, with EP up to twice the book's DR."""
    return _fitted(replace(piece, name="", covers=frozenset(), kind_reason=""), rules)


@lru_cache(maxsize=4096)
def _fitted(piece: Armor, rules: Ruleset) -> Pair:
    book_dr = rework.listed_dr(piece, rules)
    thumb_dr, thumb_ep = rework.rule_of_thumb(book_dr, piece.kind, rules)
    goal = mix_by_the_book(piece, rules)
    if mix_with((thumb_dr, thumb_ep), piece, rules) <= goal:
        return thumb_dr, thumb_ep
    most_ep = 2 * book_dr
    dr = bisect_left(
        range(_ample(rules)), True, thumb_dr, key=lambda dr: mix_with((dr, most_ep), piece, rules) <= goal
    )
    return dr, _least_ep(dr, most_ep, piece, rules)


def _least_ep(dr: int, most: int, piece: Armor, rules: Ruleset) -> int:
    """The least EP that keeps the book's protection with this DR; `most` if no less will."""
    goal = mix_by_the_book(piece, rules)
    return bisect_left(range(most), True, key=lambda ep: mix_with((dr, ep), piece, rules) <= goal)


def _ample(rules: Ruleset) -> int:
    """DR or EP that stops every threat, even when it is halved against impaling."""
    return 2 * max(
        int(max(1, threat.dice.maximum) * threat.divisor) + 1 for threat, _ in threat_mix(rules.threats)
    )
