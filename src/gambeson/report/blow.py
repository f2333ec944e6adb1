"""A blow in words: one line to read aloud, then the working, stage by stage."""

from collections.abc import Iterator
from typing import Any

from gambeson.model.choices import ALL_OUT_ATTACKS, Defense, Maneuver, Posture
from gambeson.model.harm import NORMAL_BLOW, Check, Critical, Fate, Mishap, Peril, Pierce, Verdict
from gambeson.model.reasons import Why
from gambeson.model.state import State
from gambeson.report import reasons
from gambeson.report import wound as wounds
from gambeson.report.blocks import Report, Step, listed, sentence, sum_of
from gambeson.report.reasons import worded
from gambeson.rollers import numbered
from gambeson.rules.attack import Contact
from gambeson.rules.defense_rolls import ACTIVE_DICE
from gambeson.rules.exchange import Exchange
from gambeson.rules.resolution import Blow, Hit
from gambeson.rules.success import failed_by

MISHAPS = {
    Mishap.BREAKS: "breaks the weapon",
    Mishap.HITS_SELF: "hits an arm or leg of their own: roll full damage",
    Mishap.GRAZES_SELF: "hits an arm or leg of their own: roll half damage",
    Mishap.OFF_BALANCE: "is off balance, at -2 to defend until next turn",
    Mishap.UNREADY: "must Ready the weapon again",
    Mishap.DROPS: "drops the weapon",
    Mishap.FLIES: "sends the weapon flying 1d yards",
    Mishap.STRAINS: "strains the limb, which is useless for 30 minutes",
    Mishap.FALLS: "falls down",
    Mishap.SHIELD_UNREADY: "must Ready the shield again",
    Mishap.KNOCKS_SELF_OUT: "is knocked out by the blunder",
    Mishap.HITS_OBJECT: "strikes something solid, and takes the blow's damage",
    Mishap.GRAZES_OBJECT: "strikes something solid, and takes half the blow's damage",
    Mishap.STUMBLES: "stumbles past the foe",
    Mishap.TRIPS: "trips: roll DX or fall",
    Mishap.DROPS_GUARD: "drops their guard, at -2 to defend until next turn",
    Mishap.TEARS_MUSCLE: "tears a muscle",
}
_VERBS = {Defense.DODGE: "dodges", Defense.PARRY: "parries", Defense.BLOCK: "blocks"}
_VERDICTS = {
    (Peril.KNOCKBACK, Verdict.FAILED): "falls",
    (Peril.FALL, Verdict.FAILED): "falls",
    (Peril.KNOCKDOWN, Verdict.FAILED): "stunned, prone, and drops what is held",
    (Peril.KNOCKDOWN, Verdict.FAILED_BADLY): "a bad failure, so unconscious",
    (Peril.DEATH, Verdict.SCRAPED): "saved by Hard to Kill, and collapses as if dead",
    (Peril.DEATH, Verdict.FAILED): "a mortal wound",
    (Peril.DEATH, Verdict.FAILED_BADLY): "dead",
    (Peril.STUN, Verdict.FAILED): "still stunned",
    (Peril.STUN, Verdict.PASSED): "recovers",
}


def blow_report(blow: Blow) -> Report:
    steps = [Step("Rules", str(blow.exchange.rules)), *_attack(blow), *_location(blow), *_defense(blow)]
    steps += _mishaps(blow)
    if blow.hit:
        steps += _landing(blow, blow.hit)
    if rolled := [f"{each.name} {each.value}" for each in blow.rolls.values() if not each.typed]:
        steps.append(
            Step("Rolled", ", ".join(rolled) + (f" (seed {blow.seed})" if blow.seed is not None else ""))
        )
    steps += [Step("Note", caveat) for caveat in caveats(blow.exchange)]
    unused = [f"Not needed for this blow: {listed(blow.unused_rolls)}."] if blow.unused_rolls else []
    return Report(headline(blow), steps, notes=unused)


def blow_json(blow: Blow) -> dict[str, Any]:
    report, hit = blow_report(blow), blow.hit
    return {
        "rules": str(blow.exchange.rules),
        "headline": report.headline,
        "outcome": blow.outcome,
        "critical": blow.contact is Contact.CRITICAL,
        "glances": blow.glances,
        "location": blow.location,
        "part": hit.place.id if hit else None,
        "shield": bool(hit and hit.shielded),
        "injury": blow.injury,
        "wound": wounds.wound_json(hit) if hit else None,
        "weapon": str(blow.exchange.attack.weapon),
        "skill": blow.skill.total,
        "defenses": [{"kind": each.kind, "score": each.score.total} for each in blow.plan.active],
        "rolls": {name: each.value for name, each in blow.rolls.items()},
        "seed": blow.seed,
        "working": report.working,
    }


