"""One function from a fighter's state and an event to his next state."""

from collections.abc import Iterable

from gambeson.model.action import Action, Attack, Preparation
from gambeson.model.choices import ALL_OUT_ATTACKS, Guard, Maneuver, Posture
from gambeson.model.events import Blunder, Defended, Event, Moment
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Fate, Harm, Mishap, Peril, Verdict
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.model.weapon import Grip
from gambeson.rules.aftermath import add_shock, ht_check
from gambeson.rules.editions import book
from gambeson.rules.hands import (
    fit_weapons,
    hands,
    holds_shield,
    holds_weapon,
    is_lame,
    letting_go,
    taking_up,
)
from gambeson.rules.health import health
from gambeson.rules.stats import current_hp

_COMMITTING = ALL_OUT_ATTACKS | {Maneuver.MOVE_AND_ATTACK}
_LOSSES = (Mishap.BREAKS, Mishap.UNREADY, Mishap.DROPS, Mishap.FLIES)


def fresh(fighter: Fighter, rules: Ruleset) -> State:
    return consistent(fighter, State(current_hp(fighter, rules)), rules)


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
            case Moment.TURN_STARTS:
                state = _start_turn(fighter, state, rules)
            case Moment.TURN_ENDS:
                state = _end_turn(fighter, state, rules)
            case Attack() | Preparation():
                state = _act(fighter, state, event, rules)
        state = consistent(fighter, state, rules)
    return state


def consistent(fighter: Fighter, state: State, rules: Ruleset) -> State:
    """Draw the consequences that hold whatever led here, and drop each roll whose cause is gone."""
    now = health(fighter, state.hp, rules)
    if now.is_dead or state.is_out:
        fate = Fate.DEAD if now.is_dead else state.fate
        owed = tuple(check for check in state.owed if check.peril is Peril.DEATH and fate is not Fate.DEAD)
        lasting = {name: getattr(state, name) for name in ("crippled", "weapon", "dropped", "broken")}
        return letting_go(fighter, State(state.hp, fate, posture=Posture.PRONE, owed=owed, **lasting))
    if state.posture in (Posture.STANDING, Posture.CROUCHING) and is_lame(fighter, state):
        state = state._replace(posture=Posture.PRONE)
    if state.owed:
        gone = {Peril.STUN: not state.stunned, Peril.CONSCIOUSNESS: now.fainting is None}
        state = state._replace(owed=tuple(check for check in state.owed if not gone.get(check.peril)))
    return state


def _suffer(fighter: Fighter, state: State, harm: Harm, rules: Ruleset) -> State:
    hp = state.hp - harm.injury
    deaths = health(fighter, hp, rules).death_checks - health(fighter, state.hp, rules).death_checks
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
        fate=max(state.fate, harm.fate),
        owed=state.owed + harm.checks + tuple(ht_check(fighter, Peril.DEATH) for _ in range(deaths)),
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
        case Peril.DEATH, Verdict.FAILED:
            return state._replace(fate=max(state.fate, Fate.MORTALLY_WOUNDED))
        case Peril.DEATH, Verdict.FAILED_BADLY:
            return state._replace(fate=Fate.DEAD)
    return state._replace(fate=max(state.fate, Fate.UNCONSCIOUS))


def _defend(fighter: Fighter, state: State, defended: Defended, rules: Ruleset) -> State:
    if weapon := defended.parried_with:
        state = taking_up(fighter, state, weapon)._replace(parries=state.parries + 1)
        if weapon.unbalanced and book(rules).unbalanced_needs_ready:
            state = letting_go(fighter, state)
    if defended.retreated_from is not None:
        state = state._replace(retreated=True, retreated_from=defended.retreated_from)
    return state._replace(blocks=state.blocks + defended.blocked, guard=defended.guard)


