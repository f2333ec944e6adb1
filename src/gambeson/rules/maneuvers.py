"""What a fighter's own turn does to his state: its start, each action, and its end (B363-366)."""

from math import ceil

from gambeson.model.action import Action, Attack, Preparation
from gambeson.model.choices import (
    ALL_OUT_ATTACKS,
    COMMITTED_ATTACKS,
    DOUBLES,
    Guard,
    Maneuver,
    Posture,
    Technique,
)
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Peril
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.model.traits import Trait
from gambeson.model.weapon import Weapon
from gambeson.rules.editions import book
from gambeson.rules.hands import fit_weapons, hands, in_hand, is_lame, letting_go, taking_up
from gambeson.rules.health import fp_left, health
from gambeson.rules.perils import SHIELD_CHECK, consciousness_check, ht_check, will_check
from gambeson.rules.reloading import firing, reloading, shots_left

_COMMITTING = ALL_OUT_ATTACKS | COMMITTED_ATTACKS | {Maneuver.MOVE_AND_ATTACK}
MOST_EVALUATE = 3
_MOST_AIM = 9  # turns; more add nothing to any weapon


def attacks_a_turn(fighter: Fighter, maneuver: Maneuver) -> int:
    return 1 if maneuver is Maneuver.FEINT else 1 + fighter.level(Trait.EXTRA_ATTACK) + (maneuver in DOUBLES)


def start_turn(fighter: Fighter, state: State, rules: Ruleset) -> State:
    owed, fainting = state.owed, health(fighter, state.hp, rules).fainting
    if fainting is not None:
        owed += (consciousness_check(fighter, fainting, state.berserk),)
    if state.stunned and book(rules).shakes_stun_first:
        owed += (ht_check(fighter, Peril.STUN),)
    if fp_left(fighter, state) <= 0 < fighter.fp and not state.stunned:
        owed += (will_check(fighter, Peril.EXHAUSTION),)
    if fighter.shield and state.shield_lost >= fighter.shield.hp > 0 and not state.shield_broken:
        owed += (SHIELD_CHECK,)
    return state._replace(
        owed=owed,
        guard=Guard.WEAPON if state.maneuver is Maneuver.SHELTER else state.guard,
        maneuver=Maneuver.READY,
        acted=False,
        attacks_left=0,
        split=None,
        has_split=False,
        committed=None,
        rage=0,
        parries=0,
        blocks=0,
        retreated=False,
        retreated_from=None,
        off_balance=False,
    )


def end_turn(fighter: Fighter, state: State, rules: Ruleset) -> State:
    """Complete guard that he took up against a blow has now cost him this turn's attack, and ends."""
    weapon, maneuver = in_hand(fighter, state), state.maneuver
    if not state.acted and not state.stunned and not shots_left(weapon, state):
        # What anyone with an empty weapon does, unless told otherwise.
        state = reloading(fighter, state, weapon)
    shakes_stun = state.stunned and not book(rules).shakes_stun_first
    feint, evaluated, aimed = (
        state.feint * (maneuver is Maneuver.FEINT),
        state.evaluated * (maneuver is Maneuver.EVALUATE),
        state.aimed * (maneuver is Maneuver.AIM),
    )
    return state._replace(
        owed=state.owed + (ht_check(fighter, Peril.STUN),) * shakes_stun,
        guard=Guard.COMPLETE if maneuver is Maneuver.SHELTER else Guard.WEAPON,
        shock=0,
        acted=True,
        attacks_left=0,
        split=None,
        has_split=False,
        foe=state.foe if feint or evaluated or aimed else None,
        feint=feint,
        evaluated=evaluated,
        aimed=aimed,
        effects=tuple(
            each._replace(turns=each.turns and each.turns - 1) for each in state.effects if each.turns != 1
        ),
    )


