"""Duels and battles in words and tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from typing import TYPE_CHECKING, Any

from gambeson.analysis.fights.duel import Duel, DuelResult, Fortune
from gambeson.analysis.fights.model import Condition, state_in
from gambeson.analysis.fights.plans import Planner
from gambeson.analysis.fights.play import Turn
from gambeson.model.situation import Defense, Direction
from gambeson.model.state import State
from gambeson.report.blocks import Report, Step, Table, counted, listed, percent, sentence
from gambeson.report.blow import headline
from gambeson.report.tactics import move_words
from gambeson.rules import stats

if TYPE_CHECKING:
    from gambeson.analysis.fights.battle import BattleResult, SideResult

_FORTUNES = {
    "dead": "is killed or mortally wounded",
    "unconscious": "is knocked out",
    "disarmed": "is put out by a crippled weapon arm",
    "crippled": "has a leg or the weapon arm crippled",
}
_Z = 1.96  # for 95% confidence


def interval(share: float, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest near 0 and 1."""
    middle, spread = share + _Z**2 / (2 * runs), _Z * sqrt((share * (1 - share) + _Z**2 / (4 * runs)) / runs)
    scale = 1 + _Z**2 / runs
    return max(0.0, min(share, (middle - spread) / scale)), min(1.0, max(share, (middle + spread) / scale))


def estimate(share: float, runs: int | None) -> str:
    if runs is None:
        return percent(share)
    low, high = interval(share, runs)
    return f"{percent(share)} ({100 * low:.1f} to {100 * high:.1f})"


def duel_report(results: Sequence[DuelResult], seed: int) -> Report:
    first, second = _names(results[0].duel)
    columns = [
        str(each.duel.rules) + (f", {counted(each.runs, 'run')}" if each.runs else "") for each in results
    ]
    rows = [
        [f"{first} wins", *(estimate(each.first, each.runs) for each in results)],
        [f"{second} wins", *(estimate(each.second, each.runs) for each in results)],
        *[["A draw", *(percent(each.draw) for each in results)]] * any(each.draw for each in results),
        *(
            [f"{name} {words}", *(percent(getattr(each.fortunes[n], field)) for each in results)]
            for n, name in enumerate((first, second))
            for field, words in _FORTUNES.items()
        ),
        [
            "Mean length, in turns",
            *(f"{each.mean_turns:.1f}" if each.mean_turns else "-" for each in results),
        ],
    ]
    duels = list(dict.fromkeys(each.duel for each in results))
    plans = [
        [str(duel.rules), name, *row]
        for duel in duels
        for name, planner in zip(_names(duel), duel.planners, strict=True)
        for row in plan_rows(planner)
    ]
    verdicts = [_duel_verdict(next(each for each in results if each.duel is duel)) for duel in duels]
    steps = [Step("First", _names(duels[0])[duels[0].opener])]
    if any(each.too_large for each in results):
        steps.append(Step("Sampled", "this duel has too many states to solve exactly"))
    note = (
        f"Seed {seed}. In brackets, the 95% confidence interval."
        if any(each.runs for each in results)
        else "Solved exactly, with no sampling."
    )
    tables = [
        Table("The duel", ("", *columns), rows, note),
        Table("Plans", ("Rules", "Fighter", "If the foe is", "Does"), plans),
    ]
    return Report(" ".join(verdicts), steps, tables)


def duel_json(result: DuelResult) -> dict[str, Any]:
    duel = result.duel
    sampled = {"runs": result.runs, "interval": interval(result.first, result.runs)} if result.runs else {}
    return {
        "rules": str(duel.rules),
        **{name: getattr(result, name) for name in ("first", "second", "draw", "mean_turns")},
        "exact": result.runs is None,
        **sampled,
        "fighters": [
            {"name": planner.attacker.fighter.name, **fortune._asdict(), "plans": dict(plan_rows(planner))}
            for planner, fortune in zip(duel.planners, result.fortunes, strict=True)
        ],
    }


def plan_rows(planner: Planner) -> list[tuple[str, str]]:
    """Each attack that he has planned, and the conditions of the foe that it is for."""
    orders, rules = planner.attacker.orders, planner.matchup.rules
    if planner.attacker.shelters(rules):
        return [("anything", "shelters in complete guard")]
    conditions = defaultdict(list)
    for condition in planner.conditions_met:
        conditions[_plan_words(planner, condition)].append(condition.word)
    habits = (
        (orders.retreat, "retreats"),
        (orders.presenting, "presents the shield"),
        (orders.defense is not Defense.BEST, f"defense: {orders.defense}"),
    )
    extra = "".join(f"; {words}" for applies, words in habits if applies)
    return [
        (listed(names, "or") if len(conditions) > 1 else "anything", words + extra)
        for words, names in conditions.items()
    ]


def story_lines(duel: Duel, turns: Iterable[Turn]) -> Iterator[str]:
    names = _names(duel)
    before = [(stats.current_hp(each.fighter, duel.rules), Condition.READY) for each in duel.contenders]
    for turn in turns:
        now = [(state.hp, condition) for state, condition in zip(turn.states, turn.conditions, strict=True)]
        changes = [
            f"{name} is {_change(old, new)}."
            for name, old, new in zip(names, before, now, strict=True)
            if old != new
        ]
        happened = (
            [headline(turn.blow)] if turn.blow else [] if changes else [f"{names[turn.actor]} does nothing."]
        )
        yield f"Turn {turn.round}: {' '.join([*happened, *changes])}"
        before = now
    standing = [name for name, (_, condition) in zip(names, before, strict=True) if not condition.is_out]
    yield f"{standing[0]} wins." if len(standing) == 1 else "It is a draw."