def _blunder(fighter: Fighter, state: State, blunder: Blunder) -> State:
    """Mishaps that need damage rolled, or a further roll, change nothing here: they are the GM's."""
    mishap, weapon = blunder.mishap, blunder.weapon
    if mishap in _LOSSES and weapon and weapon.grip is Grip.HELD:
        return state._replace(
            weapon_ready=False, broken=state.broken + (weapon.name,) * (mishap is Mishap.BREAKS)
        )
    if mishap is Mishap.SHIELD_UNREADY or (mishap in _LOSSES and weapon and weapon.grip is Grip.SHIELD):
        return state._replace(shield_ready=False)
    if mishap is Mishap.FALLS:
        return state._replace(posture=Posture.PRONE)
    if mishap in (Mishap.OFF_BALANCE, Mishap.DROPS_GUARD):
        return state._replace(off_balance=True)
    if mishap is Mishap.KNOCKS_SELF_OUT:
        return state._replace(fate=max(state.fate, Fate.UNCONSCIOUS))
    return state


def _start_turn(fighter: Fighter, state: State, rules: Ruleset) -> State:
    owed, fainting = state.owed, health(fighter, state.hp, rules).fainting
    if fainting is not None:
        owed += (ht_check(fighter, Peril.CONSCIOUSNESS, ("far below 0 HP", fainting)),)
    if state.stunned and book(rules).shakes_stun_first:
        owed += (ht_check(fighter, Peril.STUN),)
    return state._replace(
        owed=owed,
        guard=Guard.WEAPON if state.maneuver is Maneuver.SHELTER else state.guard,
        maneuver=Maneuver.READY,
        acted=False,
        attacks_left=0,
        parries=0,
        blocks=0,
        retreated=False,
        retreated_from=None,
        off_balance=False,
    )


def _end_turn(fighter: Fighter, state: State, rules: Ruleset) -> State:
    """Complete guard that he took up against a blow has now cost him this turn's attack, and ends."""
    shakes_stun = state.stunned and not book(rules).shakes_stun_first
    return state._replace(
        owed=state.owed + (ht_check(fighter, Peril.STUN),) * shakes_stun,
        guard=Guard.COMPLETE if state.maneuver is Maneuver.SHELTER else Guard.WEAPON,
        shock=0,
        acted=True,
        attacks_left=0,
    )


def _act(fighter: Fighter, state: State, action: Action, rules: Ruleset) -> State:
    # Nothing more that he does in a turn gives back the defenses that he gave up for it.
    maneuver = state.maneuver if state.maneuver in _COMMITTING else action.maneuver
    if isinstance(action, Attack):
        left = (
            state.attacks_left - 1 if state.attacks_left else int(action.maneuver is Maneuver.ALL_OUT_DOUBLE)
        )
        state = taking_up(fighter, state, action.weapon)
        if action.weapon.unbalanced and book(rules).unbalanced_needs_ready:
            state = letting_go(fighter, state)
        return state._replace(maneuver=maneuver, acted=True, attacks_left=left)
    if action.maneuver is Maneuver.READY:
        state = _recover(fighter, state, action)
    guard = {Maneuver.SHELTER: Guard.COMPLETE, Maneuver.READY: Guard.WEAPON}.get(action.maneuver, state.guard)
    return state._replace(maneuver=maneuver, acted=True, attacks_left=0, guard=guard)


def _recover(fighter: Fighter, state: State, action: Preparation) -> State:
    """From lying to kneeling takes one turn. The next has him standing, with weapon and shield ready."""
    if not is_lame(fighter, state):
        is_lying = state.posture in (Posture.PRONE, Posture.CRAWLING)
        state = state._replace(posture=Posture.KNEELING if is_lying else Posture.STANDING)
        if is_lying:
            return state
    if weapon := action.weapon or next(iter(fit_weapons(fighter, hands(fighter, state))), None):
        state = taking_up(fighter, state, weapon)
    held = hands(fighter, state)
    return state._replace(weapon_ready=not held.why_unfit(held.weapon), shield_ready=True)
