"""What a fighter does when the program plays his turn: the weapon, the blow, or an area in its place."""

from collections.abc import Mapping
from typing import Any

from gambeson.fights.choosing import FightTables
from gambeson.fights.contender import DO_NOTHING, Contender
from gambeson.fights.weapons import first_weapon_worth
from gambeson.model.action import Attack, BreakFree, Untargeted
from gambeson.model.fighter import Fighter
from gambeson.model.scenario import STRIKING_MANEUVERS, Orders
from gambeson.model.situation import Situation
from gambeson.model.weapon import Weapon
from gambeson.rules.abilities import grappling
from gambeson.rules.blow.exchange import scene_in
from gambeson.rules.defense.status import defense_status
from gambeson.table.fight.encounter import Combatant
from gambeson.table.fight.referee import Referee, spell_begun


def weapon_to_fight_with(
    referee: Referee,
    tables: FightTables,
    actor: Combatant,
    fighter: Fighter,
    foe: Contender,
    situation: Situation,
) -> Weapon:
    """Return the weapon that the GM chose, or else a spell that the actor has begun, or else his usual weapon.

    He begins a spell of several seconds if that is worth more, turn for turn, than his usual weapon.
    """
    usual = referee.weapon_for(actor, situation)
    if situation.weapon or situation.squeeze:
        return usual
    if spell := spell_begun(fighter, actor.state):
        return spell
    slow_spells = [
        spell
        for spell in fighter.weapons
        if spell.casting > 1 and Contender(fighter).can_use(actor.state, spell)
    ]
    if not slow_spells or actor.state.missile:
        return usual
    scene = scene_in(situation)
    return max(
        (usual, *slow_spells),
        key=lambda weapon: first_weapon_worth(tables, Contender(fighter, preferred=(weapon,)), foe, scene),
    )


def choose_action(
    tables: FightTables,
    fighters: Mapping[str, Fighter],
    actor: Combatant,
    target: Combatant,
    weapon: Weapon,
    situation: Situation,
) -> Untargeted | Attack | None:
    """Return the actor's next action. None means the plain blow, so that the referee says why it is refused."""
    fighter, foe, rules = fighters[actor.id], fighters[target.id], tables.rules
    attacking, defending = _orders_in(situation)
    contender = Contender(fighter, attacking, (weapon,))
    preparation = contender.preparation(actor.state, rules, weapon)
    if isinstance(preparation, BreakFree) and situation.weapon:  # the GM has said that he strikes
        return None
    if preparation:
        return preparation
    chooser = tables.chooser(contender, Contender(foe, defending))
    modes = chooser.usual_modes(actor.state)
    blows = [mode for mode in modes if not mode.attack.weapon.needs_hold]
    squeezes = [mode for mode in modes if mode.attack.weapon.needs_hold]
    if not grappling.is_held_by(target.state, fighter):
        squeezes = []
    coils = [mode for mode in blows if grappling.could_coil_around(fighter, mode.attack.weapon, foe)]
    if situation.squeeze:
        modes = tuple(squeezes)
    elif coils and not target.state.holds and not situation.range:
        modes = tuple(coils)  # the worth of a grab leaves out the squeezes that follow it
    elif actor.state.casting and weapon.casting:  # anything else would waste the seconds that he has spent
        modes = tuple(mode for mode in blows if mode.attack.weapon.id == weapon.id)
    else:
        modes = (*blows, *squeezes)
    contexts = chooser.contexts(
        modes, defense_status(foe, target.state, rules), scene_in(situation, situation.aim)
    )
    if best := chooser.best_of(contexts):
        return best.attack
    return DO_NOTHING if actor.state.acted else None


def _orders_in(situation: Situation) -> tuple[Orders, Orders]:
    """Return what the GM has chosen for the attacker, and for the defender."""
    chosen: dict[str, Any] = {
        name: getattr(situation, name) or None
        for name in ("at", "bypass", "deceptive", "telegraphic", "rapid_strike")
    }
    return (
        Orders(
            weapon=situation.weapon,
            maneuver=situation.maneuver if situation.maneuver in STRIKING_MANEUVERS else None,
            **chosen,
        ),
        Orders(
            defense=situation.defense,
            retreat=situation.retreat,
            guard=situation.guard,
            presenting=situation.presenting,
        ),
    )
