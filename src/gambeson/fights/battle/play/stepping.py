"""What a man can do with one armament and a step at most: strike, shoot, aim, or get it ready."""

from gambeson.exact.tables import NONE
from gambeson.fights.battle.field import (
    AIM,
    ALL_OUT,
    ATTACK,
    CHANGE_GRIP,
    ENLARGE,
    GET_READY,
    SIMPLE,
    SKIRMISH,
    Field,
    Game,
    Man,
    WeaponSummary,
)
from gambeson.fights.battle.ground import figures_between, line_to, on_foot
from gambeson.fights.battle.play.daring import daring_value, facing_for
from gambeson.fights.battle.play.measure import (
    AFTER_AIMING,
    ANY_TURN,
    NOW,
    TurnChoice,
    after_risk,
    best_target,
    better,
    blow_value,
    cover_value,
    no_choice,
    promise_of,
    risk_of_staying,
    safest_facing,
    turns_to_cover,
    with_the_rest,
)
from gambeson.fights.battle.play.spots import HERE
from gambeson.fights.battle.play.stance import is_holding_a_door
from gambeson.fights.battle.play.surroundings import has_dropped, is_coming_soon
from gambeson.fights.compiled.compiling import inlined, jitable
from gambeson.rules.map.hexes import distance

_STAYING = 1.1  # how much more a deed counts in his own hex, so that he does not step for little
_GIVING_GROUND = 1.3  # the same for a skirmisher who shoots, in a hex that is farther from the nearest foe
_STEPPING_FORWARD = 0.4  # and for any shooter, in a hex that is nearer to a foe who will soon be on him
_STILL_SAFE_TO_THROW = (
    0.3  # the chance that a foe who is closing in is not among friends once an explosive is ready
)
_FOR_LATER = 1e-9  # the value of loading or enlarging a missile with nobody to shoot it at
# The share of a blow that a change of grip is worth: just less than walking up to strike it.
_REGRIPPING = 0.49


@jitable
def best_with_a_step(game: Game, field: Field, man: Man, armament: int, spot_count: int) -> TurnChoice:
    """Return the best thing to do with an armament from any of the first `spot_count` spots, which are his steps."""
    weapon, best = field.armaments[armament], no_choice()
    risk_here = risk_of_staying(field, weapon.shoots)
    lost_cover = cover_value(game, field, man) if weapon.shoots else 0.0
    for number in range(spot_count):
        spot = field.spots[number]
        if not may_use_from(field, man, weapon, number):
            continue
        if weapon.is_ready:
            choice = _best_blow(game, field, man, armament, number)
        else:
            choice = _getting_ready(game, field, man, armament, number)
        if choice.value <= 0:
            continue
        foe = field.men[field.near[0].number if choice.target == NONE else choice.target]
        facing, risk = safest_facing(field, spot, foe, ANY_TURN, choice.target != NONE, weapon.shoots)
        added_risk = risk - risk_here + (0.0 if number == HERE else lost_cover)
        value = after_risk(choice.value * _liking_for(field, man, weapon, number), added_risk)
        if choice.deed == ALL_OUT:
            facing = facing_for(field, ALL_OUT, number, facing)
        best = better(best, TurnChoice(value, choice.deed, number, facing, armament, choice.target))
        if number == HERE and _stays_put(field, man, weapon, foe, risk_here):
            break
    if best.value < 0 and weapon.is_ready and weapon.grips:
        return _changing_grip(game, field, man, armament)
    return best


@jitable
def may_use_from(field: Field, man: Man, weapon: WeaponSummary, number: int) -> bool:
    """Tell whether a man may use or ready a weapon at a spot.

    He must be where it lies if he has dropped it. A shooter leaves the hexes next to a door to those who hold it.
    """
    spot = field.spots[number]
    if has_dropped(man, weapon) and not field.summaries[man.summary].must_rise:
        return spot.is_free and spot.q == man.dropped_q and spot.r == man.dropped_r
    if weapon.shoots and number != HERE and is_holding_a_door(field, man) and distance(spot.q, spot.r) <= 1:
        return False
    return spot.is_free


@jitable
def _best_blow(game: Game, field: Field, man: Man, armament: int, number: int) -> TurnChoice:
    """Return the best use of a ready armament from one spot, with no facing yet and no account of that spot's risk."""
    weapon, spot = field.armaments[armament], field.spots[number]
    index, value = best_target(game, field, man, weapon, spot.q, spot.r, NONE, NOW)
    best = no_choice()
    if index != NONE:
        near = field.near[index]
        if weapon.usual_blow == ATTACK:
            best = TurnChoice(value, ATTACK, number, NONE, armament, near.number)
        all_out = daring_value(game, field, man, armament, near, ALL_OUT, number, spot.facing)
        best = better(best, TurnChoice(all_out, ALL_OUT, number, NONE, armament, near.number))
    if weapon.shoots and not spot.is_watched and not man.is_pressed:
        best = better(best, _better_shot_later(game, field, man, armament, number, index, value))
    return best


