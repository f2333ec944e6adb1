"""The exact odds of one blow: questions put to the stages of `rules.blow`, whatever those are."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, partial

from gambeson.model.action import Attack
from gambeson.model.choices import Posture
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.rules import blow
from gambeson.rules.attack import MISSES
from gambeson.rules.defense import ActiveDefense
from gambeson.rules.exchange import Exchange, declare
from gambeson.rules.footing import footing
from gambeson.stages import Enumerator, Facts, Leg, Question, Stage, with_stage

_GIVEN = (*blow.DECLARED, "victim", "cap")
_SKILL, _DEFENSES = map(_GIVEN.index, ("skill", "defenses"))


class _Chance(Stage):
    """The chance of something, as a property of `Odds`. It is asked as one more stage of the blow."""

    def __init__(self, test: Callable[..., object], when: str | None = None) -> None:
        super().__init__("figure", test, when=when)

    def __get__(self, odds: "Odds", owner: type) -> Fraction:
        return odds.mean(self)


_INJURY = Stage("figure", lambda wound: wound.injury if wound else 0)
_HP_TAKEN = Stage("figure", lambda wound, cap: min(wound.injury, cap) if wound else 0)


class Odds:
    """Every figure is an exact `Fraction` of all attempts, worked out when it is asked for."""

    def __init__(self, matchup: "Matchup", attack: Attack, facts: Facts) -> None:
        self.attack, self._matchup, self._facts = attack, matchup, facts
        self.skill: Score = facts[_SKILL]
        self.active: tuple[ActiveDefense, ...] = facts[_DEFENSES]

    def __repr__(self) -> str:
        return f"<Odds: lands {float(self.hit):.1%}, mean injury {float(self.mean_injury()):.2f}>"

    miss = _Chance(lambda contact: contact in MISSES)
    defended = _Chance(lambda defense: defense.stopped)
    hit = _Chance(lambda landing: landing is not None)  # anywhere, harmful or not
    hurts = _Chance(lambda wound: wound.injury > 0, when="wound")
    shield = _Chance(lambda shielded: shielded)  # it lands, and the shield is in the way
    one_glance = _Chance(lambda glances: glances == 1)
    two_glances = _Chance(lambda glances: glances == 2)
    no_harm = _Chance(lambda wound: not wound.injury, when="wound")
    bruise = _Chance(lambda wound: wound.injury > 0 and not wound.penetrated, when="wound")
    penetrating = _Chance(lambda wound: wound.injury > 0 and wound.penetrated, when="wound")
    major_wound = _Chance(lambda harm: harm.major_wound, when="harm")
    crippling = _Chance(lambda harm: harm.crippled is not None, when="harm")
    knockdown = _Chance(lambda victim: victim.is_down)  # if he had been standing
    meets_pd = _Chance(lambda passive: bool(passive))

    @cached_property
    def exchange(self) -> Exchange:
        return replace(self._matchup.exchange, attack=self.attack)

    @cached_property
    def injury(self) -> dict[int, Fraction]:
        """The chance of each loss of HP, 0 included."""
        matchup = self._matchup
        found = matchup.enumerator.chances(_question(matchup.legs, _INJURY), (*self._facts, None, None))
        return {injury: Fraction(ways, found.total) for (injury,), ways in sorted(found.weights.items())}

    def mean_injury(self, cap: int | None = None) -> Fraction:
        """With a `cap`, no blow counts for more than that."""
        return self.mean(_INJURY if cap is None else _HP_TAKEN, cap)

    def mean(self, figure: Stage, cap: int | None = None) -> Fraction:
        matchup = self._matchup
        return matchup.enumerator.mean(_question(matchup.legs, figure), (*self._facts, matchup.upright, cap))


class Matchup:
    """Two fighters as they stand, and the odds of any attack by the first. All of them share their work."""

    def __init__(self, exchange: Exchange, enumerator: Enumerator | None = None) -> None:
        self.exchange, self.legs = exchange, blow.legs(exchange.rules)
        self.enumerator = enumerator or Enumerator(exchange.rules)
        self.upright: State = exchange.defending._replace(
            posture=Posture.STANDING, stunned=False, crippled=()
        )
        seen = footing(exchange.defender, exchange.defending, exchange.rules)
        self._given = partial(
            blow.given,
            exchange.attacker,
            exchange.attacking,
            exchange.defender,
            seen,
            exchange.reply,
            exchange.scene,
        )
        self._declare = self.enumerator.runner(blow.GIVEN, blow.DECLARATION)

    def odds(self, attack: Attack | None = None) -> Odds:
        """Of the exchange's own attack, unless another is given."""
        attack = attack or self.exchange.attack
        return Odds(self, attack, self._declare(self._given(attack)))


def odds(attacker: Fighter, defender: Fighter, rules: Ruleset, situation: Situation = Situation()) -> Odds:
    """The exact odds of the blow that `attack` would resolve."""
    return Matchup(declare(attacker, defender, situation, rules)).odds()


@cache
def _question(legs: tuple[Leg, ...], figure: Stage) -> Question:
    return Question(_GIVEN, with_stage(legs, figure), [figure.gives])