def headline(blow: Blow) -> str:
    attacker, defender, weapon = blow.exchange.attacker, blow.exchange.defender, blow.exchange.attack.weapon
    weapon_of = f"{attacker}'s {weapon.mode.lower() if weapon.name == 'Natural Attacks' else weapon.name}"
    if blow.hit:
        main = _hit_headline(blow, blow.hit, weapon_of)
    elif blow.outcome == "miss":
        main = f"{weapon_of} misses {defender}"
    elif blow.defense.by_pd:
        main = f"{weapon_of} is turned by {defender}'s Passive Defense"
    else:
        main = f"{defender} {_VERBS[blow.plan.active[len(blow.defense.attempts) - 1].kind]} {weapon_of}"
    blunders = ((attacker, blow.attacker_blunder), (defender, blow.defender_blunder))
    after = [f"{fighter} {MISHAPS[blunder.mishap]}" for fighter, blunder in blunders if blunder]
    if blow.hit and (state := _new_state(blow.exchange.defending, blow.defender_after)):
        after.append(f"{defender} is {state}")
    return " ".join(map(sentence, [main, *after]))


def check_words(check: Check, rolled: int, verdict: Verdict) -> str:
    result = _VERDICTS.get((check.peril, verdict), "passes" if verdict is Verdict.PASSED else "unconscious")
    return f"{wounds.PERILS[check.peril]}: {sum_of(check.score)}; rolled {rolled}: {result}"


def caveats(exchange: Exchange) -> Iterator[str]:
    """What the attack has that is not modeled."""
    weapon = exchange.attack.weapon
    if weapon.damage.rider:
        yield f'"{weapon.damage.rider}" (explosion, magic or a linked effect) is not applied: this is one direct hit.'
    if weapon.ranged and weapon.ranged.rate_of_fire > 1:
        yield f"rapid fire (RoF {weapon.ranged.rate_of_fire}) is not applied: this is one shot."
    if exchange.attack.maneuver is Maneuver.ALL_OUT_DOUBLE:
        yield "this is one blow of the All-Out Attack: resolve the other by itself."


def _hit_headline(blow: Blow, hit: Hit, weapon_of: str) -> str:
    defender = blow.exchange.defender
    verb = ("hits", "glances off" if not hit.wound.injury else "grazes", "barely touches")[blow.glances]
    verb = "critically hits" if blow.contact is Contact.CRITICAL else verb
    if hit.shielded and hit.wound.damage <= hit.impact.protection.shield:
        return f"{weapon_of} {'glances off' if blow.glances else 'strikes'} {defender}'s shield: no injury"
    where = f"{defender}'s {hit.place}{' through the shield' if hit.shielded else ''}"
    result = ", ".join([f"{hit.wound.injury or 'no'} injury", *wounds.highlights(hit)])
    return f"{weapon_of} {verb} {where}: {result}"


def _new_state(before: State, after: State) -> str:
    if after.is_out:
        return after.fate.word if after.fate is not before.fate else ""
    fell = after.posture is Posture.PRONE and before.posture is not Posture.PRONE
    return listed(
        word for word, now in (("down", fell), ("stunned", after.stunned and not before.stunned)) if now
    )


def _attack(blow: Blow) -> Iterator[Step]:
    exchange = blow.exchange
    opening = f"{exchange.attack.weapon}: {sum_of(blow.skill)}"
    if "attack" not in blow.rolls:
        yield Step("Attack", f"{opening}; below 3 there is no roll")
        return
    rolled = blow.rolls["attack"].value
    result = {
        Contact.FUMBLE: "a critical miss",
        Contact.MISS: "a miss",
        Contact.STRAY: "a miss by 1, which goes on to the torso",
        Contact.STRAY_GLANCE: "fails by 1, a glancing blow, which goes on to the torso",
        Contact.GLANCE: f"{_near_thing(rolled, blow.skill.total)}, a glancing blow",
        Contact.HIT: "a hit",
        Contact.CRITICAL: "a critical hit",
    }[blow.contact]
    yield Step("Attack", f"{opening}; rolled {rolled}: {result}")


def _near_thing(rolled: int, target: int) -> str:
    return "fails by 1" if failed_by(rolled, target) else "succeeds by 0"


def _location(blow: Blow) -> Iterator[Step]:
    dice = [
        f"{name} roll {blow.rolls[name].value}" for name in ("location", "side", "part") if name in blow.rolls
    ]
    if blow.place and dice:
        yield Step("Location", f"{', '.join(dice)}: {blow.place}")


