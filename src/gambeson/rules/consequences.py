"""One function from a fighter's state and an event to his next state."""

from collections.abc import Iterable

from gambeson.model.action import Attack, Preparation
from gambeson.model.choices import Maneuver, Posture
from gambeson.model.events import Blunder, Damaged, Defended, Event, Feinted, Moment
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Check, Fate, Harm, Mishap, Peril, Verdict
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.model.traits import Trait
from gambeson.model.weapon import Grip
from gambeson.rules.aftermath import add_shock
from gambeson.rules.editions import book
from gambeson.rules.hands import (
    hands,
    holds_shield,
    holds_weapon,
    in_hand,
    is_lame,
    letting_go,
    taking_up,
)
from gambeson.rules.health import CERTAIN_DEATH, Health, fp_left, health, is_undying, regeneration
from gambeson.rules.maneuvers import act, end_turn, exerting, facing, start_turn
from gambeson.rules.perils import BERSERK_BONUS, SHIELD_CHECK, ht_check, self_control_check, will_check
from gambeson.rules.stats import current_hp, fp_spent, hit_points
from gambeson.rules.wear import worn_further

_LOSSES = (Mishap.BREAKS, Mishap.SHATTERS, Mishap.UNREADY, Mishap.DROPS, Mishap.FLIES)
_LASTING = (  # what stays with a fighter who is out
    *("crippled", "fp_lost", "baned", "effects", "wear", "weapon", "dropped", "broken", "fired"),
    *("shield_moved", "shield_lost", "shield_broken"),
)


def fresh(fighter: Fighter, rules: Ruleset) -> State:
    return consistent(fighter, State(current_hp(fighter, rules), fp_lost=fp_spent(fighter)), rules)


def advance(fighter: Fighter, state: State, events: Iterable[Event], rules: Ruleset) -> State:
    for event in events:
        match event:
            case Harm():
                state = _suffer(fighter, state, event, rules)
            case Verdict():
                state = _answer(fighter, state, event)
            case Defended():
                state = _defend(fighter, state, event, rules)
            case Blunder():
                state = _blunder(fighter, state, event)
            case Feinted():
                state = facing(state, event.foe)._replace(feint=event.penalty)
            case Damaged():
                state = _wear(fighter, state, event)
            case Moment.SECOND_PASSES:
                state = state._replace(
                    hp=min(hit_points(fighter, rules), state.hp + regeneration(fighter, rules))
                )
            case Moment.TURN_STARTS:
                state = start_turn(fighter, state, rules)
            case Moment.TURN_ENDS:
                state = end_turn(fighter, state, rules)
            case Attack() | Preparation():
                state = act(fighter, state, event, rules)
        state = consistent(fighter, state, rules)
    return state


def consistent(fighter: Fighter, state: State, rules: Ruleset) -> State:
    """Draw the consequences that hold whatever led here, and drop each roll whose cause is gone."""
    now = health(fighter, state.hp, rules)
    is_spent = fp_left(fighter, state) <= -fighter.fp < 0
    if state.fate or now.fate or is_spent:
        fate = max(state.fate, now.fate, Fate.UNCONSCIOUS)
        owed = tuple(check for check in state.owed if check.peril is Peril.DEATH and fate is not Fate.DEAD)
        lasting = {name: getattr(state, name) for name in _LASTING}
        return letting_go(fighter, State(state.hp, fate, posture=Posture.PRONE, owed=owed, **lasting))
    if state.berserk and (state.stunned or state.shock):
        state = state._replace(stunned=False, shock=0)
    if is_lame(fighter, state) and state.posture in (Posture.STANDING, Posture.CROUCHING):
        state = state._replace(posture=Posture.PRONE)
    if state.owed:
        owed = tuple([check for check in state.owed if _has_cause(fighter, state, now, check.peril)])
        state = state if owed == state.owed else state._replace(owed=owed)
    return state


def _has_cause(fighter: Fighter, state: State, now: Health, peril: Peril) -> bool:
    match peril:
        case Peril.STUN:
            return state.stunned
        case Peril.CONSCIOUSNESS:
            return now.fainting is not None
        case Peril.EXHAUSTION:
            return fp_left(fighter, state) <= 0
        case Peril.BERSERK:
            return not state.berserk
        case Peril.DISTRACTION:
            return state.aimed > 0 or state.maneuver is Maneuver.CONCENTRATE
        case Peril.SHIELD:
            return state.shield_lost > 0 and not state.shield_broken
    return True


