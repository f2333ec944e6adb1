"""What follows from a wound: crippling, shock, knockback, and the rolls that it calls for (B419-423)."""

from gambeson.model.body import EXTREMITIES, LIMBS, Place, Region
from gambeson.model.damage import CR, CUT, IMP, POINTED, DamageType
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Check, Critical, Harm, Peril, Wound
from gambeson.model.reasons import Note, Why
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score, Term
from gambeson.model.traits import Trait
from gambeson.rules.editions import book
from gambeson.rules.flesh import Anatomy
from gambeson.rules.glancing import resistance_bonus
from gambeson.rules.hands import bears_weight, holds_weapon
from gambeson.rules.stats import hit_points
from gambeson.rules.wound import Force


def harm(
    note: Note,
    defender: Fighter,
    place: Place,
    anatomy: Anatomy,
    force: Force,
    wound: Wound,
    critical: Critical,
    rules: Ruleset,
) -> Harm:
    edition, hp = book(rules), hit_points(defender, rules)
    damage_type = force.strike.type
    bit = wound.through > 0 and wound.injury > 0

    crippled, severed = _crippling(note, place, anatomy.cripples_over, wound, critical)
    major = True
    if 2 * wound.injury > hp:
        note(Why.MAJOR_WOUND, hp)
    elif crippled:
        note(Why.MAJOR_BY_CRIPPLING)
    elif critical.major_wound and bit:
        note(Why.MAJOR_BY_CRITICAL)
    else:
        major = False

    doubled = (critical.double_shock and bit) or (
        damage_type is CR and anatomy.region is Region.GROIN and defender.male
    )
    shock, shock_limit = _shock(note, defender, edition.shock(wound.injury, hp), doubled, edition.shock_limit)

    reaction = edition.reaction(defender, hp, anatomy.region, damage_type, wound, major)
    checks = [ht_check(defender, peril, term) for peril, term in reaction.rolls]
    if yards := _knockback(defender, wound, damage_type, rules):
        note(Why.KNOCKBACK, yards, wound.damage)
        balance = (
            ("DX", defender.dx) if defender.dx >= defender.acrobatics else ("Acrobatics", defender.acrobatics)
        )
        checks.insert(0, Check(Peril.KNOCKBACK, Score.of(balance, ("distance", 1 - yards))))
    if damage_type in (CUT, IMP) and wound.injury and not wound.penetrated:
        note(Why.NO_POISON)
    if force.glances:
        note(Why.RESISTANCE, resistance_bonus(force.glances), damage_type)

    return Harm(
        wound.injury,
        shock,
        shock_limit,
        major,
        crippled=place.whole if crippled else None,
        severed=severed,
        knockback=yards,
        stuns=reaction.stuns or critical.stuns,
        fells=crippled and bears_weight(place),
        disarms=critical.disarms or (crippled and holds_weapon(defender, place)),
        fate=max(reaction.fate, critical.fate),
        checks=tuple(checks),
    )


def _crippling(
    note: Note, place: Place, threshold: int | None, wound: Wound, critical: Critical
) -> tuple[bool, bool]:
    """Whether the place is crippled, and whether it is destroyed."""
    is_limb = place.region in LIMBS or place.region in EXTREMITIES
    if threshold is not None and is_limb and wound.uncapped >= 2 * (threshold + 1):
        note(Why.DESTROYED, place, wound.uncapped, threshold + 1)
        return True, True
    if threshold is not None and wound.uncapped > threshold:
        note(Why.CRIPPLED, place, wound.uncapped, threshold)
    elif threshold is not None and is_limb and critical.cripples:
        note(Why.CRIPPLED_BY_CRITICAL, place)
    else:
        return False, False
    return True, False


def ht_check(fighter: Fighter, peril: Peril, *modifiers: Term) -> Check:
    """An HT roll, with whatever the fighter's traits add to it."""
    traits = [(str(trait), level * trait.row.helps.get(peril, 0)) for trait, level in fighter.traits.items()]
    return Check(peril, Score.of(("HT", fighter.ht), *modifiers, *traits))


def add_shock(shock: int, more: int, limit: int | None) -> int:
    return shock + more if limit is None else max(shock, min(shock + more, limit))


def _shock(
    note: Note, victim: Fighter, shock: int, doubled: bool, limit: int | None
) -> tuple[int, int | None]:
    if not shock:
        return 0, None
    if Trait.HIGH_PAIN_THRESHOLD in victim.traits:
        note(Why.NO_SHOCK, Trait.HIGH_PAIN_THRESHOLD)
        return 0, None
    doublings = doubled + (Trait.LOW_PAIN_THRESHOLD in victim.traits)
    limit = 2 * limit if limit and doublings else limit
    note(Why.SHOCK, shock := add_shock(0, shock << doublings, limit))
    return shock, limit


def _knockback(victim: Fighter, wound: Wound, damage_type: DamageType, rules: Ruleset) -> int:
    if rules.edge_protection == "on" and damage_type in POINTED:
        return 0
    return book(rules).knockback(wound, damage_type, victim.st)
