"""The page's charts."""

import re

import pytest

from gambeson.report.charts import BarChart, HeatChart, Labels, LineChart, Point
from gambeson.web.charts import chart_html, round_ticks

LABELS = Labels("Title", x="Across", y="Up")


@pytest.mark.parametrize(
    ("largest", "ticks"),
    [(0, [0, 1]), (3, [0, 1, 2, 3]), (20, [0, 5, 10, 15, 20]), (31, [0, 10, 20, 30, 40])],
)
def test_an_axis_has_a_few_round_numbers(largest, ticks):
    assert round_ticks(largest) == ticks


def test_a_line_is_drawn_to_the_scale_of_its_axes():
    html = chart_html(LineChart([Point("Mail", 5, 0), Point("Mail", 20, 3)], LABELS))
    assert 'points="25.00,100.00 100.00,0.00"' in html


def test_names_stay_text():
    html = chart_html(BarChart([Point("<i>rules", "<b>Bob", 0.5)], LABELS))
    assert "<b>" not in html and "&lt;b&gt;Bob" in html and "<i>rules" not in html


def test_a_large_grid_keeps_its_corners_and_fits_a_phone():
    cells = [(x, y, x / 100) for x in range(1, 31) for y in (1, 2)]
    top_row, _bottom_row, _labels = chart_html(HeatChart(cells, LABELS, "A wins")).split("<tr>")[1:]
    figures = re.findall(r">(\d+)%</td>", top_row)
    assert (len(figures), figures[0], figures[-1]) == (8, "1", "30")
