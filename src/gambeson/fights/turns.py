"""Multiplying a duel's tables out into whole turns, as the chain needs them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from gambeson.fights import chain
from gambeson.fights.model import ENDS, Condition
from gambeson.fights.plans import Planner
from gambeson.fights.tables import NONE, Assault, Tables, Vitality
from gambeson.model.ruleset import Ruleset


class Standing(NamedTuple):
    """A state of the chain: all that matters as a fighter's turn starts, apart from HP."""

    shock: int = 0
    condition: int = Condition.READY
    foe_condition: int = Condition.READY
    foe_used: int = 0


Move = tuple[int, Standing | int]  # the injury, and the foe's standing or how he is out
Outcomes = tuple[dict[Move, float], float]  # the chance of each move, and of crippling the foe


def chain_sides(planners: Sequence[Planner], rules: Ruleset) -> list[chain.Side]:
    """Walk the tables from the opening state, numbering the states as they are found."""
    tables = Tables(rules, tracks_defenses=False)
    vitalities = [tables.vitality(planner.attacker) for planner in planners]
    turns = [_Turns(tables, planners[n], vitalities[n], vitalities[1 - n]) for n in (0, 1)]
    found: list[dict[Standing, int]] = [{Standing(): 0}, {Standing(): 0}]
    queue = [(0, Standing()), (1, Standing())]
    for n, standing in queue:
        for reeling in (0, 1):
            for _, after in turns[n].moves(standing, reeling)[0]:
                if isinstance(after, Standing) and after not in found[1 - n]:
                    found[1 - n][after] = len(found[1 - n])
                    queue.append((1 - n, after))
    return [turns[n].as_side(found[n], found[1 - n]) for n in (0, 1)]


class _Turns:
    """One fighter's whole turn, with the rows of its stages multiplied out."""

    def __init__(self, tables: Tables, planner: Planner, own: Vitality, foe: Vitality) -> None:
        self._tables, self._own, self._foe = tables, own, foe
        self._assault = None if planner.attacker.shelters(tables.rules) else Assault(tables, planner)
        self.moves = cache(self._moves)
        self._reply = cache(self._moves_from_reply)
        self._harm = cache(self._moves_from_harm)

    def as_side(self, states: dict[Standing, int], foe_states: dict[Standing, int]) -> chain.Side:
        rows = [[self.moves(standing, reeling) for standing in states] for reeling in (0, 1)]
        columns = {
            move: n
            for n, move in enumerate(
                dict.fromkeys(move for row in rows for moves, _ in row for move in moves)
            )
        }
        chances = np.zeros((2, len(states), len(columns)))
        for reeling, row in enumerate(rows):
            for state, (moves, _) in enumerate(row):
                chances[reeling, state, [columns[move] for move in moves]] = list(moves.values())
        death = self._tables.rows[self._own.death]
        return chain.Side(
            np.array(self._own.awake),
            np.array(self._own.reeling, dtype=np.int64),
            np.array(self._own.death_checks),
            passes=float(death.mean(lambda outcome: outcome[0] == Condition.READY)),
            lives=float(death.mean(lambda outcome: outcome[0] != Condition.DEAD)),
            moves=chances,
            injury=np.array([injury for injury, _ in columns]),
            leads_to=np.array(
                [foe_states[after] if isinstance(after, Standing) else after for _, after in columns]
            ),
            cripples=np.array([[cripples for _, cripples in row] for row in rows]),
        )

    def _moves(self, standing: Standing, reeling: int) -> Outcomes:
        shock, _, foe, foe_used = standing
        parts: list[tuple[float, Outcomes]] = []
        for (condition, attacks), chance in self._tables.rows[
            self._own.openings[standing.condition]
        ].floats():
            if not attacks or not self._assault:
                parts.append((chance, _harmless(Standing(0, foe, condition))))
                continue
            row = self._assault.row(Condition(foe), Condition(condition), shock)
            for (after, used, approach), attack_chance in self._tables.rows[row].floats():
                if approach == NONE:
                    parts.append((chance * attack_chance, _harmless(Standing(0, foe, after, used))))
                else:
                    parts.append(
                        (
                            chance * attack_chance,
                            self._reply(self._tables.approaches[approach][reeling][foe_used], after, used),
                        )
                    )
        return _mixed(parts)

    def _moves_from_reply(self, row: int, condition: int, used: int) -> Outcomes:
        parts: list[tuple[float, Outcomes]] = []
        for (foe, _, upset, harm), chance in self._tables.rows[row].floats():
            own = condition if upset == NONE else upset
            parts.append(
                (
                    chance,
                    _harmless(Standing(0, foe, own, used)) if harm == NONE else self._harm(harm, own, used),
                )
            )
        return _mixed(parts)

    def _moves_from_harm(self, row: int, condition: int, used: int) -> Outcomes:
        moves: dict[Move, float] = defaultdict(float)
        cripples = 0.0
        for (foe, injury, jolt, crippled), chance in self._tables.rows[row].floats():
            shock = min(self._tables.shock_after(jolt, 0), self._foe.most_shock)
            after = _OUT.get(foe) or Standing(shock, foe, condition, used)
            moves[min(injury, len(self._foe.awake)), after] += chance
            cripples += chance * crippled
        return moves, cripples


_OUT: dict[int, int] = dict(zip(ENDS, (chain.DISARMED, chain.UNCONSCIOUS, chain.DEAD), strict=True))


def _mixed(parts: list[tuple[float, Outcomes]]) -> Outcomes:
    moves: dict[Move, float] = defaultdict(float)
    for weight, (part, _) in parts:
        for move, chance in part.items():
            moves[move] += weight * chance
    return moves, sum(weight * cripples for weight, (_, cripples) in parts)


def _harmless(after: Standing) -> Outcomes:
    return {(0, after): 1.0}, 0.0
