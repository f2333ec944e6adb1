"""A blow in words: one line to read aloud, then the working, stage by stage."""

from collections.abc import Iterator
from typing import Any

from gambeson.model.harm import NORMAL_BLOW, Critical, Fate, Mishap, Peril, Pierce
from gambeson.model.situation import ALL_OUT_ATTACKS, Defense, Maneuver, Posture
from gambeson.report import wound as wounds
from gambeson.report.blocks import Report, Step, listed, sentence, spaced, sum_of
from gambeson.rollers import numbered
from gambeson.rules import shields
from gambeson.rules.attack import Contact
from gambeson.rules.defense import why_defenseless
from gambeson.rules.defense_rolls import ACTIVE_DICE
from gambeson.rules.exchange import Exchange
from gambeson.rules.fight import Verdict
from gambeson.rules.glancing import glances
from gambeson.rules.success import failed_by
from gambeson.table.blow import Aftermath, Blow, Hit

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
        "weapon": str(blow.exchange.weapon),
        "skill": blow.skill.total,
        "defenses": [{"kind": each.kind, "score": each.score.total} for each in blow.plan.active],
        "rolls": {name: each.value for name, each in blow.rolls.items()},
        "seed": blow.seed,
        "working": report.working,
    }


def headline(blow: Blow) -> str:
    attacker, defender, _, _, weapon, _, _ = blow.exchange
    weapon_of = f"{attacker}'s {weapon.mode.lower() if weapon.name == 'Natural Attacks' else weapon.name}"
    if blow.hit:
        main = _hit_headline(blow, blow.hit, weapon_of)
    elif blow.outcome == "miss":
        main = f"{weapon_of} misses {defender}"
    elif blow.reply.by_pd:
        main = f"{weapon_of} is turned by {defender}'s Passive Defense"
    else:
        main = f"{defender} {_VERBS[blow.plan.active[blow.reply.tried - 1].kind]} {weapon_of}"
    blunders = ((attacker, blow.attacker_mishap), (defender, blow.defender_mishap))
    after = [f"{fighter} {MISHAPS[mishap]}" for fighter, mishap in blunders if mishap]
    if blow.aftermath and (state := _new_state(blow.aftermath)):
        after.append(f"{defender} is {state}")
    return " ".join(map(sentence, [main, *after]))


def verdict_words(peril: Peril, verdict: Verdict) -> str:
    return _VERDICTS.get((peril, verdict), "passes" if verdict is Verdict.PASSED else "unconscious")


def caveats(exchange: Exchange) -> Iterator[str]:
    """What the attack has that is not modeled."""
    weapon = exchange.weapon
    if weapon.damage.rider:
        yield f'"{weapon.damage.rider}" (explosion, magic or a linked effect) is not applied: this is one direct hit.'
    if weapon.ranged and weapon.ranged.rate_of_fire > 1:
        yield f"rapid fire (RoF {weapon.ranged.rate_of_fire}) is not applied: this is one shot."
    if exchange.situation.maneuver is Maneuver.ALL_OUT_DOUBLE:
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


def _new_state(aftermath: Aftermath) -> str:
    before, _, after = aftermath
    if after.is_out:
        return after.fate.word if after.fate is not before.fate else ""
    fell = after.posture is Posture.PRONE and before.posture is not Posture.PRONE
    return listed(
        word for word, now in (("down", fell), ("stunned", after.stunned and not before.stunned)) if now
    )


def _attack(blow: Blow) -> Iterator[Step]:
    exchange = blow.exchange
    opening = f"{exchange.weapon}: {sum_of(blow.skill)}"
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
    exchange, plan, reply = blow.exchange, blow.plan, blow.reply
    if not plan.active:
        reason = (
            "a critical hit allows none"
            if blow.contact is Contact.CRITICAL
            else why_defenseless(exchange.situation)
        )
        yield Step("Defense", f"none: {reason}" if reason else "none")
    for index, (name, defense) in enumerate(zip(ACTIVE_DICE, plan.active[: reply.tried], strict=False)):
        rolled, target = blow.rolls[name].value, defense.score.total
        if reply.stopped and not reply.by_pd and index == reply.tried - 1:
            result = "a critical success" if reply.brilliant else "succeeds"
        elif glances(rolled, target, exchange.rules):
            result = f"{_near_thing(rolled, target)}, a glancing blow"
        else:
            result = "a critical failure" if reply.botched == index else "fails"
        with_weapon = f"{defense.weapon.name}: " if defense.weapon else ""
        yield Step("Defense", f"{with_weapon}{sum_of(defense.score)}; rolled {rolled}: {result}")
    if plan.pd_alone and "pd" in blow.rolls:
        result = "turns the blow" if reply.by_pd else "fails"
        yield Step("PD alone", f"{sum_of(plan.pd_alone)}; rolled {blow.rolls['pd'].value}: {result}")


