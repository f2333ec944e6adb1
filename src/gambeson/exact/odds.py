"""The exact odds of one blow."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial

from gambeson.chance import Chances
from gambeson.exact.matchup import Arrival, Landing, Matchup, Stopped
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Harm, Wound
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.rules import fight
from gambeson.rules.attack import attack_roll, attack_score
from gambeson.rules.defense import ActiveDefense, active_defenses
from gambeson.rules.exchange import Exchange, declare
from gambeson.rules.shields import Stance

_UNHURT = Chances.certain(0)


class Odds:
    """Every figure is an exact `Fraction` of all attempts, worked out when it is first asked for."""

    def __init__(
        self, exchange: Exchange, matchup: Matchup, active: tuple[ActiveDefense, ...] | None = None
    ) -> None:
        """Pass `active` only if the defenses are already known for this exchange."""
        self.exchange = exchange
        self.skill = attack_score(exchange)
        self.active = active_defenses(exchange) if active is None else active
        self._matchup = matchup
        attack = attack_roll(exchange, self.skill)
        self._zones, aimed, stray = matchup.route_of(exchange, attack)
        self._approaches = matchup.approaches(attack, self.active, aimed, stray)
        self._stance = Stance.of(exchange.situation)

    @cached_property
    def injury(self) -> dict[int, Fraction]:
        """The chance of each loss of HP, 0 included."""
        injuries = self._approaches.then(
            lambda way: self._arrival(way).injuries(way.glances) if isinstance(way, Landing) else _UNHURT
        )
        return dict(sorted(injuries.fractions().items()))

    def mean_injury(self, cap: int | None = None) -> Fraction:
        """With a `cap`, no blow counts for more than that."""
        return self._if_it_lands(lambda way: self._arrival(way).mean_injury(way.glances, cap))

    @property
    def has_passive_defense(self) -> bool:
        return any(zone.passive for zone in self._zones)

    @property
    def miss(self) -> Fraction:
        return self._approaches.mean(lambda way: way is Stopped.MISS)

    @property
    def defended(self) -> Fraction:
        return self._approaches.mean(lambda way: way is Stopped.DEFENDED)

    @property
    def hit(self) -> Fraction:
        """It lands, anywhere, harmful or not."""
        return self._if_it_lands(lambda way: 1)

    @property
    def hurts(self) -> Fraction:
        return 1 - self.injury.get(0, Fraction(0))

    @property
    def shield(self) -> Fraction:
        """It lands, and the shield is in the way."""
        return self._if_it_lands(lambda way: self._arrival(way).spots.mean(lambda spot: spot.shielded))

    @property
    def one_glance(self) -> Fraction:
        return self._if_it_lands(lambda way: way.glances == 1)

    @property
    def two_glances(self) -> Fraction:
        return self._if_it_lands(lambda way: way.glances == 2)

    @property
    def no_harm(self) -> Fraction:
        """It lands and does no injury."""
        return self._wound_is(lambda wound: not wound.injury)

    @property
    def bruise(self) -> Fraction:
        """It injures without getting through the armor."""
        return self._wound_is(lambda wound: wound.injury > 0 and not wound.penetrated)

    @property
    def penetrating(self) -> Fraction:
        return self._wound_is(lambda wound: wound.injury > 0 and wound.penetrated)

    @property
    def major_wound(self) -> Fraction:
        return self._harm_is(lambda harm: harm.major_wound)

    @property
    def crippling(self) -> Fraction:
        return self._harm_is(lambda harm: harm.crippled is not None)

    @cached_property
    def knockdown(self) -> Fraction:
        """It would leave a standing foe on the ground, stunned, unconscious or dead."""
        _, defender, situation, rules, _, _, _ = self.exchange
        standing = State(fight.defender_state(defender, situation, rules).hp)
        return self._harm_is(partial(self._matchup.downed_by, standing))

    def _if_it_lands(self, value: Callable[[Landing], Fraction | int]) -> Fraction:
        return self._approaches.mean(lambda way: value(way) if isinstance(way, Landing) else 0)

    def _arrival(self, way: Landing) -> Arrival:
        return self._matchup.arrival(self._zones[way.zone], way.critical, self.exchange.strike, self._stance)

    def _wound_is(self, test: Callable[[Wound], bool]) -> Fraction:
        return self._if_it_lands(lambda way: self._arrival(way).wounds(way.glances).mean(test))

    def _harm_is(self, chance: Callable[[Harm], Fraction | int]) -> Fraction:
        return self._if_it_lands(lambda way: self._arrival(way).harms(way.glances).mean(chance))


def odds(attacker: Fighter, defender: Fighter, rules: Ruleset, situation: Situation = Situation()) -> Odds:
    """The exact odds of the blow that `attack` would resolve."""
    return Odds(declare(attacker, defender, situation, rules), Matchup(defender, rules))
