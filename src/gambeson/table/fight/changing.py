"""The GM's changes to one combatant: any of his figures, what is left of his abilities, and his name."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gambeson import limits
from gambeson.errors import BadInput
from gambeson.model.armor import CountsById
from gambeson.model.traits import Trait
from gambeson.names import slug
from gambeson.rules.turn.overruling import parse_crippled_places
from gambeson.table.fight.encounter import Encounter
from gambeson.table.fight.referee import Referee

_MENDED = {"wear": (), "cuts": (), "shield_lost": 0, "shield_broken": False}


def change(
    referee: Referee,
    encounter: Encounter,
    name: str,
    settings: Mapping[str, Any],
    *,
    fp: int | None = None,
    reserve: int | None = None,
    crippled: str | None = None,
    shield_stopped: int | None = None,
    mend: bool = False,
    forgive: bool = False,
) -> Encounter:
    """Set a combatant's figures, and apply what follows from them, such as falling unconscious.

    `settings` are fields of his state. `mend` repairs his armor and shield, and `forgive` drops the rolls he
    owes.
    """
    before = encounter.find(name)
    fighter, settings = referee.fighter(before), dict(settings)
    if fp is not None:
        settings["fp_lost"] = fighter.fp - limits.check_range(fp, -fighter.fp, fighter.fp, "fp")
    if reserve is not None:
        full = fighter.level(Trait.ENERGY_RESERVE)
        settings["reserve_lost"] = full - limits.check_range(reserve, 0, full, "reserve")
    if mend:
        settings |= _MENDED
    if crippled is not None:
        settings["crippled"] = parse_crippled_places(fighter, crippled, "crippled")
    encounter = referee.overrule(encounter, name, **settings)
    if forgive:
        encounter = referee.overrule(encounter, name, owed=())
    after = replace(
        encounter.find(name),
        cuts={} if mend else before.cuts,
        shield_stopped=before.shield_stopped if shield_stopped is None else shield_stopped,
    )
    return encounter.with_combatant(after)


def set_ability(
    referee: Referee, encounter: Encounter, name: str, weapon_name: str, uses: int | None, ready_in: int
) -> Encounter:
    """Set how many `uses` of an ability are left, and in how many turns it is ready. None leaves the uses alone.

    He may then use it again this turn, even if it works only once a turn.
    """
    combatant = encounter.find(name)
    state, weapon = combatant.state, referee.fighter(combatant).weapon(weapon_name)
    used = dict(state.uses).get(weapon.id, 0)
    if uses is not None:
        if not weapon.uses:
            raise BadInput(f"{weapon.name} never runs out.", "uses")
        used = weapon.uses - limits.check_range(uses, 0, weapon.uses, "uses")
    if ready_in and not weapon.recharge:
        raise BadInput(f"{weapon.name} does not need to recharge.", "ready_in")
    limits.check_range(ready_in, 0, weapon.recharge + 1, "ready_in")
    return referee.overrule(
        encounter,
        name,
        uses=_with_count(state.uses, weapon.id, used),
        recharging=_with_count(state.recharging, weapon.id, ready_in),
        uses_this_turn=_with_count(state.uses_this_turn, weapon.id, 0),
    )


def _with_count(counts: CountsById, id_: str, count: int) -> CountsById:
    """Return the counts with one of them set. A count of 0 is left out."""
    return tuple(sorted((key, number) for key, number in (dict(counts) | {id_: count}).items() if number))


def rename(encounter: Encounter, name: str, new_name: str) -> Encounter:
    """Give a combatant a new name, unless someone else in the fight has it."""
    combatant = encounter.find(name)
    others = (other for other in (*encounter.roster, *encounter.absent) if other.id != combatant.id)
    if any(slug(other.name) == slug(new_name) for other in others):
        raise BadInput(f"There is already a {new_name} in this fight.", "rename")
    return encounter.with_combatant(replace(combatant, name=new_name))
