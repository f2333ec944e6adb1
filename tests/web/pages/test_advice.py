"""The panel of best moves on the Fight page."""

from support.fight_page import Page
from support.monsters_at_table import PYTHON, against_guards, next_round, seize

from gambeson.web.pages.advice import _boxes_for


def test_a_click_on_a_squeeze_fills_the_form_with_a_squeeze(client):
    page = against_guards(client, PYTHON, kind=Page)
    seize(page)
    next_round(page)
    boxes = _boxes_for({"squeeze": True}, shooting=set())
    page.send(
        "blow", {box: value or "" for box, value in boxes.items()} | {"roll-attack": 6, "roll-resist": 11}
    )
    assert page["Guard 1"]["state"]["hp"] == 15