def _defense(blow: Blow) -> Iterator[Step]:
    if blow.outcome == "miss":
        return
    plan = blow.plan
    if not plan.active:
        is_critical = blow.contact is Contact.CRITICAL
        causes = ["a critical hit allows none"] if is_critical else worded(blow.reasons, reasons.DEFENSE)
        yield Step("Defense", ": ".join(["none", *causes]))
    for name, defense, attempt in zip(ACTIVE_DICE, plan.active, blow.defense.attempts, strict=False):
        rolled = blow.rolls[name].value
        if attempt.glances:
            result = f"{_near_thing(rolled, defense.score.total)}, a glancing blow"
        elif attempt.is_critical:
            result = "a critical success" if attempt.succeeds else "a critical failure"
        else:
            result = "succeeds" if attempt.succeeds else "fails"
        with_weapon = f"{defense.weapon.name}: " if defense.weapon else ""
        yield Step("Defense", f"{with_weapon}{sum_of(defense.score)}; rolled {rolled}: {result}")
    if plan.pd_alone and "pd" in blow.rolls:
        result = "turns the blow" if blow.defense.by_pd else "fails"
        yield Step("PD alone", f"{sum_of(plan.pd_alone)}; rolled {blow.rolls['pd'].value}: {result}")


def _mishaps(blow: Blow) -> Iterator[Step]:
    exchange = blow.exchange
    for fighter, blunder, die in (
        (exchange.attacker, blow.attacker_blunder, "critical"),
        (exchange.defender, blow.defender_blunder, "fumble"),
    ):
        if blunder:
            dice = [str(blow.rolls[name].value) for name in (die, f"{die}-again") if name in blow.rolls]
            table = f"critical miss table, {' then '.join(dice)}: " if dice else ""
            yield Step("Mishap", f"{table}{fighter} {MISHAPS[blunder.mishap]}")


def _landing(blow: Blow, hit: Hit) -> Iterator[Step]:
    exchange, strike = blow.exchange, blow.strike
    if "critical" in blow.rolls:
        yield Step(
            "Critical", f"rolled {blow.rolls['critical'].value} on the table: {_critical(hit.critical)}"
        )
    yield from (Step("Cover", cover + _cover_roll(blow, hit)) for cover in worded(hit.reasons, reasons.COVER))
    rolled = blow.rolls["damage"].value if "damage" in blow.rolls else strike.dice.maximum
    strong = " with All-Out Attack (Strong)" if exchange.attack.maneuver is Maneuver.ALL_OUT_STRONG else ""
    how = "at its maximum," if hit.critical.maximum else "rolled" if strike.dice.number else "is"
    checks = [figures for why, figures in blow.reasons if why is Why.CHECK]
    effects = [*wounds.effects(hit), *wounds.hp_left(exchange.defending, blow.defender_after)]
    if blow.defender_after.fate is Fate.DEAD and hit.harm.fate is not Fate.DEAD and not checks:
        effects.append("dead at -5 x HP")
    yield from wounds.wound_steps(hit, f"{strike.dice} {strike.type.word}{strong} {how} {rolled}", effects)
    made: list[Peril] = []
    for check, verdict in checks:
        value = blow.rolls[numbered(check.peril, made.count(check.peril))].value
        made.append(check.peril)
        yield Step("Check", check_words(check, value, verdict))


def _cover_roll(blow: Blow, hit: Hit) -> str:
    rolled = f"; rolled {blow.rolls['cover'].value}" if "cover" in blow.rolls else ""
    if not hit.shielded:
        return rolled and f"{rolled}: not in the way"
    is_all_out = blow.exchange.defending.maneuver in ALL_OUT_ATTACKS
    return f"{rolled}: in the way{', even in an All-Out Attack' * is_all_out}"


def _critical(critical: Critical) -> str:
    if critical == NORMAL_BLOW:
        return "normal damage"
    effects = (
        (critical.times != 1, f"damage x{critical.times}"),
        (critical.maximum, "maximum damage"),
        (
            critical.pierce is not Pierce.NOTHING,
            "ignores DR" if critical.pierce is Pierce.ALL else "halves DR",
        ),
        (critical.edged_limit is not None, f"an edge does at most {critical.edged_limit} injury"),
        (critical.to_eye, "strikes the eye"),
        (critical.major_wound, "a major wound if anything gets past DR"),
        (critical.double_shock, "double shock if anything gets past DR"),
        (critical.cripples, "cripples a limb that it strikes"),
        (critical.stuns, "stuns"),
        (critical.disarms, "the victim drops what is held"),
        (critical.fate is not Fate.CONSCIOUS, f"the victim is {critical.fate.word}"),
        (bool(critical.aside), critical.aside),
    )
    return "; ".join(words for applies, words in effects if applies)
