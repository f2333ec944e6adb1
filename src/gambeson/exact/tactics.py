"""The attacker's options, ranked by exact odds; and the defender's answers to one of them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from gambeson.errors import IllegalMove
from gambeson.exact.matchup import Matchup
from gambeson.exact.odds import Odds
from gambeson.model.body import Place
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Goal
from gambeson.model.situation import ALL_OUT_ATTACKS, Defense, Guard, Maneuver, Situation
from gambeson.model.weapon import Weapon
from gambeson.rules import fight, shields, stats
from gambeson.rules.attack import LEAST_SKILL, room_to_deceive
from gambeson.rules.defense import ActiveDefense
from gambeson.rules.exchange import choose_aim, choose_weapon, declare, declare_with

CHOICES = ("weapon", "at", "bypass", "chinks", "deceptive", "telegraphic", "maneuver")  # that make a move
_DEEPEST_DECEPTION = 12  # levels; more would lower no ordinary defense any further


class Move(NamedTuple):
    """One option. Its `odds.exchange` says what it is, and its situation can be handed to `attack`."""

    odds: Odds
    hp_taken: Fraction  # mean injury, with no blow counting for more than the foe's HP

    @property
    def mean_injury(self) -> Fraction:
        return self.odds.mean_injury()

    @property
    def situation(self) -> Situation:
        return self.odds.exchange.situation

    @property
    def is_all_out(self) -> bool:
        return self.situation.maneuver in ALL_OUT_ATTACKS

    def worth(self, goal: Goal) -> Fraction:
        return self.hp_taken if goal is Goal.INJURY else self.odds.knockdown


def tactics(
    attacker: Fighter,
    defender: Fighter,
    rules: Ruleset,
    situation: Situation = Situation(),
    goal: Goal | str = Goal.INJURY,
    *,
    all_out: bool = True,
    matchup: Matchup | None = None,
) -> list[Move]:
    """Every legal attack, best first. Whatever `situation` already chooses is not varied."""
    matchup, goal = matchup or Matchup(defender, rules), Goal(goal)
    cap = injury_cap(defender, situation, rules)
    moves = [Move(odds, odds.mean_injury(cap)) for odds in _options(attacker, matchup, situation, all_out)]
    if not moves:  # say why the plain attack is illegal, or offer it though it cannot hit
        odds = Odds(declare(attacker, defender, situation, rules), matchup)
        return [Move(odds, odds.mean_injury(cap))]
    return sorted(moves, key=lambda move: -float(move.worth(goal)))  # ties stay in order, plainest first


def injury_cap(defender: Fighter, situation: Situation, rules: Ruleset) -> int:
    left = fight.defender_state(defender, situation, rules).hp
    return left if left > 0 else stats.hit_points(defender, rules)


def answers(move: Move) -> list[Move]:
    """The same attack against each defense and guard that the defender could choose, his best first."""
    attacker, defender, situation, rules, weapon, aim, _ = move.odds.exchange
    matchup, cap = Matchup(defender, rules), injury_cap(defender, situation, rules)
    has_cover = shields.gives_cover(defender.shield, shields.Stance.of(situation), rules)
    stances = product(Guard, (False, True)) if has_cover else [(situation.guard, situation.presenting)]
    kinds = (Defense.DODGE, Defense.PARRY, Defense.BLOCK) if move.odds.active else (situation.defense,)
    found = []
    for (guard, presenting), kind in product(stances, kinds):
        with suppress(IllegalMove):
            choice = replace(situation, defense=kind, guard=guard, presenting=presenting)
            odds = Odds(declare_with(attacker, defender, choice, rules, weapon, aim), matchup)
            found.append(Move(odds, odds.mean_injury(cap)))
    return sorted(found, key=lambda answer: answer.hp_taken)


def _options(attacker: Fighter, matchup: Matchup, situation: Situation, all_out: bool) -> Iterator[Odds]:
    defender, rules = matchup.defender, matchup.rules
    defenses: dict[object, tuple[ActiveDefense, ...]] = {}  # they do not depend on where the blow is aimed

    def attempt(weapon: Weapon, aim: Place | None, choice: Situation) -> Odds | None:
        style = weapon, choice.deceptive, choice.telegraphic
        try:
            odds = Odds(
                declare_with(attacker, defender, choice, rules, weapon, aim), matchup, defenses.get(style)
            )
        except IllegalMove:
            return None
        defenses[style] = odds.active
        return odds

    maneuvers = [situation.maneuver]
    if all_out and situation.maneuver is Maneuver.ATTACK:
        maneuvers += [Maneuver.ALL_OUT_ATTACK, Maneuver.ALL_OUT_STRONG]
    for maneuver, weapon, (aim, way) in product(
        maneuvers, _weapons(attacker, situation), _aims(matchup, situation)
    ):
        choice = situation.changed(weapon=str(weapon), maneuver=maneuver, **way)
        if not (plain := attempt(weapon, aim, choice)):
            continue
        tries: list[Odds | None] = [plain]
        if not (situation.deceptive or situation.telegraphic):
            levels = range(1, min(room_to_deceive(plain.skill.total), _DEEPEST_DECEPTION) + 1)
            tries += [attempt(weapon, aim, choice.changed(deceptive=level)) for level in levels]
            tries.append(attempt(weapon, aim, choice.changed(telegraphic=True)))
        yield from (odds for odds in tries if odds and odds.skill.total >= LEAST_SKILL)


def _weapons(attacker: Fighter, situation: Situation) -> tuple[Weapon, ...]:
    if not situation.weapon:
        weapons = stats.arms(attacker)
        return tuple(each for each in weapons if each.ranged or not situation.massed) or weapons
    named = choose_weapon(attacker, situation)
    names_a_mode = named.mode and named.mode.casefold() in situation.weapon.casefold()
    return (
        (named,)
        if names_a_mode
        else tuple(each for each in stats.arms(attacker) if each.name == named.name) or (named,)
    )


def _aims(matchup: Matchup, situation: Situation) -> Iterator[tuple[Place | None, dict[str, Any]]]:
    defender, body = matchup.defender, matchup.defender.body
    is_chosen = situation.at or situation.massed
    aims = [choose_aim(defender, situation)] if is_chosen else [*defender.aims, None]
    stance = shields.Stance.of(situation)
    for aim in aims:
        at: dict[str, Any] = {"at": aim.id if aim else "random"}
        spots = [spot for spot in body.spots if aim is None or aim.id in spot.names]
        is_covered = any(shields.cover_chance(defender.shield, spot, stance, matchup.rules) for spot in spots)
        ways = [at, at | {"bypass": True}] if is_covered and not situation.massed else [at]
        if aim is body.center and not situation.chinks:
            ways += [way | {"chinks": True} for way in ways]
        yield from ((aim, way) for way in ways)
