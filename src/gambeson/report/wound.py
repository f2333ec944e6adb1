"""The working of a wound: damage, armor, injury and what follows."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from gambeson.exact.bare_wound import BareWound
from gambeson.model.armor import Depth, Layer
from gambeson.model.body import Region
from gambeson.model.damage import CUT, EDGED, IMP, PIERCING, Sharpness
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Check, Fate, Peril, Pierce
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.model.traits import Trait
from gambeson.names import decimal
from gambeson.report.blocks import Report, Step, counted, listed, sentence, spaced
from gambeson.rules import fight
from gambeson.rules.flesh import WHOLE
from gambeson.rules.glancing import deflection, resistance_bonus
from gambeson.rules.protection import SHARPNESS, ep_divisor
from gambeson.rules.stats import hit_points
from gambeson.rules.wound import least_damage, needs_faces
from gambeson.table.blow import Hit

PERILS = {
    Peril.KNOCKBACK: "roll to stay standing",
    Peril.KNOCKDOWN: "knockdown roll",
    Peril.FALL: "knockdown roll",
    Peril.KNOCKOUT: "knockout roll",
    Peril.DEATH: "death check",
    Peril.CONSCIOUSNESS: "consciousness roll",
    Peril.STUN: "roll to shake off stun",
}
_PIERCE = {
    Pierce.HALF_DOWN: "halved by the critical",
    Pierce.HALF_UP: "halved by the critical, rounding up",
    Pierce.ALL: "ignored by the critical",
}
_TOLERANCES = (Trait.UNLIVING, Trait.HOMOGENOUS, Trait.DIFFUSE)


def wound_report(result: BareWound) -> Report:
    victim, rules, hit = result
    rolled = hit.impact.force.strike.dice.add
    after = fight.advance(victim, fight.fresh(victim, rules), hit.harm, rules)
    owed = [_owed(check, victim) for check in after.owed if check.peril is not Peril.KNOCKBACK]
    results = [
        *effects(hit, victim, rules, knockback=False),
        *hp_left(fight.fresh(victim, rules), after),
        *owed,
    ]
    steps = [
        Step("Rules", str(rules)),
        Step("Damage", damage_working(hit, f"{rolled} {hit.impact.force.strike.type.word}", rolled)),
        *armor_steps(hit, rules),
        Step("Wound", wound_working(hit, victim, rules)),
        *([Step("Effects", "; ".join(results))] if results else []),
    ]
    harm = f"{hit.wound.injury} injury" if hit.wound.injury else "no injury"
    return Report(sentence(", ".join([f"{harm} to the {hit.place}", *highlights(hit)])), steps)


def bare_wound_json(result: BareWound) -> dict[str, Any]:
    return {"rules": str(result.rules), "headline": wound_report(result).headline, **wound_json(result.hit)}


def wound_json(hit: Hit) -> dict[str, Any]:
    wound, harm, guard = hit.wound, hit.harm, hit.impact.protection
    return {
        **{
            name: getattr(wound, name)
            for name in ("injury", "blunt", "edged", "penetrated", "damage", "trauma")
        },
        "crippled": harm.crippled is not None,
        "major_wound": harm.major_wound,
        "shock": harm.shock,
        "dr": guard.dr,
        "ep": json_figure(guard.ep),
    }


def json_figure(figure: float) -> int | str:
    """JSON has no infinity."""
    return "inf" if figure == math.inf else int(figure)


def highlights(hit: Hit) -> Iterator[str]:
    """The few words that go with the injury in a headline."""
    if state := armor_state(hit):
        yield state
    if hit.harm.crippled:
        yield _crippling(hit)
    elif hit.harm.major_wound:
        yield "a major wound"


def armor_state(hit: Hit) -> str:
    """Whether the edge got through, which decides if armor is cut and poison delivered."""
    wound, damage_type = hit.wound, hit.impact.force.strike.type
    if wound.trauma:
        return "blunt trauma only"
    if damage_type not in EDGED or not wound.through:
        return ""
    worn = dict.fromkeys(
        layer.name for layer in hit.target.layers if layer.depth is Depth.WORN and (layer.dr or layer.ep)
    )
    if not wound.penetrated:
        return "a bruise only"
    return f"{listed(worn)} {'cut' if damage_type == 'cut' else 'pierced'}" if worn else ""


def damage_working(hit: Hit, opening: str, rolled: int) -> str:
    force = hit.impact.force
    strike = force.strike
    changes = [
        (rolled < least_damage(strike), f"raised to the minimum of {least_damage(strike)}"),
        (force.times != 1, f"x{force.times} for the critical"),
        (strike.half_damage, "halved at this range"),
        (force.glances, "halved by the glance" if force.glances == 1 else "quartered by two glances"),
    ]
    words = [text for applies, text in changes if applies]
    return ", ".join([opening, *words]) + (f" = {hit.wound.damage}" if words else "")


def armor_steps(hit: Hit, rules: Ruleset) -> Iterator[Step]:
    layers = [layer for layer in hit.target.layers if layer.dr or layer.ep or layer.book_dr]
    guard, strike = hit.impact.protection, hit.impact.force.strike
    yield Step("Armor", " + ".join(map(_layer, layers)) or "none")
    before_toughness = guard.dr - guard.joined
    changes = _changes(hit, strike.divisor, layers, rules, sloped=True)
    if strike.divisor < 1 and not any(layer.dr for layer in layers):
        changes.append("at least 1 against such a divisor")
    if (changes and (before_toughness or layers)) or sum(layer.dr != 0 for layer in layers) > 1:
        figures = " + ".join(str(layer.dr) for layer in layers if layer.dr).replace("+ -", "- ") or "0"
        yield Step("DR", f"{', '.join([figures, *changes])} = {before_toughness}")
    ep_layers = [layer for layer in layers if layer.ep]
    if ep_layers or guard.ep or guard.joined:
        changes = _changes(hit, ep_divisor(strike), ep_layers, rules, sloped=rules.glancing_ep)
        if strike.sharpness is not Sharpness.NORMAL and strike.type in EDGED:
            changes.insert(0, f"x{decimal(SHARPNESS[strike.sharpness])} against a {strike.sharpness} edge")
        if strike.meets_ep is not None:
            changes.insert(0, f"taken as {strike.meets_ep} against this weapon")
        if (changes and guard.ep != math.inf) or len(ep_layers) > 1:
            figures = " + ".join(decimal(layer.ep) for layer in ep_layers) or "0"
            yield Step("EP", f"{', '.join([figures, *changes])} = {decimal(guard.ep + guard.joined)}")
    if guard.joined:
        totals = f"DR {guard.dr}, EP {decimal(guard.ep)}, Toughness {guard.toughness}"
        yield Step("Toughness", f"{guard.joined} of it and {guard.joined} of EP combine into DR: {totals}")


def wound_working(hit: Hit, victim: Fighter, rules: Ruleset) -> str:
    wound, guard, flesh = hit.wound, hit.impact.protection, hit.impact.flesh
    damage_type = hit.impact.force.strike.type
    if not wound.through:
        parts = [f"{wound.damage} does not pass DR {guard.dr}", *_trauma(hit, rules)]
    else:
        parts = [f"{wound.damage} - DR {guard.dr} = {wound.through}"]
        why = _why_multiplier(hit, victim)
        if wound.blunt:
            rule = "Edge Protection" if rules.edge_protection == "on" else "no more than twice DR, LT102"
            parts.append(
                f"{wound.blunt} blunt ({rule}){_times(wound.blunt, min(flesh.crushing, flesh.multiplier), why)}"
            )
        rest = wound.through - wound.blunt
        if rest and (wound.blunt or flesh.multiplier != WHOLE or damage_type in EDGED):
            parts.append(f"{rest} {damage_type.word}{_times(rest, flesh.multiplier, why, always=True)}")
        if wound.absorbed:
            parts.append(
                f"Toughness absorbs {wound.absorbed}{_times(wound.absorbed, min(WHOLE, flesh.multiplier), '')}"
            )
    if flesh.reduction > 1 and wound.uncapped:
        parts.append(f"Damage Reduction divides by {flesh.reduction}, rounding up")
    if flesh.cap and wound.uncapped > wound.injury:
        parts.append(f"{wound.uncapped} capped at {flesh.cap.most} ({flesh.cap.rule})")
    state = armor_state(hit) if wound.through else ""
    return "; ".join([*parts, ", ".join(filter(None, [f"{wound.injury or 'no'} injury", state]))])


def effects(hit: Hit, victim: Fighter, rules: Ruleset, *, knockback: bool = True) -> Iterator[str]:
    harm, wound, threshold = hit.harm, hit.wound, hit.impact.flesh.cripples_over
    hp = hit_points(victim, rules)
    if harm.crippled:
        if threshold is None or wound.uncapped <= threshold:
            why = "the critical"
        elif harm.severed:
            why = f"{wound.uncapped} is at least twice the {threshold + 1} that cripples"
        else:
            why = f"{wound.uncapped} is over {threshold}"
        yield f"{_crippling(hit)} ({why})"
    if harm.major_wound:
        why = (
            f"over half of {hp} HP"
            if 2 * wound.injury > hp
            else "crippling"
            if harm.crippled
            else "the critical"
        )
        yield f"major wound ({why})"
    if harm.shock:
        yield f"shock -{harm.shock} next turn"
    elif wound.injury and Trait.HIGH_PAIN_THRESHOLD in victim.traits:
        yield "no shock (High Pain Threshold)"
    if harm.knockback and knockback:
        yield f"knocked back {counted(harm.knockback, 'yard')} by {wound.damage} damage"
    for happens, words in (
        (harm.stuns, "stunned"),
        (harm.fells, "falls"),
        (harm.disarms, "drops what is held"),
    ):
        if happens:
            yield words
    if harm.fate is not Fate.CONSCIOUS:
        yield harm.fate.word
    if hit.impact.force.strike.type in (CUT, IMP) and wound.injury and not wound.penetrated:
        yield "poison on the weapon does not reach the victim"
    if glances := hit.impact.force.glances:
        rider = "other effect" if hit.impact.force.strike.type in PIERCING else "spell or poison"
        yield f"+{resistance_bonus(glances)} to resist any {rider} that it carries"


def hp_left(before: State, after: State) -> Iterator[str]:
    if after.hp != before.hp:
        yield f"HP {before.hp} -> {after.hp}"
    if after.hp <= 0 and not after.is_out:
        yield "a consciousness roll at the start of each turn"


def _owed(check: Check, victim: Fighter) -> str:
    modifier = check.score.total - victim.ht
    return f"{PERILS[check.peril]} at HT{f'{modifier:+}' if modifier else ''}"


def _crippling(hit: Hit) -> str:
    if hit.place.region is Region.EYE:
        return "eye blinded"
    return f"{spaced(hit.harm.crippled or '')} {'destroyed' if hit.harm.severed else 'crippled'}"


def _layer(layer: Layer) -> str:
    ep = f", EP {decimal(layer.ep)}" if layer.ep else ""
    book = f" (book DR {layer.book_dr})" if layer.book_dr != layer.dr else ""
    return f"{layer.name} DR {layer.dr}{ep}{book}"


def _changes(
    hit: Hit, divisor: Fraction | int, layers: list[Layer], rules: Ruleset, *, sloped: bool
) -> list[str]:
    force, changes = hit.impact.force, []
    if force.glances and sloped and layers:
        slopes = [decimal(deflection(layer.pd, force.glances, rules)) for layer in layers]
        if rules.glancing_multiplier == "pd":
            each = [
                f"x{slope} ({layer.name}, PD {layer.pd})" for slope, layer in zip(slopes, layers, strict=True)
            ]
        else:
            each = [f"x{slopes[0]}"]
        changes.append(f"{listed(each)} for {'the glance' if force.glances == 1 else 'two glances'}")
    if force.strike.chinks:
        changes.append("armor halved at a chink")
    if divisor != 1:
        changes.append(f"divided by the armor divisor ({decimal(divisor)})")
    if hit.critical.pierce is not Pierce.NOTHING:
        changes.append(_PIERCE[hit.critical.pierce])
    return changes


def _trauma(hit: Hit, rules: Ruleset) -> list[str]:
    wound, guard = hit.wound, hit.impact.protection
    if not guard.flexible or wound.damage <= guard.rigid:
        return []
    if needs_faces(hit.impact, rules):
        return [f"flexible armor lets through 1 blunt trauma for each 5 or 6 rolled: {wound.trauma}"]
    soaked = f"the {wound.damage - guard.rigid} past rigid DR {guard.rigid}" if guard.rigid else wound.damage
    return [f"flexible armor turns {soaked} into {wound.trauma} blunt trauma (B379)"] if wound.trauma else []


def _times(points: int, thirtieths: int, why: str, *, always: bool = False) -> str:
    if thirtieths == WHOLE and not always:
        return ""
    multiplier = Fraction(thirtieths, WHOLE)
    return f" x{decimal(multiplier)}{why} = {decimal(points * multiplier)}"


def _why_multiplier(hit: Hit, victim: Fighter) -> str:
    region = hit.impact.flesh.region
    reasons = [] if region is Region.TORSO else [region.value]
    reasons += [str(trait) for trait in _TOLERANCES if trait in victim.traits]
    if region is Region.TORSO and hit.place.region is not region and not reasons:
        reasons.append("as the torso")
    return f" ({', '.join(reasons)})" if reasons else ""
