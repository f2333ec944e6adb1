"""`odds` and `tactics` against the plain resolver, taken down every path that its dice can go."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import fighters, rulesets, situations

from gambeson import IllegalMove, odds, tactics
from gambeson.chance import explore
from gambeson.dice import Dice
from gambeson.rules.resolution import resolve


def check_against_every_path(found):
    def outcome(roll):
        blow = resolve(roll, found.exchange)
        return (
            blow.injury,
            blow.hit is not None,
            bool(blow.hit and blow.hit.harm.major_wound),
            blow.defender_after.is_down,
        )

    paths, injury = explore(outcome), defaultdict(Fraction)
    for (lost, *_), chance in paths.fractions().items():
        injury[lost] += chance
    assert found.injury == injury
    assert (found.hit, found.major_wound) == (
        paths.mean(lambda path: path[1]),
        paths.mean(lambda path: path[2]),
    )
    assert found.exchange.defending.is_down or found.knockdown == paths.mean(lambda path: path[3])
    return paths


def small(fighter):
    """With one die of damage, so that there are hundreds of paths and not tens of thousands."""
    return replace(fighter, thrust=Dice(1), swing=Dice(1, 2), weapons=tuple(
        each if each.damage.muscle else replace(each, damage=each.damage._replace(dice=Dice(1, 5))) for each in fighter.weapons
    ))  # fmt: skip


@settings(max_examples=25)
@given(fighters, fighters, rulesets, situations)
def test_odds(attacker, defender, rules, situation):
    rules = replace(rules, criticals="simple") if situation.at == "random" or situation.massed else rules
    try:
        found = odds(small(attacker), defender, rules, situation)
    except IllegalMove:
        assume(False)
    check_against_every_path(found)


@settings(max_examples=15)
@given(fighters, fighters, rulesets, situations, st.randoms())
def test_tactics(attacker, defender, rules, situation, random):
    try:
        moves = tactics(small(attacker), defender, rules, replace(situation, massed=False, at=None), "down")
    except IllegalMove:
        assume(False)
    move = random.choice([each for each in moves if each.odds.attack.aim])
    left = move.odds.exchange.defending.hp
    paths = check_against_every_path(move.odds)
    assert left <= 0 or move.hp_taken == paths.mean(lambda path: min(path[0], left))
