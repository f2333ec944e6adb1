"""Answering questions about one blow, for the API and the pages alike, with a cap on the work."""

from dataclasses import replace
from functools import lru_cache

from gambeson import limits
from gambeson.enumeration import Enumerator
from gambeson.errors import BadInput
from gambeson.exact import bare_wound
from gambeson.exact import odds as exact_odds
from gambeson.exact.odds import Odds
from gambeson.exact.tactics import CHOICES, Move, tactics
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Goal
from gambeson.model.situation import Situation
from gambeson.model.weapon import Weapon
from gambeson.rules import stats
from gambeson.rules.exchange import as_used, choose_weapon
from gambeson.rules.resolution import Blow
from gambeson.table import blow
from gambeson.table.blow import Turn
from gambeson.table.campaign import Campaign
from gambeson.web.asks import AttackAsk, Pair, WoundAsk


def wound(ask: WoundAsk, rules: Ruleset) -> bare_wound.BareWound:
    armor = bare_wound.plain_armor(ask.dr, ask.ep, pd=ask.pd, flexible=ask.flexible)
    names = ("at", "glances", "divisor", "sharpness", "hp", "toughness", "tolerance", "trauma")
    more = {name: getattr(ask, name) for name in names}
    return bare_wound.wound(ask.damage, ask.type, rules, armor, **more)


def fighters(ask: Pair, campaign: Campaign) -> tuple[Fighter, Fighter]:
    return campaign.fighter(ask.attacker, "attacker"), campaign.fighter(ask.defender, "defender")


def attack(ask: AttackAsk, campaign: Campaign) -> Blow | Turn:
    rules = campaign.rules(ask.rules, ask.set)
    return blow.attack(*fighters(ask, campaign), rules, ask.situation, rolls=ask.rolls, seed=ask.seed)


def odds(attacker: Fighter, defender: Fighter, rules: Ruleset, situation: Situation) -> Odds:
    _check_work(attacker, [as_used(choose_weapon(attacker, situation, rules=rules), situation)], rules)
    return _odds(attacker, defender, rules, str(rules), situation)


def best_moves(
    attacker: Fighter, defender: Fighter, rules: Ruleset, situation: Situation, goal: Goal
) -> list[Move]:
    _check_work(attacker, list(stats.arms(attacker)), rules)
    return _best_moves(attacker, defender, rules, str(rules), situation, goal)


def open_choices(situation: Situation) -> Situation:
    """The situation with the attacker's own choices left to be made."""
    plain = Situation()
    return replace(situation, **{name: getattr(plain, name) for name in (*CHOICES, "turn", "feint")})


def _check_work(attacker: Fighter, weapons: list[Weapon], rules: Ruleset) -> None:
    totals = sum(len(stats.damage_dice(attacker, weapon, rules).chances.weights) for weapon in weapons)
    if totals > limits.PAGE_TOTALS:
        raise BadInput(
            f"{attacker} has too many damage dice for exact odds here. The command line can do it."
        )


# Rulesets that differ only in name are equal, so the name is part of each key.


@lru_cache(maxsize=64)
def _odds(attacker: Fighter, defender: Fighter, rules: Ruleset, name: str, situation: Situation) -> Odds:
    return exact_odds.odds(attacker, defender, rules, situation, _enumerator(attacker, defender, rules))


@lru_cache(maxsize=8)
def _best_moves(
    attacker: Fighter, defender: Fighter, rules: Ruleset, name: str, situation: Situation, goal: Goal
) -> list[Move]:
    return tactics(
        attacker, defender, rules, situation, goal, enumerator=_enumerator(attacker, defender, rules)
    )


@lru_cache(maxsize=6)
def _enumerator(attacker: Fighter, defender: Fighter, rules: Ruleset) -> Enumerator:
    """One for each pair, so that what it remembers is let go with them."""
    return Enumerator(rules)
