"""Which defenses a fighter may try, and at what score (B374-377)."""

from typing import NamedTuple

from gambeson.errors import IllegalMove
from gambeson.model.fighter import Fighter
from gambeson.model.score import Score
from gambeson.model.situation import (
    ALL_OUT_ATTACKS,
    ATTACKS,
    Defense,
    Direction,
    Guard,
    Maneuver,
    Posture,
    Situation,
)
from gambeson.model.traits import Trait
from gambeson.model.weapon import BARE_HANDED, GUNFIRE, Missile, Style, Weapon
from gambeson.rules import shields
from gambeson.rules.defense_scores import (
    block_score,
    dodge_score,
    missile_parry_score,
    parry_score,
    parrying_weapon,
    with_standing_bonuses,
)
from gambeson.rules.editions import book
from gambeson.rules.exchange import Exchange
from gambeson.rules.stats import current_hp

_POSTURE = dict(zip(Posture, (0, 0, -2, -2, -3, -3), strict=True))  # B551
_SIDES = (Direction.SHIELD_SIDE, Direction.WEAPON_SIDE)
_ALL_OUT_DEFENSES = (Maneuver.ALL_OUT_DEFENSE, Maneuver.DOUBLE_DEFENSE)


class ActiveDefense(NamedTuple):
    kind: Defense
    score: Score
    weapon: Weapon | None = None  # that parries


def active_defenses(exchange: Exchange) -> tuple[ActiveDefense, ...]:
    """The defenses that the defender will try, in order: one, two with Double Defense, or none."""
    situation = exchange.situation
    wanted = situation.defense
    if wanted is Defense.NONE:
        return ()
    if reason := why_defenseless(situation):
        if wanted is Defense.BEST:
            return ()
        raise IllegalMove(f"{exchange.defender} cannot {wanted}: {reason}. Use defense none.", "defense")
    _check_retreat(exchange)
    offers = {
        Defense.DODGE: _dodge(exchange),
        Defense.PARRY: _parry(exchange),
        Defense.BLOCK: _block(exchange),
    }
    legal = [offer for offer in offers.values() if not isinstance(offer, str)]
    if isinstance(refusal := offers.get(wanted), str):
        others = " or ".join(offer.kind for offer in legal)
        raise IllegalMove(f"{exchange.defender} cannot {wanted}: {refusal}. Try {others}.", "defense")
    legal.sort(key=lambda offer: (offer.kind is not wanted, -offer.score.total))
    return tuple(legal[: 2 if situation.defender_maneuver is Maneuver.DOUBLE_DEFENSE else 1])


def why_defenseless(situation: Situation) -> str | None:
    if situation.unaware:
        return "the blow is not seen coming"
    if situation.defender_maneuver in ALL_OUT_ATTACKS:
        return "an All-Out Attack gives up every defense"
    if situation.from_ is Direction.REAR and not situation.runaround:
        return "the blow comes from behind"
    return None


def _dodge(exchange: Exchange) -> ActiveDefense:
    defender, rules, hp_now = exchange.defender, exchange.rules, exchange.situation.defender_hp
    score = dodge_score(defender, rules, current_hp(defender, rules) if hp_now is None else hp_now)
    return _in_the_moment(exchange, Defense.DODGE, score)


def _parry(exchange: Exchange) -> ActiveDefense | str:
    """The parry, or the reason that there is none."""
    _, defender, situation, rules, coming, _, _ = exchange
    named = situation.parry_with
    weapon = defender.weapon(named, "parry_with") if named else parrying_weapon(defender)
    if weapon is None or weapon.parry is None or weapon.ranged:
        return f"{weapon} is no parrying weapon" if weapon else "there is no weapon to parry with"
    if reason := _why_no_parry(exchange, weapon):
        return reason
    if coming.missile is Missile.ARROW:
        if not book(rules).parries_arrows:
            return "missiles cannot be parried"
        if defender.parry_missiles is None:
            return "parrying an arrow takes the Parry Missile Weapons skill"
        score = missile_parry_score(defender, defender.parry_missiles, rules)
    else:
        score = parry_score(defender, weapon, rules)
    repeats = situation.parries if book(rules).penalizes_repeated_parries else 0
    hand_meets_swing = (
        weapon.style in BARE_HANDED
        and weapon.style is not Style.KARATE
        and coming.style not in BARE_HANDED
        and coming.is_swung
    )
    score = score.plus(
        ("bare hands", -3 * hand_meets_swing),
        ("flail", -4 * (coming.style is Style.FLAIL)),
        ("thrown weapon", -(coming.missile is Missile.THROWN) - 2 * (coming.missile is Missile.SMALL_THROWN)),
        ("repeated parry", repeats * _repeat_penalty(defender, weapon.style)),
    )
    return _in_the_moment(exchange, Defense.PARRY, score, weapon)


