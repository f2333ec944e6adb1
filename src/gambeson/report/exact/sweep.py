"""A sweep, which is the odds of a blow as one number varies, in words and tables.

A "series" is the odds at every value under one ruleset. One that is `bypassing` strikes around the shield.
"""

from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from typing import Any

from gambeson.exact.odds import Odds
from gambeson.exact.sweep import Sweep
from gambeson.names import format_number
from gambeson.report import caveats, unmodeled
from gambeson.report.blocks import Report, Table, capitalized, listed, percent
from gambeson.report.exact.odds import ability_chances, can_injure, mean_injury_text, side_effect

NUMBER_NAMES = {"damage": "added damage", "dr": "DR", "ep": "EP", "defense": "defense score"}


def sweep_report(sweep: Sweep) -> Report:
    """Return the report on how mean injury, and the chance of any condition or hold, change over a sweep."""
    first, sentences, tables = sweep.series[0].odds[0], [], []
    if can_injure(first):
        sentences += [_trend(sweep, "mean injury", mean_injury_text), *bypass_verdicts(sweep)]
        tables.append(_table(sweep, "Mean injury", mean_injury_text))
    if effect := side_effect(first):
        figure = f"the chance to leave him {effect.state}"
        sentences.append(_trend(sweep, figure, _side_effect_text))
        tables.append(_table(sweep, capitalized(figure), _side_effect_text))
    exchanges = [series.odds[0].exchange for series in sweep.series]
    steps = [
        *caveats.doubt_steps(exchanges[0].fighters),
        *unmodeled.step(words for exchange in exchanges for words in unmodeled.in_blow(exchange)),
    ]
    return Report(" ".join(sentences), steps, tables)


def _trend(sweep: Sweep, figure: str, text: Callable[[Odds], str]) -> str:
    """Say how a figure changes from one end of the sweep to the other, under each ruleset. `text` formats it."""
    ends = (
        f"{text(series.odds[0])} to {text(series.odds[-1])} under {series.label}"
        for series in sweep.series
        if not series.bypassing
    )
    span = f"{format_number(sweep.values[0])} to {format_number(sweep.values[-1])}"
    return f"As {number_name(sweep)} goes from {span}, {figure} goes from {listed(ends)}."


def _table(sweep: Sweep, title: str, text: Callable[[Odds], str]) -> Table:
    """Return a table of one figure, with a row for each value and a column for each series. `text` formats it."""
    rows = [
        [format_number(value), *(text(series.odds[n]) for series in sweep.series)]
        for n, value in enumerate(sweep.values)
    ]
    return Table(title, (number_name(sweep), *(series.label for series in sweep.series)), rows)


def _side_effect_text(result: Odds) -> str:
    effect = side_effect(result)
    return percent(effect.chance) if effect else "-"


def sweep_records(sweep: Sweep) -> list[dict[str, Any]]:
    """Return a record for each ruleset at each value, for JSON or a spreadsheet."""
    return [
        {
            "rules": series.label,
            sweep.number: value if isinstance(value, int) else float(value),
            "mean_injury": float(result.mean_injury()),
            "hit": float(result.hit),
            "hurts": float(result.hurts),
            **{name: float(chance) for name, chance in ability_chances(result).items()},
        }
        for series in sweep.series
        for value, result in zip(sweep.values, series.odds, strict=True)
    ]


def number_name(sweep: Sweep) -> str:
    """Return the words for the number that the sweep varies."""
    return NUMBER_NAMES.get(sweep.number, sweep.number.replace("_", " "))


def bypass_verdicts(sweep: Sweep) -> Iterator[str]:
    """Say, for each ruleset, at which values going around the shield does more injury than striking through it."""
    for through, around in pairwise(sweep.series):  # a series that goes around follows the one that does not
        if not around.bypassing:
            continue
        pays_at = {
            value: around_odds.mean_injury() > through_odds.mean_injury()
            for value, through_odds, around_odds in zip(sweep.values, through.odds, around.odds, strict=True)
        }
        spans = [
            [format_number(value) for value in values]
            for pays, values in groupby(sweep.values, key=lambda value: pays_at[value])
            if pays
        ]
        where = listed(span[0] if len(span) == 1 else f"{span[0]} to {span[-1]}" for span in spans)
        verdict = f"pays at {number_name(sweep)} {where}" if spans else "never pays in this range"
        yield f"Under {through.label}, going around the shield {verdict}."
