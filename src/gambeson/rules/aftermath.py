"""What follows from a wound: crippling, shock, knockback, and the rolls that it calls for (B419-423)."""

from gambeson.model.body import ARMS, EXTREMITIES, LEGS, LIMBS, Place, Region
from gambeson.model.damage import CR, POINTED, DamageType
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Check, Critical, Harm, Peril, Wound
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score, Term
from gambeson.model.traits import Trait
from gambeson.rules.editions import book
from gambeson.rules.stats import hit_points
from gambeson.rules.wound import Impact


def harm(
    victim: Fighter, place: Place, impact: Impact, wound: Wound, critical: Critical, rules: Ruleset
) -> Harm:
    edition, hp = book(rules), hit_points(victim, rules)
    struck, damage_type = impact.flesh, impact.force.strike.type
    bit = wound.through > 0 and wound.injury > 0

    threshold = struck.cripples_over
    is_limb = threshold is not None and (place.region in LIMBS or place.region in EXTREMITIES)
    crippled = (threshold is not None and wound.uncapped > threshold) or (critical.cripples and is_limb)
    major = crippled or 2 * wound.injury > hp or (critical.major_wound and bit)

    doubled = (critical.double_shock and bit) or (
        damage_type is CR and struck.region is Region.GROIN and victim.male
    )
    shock, shock_limit = _shock(victim, edition.shock(wound.injury, hp), doubled, edition.shock_limit)

    reaction = edition.reaction(victim, hp, struck.region, damage_type, wound, major)
    checks = [ht_check(victim, peril, term) for peril, term in reaction.rolls]
    if yards := _knockback(victim, wound, damage_type, rules):
        balance = ("DX", victim.dx) if victim.dx >= victim.acrobatics else ("Acrobatics", victim.acrobatics)
        checks.insert(0, Check(Peril.KNOCKBACK, Score.of(balance, ("distance", 1 - yards))))

    return Harm(
        wound.injury,
        shock,
        shock_limit,
        major,
        crippled=place.whole if crippled else None,
        severed=is_limb and threshold is not None and wound.uncapped >= 2 * (threshold + 1),
        knockback=yards,
        stuns=reaction.stuns or critical.stuns,
        fells=crippled and bears_weight(place),
        disarms=critical.disarms or (crippled and holds_weapon(victim, place)),
        fate=max(reaction.fate, critical.fate),
        checks=tuple(checks),
    )


def bears_weight(place: Place) -> bool:
    """Only a two-legged body has a left and a right leg, and only it falls for the loss of one."""
    return place.region in LEGS and place.side is not None


def holds_weapon(fighter: Fighter, place: Place) -> bool:
    return place.region in ARMS and place.side is fighter.weapon_side


def holds_shield(fighter: Fighter, place: Place) -> bool:
    return place.region in ARMS and place.side is fighter.weapon_side.other


def ht_check(fighter: Fighter, peril: Peril, *modifiers: Term) -> Check:
    """An HT roll, with whatever the fighter's traits add to it."""
    traits = [(str(trait), level * trait.row.helps.get(peril, 0)) for trait, level in fighter.traits.items()]
    return Check(peril, Score.of(("HT", fighter.ht), *modifiers, *traits))


def add_shock(shock: int, more: int, limit: int | None) -> int:
    return shock + more if limit is None else max(shock, min(shock + more, limit))


def most_shock(victim: Fighter, rules: Ruleset, enough: int) -> int:
    """The worst shock that he can be in, or `enough` if that is less."""
    return min(enough, _shock(victim, enough, True, book(rules).shock_limit)[0])


def _shock(victim: Fighter, shock: int, doubled: bool, limit: int | None) -> tuple[int, int | None]:
    if Trait.HIGH_PAIN_THRESHOLD in victim.traits:
        return 0, limit
    doublings = doubled + (Trait.LOW_PAIN_THRESHOLD in victim.traits)
    limit = 2 * limit if limit and doublings else limit
    return add_shock(0, shock << doublings, limit), limit


def _knockback(victim: Fighter, wound: Wound, damage_type: DamageType, rules: Ruleset) -> int:
    if rules.edge_protection == "on" and damage_type in POINTED:
        return 0
    return book(rules).knockback(wound, damage_type, victim.st)