def _mishaps(blow: Blow) -> Iterator[Step]:
    exchange = blow.exchange
    for fighter, mishap, die in (
        (exchange.attacker, blow.attacker_mishap, "critical"),
        (exchange.defender, blow.defender_mishap, "fumble"),
    ):
        if mishap:
            dice = [str(blow.rolls[name].value) for name in (die, f"{die}-again") if name in blow.rolls]
            table = f"critical miss table, {' then '.join(dice)}: " if dice else ""
            yield Step("Mishap", f"{table}{fighter} {MISHAPS[mishap]}")


def _landing(blow: Blow, hit: Hit) -> Iterator[Step]:
    _, defender, situation, rules, _, _, strike = blow.exchange
    if "critical" in blow.rolls:
        yield Step(
            "Critical", f"rolled {blow.rolls['critical'].value} on the table: {_critical(hit.critical)}"
        )
    if defender.shield and rules.shield == "cover":
        yield Step("Cover", _cover(blow, hit))
    rolled = blow.rolls["damage"].value if "damage" in blow.rolls else strike.dice.maximum
    strong = " with All-Out Attack (Strong)" if situation.maneuver is Maneuver.ALL_OUT_STRONG else ""
    how = "at its maximum," if hit.critical.maximum else "rolled" if strike.dice.number else "is"
    opening = f"{strike.dice} {strike.type.word}{strong} {how} {rolled}"
    yield Step("Damage", wounds.damage_working(hit, opening, rolled))
    yield from wounds.armor_steps(hit, rules)
    yield Step("Wound", wounds.wound_working(hit, defender, rules))
    effects = list(wounds.effects(hit, defender, rules))
    if blow.aftermath:
        effects += wounds.hp_left(blow.aftermath.before, blow.aftermath.after)
        if (
            blow.aftermath.after.fate is Fate.DEAD
            and hit.harm.fate is not Fate.DEAD
            and not blow.aftermath.checks
        ):
            effects.append("dead at -5 x HP")
    if effects:
        yield Step("Effects", "; ".join(effects))
    made: list[Peril] = []
    for check, verdict in blow.aftermath.checks if blow.aftermath else ():
        value = blow.rolls[numbered(check.peril, made.count(check.peril))].value
        made.append(check.peril)
        result = verdict_words(check.peril, verdict)
        yield Step("Check", f"{wounds.PERILS[check.peril]}: {sum_of(check.score)}; rolled {value}: {result}")


def _cover(blow: Blow, hit: Hit) -> str:
    _, defender, situation, rules, _, _, _ = blow.exchange
    name = defender.shield.name if defender.shield else ""
    if not shields.gives_cover(defender.shield, shields.Stance.of(situation), rules):
        return f"{name} gives no cover against a blow from the {spaced(situation.from_)}"
    if situation.bypass:
        return f"the blow goes around the {name}"
    stance = f"{situation.guard} guard{', presenting' if situation.presenting else ''}"
    why = "the GM's chance" if situation.cover is not None else stance
    if not hit.cover_chance:
        return f"{name} does not cover the {hit.place} ({why})"
    rolled = f"; rolled {blow.rolls['cover'].value}" if "cover" in blow.rolls else ""
    result = "in the way" if hit.shielded else "not in the way"
    despite = (
        ", even in an All-Out Attack"
        if hit.shielded and situation.defender_maneuver in ALL_OUT_ATTACKS
        else ""
    )
    return f"{name} covers the {hit.place} {hit.cover_chance} in 6 ({why}){rolled}: {result}{despite}"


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