def act(fighter: Fighter, state: State, action: Action, rules: Ruleset) -> State:
    # Nothing more that he does in a turn gives back the defenses that he gave up for it.
    keeps = state.maneuver in _COMMITTING or (state.attacks_left and action.maneuver is Maneuver.DO_NOTHING)
    maneuver = state.maneuver if keeps else action.maneuver
    if isinstance(action, Attack):
        return _attack(fighter, state, action, rules)._replace(maneuver=maneuver, acted=True)
    if action.maneuver is Maneuver.READY:
        state = _move_shield(fighter, state) if action.moves_shield else _recover(fighter, state, action)
    elif action.maneuver is Maneuver.EVALUATE:
        state = facing(state, action.foe)
        state = state._replace(evaluated=min(MOST_EVALUATE, state.evaluated + 1))
    elif action.maneuver is Maneuver.AIM:
        state = facing(taking_up(fighter, state, action.weapon) if action.weapon else state, action.foe)
        state = state._replace(aimed=min(_MOST_AIM, state.aimed + 1))
    guard = {Maneuver.SHELTER: Guard.COMPLETE, Maneuver.READY: Guard.WEAPON}.get(action.maneuver, state.guard)
    return state._replace(maneuver=maneuver, acted=True, attacks_left=0, guard=guard)


def facing(state: State, foe: str | None) -> State:
    """What he had built up against another foe is lost."""
    return state if foe == state.foe else state._replace(foe=foe, feint=0, evaluated=0, aimed=0)


def exerting(fighter: Fighter, state: State) -> State:
    """Spend 1 FP. Past 0, it costs 1 HP too (B426)."""
    return state._replace(fp_lost=state.fp_lost + 1, hp=state.hp - (fp_left(fighter, state) <= 0))


def _attack(fighter: Fighter, state: State, attack: Attack, rules: Ruleset) -> State:
    weapon = attack.weapon
    split = (
        Technique.RAPID_STRIKE
        if attack.rapid_strike
        else Technique.DUAL_WEAPON
        if attack.dual_weapon
        else None
    )
    attacks = state.attacks_left or (1 if attack.massed else attacks_a_turn(fighter, attack.maneuver))
    if not attack.off_hand:
        state = taking_up(fighter, state, weapon)
    is_too_heavy = fighter.st < steadying_st(weapon)
    if not attack.feint and (is_too_heavy or (weapon.unbalanced and book(rules).unbalanced_needs_ready)):
        is_other = attack.off_hand and weapon.name != in_hand(fighter, state).name
        state = (
            state._replace(dropped=(*state.dropped, weapon.name)) if is_other else letting_go(fighter, state)
        )
    if attack.effort:
        state = exerting(fighter, state)
    return (state if attack.massed else firing(state, weapon, attack.shots))._replace(
        attacks_left=attacks - 1 + bool(split and not state.split),
        split=None if state.split else split,
        has_split=state.has_split or bool(state.split),
        committed=weapon.grip if attack.maneuver in COMMITTED_ATTACKS else state.committed,
        aimed=0,
    )


def steadying_st(weapon: Weapon) -> int:
    """With less ST than this, it is unready after a blow (B270)."""
    return ceil(1.5 * weapon.st) if weapon.unwieldy else 0


def _move_shield(fighter: Fighter, state: State) -> State:
    """It takes as many turns as the shield has DB (B383)."""
    if fighter.shield and state.shifting + 1 < fighter.shield.db:
        return state._replace(shifting=state.shifting + 1)
    return state._replace(shield_moved=not state.shield_moved, shield_ready=True, shifting=0)


def _recover(fighter: Fighter, state: State, action: Preparation) -> State:
    """From lying to kneeling takes one turn. The next has him standing, with weapon and shield ready.

    If all that is so already, he reloads.
    """
    before = state
    if not is_lame(fighter, state):
        is_lying = state.posture in (Posture.PRONE, Posture.CRAWLING)
        state = state._replace(posture=Posture.KNEELING if is_lying else Posture.STANDING)
        if is_lying:
            return state
    if weapon := action.weapon or next(iter(fit_weapons(fighter, hands(fighter, state))), None):
        state = taking_up(fighter, state, weapon)
    held = hands(fighter, state)
    state = state._replace(weapon_ready=not held.why_unfit(held.weapon), shield_ready=True)
    is_free = before._replace(weapon=in_hand(fighter, before).name) == state
    return reloading(fighter, state, weapon) if weapon and is_free else state._replace(readying=0)
