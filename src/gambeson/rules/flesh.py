"""How the place struck takes a wound: multipliers, Injury Tolerance and caps (B379-380, B398-400)."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from gambeson.model.body import EXTREMITIES, LIMBS, Region
from gambeson.model.damage import CR, CUT, IMP, PI, PI_HUGE, PI_LARGE, PI_SMALL, POINTED, DamageType, Strike
from gambeson.model.fighter import Fighter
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


class Flesh(NamedTuple):
    region: Region  # that it wounds as
    multiplier: int  # in thirtieths
    crushing: int  # the same for a crushing blow here
    reduction: int  # Damage Reduction's divisor
    cripples_over: int | None
    cap: Cap | None


def flesh(note: Note, defender: Fighter, region: Region, strike: Strike, rules: Ruleset) -> Flesh:
    edition, hp, traits = book(rules), hit_points(defender, rules), defender.traits
    anatomy = Region.TORSO if any(region in trait.row.lacks for trait in traits) else region
    wounds_as = edition.wounds_as(anatomy, strike.type)
    if wounds_as is not Region.TORSO:
        note(Why.LOCATION, wounds_as)
    elif region is not Region.TORSO and not any(trait.row.divides for trait in traits):
        note(Why.AS_TORSO)
    threshold = _crippling_threshold(defender, region, hp, edition)
    if Trait.DIFFUSE in traits:
        cap: Cap | None = Cap(1 if strike.type in POINTED else 2, "Diffuse")
    elif threshold is not None and region is not Region.EYE:
        cap = Cap(max(1, threshold + edition.limb_cap_over), f"{region} wounds")
    else:
        cap = edition.blow_through(wounds_as, strike, hp)
    return Flesh(
        wounds_as,
        _multiplier(note, traits, wounds_as, strike.type, edition),
        _multiplier(ignore, traits, edition.wounds_as(anatomy, CR), CR, edition),
        max(1, defender.level(Trait.DAMAGE_REDUCTION)),
        threshold,
        cap,
    )


def plain_torso(damage_type: DamageType, rules: Ruleset) -> Flesh:
    """A living torso with no limit to its injury, for comparing armor."""
    multiplier = _multiplier(ignore, (), Region.TORSO, damage_type, book(rules))
    return Flesh(Region.TORSO, multiplier, WHOLE, 1, None, None)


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
