"""A turn that the program plays for the GM."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from gambeson.errors import IllegalMove
from gambeson.exact.tactics import attack_flags
from gambeson.fights.choosing import FightTables
from gambeson.fights.contender import DO_NOTHING, Contender
from gambeson.fights.weapons import first_weapon_worth
from gambeson.model.action import Attack, BreakFree, Untargeted
from gambeson.model.choices import Maneuver
from gambeson.model.fighter import Fighter
from gambeson.model.scenario import STRIKING_MANEUVERS, Orders
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.model.weapon import Weapon
from gambeson.rules.abilities import costs, grappling
from gambeson.rules.blow.exchange import scene_in
from gambeson.rules.defense.status import defense_status
from gambeson.table.fight.areas import CaughtVictim, ResolvedArea, strike_area
from gambeson.table.fight.encounter import Combatant, Encounter
from gambeson.table.fight.escaping import HOLDERS_DIE, VICTIMS_DIE, Struggle, break_free
from gambeson.table.fight.referee import Payment, Referee, ResolvedAttack, RollMade, spell_begun


class Prepared(NamedTuple):
    """A maneuver that struck no blow, with what any spell cost him before its roll."""

    maneuver: Maneuver
    paid: Payment


TurnPart = RollMade | ResolvedAttack | ResolvedArea | Struggle | Prepared


def play_turn(
    referee: Referee,
    encounter: Encounter,
    foe: str | None,
    situation: Situation,
    rolls: Mapping[str, int],
    seed: int,
    victims: Mapping[str, CaughtVictim] | None = None,
) -> tuple[Encounter, list[TurnPart]]:
    """Play the turn of whoever has it: make his owed rolls, and then the moves that look best.

    Return the new encounter and what was done. Choices made in `situation` stand, and `rolls` are for his first
    blow. If his foe goes out while he has melee attacks left, he turns on another. If the GM names `victims`, his
    first attack is an area that catches them. An area that the program chooses catches his foe alone.
    """
    acting = encounter.acting
    if not acting or not acting.state.is_acting:
        raise IllegalMove("His turn is over. Pass it on with Next turn.")
    target = encounter.find(foe, "defender") if foe else encounter.default_foe(acting)
    if not target or target is acting:
        raise IllegalMove(f"{acting.name} has nobody to fight.", "defender")
    encounter, rolls_made = referee.settle(encounter, [acting.id], seed)
    done: list[TurnPart] = [*rolls_made]
    tables = FightTables(referee.rules)
    # Each fighter is built once, since the tables are cached for each.
    fighters = {combatant.id: referee.fighter(combatant) for combatant in encounter.roster}
    fighter = fighters[acting.id]
    if victims is not None and encounter.find(acting.id).state.is_acting:
        encounter, area = strike_area(referee, encounter, acting.id, victims, situation, rolls, seed)
        done.append(area)
        situation, rolls = (
            _for_next_attack(fighter, encounter.find(acting.id).state, situation, area.weapon),
            {},
        )
    weapon = _weapon_to_fight_with(
        referee, tables, encounter.find(acting.id), fighter, Contender(fighters[target.id]), situation
    )
    while (actor := encounter.find(acting.id)).state.is_acting and not actor.state.owed:
        target = encounter.find(target.id)
        if target.state.is_out:
            another = encounter.default_foe(replace(actor, target=None))
            if not another or (weapon.ranged and not weapon.is_area) or (situation.range or 0) > 1:
                # Only the GM knows the range to another.
                break
            target = another
            situation = Situation(
                weapon=situation.weapon, maneuver=situation.maneuver, modifier=situation.modifier
            )
        choice = _choose_action(tables, fighters, actor, target, weapon, situation)
        step_seed = seed + len(done) + 1
        if isinstance(choice, BreakFree):
            typed = {die: rolls[die] for die in (VICTIMS_DIE, HOLDERS_DIE) if die in rolls}
            encounter, struggle = break_free(referee, encounter, actor.id, typed, step_seed)
            done.append(struggle)
        elif isinstance(choice, Untargeted):
            encounter = referee.remember_choices(encounter, actor.id, target.id, situation, choice.maneuver)
            encounter, _ = referee.perform(encounter, encounter.find(actor.id), choice)
            done.append(
                Prepared(choice.maneuver, Payment.between(actor.state, encounter.find(actor.id).state))
            )
            encounter, rolls_made = referee.settle(encounter, [actor.id], step_seed)
            done += rolls_made
        elif target.state.owed:  # these rolls may put him out, so they come before the blow is chosen
            encounter, rolls_made = referee.settle(encounter, [target.id], step_seed)
            done += rolls_made
        else:
            encounter, struck = referee.strike(
                encounter, actor.id, target.id, _with_attack(fighter, situation, choice), rolls, step_seed
            )
            done.append(struck)
            used = struck.blow.exchange.attack.weapon
            situation, rolls = _for_next_attack(fighter, encounter.find(actor.id).state, situation, used), {}
    return encounter, done


def _weapon_to_fight_with(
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


def _choose_action(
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


def _for_next_attack(fighter: Fighter, state: State, situation: Situation, used: Weapon) -> Situation:
    """Return the situation for his next attack this turn. The GM's choice of weapon lapses once that is spent."""
    if not costs.why_spent(fighter, state, used):
        return situation
    is_adjacent = (situation.range or 0) <= 1
    return replace(
        situation, weapon=None, squeeze=False, aim=0, range=None if is_adjacent else situation.range
    )


def _with_attack(fighter: Fighter, situation: Situation, attack: Attack | None) -> Situation:
    """Return the situation with the attack's choices in every field that the GM left at its default."""
    if not attack:
        return situation
    chosen: dict[str, Any] = attack_flags(attack) | {"shots": attack.shots}
    if attack.weapon.needs_hold:
        holding = next(each for each in fighter.weapons if each.squeezes and each.id == attack.weapon.id)
        chosen |= {"weapon": str(holding), "squeeze": True}
    default = Situation()
    still_open = {
        name: value for name, value in chosen.items() if getattr(situation, name) == getattr(default, name)
    }
    return replace(situation, **still_open)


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