@jitable
def _better_shot_later(
    game: Game, field: Field, man: Man, armament: int, number: int, index: int, shot_value: float
) -> TurnChoice:
    """Return the better of enlarging a missile spell and aiming. Each is worth its shot, less an average turn's.

    `index` is his best target's among the near foes, or NONE, and `shot_value` the value of shooting him at once.
    """
    weapon, spot, best = field.armaments[armament], field.spots[number], no_choice()
    lost_turn = weapon.pace * max(0.0, shot_value)
    is_aiming = field.summaries[man.summary].is_aiming
    can_enlarge = weapon.enlarged_arms != NONE and not is_aiming
    if can_enlarge and index == NONE and not weapon.is_area:
        best = TurnChoice(_FOR_LATER, ENLARGE, number, NONE, armament, NONE)
    elif can_enlarge and index != NONE:
        near = field.near[index]
        line = line_to(field, man, weapon, spot.q, spot.r, field.men[near.number], False)
        value = blow_value(game, field, man, weapon, near, weapon.enlarged_arms, weapon.usual_blow, line)
        value = with_the_rest(game, field, man, weapon, weapon.enlarged_arms, near, spot.q, spot.r, value)
        best = TurnChoice(value - lost_turn, ENLARGE, number, NONE, armament, near.number)
    if weapon.can_aim and man.wits != SIMPLE and not is_aiming:
        index, value = best_target(game, field, man, weapon, spot.q, spot.r, NONE, AFTER_AIMING)
        if index != NONE:
            best = better(
                best, TurnChoice(value - lost_turn, AIM, number, NONE, armament, field.near[index].number)
            )
    return best


@jitable
def _getting_ready(game: Game, field: Field, man: Man, armament: int, number: int) -> TurnChoice:
    """Return the choice of rising, drawing, loading or casting at a spot. It is worth the blows that it leads to."""
    weapon, spot, summary = field.armaments[armament], field.spots[number], field.summaries[man.summary]
    if not weapon.shoots:
        return TurnChoice(melee_prospect(game, field, man, weapon), GET_READY, number, NONE, armament, NONE)
    index, value = best_target(game, field, man, weapon, spot.q, spot.r, NONE, NOW)
    if index != NONE:
        if weapon.explodes and is_coming_soon(field.near[index]):
            value *= _STILL_SAFE_TO_THROW
        return TurnChoice(value * weapon.rate, GET_READY, number, NONE, armament, field.near[index].number)
    if armament == summary.main_armament and not (weapon.is_area or weapon.is_curse):
        return TurnChoice(_FOR_LATER, GET_READY, number, NONE, armament, NONE)
    return no_choice()


@jitable
def melee_prospect(game: Game, field: Field, man: Man, weapon: WeaponSummary) -> float:
    """Return the value of a melee weapon's best blow, for each turn until it is ready and a foe is in reach."""
    best = _FOR_LATER
    for near in field.near:
        if near.number == NONE:
            break
        foe = field.men[near.number]
        move = field.summaries[
            man.summary if near.is_sought else foe.summary
        ].move  # of whoever does the walking
        turns = 1 / weapon.rate + turns_to_cover(near.yards - weapon.longest - 1, move)
        best = max(best, promise_of(game, field, man, weapon, near) / turns)
    return best


@jitable
def _changing_grip(game: Game, field: Field, man: Man, armament: int) -> TurnChoice:
    """Return the choice of holding a starred weapon for another reach, if he could then strike from his hex."""
    weapon, held_grip, best = field.armaments[armament], man.grip, no_choice()
    for grip in range(1, weapon.longest + 1):
        if grip != held_grip and (weapon.grips >> grip) & 1:
            man.grip = grip
            index, value = best_target(game, field, man, weapon, man.q, man.r, NONE, NOW)
            if index != NONE:
                foe = field.men[field.near[index].number]
                facing, _risk = safest_facing(field, field.spots[HERE], foe, ANY_TURN, True, False)
                best = better(
                    best, TurnChoice(_REGRIPPING * value, CHANGE_GRIP, HERE, facing, armament, foe.number)
                )
    man.grip = held_grip
    return best


@inlined
def _liking_for(field: Field, man: Man, weapon: WeaponSummary, number: int) -> float:
    """Return the multiplier on a deed's value for being done at that spot."""
    if number == HERE:
        return _STAYING
    spot, nearest = field.spots[number], field.near[0]
    foe = field.men[nearest.number]
    yards_gained = on_foot(field, spot.q, spot.r, foe.q, foe.r) - nearest.yards
    if weapon.shoots and yards_gained < 0 and is_coming_soon(nearest):
        return _STEPPING_FORWARD
    return _GIVING_GROUND if weapon.shoots and yards_gained > 0 and man.stance == SKIRMISH else 1.0


@jitable
def _stays_put(field: Field, man: Man, weapon: WeaponSummary, foe: Man, risk_here: float) -> bool:
    """Tell whether a man who can act from his own hex need not think of stepping."""
    if man.is_plain or man.wits == SIMPLE or field.sides[man.side].is_in_line:
        return True
    if weapon.cone:  # a step may line up more of them
        return False
    if not weapon.shoots or man.stance == SKIRMISH or risk_here > 0:
        return False
    return figures_between(field, man, man.q, man.r, foe, NONE) == 0
