"""How the place struck takes a wound: multipliers, Injury Tolerance and caps (B379-380, B398-400)."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from gambeson.model.body import EXTREMITIES, LIMBS, Region
from gambeson.model.damage import (
    CR,
    CUT,
    EDGED,
    IMP,
    PI,
    PI_HUGE,
    PI_LARGE,
    PI_SMALL,
    POINTED,
    DamageType,
    Strike,
)
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Critical
from gambeson.model.reasons import Note, Why
from gambeson.model.ruleset import Ruleset
from gambeson.model.traits import Trait
from gambeson.names import Ratio
from gambeson.rules.editions import book
from gambeson.rules.editions.edition import Cap, Edition
from gambeson.rules.stats import hit_points
from gambeson.stages import ignore

WHOLE = 30  # Every wounding multiplier is a whole number of thirtieths, which keeps wounds in integers.

_USUAL: dict[DamageType, Ratio] = {
    PI_SMALL: Fraction(1, 2),
    CUT: Fraction(3, 2),
    PI_LARGE: Fraction(3, 2),
    IMP: 2,
    PI_HUGE: 2,
}
_POINTS = (IMP, PI_HUGE, PI_LARGE, PI, PI_SMALL)  # in the order of a trait's `divides`
_ORGANS = frozenset({Region.SKULL, Region.EYE, Region.VITALS})


class Anatomy(NamedTuple):
    region: Region  # that it wounds as
    cripples_over: int | None


class Flesh(NamedTuple):
    multiplier: int  # in thirtieths
    crushing: int  # the same for a crushing blow here
    reduction: int = 1  # Damage Reduction's divisor
    cap: int | None = None  # the most injury that one blow can do


def anatomy(note: Note, defender: Fighter, region: Region, strike: Strike, rules: Ruleset) -> Anatomy:
    edition = book(rules)
    wounds_as = edition.wounds_as(_as_built(defender, region), strike.type)
    if wounds_as is not Region.TORSO:
        note(Why.LOCATION, wounds_as)
    elif region is not Region.TORSO and not any(trait.row.divides for trait in defender.traits):
        note(Why.AS_TORSO)
    return Anatomy(wounds_as, _crippling_threshold(defender, region, hit_points(defender, rules), edition))


def flesh(
    note: Note,
    defender: Fighter,
    region: Region,
    anatomy: Anatomy,
    strike: Strike,
    critical: Critical,
    rules: Ruleset,
) -> Flesh:
    edition, traits = book(rules), defender.traits
    if critical.edged_limit is not None and strike.type in EDGED:
        cap: Cap | None = Cap(critical.edged_limit, "this critical")
    elif Trait.DIFFUSE in traits:
        cap = Cap(1 if strike.type in POINTED else 2, "Diffuse")
    elif anatomy.cripples_over is not None and region is not Region.EYE:
        cap = Cap(max(1, anatomy.cripples_over + edition.limb_cap_over), f"{region} wounds")
    else:
        cap = edition.blow_through(anatomy.region, strike, hit_points(defender, rules))
    if cap:
        note(Why.CAP, cap.rule)
    return Flesh(
        _multiplier(note, traits, anatomy.region, strike.type, edition),
        _multiplier(ignore, traits, edition.wounds_as(_as_built(defender, region), CR), CR, edition),
        max(1, defender.level(Trait.DAMAGE_REDUCTION)),
        cap.most if cap else None,
    )


def plain_torso(damage_type: DamageType, rules: Ruleset) -> Flesh:
    """A living torso with no limit to its injury, for comparing armor."""
    return Flesh(_multiplier(ignore, (), Region.TORSO, damage_type, book(rules)), WHOLE)


def _as_built(victim: Fighter, region: Region) -> Region:
    return Region.TORSO if any(region in trait.row.lacks for trait in victim.traits) else region


def _multiplier(
    note: Note, traits: Iterable[Trait], region: Region, damage_type: DamageType, edition: Edition
) -> int:
    multiplier = edition.multipliers.get(region, _USUAL).get(damage_type) or _USUAL.get(damage_type, 1)
    for trait in traits:
        if trait.row.divides and damage_type in POINTED and region not in _ORGANS:
            multiplier = min(multiplier, Fraction(1, trait.row.divides[_POINTS.index(damage_type)]))
            note(Why.TOLERANCE, trait)
    return multiplier.numerator * WHOLE // multiplier.denominator


def _crippling_threshold(victim: Fighter, region: Region, hp: int, edition: Edition) -> int | None:
    if Trait.DIFFUSE in victim.traits:
        return None
    if region in LIMBS:
        return hp // 2
    if region in EXTREMITIES:
        return hp // 3
    return edition.blinds_over(hp) if region is Region.EYE and Trait.NO_EYES not in victim.traits else None