def _suffer(fighter: Fighter, state: State, harm: Harm, rules: Ruleset) -> State:
    hp, baned = state.hp - harm.injury, state.baned if harm.by_bane is None else harm.by_bane
    owed, fate = state.owed + harm.checks, max(state.fate, harm.fate)
    if harm.rage and not state.berserk and 4 * state.rage <= (full := hit_points(fighter, rules)):
        state = state._replace(rage=min(state.rage + harm.rage, full // 4 + 1))
        owed += (self_control_check(fighter),) * (4 * state.rage > full)
    if harm.distracts:
        owed += (_distraction(fighter, state),)
    if harm.injury and (baned or not is_undying(fighter)):
        before, now = health(fighter, state.hp, rules), health(fighter, hp, rules)
        fate = Fate.DEAD if now.is_doomed else fate
        owed += tuple(
            ht_check(fighter, Peril.DEATH, berserk=state.berserk)
            for _ in range(now.death_checks - before.death_checks)
        )
    if harm.crippled and harm.crippled not in state.crippled:
        place, held = fighter.body.places[harm.crippled], hands(fighter, state)
        uses_other_hand = held.weapon.two_handed or not held.weapon_arm
        if holds_weapon(fighter, place) or (holds_shield(fighter, place) and uses_other_hand):
            state = letting_go(fighter, state)
        state = state._replace(crippled=(*state.crippled, harm.crippled))
    return (letting_go(fighter, state) if harm.disarms else state)._replace(
        hp=hp,
        shock=add_shock(state.shock, harm.shock, harm.shock_limit),
        posture=Posture.PRONE if harm.fells else state.posture,
        stunned=state.stunned or harm.stuns,
        fate=fate,
        owed=owed,
        baned=baned,
        fp_lost=min(state.fp_lost + harm.fatigue, 2 * fighter.fp),
    )


def _distraction(fighter: Fighter, state: State) -> Check:
    return will_check(
        fighter, Peril.DISTRACTION, ("concentrating", -3 * (state.maneuver is Maneuver.CONCENTRATE))
    )


def _wear(fighter: Fighter, state: State, damaged: Damaged) -> State:
    lost, hp = state.shield_lost + damaged.shield, max(1, fighter.shield.hp if fighter.shield else 1)
    rolls = max(1, lost // hp) - max(1, state.shield_lost // hp)  # at each multiple of its HP below zero
    return state._replace(
        wear=worn_further(state.wear, damaged),
        shield_lost=lost,
        shield_broken=state.shield_broken or lost >= (CERTAIN_DEATH + 1) * hp,
        owed=state.owed + (SHIELD_CHECK,) * min(rolls, CERTAIN_DEATH),
    )


def _answer(fighter: Fighter, state: State, verdict: Verdict) -> State:
    peril = state.owed[0].peril
    state = state._replace(owed=state.owed[1:])
    match peril, verdict:
        case Peril.STUN, Verdict.PASSED:
            return state._replace(stunned=False)
        case (_, Verdict.PASSED) | (Peril.STUN, _):
            return state
        case Peril.KNOCKBACK | Peril.FALL, _:
            return state._replace(posture=Posture.PRONE)
        case Peril.KNOCKDOWN, Verdict.FAILED:
            return letting_go(fighter, state)._replace(posture=Posture.PRONE, stunned=True)
        case Peril.BERSERK, _:
            owed = (
                each._replace(score=each.score.plus(BERSERK_BONUS)) if each.peril is Peril.DEATH else each
                for each in state.owed
            )
            return state._replace(berserk=True, owed=tuple(owed))
        case Peril.DISTRACTION, _:
            return state._replace(aimed=0, maneuver=Maneuver.READY)
        case Peril.SHIELD, _:
            return state._replace(shield_broken=True)
        case Peril.DEATH, Verdict.FAILED if Trait.BRITTLE not in fighter.traits:
            return state._replace(fate=max(state.fate, Fate.MORTALLY_WOUNDED))
        case Peril.DEATH, Verdict.FAILED | Verdict.FAILED_BADLY:
            return state._replace(fate=Fate.DEAD)
    return state._replace(fate=max(state.fate, Fate.UNCONSCIOUS))


def _defend(fighter: Fighter, state: State, defended: Defended, rules: Ruleset) -> State:
    if weapon := defended.parried_with:
        held = in_hand(fighter, state)  # a parry does not change his grip
        state = taking_up(fighter, state, held if held.name == weapon.name else weapon)._replace(
            parries=state.parries + 1
        )
        if weapon.unbalanced and book(rules).unbalanced_needs_ready:
            state = letting_go(fighter, state)
    if defended.tried:
        owed = state.owed + (_distraction(fighter, state),) * (state.maneuver is Maneuver.CONCENTRATE)
        state = (exerting(fighter, state) if defended.feverish else state)._replace(aimed=0, owed=owed)
    if defended.retreated_from is not None:
        state = state._replace(retreated=True, retreated_from=defended.retreated_from)
    return state._replace(blocks=state.blocks + defended.blocked, guard=defended.guard)


def _blunder(fighter: Fighter, state: State, blunder: Blunder) -> State:
    """Mishaps that need damage rolled, or a further roll, change nothing here: they are the GM's."""
    mishap, weapon = blunder.mishap, blunder.weapon
    if mishap in _LOSSES and weapon and weapon.grip is Grip.HELD:
        broken = state.broken + (weapon.name,) * (mishap in (Mishap.BREAKS, Mishap.SHATTERS))
        if weapon.name != in_hand(fighter, state).name:  # it was in his other hand
            return state._replace(dropped=(*state.dropped, weapon.name), broken=broken)
        return state._replace(weapon_ready=False, broken=broken)
    if mishap is Mishap.SHIELD_UNREADY or (mishap in _LOSSES and weapon and weapon.grip is Grip.SHIELD):
        return state._replace(shield_ready=False)
    if mishap is Mishap.FALLS:
        return state._replace(posture=Posture.PRONE)
    if mishap in (Mishap.OFF_BALANCE, Mishap.DROPS_GUARD):
        return state._replace(off_balance=True)
    if mishap is Mishap.KNOCKS_SELF_OUT and Trait.SUPERNATURAL_DURABILITY not in fighter.traits:
        return state._replace(fate=max(state.fate, Fate.UNCONSCIOUS))
    return state
