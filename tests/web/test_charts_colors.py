"""A chart gives the table's own rules and the book the colors that they have on every page."""

import re
from dataclasses import replace
from importlib.resources import files

from gambeson import load_rules
from gambeson.files.fighters import load_fighter
from gambeson.model.damage import DamageType
from gambeson.web import questions


def test_the_armor_chart_has_the_fitted_piece_in_our_color_and_the_book_in_its_own():
    style = (files("gambeson.web") / "static" / "answers.css").read_text(encoding="utf-8")
    colors = dict(re.findall(r"\.(series-\d) \{ --series: var\(--(\w+)\)", style))
    rules = replace(load_rules("4e"), name="house")
    chart = questions.armor_chart(print, load_fighter("knight").armor[0], rules, DamageType("cut"))
    key = re.findall(r'<li class="(series-\d)">.*?</svg>([^<]+)</li>', chart)
    assert [(name.split(",")[-1].strip(), colors[series]) for series, name in key[:2]] == [
        ("fitted", "ours"),
        ("the book", "book"),
    ]
