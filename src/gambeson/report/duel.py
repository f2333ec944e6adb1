"""Duels in words and tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gambeson import limits
from gambeson.fights.duel import Duel, DuelResult
from gambeson.fights.model import Condition, state_in
from gambeson.fights.plans import Planner
from gambeson.fights.play import Turn
from gambeson.model.situation import Defense
from gambeson.model.state import State
from gambeson.report.blocks import Report, Step, Table, counted, listed, percent
from gambeson.report.blow import headline
from gambeson.report.sampling import estimate, interval
from gambeson.report.tactics import move_words
from gambeson.rules import stats
from gambeson.rules.defense_scores import parrying_weapon

_FORTUNES = {
    "dead": "is killed or mortally wounded",
    "unconscious": "is knocked out",
    "disarmed": "is put out by a crippled weapon arm",
    "crippled": "has a leg or the weapon arm crippled",
}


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
    for name, (fighter, _) in zip((first, second), duels[0].contenders, strict=True):
        if (weapon := parrying_weapon(fighter)) and weapon.unbalanced:
            steps.append(
                Step("Note", f"{name} never parries: {weapon.name} is unbalanced, and is kept for attacking")
            )
    if any((each.mean_turns or 0) > limits.TURNS / 5 for each in results):
        cut_short = f"when it is played out, it is a draw after {limits.TURNS:,} turns"
        steps.append(Step("Note", f"only a very rare blow can decide this fight; {cut_short}"))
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
        conditions[plan_words(planner, condition)].append(condition.word)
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


def _names(duel: Duel) -> tuple[str, str]:
    first, second = (each.fighter.name for each in duel.contenders)
    return (first, second) if first != second else (f"{first} 1", f"{second} 2")


def _duel_verdict(result: DuelResult) -> str:
    if result.mean_turns is None:
        return f"Under {result.duel.rules}, neither can hurt the other: a draw."
    chance, name = max(zip((result.first, result.second), _names(result.duel), strict=True))
    length = f"in {result.mean_turns:.1f} turns on average"
    return f"Under {result.duel.rules}, {name} wins {percent(chance)} of the time, {length}."


def plan_words(planner: Planner, condition: Condition) -> str:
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
