"""A fight as one pure function: from a fighter's state and an event to his next state."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from gambeson.chance import Roll
from gambeson.dice import THREE_DICE
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Check, Fate, Harm, Mishap, Peril
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Defense, Maneuver, Posture, Situation
from gambeson.model.state import State
from gambeson.model.traits import Trait
from gambeson.model.weapon import Weapon
from gambeson.names import Choice
from gambeson.rules.aftermath import add_shock, bears_weight, holds_shield, holds_weapon, ht_check
from gambeson.rules.defense import ActiveDefense
from gambeson.rules.editions import book
from gambeson.rules.stats import current_hp, hit_points
from gambeson.rules.success import failed_by, is_critical_failure, succeeds

CERTAIN_DEATH = 5  # times HP below zero


class Verdict(Choice):
    """How an owed roll went."""

    PASSED = "passed"
    SCRAPED = "scraped"  # a death check passed only thanks to Hard to Kill
    FAILED = "failed"
    FAILED_BADLY = "failed-badly"


class Moment(Choice):
    TURN_STARTS = "turn-starts"
    RECOVERS = "recovers"  # spends the turn getting up, or readying weapon and shield
    TURN_ENDS = "turn-ends"


@dataclass(frozen=True)
class Attacked:
    maneuver: Maneuver
    weapon: Weapon


@dataclass(frozen=True)
class Defended:
    tried: tuple[ActiveDefense, ...]
    retreated: bool = False


Event = Harm | Mishap | Verdict | Moment | Attacked | Defended  # a Verdict answers the first roll owed


def fresh(fighter: Fighter, rules: Ruleset) -> State:
    return State(current_hp(fighter, rules))


def defender_state(defender: Fighter, situation: Situation, rules: Ruleset) -> State:
    """As much of the defender's state as a situation tells."""
    hp = current_hp(defender, rules) if situation.defender_hp is None else situation.defender_hp
    return State(hp, posture=situation.defender_posture, stunned=situation.stunned)


def advance(fighter: Fighter, state: State, event: Event, rules: Ruleset) -> State:
    """What `event` does to a fighter."""
    match event:
        case Harm():
            state = _suffer(fighter, state, event, rules)
        case Mishap():
            state = _blunder(state, event)
        case Verdict():
            state = _answer(state, event)
        case Moment():
            state = state if state.is_out else _take_turn(fighter, state, event, rules)
        case Attacked(maneuver, weapon):
            tires = weapon.unbalanced and book(rules).unbalanced_needs_ready
            state = replace(state, maneuver=maneuver, weapon_ready=state.weapon_ready and not tires)
        case Defended(tried, retreated):
            kinds = Counter(defense.kind for defense in tried)
            tires = any(defense.weapon and defense.weapon.unbalanced for defense in tried)
            state = replace(
                state,
                parries=state.parries + kinds[Defense.PARRY],
                blocks=state.blocks + kinds[Defense.BLOCK],
                retreated=state.retreated or (retreated and bool(tried)),
                weapon_ready=state.weapon_ready and not (tires and book(rules).unbalanced_needs_ready),
            )
    if not state.is_out:
        return state
    owed = tuple(check for check in state.owed if check.peril is Peril.DEATH and state.fate is not Fate.DEAD)
    return replace(state, posture=Posture.PRONE, stunned=False, shock=0, weapon_ready=False, owed=owed)


def after_all(fighter: Fighter, state: State, events: Iterable[Event], rules: Ruleset) -> State:
    for event in events:
        state = advance(fighter, state, event, rules)
    return state


def judge(fighter: Fighter, check: Check, rules: Ruleset, rolled: int) -> Verdict:
    target = check.score.total
    if succeeds(rolled, target):
        unaided = target - fighter.level(Trait.HARD_TO_KILL)
        return (
            Verdict.SCRAPED
            if check.peril is Peril.DEATH and not succeeds(rolled, unaided)
            else Verdict.PASSED
        )
    margin = failed_by(rolled, target)
    if check.peril is Peril.DEATH:
        badly = margin > book(rules).mortal_margin
    else:
        badly = check.peril is Peril.KNOCKDOWN and (margin >= 5 or is_critical_failure(rolled, target))
    return Verdict.FAILED_BADLY if badly else Verdict.FAILED


def roll_check(roll: Roll, fighter: Fighter, check: Check, rules: Ruleset) -> Verdict:
    return roll(check.peril, THREE_DICE, partial(judge, fighter, check, rules))


def settle(roll: Roll, fighter: Fighter, state: State, rules: Ruleset) -> State:
    """Make every roll that is owed."""
    while state.owed:
        state = advance(fighter, state, roll_check(roll, fighter, state.owed[0], rules), rules)
    return state


def death_checks_passed(fighter: Fighter, hp_now: int, rules: Ruleset) -> int | None:
    """How many death checks lie between full HP and `hp_now`; None if nobody survives that."""
    hp = hit_points(fighter, rules)
    return None if hp_now <= -CERTAIN_DEATH * hp else book(rules).death_checks(hp_now, hp)


