"""Odds and sweeps in words and tables."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any

from gambeson.analysis.odds import Odds
from gambeson.analysis.sweep import Sweep
from gambeson.names import decimal
from gambeson.report.blocks import Report, Step, Table, listed, percent, sentence, sum_of
from gambeson.report.blow import caveats

CHANCES = {  # the property of `Odds`, and what people call it
    "miss": "a miss",
    "defended": "a successful defense",
    "hit": "the blow landing",
    "shield": "the shield being in the way",
    "one_glance": "one glance",
    "two_glances": "two glances",
    "no_harm": "landing with no harm",
    "bruise": "a bruise only",
    "penetrating": "a penetrating wound",
    "major_wound": "a major wound",
    "crippling": "crippling",
    "knockdown": "knockdown",
}
NUMBER_NAMES = {"damage": "added damage", "dr": "DR", "ep": "EP", "defense": "defense score"}
_BAR = 24
_MOST_BINS = 20


def odds_report(results: Sequence[Odds]) -> Report:
    names = [str(each.exchange.rules) for each in results]
    steps = [Step(name, scores(each)) for name, each in zip(names, results, strict=True)]
    steps += [Step("Note", caveat) for caveat in caveats(results[0].exchange)]
    return Report(odds_headline(results), steps, [chance_table(results), _histogram(results, names)])


def odds_json(result: Odds) -> dict[str, Any]:
    return {
        "rules": str(result.exchange.rules),
        "hit": str(result.hit),
        "injury": {str(injury): str(chance) for injury, chance in {0: Fraction(0), **result.injury}.items()},
        "mean_injury": str(result.mean_injury()),
        "chances": {name: str(getattr(result, name)) for name in CHANCES},
    }


def odds_headline(results: Sequence[Odds]) -> str:
    first, *others = results
    if not others:
        hurts = 1 - first.injury.get(0, 0)
        return f"It lands {percent(first.hit)} of the time and hurts {percent(hurts)}: mean injury {mean(first)}."
    means = listed(f"{mean(each)} under {each.exchange.rules}" for each in results)
    return f"Mean injury is {means}. {_greatest_change(first, others)}"


def scores(result: Odds) -> str:
    defenses = " then ".join(sum_of(defense.score) for defense in result.active) or "no active defense"
    passive = ", and PD by location" if result.has_passive_defense else ""
    return f"{result.exchange.weapon}, {sum_of(result.skill)}; against {defenses}{passive}"


def mean(result: Odds) -> str:
    return f"{float(result.mean_injury()):.2f}"


def chance_table(results: Sequence[Odds]) -> Table:
    chances = {words: [getattr(each, name) for each in results] for name, words in CHANCES.items()}
    rows = [[sentence(words)[:-1], *map(percent, row)] for words, row in chances.items() if any(row)]
    rows.append(["Mean injury", *map(mean, results)])
    note = "Of all attempts. Knockdown is ending on the ground, stunned, unconscious or dead."
    return Table("The chance of", ("", *(str(each.exchange.rules) for each in results)), rows, note)


def injury_bins(results: Sequence[Odds]) -> list[tuple[str, list[Fraction]]]:
    """The chance of each injury above 0, in at most 20 bins. The thin tail shares the last."""
    bulk = max(_quantile(each, Fraction(49, 50)) for each in results)
    worst = max(max(each.injury) for each in results)
    width = max(1, -(-bulk // (_MOST_BINS - 1)))
    edges = [*range(1, bulk + width + 1, width)]
    edges = edges if edges[-1] > worst else [*edges, worst + 1]
    return [
        (
            str(low) if high == low + 1 else f"{low}-{high - 1}",
            [
                sum((p for injury, p in each.injury.items() if low <= injury < high), Fraction(0))
                for each in results
            ],
        )
        for low, high in pairwise(edges)
    ]


def injury_rows(results: Sequence[Odds]) -> list[list[object]]:
    """The whole distribution, for a spreadsheet."""
    injuries = sorted({injury for each in results for injury in each.injury})
    rows: list[list[object]] = [
        [injury, *(float(each.injury.get(injury, 0)) for each in results)] for injury in injuries
    ]
    return [["injury", *(str(each.exchange.rules) for each in results)], *rows]


def sweep_report(sweep: Sweep) -> Report:
    name = number_name(sweep)
    ends = [
        f"{mean(each.odds[0])} to {mean(each.odds[-1])} under {each.label}"
        for each in sweep.series
        if not each.bypassing
    ]
    span = f"As {name} goes from {decimal(sweep.values[0])} to {decimal(sweep.values[-1])}"
    rows = [
        [decimal(value), *(mean(each.odds[n]) for each in sweep.series)]
        for n, value in enumerate(sweep.values)
    ]
    return Report(
        " ".join([f"{span}, mean injury goes from {listed(ends)}.", *bypass_verdicts(sweep)]),
        tables=[Table("Mean injury", (name, *(each.label for each in sweep.series)), rows)],
    )


def sweep_records(sweep: Sweep) -> list[dict[str, Any]]:
    return [
        {
            "rules": series.label,
            sweep.number: value if isinstance(value, int) else float(value),
            "mean_injury": float(result.mean_injury()),
            "hit": float(result.hit),
            "hurts": float(1 - result.injury.get(0, 0)),
        }
        for series in sweep.series
        for value, result in zip(sweep.values, series.odds, strict=True)
    ]


def number_name(sweep: Sweep) -> str:
    return NUMBER_NAMES.get(sweep.number, sweep.number.replace("_", " "))


def bypass_verdicts(sweep: Sweep) -> Iterator[str]:
    """Where going around the shield does more injury than striking through it."""
    for through, around in pairwise(sweep.series):
        if not around.bypassing:
            continue
        pays = [a.mean_injury() > t.mean_injury() for t, a in zip(through.odds, around.odds, strict=True)]
        runs = [
            [decimal(value) for value, _ in run]
            for paid, run in groupby(zip(sweep.values, pays, strict=True), key=lambda each: each[1])
            if paid
        ]
        where = listed(run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs)
        verdict = f"pays at {number_name(sweep)} {where}" if runs else "never pays in this range"
        yield f"Under {through.label}, going around the shield {verdict}."


def _greatest_change(first: Odds, others: Sequence[Odds]) -> str:
    changes = [
        (abs(getattr(other, name) - getattr(first, name)), name, other)
        for other in others
        for name in CHANCES
        if name != "hit"
    ]
    size, name, other = max(changes, key=lambda change: change[0])
    if not size:
        return "No chance changes."
    before, after = percent(getattr(first, name)), percent(getattr(other, name))
    figures = f"{before} under {first.exchange.rules}, {after} under {other.exchange.rules}"
    return f"What changes most is the chance of {CHANCES[name]}: {figures}."


def _histogram(results: Sequence[Odds], names: Sequence[str]) -> Table:
    bins = injury_bins(results)
    tallest = max((chance for _, row in bins for chance in row), default=0) or 1
    width = _BAR // len(results) + 4
    rows = [["0", *(percent(each.injury.get(0, 0)).rjust(6) for each in results)]]
    rows += [
        [label, *(f"{percent(p):>6} {'#' * round(width * p / tallest)}" for p in row)] for label, row in bins
    ]
    return Table("Injury", ("HP lost", *names), rows)


def _quantile(result: Odds, share: Fraction) -> int:
    """The injury that `share` of the harmful blows do not exceed."""
    left = share * (1 - result.injury.get(0, 0))
    for injury, chance in result.injury.items():
        left -= chance if injury else 0
        if left <= 0:
            return injury
    return 0
