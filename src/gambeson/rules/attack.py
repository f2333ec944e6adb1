"""The attack roll."""

from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.dice import THREE_DICE
from gambeson.errors import IllegalMove
from gambeson.model.body import Region
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score, Term
from gambeson.model.situation import Direction, Maneuver, Posture
from gambeson.model.weapon import Ranged
from gambeson.names import Choice
from gambeson.rules import shields
from gambeson.rules.editions import book
from gambeson.rules.exchange import Exchange
from gambeson.rules.glancing import glances
from gambeson.rules.success import failed_by, is_critical_failure, is_critical_success, succeeds

LEAST_SKILL = 3  # below this there is no roll (B345)
USUAL_SNAP_SHOT = 12  # for a weapon that states none, as no 4e sheet does
_TELEGRAPHED = 4
_MOST_RELATIVE_SIZE = 4
_LEAST_DECEPTIVE_SKILL = 10
_MELEE_POSTURE = dict(zip(Posture, (0, -2, -2, -2, -4, -4), strict=True))  # B551


class Contact(Choice):
    """What the attack roll came to."""

    FUMBLE = "fumble"
    MISS = "miss"
    STRAY = "stray"  # missed its mark by 1, and goes on to the torso
    STRAY_GLANCE = "stray-glance"  # the same, where a miss by 1 is a glance
    GLANCE = "glance"
    HIT = "hit"
    CRITICAL = "critical"


MISSES = frozenset({Contact.FUMBLE, Contact.MISS})
STRAYS = frozenset({Contact.STRAY, Contact.STRAY_GLANCE})
GLANCES = frozenset({Contact.GLANCE, Contact.STRAY_GLANCE})


class AttackRoll(NamedTuple):
    """All that reading the attack dice depends on."""

    target: int
    critical_target: int
    ranged: bool
    may_stray: bool


def attack_score(exchange: Exchange) -> Score:
    """The attacker's effective skill."""
    attacker, defender, situation, rules, weapon, _, _ = exchange
    bypassing = situation.bypass and shields.gives_cover(defender.shield, shields.Stance.of(situation), rules)
    score = Score.of(
        ("skill", weapon.skill),
        *_aim_terms(exchange),
        ("around the shield", rules.bypass_penalty if bypassing else 0),
        ("passive shield", shields.passive_penalty(defender.shield, situation.from_, rules)),
        ("own large shield", -2 * shields.is_hampered(attacker.wielding(weapon), rules)),
        ("shock", -situation.shock),
        ("modifier", situation.modifier),
        *(_ranged_terms(exchange, weapon.ranged) if weapon.ranged else _melee_terms(exchange)),
    )
    if weapon.ranged:
        too_hasty = not situation.aim and score.total < (weapon.ranged.snap_shot or USUAL_SNAP_SHOT)
        return score.plus(("snap shot", book(rules).snap_shot_penalty)) if too_hasty else score
    if situation.maneuver is Maneuver.MOVE_AND_ATTACK:
        score = score.plus(("Move and Attack's cap of 9", min(0, 9 - score.total)))
    if situation.deceptive and score.total < _LEAST_DECEPTIVE_SKILL:
        raise IllegalMove(
            f"A Deceptive Attack must leave skill at 10 or more, and this one leaves {score.total}.",
            "deceptive",
        )
    return score


def room_to_deceive(skill: int) -> int:
    """The most levels of Deceptive Attack that an effective skill can pay for."""
    return max(0, skill - _LEAST_DECEPTIVE_SKILL) // 2


def attack_roll(exchange: Exchange, score: Score) -> AttackRoll:
    _, defender, situation, rules, weapon, aim, _ = exchange
    off_center = aim is not None and aim is not defender.body.center and not situation.chinks
    return AttackRoll(
        score.total,
        score.total - _TELEGRAPHED * situation.telegraphic,
        ranged=weapon.ranged is not None,
        may_stray=bool(aim and off_center and book(rules).strays(aim.region, weapon)),
    )


def roll_attack(roll: Roll, attack: AttackRoll, rules: Ruleset) -> Contact:
    def read(rolled: int) -> Contact:
        if is_critical_success(rolled, attack.critical_target):
            return Contact.CRITICAL
        strays = attack.may_stray and failed_by(rolled, attack.target) == 1
        if glances(rolled, attack.target, rules):
            return Contact.STRAY_GLANCE if strays else Contact.GLANCE
        if succeeds(rolled, attack.target):
            return Contact.HIT
        if strays:
            return Contact.STRAY
        fumbled = is_critical_failure(rolled, attack.target, by_ten=not attack.ranged)
        return Contact.FUMBLE if fumbled and rules.criticals == "table" else Contact.MISS

    return roll("attack", THREE_DICE, read) if attack.target >= LEAST_SKILL else Contact.MISS


def range_penalty(yards: int) -> int:
    """The Speed/Range Table (B550): six steps to each tenfold, rounding up."""
    penalty, scale = 0, 1
    while True:
        for step in (2, 3, 5, 7, 10, 15):
            if yards <= step * scale:
                return penalty
            penalty -= 1
        scale *= 10


def _aim_terms(exchange: Exchange) -> tuple[Term, ...]:
    aim = exchange.aim
    if aim is None:
        return ()
    if exchange.situation.chinks:
        return ((f"chink at the {aim}", -8 if aim.region is Region.TORSO else -10),)
    behind_shield = shields.shield_arm_penalty(exchange.defender.shield, aim, exchange.rules)
    from_behind = exchange.situation.from_ is Direction.REAR
    return (
        (str(aim), aim.penalty),
        ("behind the shield", behind_shield),
        ("from behind", from_behind * book(exchange.rules).from_behind.get(aim.region, 0)),
    )


def _melee_terms(exchange: Exchange) -> tuple[Term, ...]:
    situation, size = exchange.situation, exchange.defender.sm
    return (
        ("relative size", min(_MOST_RELATIVE_SIZE, size - exchange.attacker.sm))
        if exchange.rules.relative_size
        else ("size", size),
        ("All-Out Attack", 4 * (situation.maneuver is Maneuver.ALL_OUT_ATTACK)),
        ("Move and Attack", -4 * (situation.maneuver is Maneuver.MOVE_AND_ATTACK)),
        ("Deceptive Attack", -2 * situation.deceptive),
        ("Telegraphic Attack", _TELEGRAPHED * situation.telegraphic),
        (situation.posture, _MELEE_POSTURE[situation.posture]),
    )


def _ranged_terms(exchange: Exchange, ranged: Ranged) -> tuple[Term, ...]:
    situation = exchange.situation
    aiming = ranged.accuracy + min(situation.aim - 1, book(exchange.rules).aim_limit) + situation.braced
    return (
        (
            "range and speed" if situation.speed else "range",
            range_penalty((situation.range or 0) + situation.speed),
        ),
        ("size", exchange.defender.sm),
        ("Aim", aiming if situation.aim else 0),
        ("scope", min(ranged.scope, situation.aim)),  # B412
        ("All-Out Attack", 1 * (situation.maneuver is Maneuver.ALL_OUT_ATTACK)),
        ("Move and Attack", min(-2, ranged.bulk) * (situation.maneuver is Maneuver.MOVE_AND_ATTACK)),
        (f"target {situation.defender_posture}", -2 * (situation.defender_posture is not Posture.STANDING)),
    )
