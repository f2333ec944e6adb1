"""Walking a blow's rows in Python, and the compiled walk against it."""

from collections import Counter
from functools import cache
from math import sqrt

import numpy as np
import pytest
from numba import njit
from support.arena import rules

from gambeson import Orders, load_fighter
from gambeson.engine.chance import Chances
from gambeson.exact.row_walker import RowWalker
from gambeson.exact.tables import NONE
from gambeson.fights.choosing import FightTables
from gambeson.fights.compiled.answers import Answers, StartingFigures
from gambeson.fights.compiled.generator import seed_run
from gambeson.fights.compiled.turns import strike
from gambeson.fights.contender import Contender
from gambeson.rules.defense.status import defense_status

RUNS = 50_000


@njit
def strike_each(lookups, defenders, row):
    for run in range(len(defenders)):
        seed_run(lookups, 1, run)
        strike(lookups, defenders[run], defenders[run], NONE, row)


@pytest.mark.parametrize(("name", "is_rough"), [("knight", False), ("knight", True), ("gunner", False)])
def test_the_compiled_walk_ends_in_the_same_states_and_hp(name, is_rough):
    fight = FightTables(rules("4e"))
    attacker, defender = (Contender(load_fighter(each), Orders(plain=True)) for each in (name, "brigand"))
    table, fresh = fight.table(defender), defender.start(fight.rules)
    blow = fight.chooser(attacker, defender).best(
        attacker.state_ready_to_strike(fight.rules), defense_status(defender.fighter, fresh, fight.rules)
    )
    first_row, start, most_lost = blow.rows[0][1], table.state(fresh), len(table.band_at) - 1
    walker = RowWalker(table, table.with_rounded_shock if is_rough else Chances.certain)

    @cache
    def ends(row, state, lost):
        def after_injury(branch, injury):
            total = min(lost + injury, most_lost)
            states = branch.states.then(
                lambda hit: walker.after_falling(hit, table.band(lost), table.band(total))
            )
            return states.then(lambda after: ends(branch.next_row, after, total))

        if row == NONE:
            return Chances.certain((state, lost))
        return walker.branches(row, state).then(
            lambda branch: branch.injuries.then(lambda injury: after_injury(branch, injury))
        )

    figures = StartingFigures(start, lost=0, band=0, fresh=start, most_lost=most_lost, regains=0)
    defenders = np.array([figures] * RUNS, [(field, np.int32) for field in figures._fields])
    with Answers(fight.blows, is_rough=is_rough).for_compiled_code() as lookups:
        strike_each(lookups, defenders, first_row)

    drawn = Counter(defenders[["state", "lost"]].tolist())
    expected = dict(ends(first_row, start, 0).floats())
    assert drawn.keys() <= expected.keys() and any(table.band(lost) > 1 for _, lost in drawn)
    for end, chance in expected.items():
        assert abs(drawn[end] - RUNS * chance) < 5 * sqrt(RUNS * chance) + 3
