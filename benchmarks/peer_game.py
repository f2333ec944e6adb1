"""A reduced duel under best play, by plain value iteration. It shares no code with Gambeson.

A fighter is (skill, damage, HP, HT), with Dodge 8, High Pain Threshold and no armor. His blows are crushing, at the
torso, and too light for a major wound. He may attack or go all out, and be plain, Telegraphic or Deceptive.
"""

from collections import Counter
from functools import cache
from itertools import product

ROLLS = Counter(a + b + c for a, b, c in product(range(1, 7), repeat=3))


def margin(roll, score):
    """0 for a success, 1 for a failure by one, and 2 for any other."""
    if roll <= max(4, min(score, 16)):
        return 0
    return 1 if roll == min(score, 16) + 1 else 2


@cache
def chance(score):
    return sum(ways for roll, ways in ROLLS.items() if not margin(roll, score)) / 216


def styles(skill):
    """Each as: all out, the change to skill, the further bonus to hit, and the change to the defense."""
    for is_all_out in (False, True):
        yield is_all_out, 4 * is_all_out, 4, 2
        for level in range(1 + max(0, skill + 4 * is_all_out - 10) // 2):
            yield is_all_out, 4 * is_all_out - 2 * level, 0, -level


def blow(skill, bonus, defense, damage, has_glances):
    injuries = Counter()
    for (roll, ways), (reply, more) in product(ROLLS.items(), repeat=2):
        off, stop = margin(roll, skill + bonus), 2 if defense is None else margin(reply, defense)
        if roll <= min(6, max(4, skill - 10)):
            injuries[damage] += ways * more / 216**2
        elif off <= has_glances and stop:
            injuries[damage >> (off + (has_glances and stop == 1))] += ways * more / 216**2
    return {injury: share for injury, share in injuries.items() if injury}


def first_wins(first, second, has_glances):
    pair, blows = (first, second), cache(blow)

    def moves(actor, is_exposed, hps):
        """Each as: his chance to win by way of a wound, the chance of no wound, and whether he is all out."""
        (skill, damage, _, _), (foe_skill, _, full, ht), hp = pair[actor], pair[1 - actor], hps[1 - actor]
        best = max(4 if 3 * hp < full else 8, 3 + foe_skill // 2)
        for is_all_out, change, bonus, easier in styles(skill):
            injuries = blows(
                skill + change, bonus, None if is_exposed else best + easier, damage, has_glances
            )
            wins = sum(injuries.values())
            for injury, share in injuries.items():
                if (left := hp - injury) > -5 * full:
                    checks = max(0, -left // full) - max(0, -hp // full)
                    after = (left, hps[1]) if actor else (hps[0], left)
                    wins -= share * chance(ht) ** checks * solve(after)[1 - actor, is_all_out]
            yield wins, 1 - sum(injuries.values()), is_all_out

    @cache
    def solve(hps):
        menus = {turn: list(moves(*turn, hps)) for turn in product((0, 1), (False, True))}
        stays = [
            1 if hp > 0 else chance(ht - -hp // full) for hp, (_, _, full, ht) in zip(hps, pair, strict=True)
        ]
        values, change = dict.fromkeys(menus, 0.5), 1
        while change > 1e-13:
            before = dict(values)
            for turn, menu in menus.items():
                values[turn] = stays[turn[0]] * max(
                    wins + quiet * (1 - values[1 - turn[0], out]) for wins, quiet, out in menu
                )
            change = max(abs(values[turn] - before[turn]) for turn in menus)
        return values

    return solve((first[2], second[2]))[0, False]
