"""The stages of a blow, each enumerated once and remembered.

`blow.resolve` takes one path through the rules. This takes every path, and merges equal results between
stages. Each stage is cached by exactly the arguments that its rule is given, so no cache can go stale.
"""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple

from gambeson.chance import Chances, explore
from gambeson.model.body import Place
from gambeson.model.damage import DamageType, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.harm import NORMAL_BLOW, Critical, Harm, Wound
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Term
from gambeson.model.situation import Direction
from gambeson.model.state import State
from gambeson.names import Choice
from gambeson.rules import fight, wound
from gambeson.rules.aftermath import harm
from gambeson.rules.attack import MISSES, STRAYS, AttackRoll, Contact, roll_attack
from gambeson.rules.criticals import roll_critical_hit
from gambeson.rules.defense import ActiveDefense
from gambeson.rules.defense_rolls import (
    Reply,
    armor_pd,
    defense_plan,
    glance_count,
    passive_defense,
    roll_defense,
)
from gambeson.rules.exchange import Exchange
from gambeson.rules.layers import target
from gambeson.rules.location import Course, course, roll_location
from gambeson.rules.shields import Stance, cover_chance, roll_cover
from gambeson.rules.wound import Impact, Target


class Stopped(Choice):
    MISS = "miss"
    DEFENDED = "defended"


class Zone(NamedTuple):
    """The places that a blow may be headed for and that defend alike. Only 3e's PD ever tells them apart."""

    passive: tuple[Term, ...]
    places: Chances[Place]
    from_behind: bool


class Landing(NamedTuple):
    """How a blow arrives. It names its zone by number, so that blows at different places can share it."""

    zone: int
    glances: int
    critical: bool


class Route(NamedTuple):
    """The zones of a blow that goes where it was aimed, and of one that strays."""

    zones: tuple[Zone, ...]
    aimed: "Spread"
    stray: "Spread"


Spread = tuple[tuple[int, tuple[Term, ...], int], ...]  # each zone's number, PD and weight


class Spot(NamedTuple):
    """Where a blow lands, and what it meets there."""

    place: Place
    shielded: bool
    critical: Critical
    target: Target


class Matchup:
    """Exact chances for any number of blows against one defender under one ruleset."""

    def __init__(self, defender: Fighter, rules: Ruleset) -> None:
        self.defender, self.rules = defender, rules
        self.contacts = cache(lambda attack: explore(lambda roll: roll_attack(roll, attack, rules)))
        self.replies = cache(lambda targets: explore(lambda roll: roll_defense(roll, targets, rules)))
        self.route = cache(self._route)
        self.approaches = cache(self._approaches)
        self.arrival = cache(partial(Arrival, self))
        self.zones = cache(self._zones)
        self._covered = cache(lambda chance: explore(lambda roll: roll_cover(roll, chance)))
        self.behind_cover = cache(self._behind_cover)
        self.criticals = cache(self._criticals)
        self._target = cache(partial(target, defender, rules=rules))
        self.impact = cache(partial(wound.impact, rules=rules))
        self.wounds = cache(self._wounds)
        self.injuries = cache(lambda impact: self.wounds(impact).map(attrgetter("injury")))
        self.mean_injury = cache(self._mean_injury)
        self.harms = cache(self._harms)
        self.downed_by = cache(self._downed_by)
        self._defended = cache(self._defend)
        self._damage = cache(lambda force: force.strike.dice.chances.map(partial(wound.basic_damage, force)))
        self._ends_down = cache(self._chance_ends_down)

    def route_of(self, exchange: Exchange, attack: AttackRoll) -> Route:
        stray = course(exchange, Contact.STRAY) if attack.may_stray else None
        return self.route(
            course(exchange, Contact.HIT), stray, exchange.strike.type, exchange.situation.from_
        )

    def _route(
        self, aimed: Course, stray: Course | None, damage_type: DamageType, direction: Direction
    ) -> Route:
        zones: list[Zone] = []
        spreads = []
        for headed in (aimed, stray):
            found = self.zones(headed, damage_type, direction) if headed else []
            spreads.append(
                tuple((n, zone.passive, zone.places.total) for n, zone in enumerate(found, len(zones)))
            )
            zones += found
        return Route(tuple(zones), *spreads)

    def _zones(self, headed: Course, damage_type: DamageType, direction: Direction) -> list[Zone]:
        places = explore(lambda roll: roll_location(roll, self.defender, headed, self.rules))
        by_pd: dict[int, dict[Place, int]] = {}
        for place, weight in places.weights.items():
            by_pd.setdefault(armor_pd(self.defender, place, damage_type, direction, self.rules), {})[
                place
            ] = weight
        return [
            Zone(
                passive_defense(self.defender, pd, direction, self.rules), Chances(alike), headed.from_behind
            )
            for pd, alike in by_pd.items()
        ]

    def _approaches(
        self, attack: AttackRoll, active: tuple[ActiveDefense, ...], aimed: Spread, stray: Spread
    ) -> Chances[Landing | Stopped]:
        """The attack roll, the zone and the defense."""

        def after(contact: Contact) -> Chances[Landing | Stopped]:
            if contact in MISSES:
                return _MISS
            return self._defended(contact, active, stray if contact in STRAYS else aimed)

        contacts: Chances[Contact] = self.contacts(attack)
        return contacts.then(after)

    def _defend(
        self, contact: Contact, active: tuple[ActiveDefense, ...], spread: Spread
    ) -> Chances[Landing | Stopped]:
        def reply_at(zone: tuple[int, tuple[Term, ...]]) -> Chances[Landing | Stopped]:
            number, passive = zone
            replies: Chances[Reply] = self.replies(defense_plan(active, passive, contact, self.rules).targets)
            return replies.map(partial(landing, number, contact))

        return Chances({(number, passive): weight for number, passive, weight in spread}).then(reply_at)

    def _behind_cover(
        self, strike: Strike, stance: Stance, place: Place, critical: Critical
    ) -> Chances[Spot]:
        defender, rules = self.defender, self.rules
        covered: Chances[bool] = self._covered(cover_chance(defender.shield, place, stance, rules))
        return covered.map(
            lambda shielded: Spot(
                place, shielded, critical, self._target(place, shielded, strike, stance.direction)
            )
        )

    def _criticals(self, place: Place, from_behind: bool) -> Chances[tuple[Place, Critical]]:
        return explore(lambda roll: roll_critical_hit(roll, self.defender, place, from_behind, self.rules))

    def _wounds(self, impact: Impact) -> Chances[Wound]:
        if wound.needs_faces(impact, self.rules):
            return explore(lambda roll: wound.roll_wound(roll, impact, self.rules))
        damage: Chances[int] = self._damage(impact.force)
        return damage.map(partial(wound.wound, impact, self.rules))

    def _mean_injury(self, met: "Met", strike: Strike, glances: int, cap: int | None) -> Fraction:
        injuries = Chances(dict(met)).then(
            lambda each: self.injuries(self.impact(each[0], strike, glances, each[1]))
        )
        return injuries.mean(int if cap is None else partial(min, cap))

    def _harms(self, place: Place, impact: Impact, critical: Critical) -> Chances[Harm]:
        return self.wounds(impact).map(
            lambda made: harm(self.defender, place, impact, made, critical, self.rules)
        )

    def _downed_by(self, state: State, done: Harm) -> Fraction | int:
        """The chance that a blow, and the rolls that it calls for, leave him on the ground, stunned or out."""
        struck = fight.advance(self.defender, state, done, self.rules)
        # The rolls are already owed; this merges states.
        return self._ends_down(replace(struck, hp=0, shock=0))

    def _chance_ends_down(self, state: State) -> Fraction | int:
        if state.is_down or not state.owed:
            return int(state.is_down)
        verdicts = explore(lambda roll: fight.roll_check(roll, self.defender, state.owed[0], self.rules))
        return verdicts.mean(
            lambda verdict: self._ends_down(fight.advance(self.defender, state, verdict, self.rules))
        )


