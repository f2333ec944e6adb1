"""The parts of a turn that sampled duels and battles share, played by drawing from the tables."""

from typing import NamedTuple, Protocol

from gambeson.exact.tables import NONE, RETREATS
from gambeson.fights.compiled.alias import draw, draw_state
from gambeson.fights.compiled.answers import (
    aura_row,
    band_of,
    outcomes_of,
    states_after_action,
    states_after_event,
    states_after_hp_drop,
    states_at_turn_start,
)
from gambeson.fights.compiled.compiling import jitable
from gambeson.fights.compiled.lookups import Lookups


class TrackedFighter(Protocol):
    """What a run keeps track of for each fighter: a record of an array, or in plain Python any object."""

    state: int
    lost: int  # HP
    band: int  # of HP
    fresh: int  # the state that he has when unharmed
    most_lost: int  # the HP lost past which nothing changes
    regains: int  # HP a turn


class BlowEffects(NamedTuple):
    """What a blow did, apart from changing the two fighters' states and HP."""

    retreated: bool
    knockback: int  # yards
    tally_count: int  # how many of its outcomes had a tally
    tally_sum: int


@jitable
def start_turn(lookups: Lookups, fighter: TrackedFighter) -> None:
    """Regenerate, and make the rolls that start a turn."""
    if fighter.regains:
        heal(lookups, fighter, fighter.regains)
    fighter.state = draw_state(lookups, states_at_turn_start(lookups, fighter.state, fighter.band))


@jitable
def finish_action(lookups: Lookups, fighter: TrackedFighter, action: int, mishap: int) -> None:
    """Change a fighter's state by his own action. The mishap may be NONE."""
    fighter.state = draw_state(lookups, states_after_action(lookups, fighter.state, action, mishap))


@jitable
def heal(lookups: Lookups, fighter: TrackedFighter, hp: int) -> None:
    fighter.lost = max(0, fighter.lost - hp)
    fighter.band = band_of(lookups, fighter.fresh, fighter.lost)


@jitable
def strike(
    lookups: Lookups, attacker: TrackedFighter, defender: TrackedFighter, action: int, row: int
) -> BlowEffects:
    """Draw a whole blow from its first row on, and apply it. If `action` is NONE, the attacker is left as he is.

    An outcome with negative injury heals the defender. If he has an aura and is hit, it then strikes the attacker.
    """
    effects = _draw_blow(lookups, attacker, defender, action, row)
    if lookups.states[attacker.state]["touches_aura"]:
        _draw_blow(
            lookups,
            defender,
            attacker,
            NONE,
            aura_row(lookups, defender.fresh, attacker.state, attacker.band),
        )
    return effects


@jitable
def _draw_blow(
    lookups: Lookups, attacker: TrackedFighter, defender: TrackedFighter, action: int, row: int
) -> BlowEffects:
    """Draw each part of one blow in turn, and apply it to the two fighters."""
    retreated, knockback, tally_count, tally_sum = False, 0, 0, 0
    while row != NONE:
        outcome = draw(lookups, outcomes_of(lookups, row))
        if outcome["mishap"] != NONE and action != NONE:
            finish_action(lookups, attacker, action, outcome["mishap"])
        if outcome["event"] != NONE:
            defender.state = draw_state(
                lookups, states_after_event(lookups, defender.state, outcome["event"])
            )
        if outcome["injury"] < 0:
            heal(lookups, defender, -outcome["injury"])
        elif outcome["injury"] > 0:
            defender.lost = min(defender.lost + outcome["injury"], defender.most_lost)
            lowest_band = band_of(lookups, defender.fresh, defender.lost)
            while defender.band < lowest_band:
                defender.band += 1
                defender.state = draw_state(
                    lookups, states_after_hp_drop(lookups, defender.state, defender.band)
                )
        if outcome["tally"] != NONE:
            tally_count += 1
            tally_sum += outcome["tally"]
        retreated = retreated or outcome["pushed"] == RETREATS
        knockback = max(knockback, outcome["pushed"])
        row = outcome["then"]
    return BlowEffects(retreated, knockback, tally_count, tally_sum)
