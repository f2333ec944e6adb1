"""Choosing how a duel is worked out."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from math import prod
from typing import NamedTuple

from gambeson import limits
from gambeson.fights.choosing import FightTables
from gambeson.fights.contender import Contender
from gambeson.fights.duel.graph import DuelGraph
from gambeson.fights.duel.menu import Breadth
from gambeson.model.fighter import Fighter
from gambeson.model.traits import Trait
from gambeson.model.weapon import Weapon

_MOST_HP_PAIRS = 40_000  # for the full choice of moves
_MOST_SHOTS = 3  # at a time. Longer bursts have too many outcomes


class Method(Enum):
    """How a duel's result is found."""

    SOLVED = auto()  # exactly, from its graph
    SAMPLED = auto()  # by many compiled runs on the tables, in which each fighter looks one blow ahead
    PLAYED = auto()  # with dice, through the rules themselves, making the graph's choices if there is a graph


class DuelSolver(NamedTuple):
    """The way to work out one duel."""

    method: Method
    graph: DuelGraph | None  # None if the duel is too large for one


def choose_solver(
    fight: FightTables,
    contenders: Sequence[Contender],
    hp_lost: Sequence[int],
    widest: Breadth | None,
    build_graph: Callable[[Breadth, int], DuelGraph | None],
) -> DuelSolver:
    """Return the most thorough way to work out a duel, with no more choice of moves than `widest`.

    With no `widest`, no graph is tried. `build_graph(breadth, most_arrivals)` returns None if the graph is too large.

    `hp_lost` is what each fighter has lost before the duel starts.
    """
    duelists, rules = [fight.table(contender) for contender in contenders], fight.rules
    hp_pairs = prod(len(duelist.band_at) - lost for duelist, lost in zip(duelists, hp_lost, strict=True))
    if widest is None or any(duelist.regains or not duelist.ends for duelist in duelists):
        breadths: list[Breadth] = []  # a graph needs HP that only fall, and that fall to an end
    elif any(counted_abilities(contender.fighter) for contender in contenders):
        breadths = []
    elif not any(contender.orders.looks_ahead for contender in contenders):
        breadths = [Breadth.PLANNED]
    elif any(contender.shots(contender.first_weapon) > _MOST_SHOTS for contender in contenders):
        breadths = []
    elif rules.shield_damage or any(map(_multiplies_states, contenders)) or hp_pairs >= _MOST_HP_PAIRS:
        breadths = [breadth for breadth in (Breadth.FEWER, Breadth.PLANNED) if breadth <= widest]
    else:
        breadths = [widest, *(breadth for breadth in (Breadth.FEWER, Breadth.PLANNED) if breadth < widest)]

    graph = None
    for breadth in breadths:
        if graph := build_graph(breadth, limits.DUEL_STATES // hp_pairs):
            break
    if rules.accumulates_harm:  # small harms add up, which the tables forget
        return DuelSolver(Method.PLAYED, graph)
    return DuelSolver(Method.SOLVED if graph else Method.SAMPLED, graph)


def counted_abilities(fighter: Fighter) -> list[Weapon]:
    """Return the fighter's abilities that no graph can hold: an aura, and those that bring counters with them."""
    strikes_often = Trait.EXTRA_ATTACK in fighter.traits
    return [
        weapon
        for weapon in fighter.weapons
        if weapon.aura
        or weapon.fp_cost
        or weapon.recharge
        or (weapon.resist and weapon.resist.turns)
        or (weapon.uses_a_turn and strikes_often)
    ]


def _multiplies_states(contender: Contender) -> bool:
    """Tell whether a contender strikes several blows a turn, or has much more than usual to keep track of."""
    fighter = contender.fighter
    return bool(
        fighter.traits.keys() & {Trait.EXTRA_ATTACK, Trait.BERSERK}
        or any(piece.wears for piece in fighter.armor)
        or any(weapon.resist or weapon.grabs or weapon.uses for weapon in fighter.weapons)
        or contender.orders.effort
        or (contender.preferred and contender.preferred[0].ranged)  # his shots must be counted
    )
