"""Duels and battles."""

import peer_duel
import reduced
from timing import against, peak_megabytes, race, seconds

from gambeson import duel, load_fighter, load_rules
from gambeson.fights.battle import Battle
from gambeson.model.scenario import Group, Scenario, Team

RULES = load_rules("house")


def reduced_duel(repeats):
    """Our solver, handed the peer's tables."""
    tables = peer_duel.injury_tables()

    def ours():
        return reduced.first_wins(tables)

    assert abs(ours() - peer_duel.with_icepool()) < 1e-9
    return against("icepool", "duel", ours, peer_duel.with_icepool, max(1, repeats // 2))


def full_duel(repeats):
    def work():
        return duel(load_fighter("knight"), load_fighter("troll"), RULES)

    return {"full_duel_s": seconds(work), "full_duel_peak_mb": peak_megabytes(work)}


def planned(size):
    knights, huscarls = (Team(name, (Group(load_fighter(name), size),)) for name in ("knight", "huscarl"))
    return Battle(Scenario("", (knights, huscarls)), RULES)


def battles(repeats):
    """Blows a second on one core. On both sides the tables are ready before the clock starts."""
    planning = seconds(lambda: planned(20).run(10_000, 1))
    battle, tables, runs = planned(20), peer_duel.injury_tables(), 5000
    our_blows, their_blows = (
        battle.run(runs, 1, jobs=1).blows,
        peer_duel.with_a_python_loop(tables, 50_000)[1],
    )
    ours, theirs = race(
        lambda: battle.run(runs, 1, jobs=1), lambda: peer_duel.with_a_python_loop(tables, 50_000), repeats
    )
    large = planned(200)
    large.run(runs, 1)
    battle.run(10 * runs, 1)
    return {
        "battle_vs_python_loop": (our_blows / ours) / (their_blows / theirs),
        "battle_million_blows_a_second": our_blows / ours / 1e6,
        "battle_from_sheets_s": planning,
        "battle_10000_runs_all_cores_s": seconds(lambda: battle.run(10_000, 1)),
        "battle_10x_runs_time": seconds(lambda: battle.run(10 * runs, 1, jobs=1)) / ours,
        "battle_10x_fighters_time": seconds(lambda: large.run(runs, 1, jobs=1)) / ours,
        "battle_10x_runs_memory": peak_megabytes(lambda: battle.run(10 * runs, 1))
        / peak_megabytes(lambda: battle.run(runs, 1)),
    }