def battle_report(results: Sequence["BattleResult"]) -> Report:
    sides = results[0].battle.scenario.sides
    rules = [str(each.battle.rules) for each in results]
    rows = [
        [f"{side.name}: wins", *(estimate(each.sides[n].wins, each.runs) for each in results)]
        for n, side in enumerate(sides)
    ]
    rows += [["A draw", *(percent(each.draw) for each in results)]] * any(each.draw for each in results)
    for n, side in enumerate(sides):
        rows.append(
            [
                f"{side.name}: out of the fight, of {side.size}",
                *(f"{each.sides[n].mean_casualties:.1f}" for each in results),
            ]
        )
        rows.append([f"{side.name}: of those, dead", *(f"{_dead(each.sides[n]):.1f}" for each in results)])
        if any(each.sides[n].shield_blows for each in results):
            rows.append(
                [
                    f"{side.name}: blows that met a shield",
                    *(f"{each.sides[n].shield_blows:.1f}" for each in results),
                ]
            )
            rows.append(
                [
                    f"{side.name}: damage that shields stopped",
                    *(f"{each.sides[n].shield_damage:.1f}" for each in results),
                ]
            )
    rows.append(["Mean length after contact, in turns", *(f"{each.mean_turns:.1f}" for each in results)])
    fates = [
        [
            group.fighter.name + (f" (each of {group.count})" if group.count > 1 else ""),
            side.name,
            name,
            *_fortune_cells(result.sides[n].fortunes[k]),
        ]
        for n, side in enumerate(sides)
        for k, group in enumerate(side.groups)
        for name, result in zip(rules, results, strict=True)
    ]
    verdicts = [
        sentence(f"under {name}, {_leader(result)}") for name, result in zip(rules, results, strict=True)
    ]
    return Report(
        " ".join(verdicts),
        [
            Step(
                "Battle",
                f"{results[0].battle.scenario.name}, {counted(results[0].runs, 'run')}, seed {results[0].seed}",
            )
        ],
        [
            Table(
                "The battle",
                ("", *rules),
                rows,
                "Means are for one battle. In brackets, the 95% confidence interval.",
            ),
            Table(
                "Each fighter's chances",
                ("Fighter", "Side", "Rules", "Dies", "Maimed", "Out"),
                fates,
                "Maimed is a crippled leg or weapon arm.",
            ),
            Table(
                "Plans, against a ready foe from the front",
                ("Rules", "Fighter", "Against", "Does"),
                list(_battle_plans(results)),
            ),
        ],
    )


def battle_json(result: "BattleResult") -> dict[str, Any]:
    return {
        "rules": str(result.battle.rules),
        **{name: getattr(result, name) for name in ("runs", "seed", "draw", "mean_turns", "blows")},
        "sides": [
            {
                "name": each.side.name,
                "wins": each.wins,
                "interval": interval(each.wins, result.runs),
                "mean_casualties": each.mean_casualties,
                "casualties": each.casualties,
                "shield_blows": each.shield_blows,
                "shield_damage": each.shield_damage,
                "fighters": [
                    {"name": group.fighter.name, "count": group.count, **fortune._asdict()}
                    for group, fortune in zip(each.side.groups, each.fortunes, strict=True)
                ],
            }
            for each in result.sides
        ],
    }


def _names(duel: Duel) -> tuple[str, str]:
    first, second = (each.fighter.name for each in duel.contenders)
    return (first, second) if first != second else (f"{first} 1", f"{second} 2")


def _duel_verdict(result: DuelResult) -> str:
    if result.mean_turns is None:
        return f"Under {result.duel.rules}, neither can hurt the other: a draw."
    chance, name = max(zip((result.first, result.second), _names(result.duel), strict=True))
    length = f"in {result.mean_turns:.1f} turns on average"
    return f"Under {result.duel.rules}, {name} wins {percent(chance)} of the time, {length}."


def _plan_words(planner: Planner, condition: Condition) -> str:
    foe = planner.defender.fighter
    return move_words(
        planner.exchange(State(1), state_in(foe, condition, stats.current_hp(foe, planner.matchup.rules)))
    )


def _change(before: tuple[int, Condition], now: tuple[int, Condition]) -> str:
    hp, condition = now
    words = {
        Condition.UNREADY: "without a ready weapon",
        Condition.DISARMED: "out of the fight",
        Condition.DEAD: "dead or dying",
        Condition.STUNNED_STANDING: "stunned",
    }.get(condition, condition.word)
    return listed([f"at {hp} HP"] * (hp != before[0]) + [words] * (condition != before[1]))


def _leader(result: "BattleResult") -> str:
    best = max(result.sides, key=lambda each: each.wins)
    if not best.wins:
        return "nobody wins"
    losses = f"{best.mean_casualties:.1f} of {best.side.size}"
    return f"{percent(best.wins)} of battles go to {best.side.name}, with {losses} out on average"


def _dead(result: "SideResult") -> float:
    return sum(
        group.count * fortune.dead for group, fortune in zip(result.side.groups, result.fortunes, strict=True)
    )


def _fortune_cells(fortune: Fortune) -> list[str]:
    return [percent(fortune.dead), percent(fortune.crippled), percent(min(1, fortune.loses))]


def _battle_plans(results: Sequence["BattleResult"]) -> Iterator[list[str]]:
    for result in results:
        for planner in result.battle.planners.values():
            plan = planner.plan(Condition.READY)
            if plan.from_ is Direction.FRONT:
                names = [each.fighter.name for each in (planner.attacker, planner.defender)]
                yield [
                    str(result.battle.rules),
                    *names,
                    _plan_words(planner, Condition.READY) + ", in volleys" * plan.massed,
                ]
