"""Charts for the page. Their labels are ordinary text, so they keep its type, size and colors at any width."""

from collections.abc import Sequence
from itertools import count
from math import ceil, floor

from jinja2 import Environment, PackageLoader

from gambeson.report.charts import BarChart, Chart, HeatChart, LineChart, series_of
from gambeson.report.fights.sampling import whole_percent

_MOST_GAPS = 6  # between the labels of an axis
_MOST_CELLS_ACROSS = 8  # so that a heat chart's figures fit on a phone
_templates = Environment(
    loader=PackageLoader("gambeson.web"), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
_templates.filters["whole_percent"] = whole_percent


def chart_html(chart: Chart) -> str:
    """Return a chart as HTML. Lines are of amounts from 0 up, and bars are of chances."""
    match chart:
        case LineChart():
            values = _line_values(chart)
        case BarChart():
            values = {"series": series_of(chart.points), "bars": _bars_by_group(chart)}
        case HeatChart():
            values = _heat_values(chart)
    return _templates.get_template("chart.html").render(chart=chart, **values)


def round_ticks(largest: float) -> list[int]:
    """Return a few evenly spaced round numbers, from 0 to the first that is at least `largest`, and at least 1."""
    round_gaps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    gap: int = next(gap for gap in round_gaps if gap * _MOST_GAPS >= largest)
    return [gap * number for number in range(max(1, ceil(largest / gap)) + 1)]


def _line_values(chart: LineChart) -> dict[str, object]:
    """Return the axes' ticks, and each line's points on a canvas that is 100 by 100 with its origin at top left."""
    x_ticks = round_ticks(max(float(point.x) for point in chart.points))
    y_ticks = round_ticks(max(point.y for point in chart.points))
    lines: dict[str, list[str]] = {}
    for point in chart.points:
        across, down = 100 * float(point.x) / x_ticks[-1], 100 - 100 * point.y / y_ticks[-1]
        lines.setdefault(point.series, []).append(f"{across:.2f},{down:.2f}")
    return {"series": list(lines), "lines": list(lines.values()), "x_ticks": x_ticks, "y_ticks": y_ticks}


def _bars_by_group(chart: BarChart) -> dict[float | str, list[tuple[str, float]]]:
    """Return the series and the value of each bar, by the x that it stands at."""
    groups: dict[float | str, list[tuple[str, float]]] = {}
    for point in chart.points:
        groups.setdefault(point.x, []).append((point.series, point.y))
    return groups


def _heat_values(chart: HeatChart) -> dict[str, object]:
    """Return the chances by x and y, and the columns and rows to show, with the top row first."""
    chances = {(x, y): chance for x, y, chance in chart.cells}
    columns = _spread(sorted({x for x, _ in chances}))
    rows = _spread(sorted({y for _, y in chances}))
    return {"chances": chances, "columns": columns, "rows": rows[::-1]}


def _spread(values: Sequence[int]) -> list[int]:
    """Return as many of the values as fit across a heat chart, evenly spread from the first to the last."""
    if len(values) <= _MOST_CELLS_ACROSS:
        return list(values)
    last, gaps = len(values) - 1, _MOST_CELLS_ACROSS - 1
    return [values[floor(number * last / gaps)] for number in range(_MOST_CELLS_ACROSS)]