# Weighted, and hashable so that like places share results.
Met = tuple[tuple[tuple[Target, Critical], int], ...]


class Arrival:
    """The rest of the way for one strike at one zone: the critical table, cover, the wound and its harm."""

    def __init__(
        self, matchup: Matchup, zone: Zone, is_critical: bool, strike: Strike, stance: Stance
    ) -> None:
        self._matchup, self._strike = matchup, strike
        if is_critical:
            rows = zone.places.then(lambda place: matchup.criticals(place, zone.from_behind))
            self.spots = rows.then(lambda row: matchup.behind_cover(strike, stance, *row))
        else:
            self.spots = zone.places.then(
                lambda place: matchup.behind_cover(strike, stance, place, NORMAL_BLOW)
            )
        self._met: Met = tuple(self.spots.map(lambda spot: (spot.target, spot.critical)).weights.items())
        self._means: dict[tuple[int, int | None], Fraction] = {}
        self._harms: dict[int, Chances[Harm]] = {}

    def impact(self, spot: Spot, glances: int) -> Impact:
        return self._matchup.impact(spot.target, self._strike, glances, spot.critical)

    def wounds(self, glances: int) -> Chances[Wound]:
        return self._impacts(glances).then(self._matchup.wounds)

    def injuries(self, glances: int) -> Chances[int]:
        return self._impacts(glances).then(self._matchup.injuries)

    def mean_injury(self, glances: int, cap: int | None) -> Fraction:
        if (glances, cap) not in self._means:
            self._means[glances, cap] = self._matchup.mean_injury(self._met, self._strike, glances, cap)
        return self._means[glances, cap]

    def harms(self, glances: int) -> Chances[Harm]:
        if glances not in self._harms:
            places = self._matchup.defender.body.places
            met = self.spots.map(
                lambda spot: (places[spot.place.whole], self.impact(spot, glances), spot.critical)
            )
            self._harms[glances] = met.then(lambda each: self._matchup.harms(*each))
        return self._harms[glances]

    def stopped_by_shield(self, glances: int) -> Fraction:
        """The mean damage that the shield takes off."""
        return self._impacts(glances).mean(
            lambda each: self._matchup.wounds(each).mean(partial(wound.shield_share, each))
        )

    def _impacts(self, glances: int) -> Chances[Impact]:
        return Chances(dict(self._met)).map(
            lambda each: self._matchup.impact(each[0], self._strike, glances, each[1])
        )


def landing(zone: int, contact: Contact, reply: Reply) -> Landing | Stopped:
    if reply.stopped:
        return Stopped.DEFENDED
    return Landing(zone, glance_count(contact, reply), contact is Contact.CRITICAL)


_MISS: Chances[Landing | Stopped] = Chances({Stopped.MISS: 1})