def is_lame(fighter: Fighter, state: State) -> bool:
    return any(bears_weight(place) for place in map(fighter.body.places.get, state.crippled) if place)


def is_disarmed_for_good(fighter: Fighter, state: State) -> bool:
    return any(
        holds_weapon(fighter, place) for place in map(fighter.body.places.get, state.crippled) if place
    )


def situation_between(
    situation: Situation, attacker: State, defender: Fighter, defending: State
) -> Situation:
    """Fill in a situation from the states of the two fighters."""
    crippled = (place for place in map(defender.body.places.get, defending.crippled) if place)
    return replace(
        situation,
        posture=attacker.posture,
        shock=attacker.shock,
        defense_modifier=situation.defense_modifier - 2 * defending.off_balance,
        unaware=situation.unaware or defending.is_out,
        defender_maneuver=defending.maneuver,
        defender_posture=defending.posture,
        defender_hp=defending.hp,
        stunned=defending.stunned,
        parries=defending.parries,
        blocks=defending.blocks,
        weapon_unready=not defending.weapon_ready,
        shield_unready=not defending.shield_ready or any(holds_shield(defender, place) for place in crippled),
    )


def _suffer(fighter: Fighter, state: State, harm: Harm, rules: Ruleset) -> State:
    hp = state.hp - harm.injury
    before, after = death_checks_passed(fighter, state.hp, rules), death_checks_passed(fighter, hp, rules)
    deaths = 0 if before is None or after is None else after - before
    newly_crippled = (harm.crippled,) if harm.crippled and harm.crippled not in state.crippled else ()
    return replace(
        state,
        hp=hp,
        shock=add_shock(state.shock, harm.shock, harm.shock_limit),
        posture=Posture.PRONE if harm.fells else state.posture,
        stunned=state.stunned or harm.stuns,
        fate=Fate.DEAD if after is None else max(state.fate, harm.fate),
        crippled=state.crippled + newly_crippled,
        weapon_ready=state.weapon_ready and not harm.disarms,
        owed=state.owed + harm.checks + ((ht_check(fighter, Peril.DEATH),) * deaths if deaths else ()),
    )


def _blunder(state: State, mishap: Mishap) -> State:
    """Mishaps that need damage rolled, or a further roll, change nothing here: they are the GM's."""
    match mishap:
        case Mishap.BREAKS | Mishap.UNREADY | Mishap.DROPS | Mishap.FLIES:
            return replace(state, weapon_ready=False)
        case Mishap.SHIELD_UNREADY:
            return replace(state, shield_ready=False)
        case Mishap.FALLS:
            return replace(state, posture=Posture.PRONE)
        case Mishap.OFF_BALANCE | Mishap.DROPS_GUARD:
            return replace(state, off_balance=True)
        case Mishap.KNOCKS_SELF_OUT:
            return replace(state, fate=max(state.fate, Fate.UNCONSCIOUS))
    return state


def _answer(state: State, verdict: Verdict) -> State:
    peril = state.owed[0].peril
    state = replace(state, owed=state.owed[1:])
    match peril, verdict:
        case Peril.STUN, Verdict.PASSED:
            return replace(state, stunned=False)
        case (_, Verdict.PASSED) | (Peril.STUN, _):
            return state
        case Peril.KNOCKBACK | Peril.FALL, _:
            return replace(state, posture=Posture.PRONE)
        case Peril.KNOCKDOWN, Verdict.FAILED:
            return replace(state, posture=Posture.PRONE, stunned=True, weapon_ready=False)
        case Peril.DEATH, Verdict.FAILED:
            return replace(state, fate=max(state.fate, Fate.MORTALLY_WOUNDED))
        case Peril.DEATH, Verdict.FAILED_BADLY:
            return replace(state, fate=Fate.DEAD)
    return replace(state, fate=max(state.fate, Fate.UNCONSCIOUS))


def _take_turn(fighter: Fighter, state: State, moment: Moment, rules: Ruleset) -> State:
    edition = book(rules)
    if moment is Moment.RECOVERS:
        rises = {Posture.PRONE: Posture.KNEELING, Posture.CRAWLING: Posture.KNEELING}
        posture = state.posture if is_lame(fighter, state) else rises.get(state.posture, Posture.STANDING)
        if posture is Posture.KNEELING:
            return replace(state, posture=posture)
        armed = not is_disarmed_for_good(fighter, state)
        return replace(state, posture=posture, weapon_ready=armed, shield_ready=True)
    starts = moment is Moment.TURN_STARTS
    owed = state.owed
    if starts and state.hp <= 0:
        penalty = edition.consciousness_penalty(state.hp, hit_points(fighter, rules))
        owed += (ht_check(fighter, Peril.CONSCIOUSNESS, ("far below 0 HP", penalty)),)
    if state.stunned and starts == edition.shakes_stun_first:
        owed += (ht_check(fighter, Peril.STUN),)
    if not starts:
        return replace(state, shock=0, owed=owed)
    return replace(
        state, maneuver=Maneuver.READY, parries=0, blocks=0, retreated=False, off_balance=False, owed=owed
    )