def _why_no_parry(exchange: Exchange, weapon: Weapon) -> str | None:
    _, defender, situation, rules, coming, _, _ = exchange
    if coming.missile in GUNFIRE:
        return f"a {coming.missile} can only be dodged"
    if situation.weapon_unready and weapon.style not in BARE_HANDED:
        return f"{weapon.name} is not ready"
    if situation.guard is Guard.COMPLETE and rules.shield == "cover" and defender.shield:
        return "complete guard keeps the weapon behind the shield"
    if situation.defender_maneuver is Maneuver.MOVE_AND_ATTACK:
        return "Move and Attack allows no parry"
    if weapon.two_handed and defender.shield and not defender.shield.table.slung:
        return f"{weapon.name} takes two hands, and one holds the shield"
    if weapon.unbalanced and situation.defender_maneuver in ATTACKS:
        return f"{weapon.name} is unbalanced and has just attacked"
    if situation.from_ is Direction.SHIELD_SIDE and not weapon.two_handed and weapon.style not in BARE_HANDED:
        return "a one-handed weapon does not reach the shield side"
    if coming.style is Style.FLAIL and weapon.style in (Style.FENCING, Style.KNIFE):
        return f"{weapon.name} is too light to parry a flail"
    if situation.parries >= book(rules).parries_a_turn(
        weapon.style, situation.defender_maneuver in _ALL_OUT_DEFENSES
    ):
        return "this turn's parries are used up"
    return None


def _block(exchange: Exchange) -> ActiveDefense | str:
    """The block, or the reason that there is none."""
    _, defender, situation, rules, coming, _, _ = exchange
    shield = defender.shield
    if coming.missile in GUNFIRE:
        return f"a {coming.missile} can only be dodged"
    if not shield or shield.table.slung:
        return "there is no shield in hand"
    if situation.shield_unready:
        return "the shield is not ready"
    if situation.from_ not in shields.SHIELD_ARC:
        return f"the shield does not reach the {situation.from_.replace('-', ' ')}"
    extra = max(
        0, situation.blocks + 1 - book(rules).blocks_a_turn(situation.defender_maneuver in _ALL_OUT_DEFENSES)
    )
    if extra and not rules.block_as_parry:
        return "this turn's block is used up"
    score = block_score(defender, shield, rules).plus(
        ("flail", -2 * (coming.style is Style.FLAIL)),
        ("repeated block", extra * _repeat_penalty(defender, Style.PLAIN)),
    )
    return _in_the_moment(exchange, Defense.BLOCK, score)


def _in_the_moment(
    exchange: Exchange, kind: Defense, score: Score, weapon: Weapon | None = None
) -> ActiveDefense:
    """Add what every defense gains or loses from the situation."""
    _, defender, situation, rules, coming, _, _ = exchange
    retreat = book(rules).retreat_bonus(kind, weapon.style if weapon else None) if situation.retreat else 0
    score = with_standing_bonuses(score, defender, kind, rules, situation.from_, coming.missile).plus(
        ("retreat", retreat),
        ("All-Out Defense", 2 * (situation.defender_maneuver is Maneuver.ALL_OUT_DEFENSE)),
        (situation.defender_posture, _POSTURE[situation.defender_posture]),
        ("stunned", -4 * situation.stunned),
        ("unseen attacker", -4 * situation.unseen),
        ("from the side", -2 * (situation.from_ in _SIDES)),
        ("runaround", -2 * (situation.from_ is Direction.REAR)),
        ("Deceptive Attack", -situation.deceptive),
        ("Telegraphic Attack", 2 * situation.telegraphic),
        ("modifier", situation.defense_modifier),
    )
    return ActiveDefense(kind, score, weapon)


def why_no_retreat(exchange: Exchange) -> str | None:
    situation = exchange.situation
    if exchange.weapon.ranged:
        return "from a ranged attack"
    if situation.stunned:
        return "while stunned"
    if situation.defender_posture in (Posture.KNEELING, Posture.SITTING):
        return f"while {situation.defender_posture}"
    return "after Move and Attack" if situation.defender_maneuver is Maneuver.MOVE_AND_ATTACK else None


def _check_retreat(exchange: Exchange) -> None:
    if exchange.situation.retreat and (reason := why_no_retreat(exchange)):
        raise IllegalMove(f"{exchange.defender} cannot retreat {reason} (B377).", "retreat")


def _repeat_penalty(fighter: Fighter, style: Style) -> int:
    is_master = Trait.WEAPON_MASTER in fighter.traits or Trait.TRAINED_BY_A_MASTER in fighter.traits
    return (-4, -2, -1)[is_master + (style is Style.FENCING)]
