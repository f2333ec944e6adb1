"""The Encounters page in a browser. Add --firefox to run these in Firefox."""

import re

import pytest
from playwright.sync_api import expect
from support.browsing import follow
from support.campaigns import gcs

from gambeson.web.pages.encounters import showing
from gambeson.web.verdicts import VerdictView
from gambeson.web.verdicts.view import Judgment

FRESH_VERDICT = "#answer:not(.outdated) .judgment"
WITCH = "Witch\nST: 11 DX: 11 IQ: 9 HT: 11\nKnife (12): 1d-1 cutting.\nEvil Eye (16): Turns the victim to stone.\n"


@pytest.fixture
def library(tmp_path):
    folder = tmp_path / "library"
    folder.mkdir()
    (folder / "orc.gcs").write_text(gcs("Orc Warrior"))
    return folder


@pytest.fixture
def unanswered(monkeypatch):
    """Stand in for the worker with one that counts the foes, and has no figures for the counts in this set."""
    counts = set()

    def count_foes(workers, scenario, rules, beside):
        count = scenario.sides[1].size
        judgment = Judgment("house", 500, "hard", 0.9, 0.1, f"Against {count}.", ["So it goes."], [], [])
        return VerdictView([] if count in counts else [judgment])  # never final, so the page goes on asking

    monkeypatch.setattr(showing, "ask_verdict", count_foes)
    return counts


def prepare(page, *foes):
    page.goto("/encounters")
    page.get_by_role("searchbox", name="Add a hero").fill("vik")
    page.keyboard.press("Enter")
    expect(page.locator(".hero-list")).to_contain_text("Viking")
    page.get_by_role("button", name="New encounter").click()
    expect(page.get_by_role("searchbox", name="Add a foe")).to_be_focused()
    for words in foes:  # with no wait between them
        page.keyboard.type(words)
        page.keyboard.press("Enter")
    expect(page.locator(".foe")).to_have_count(len(foes))


def test_from_an_empty_campaign_to_a_fight(page):
    prepare(page)
    page.keyboard.type("orc")
    page.get_by_role("button", name="Orc Warrior").dblclick()
    count = page.get_by_label("How many: Orc Warrior")
    expect(count).to_have_value("1")
    expect(page.locator(FRESH_VERDICT)).to_contain_text(
        "The party", timeout=110_000
    )  # it may have to compile
    count.fill("2")
    expect(page.locator(".counts [aria-current] b")).to_have_text("2")
    page.get_by_label("The foes are surprised").select_option("total")
    page.get_by_role("button", name="Watch a win").click()
    expect(page.locator(".replay-roster")).to_contain_text("Orc Warrior 2")
    follow(page, "Back to the encounter")
    page.get_by_role("button", name="Play").dblclick()
    expect(page.locator(".roster")).to_contain_text("Orc Warrior 2")
    expect(page.locator(".log")).to_contain_text("Foes, in total surprise")
    assert page.url.endswith("/fights/1") and page.request.get("/api/fights/2").status == 404


def test_the_last_verdict_is_dimmed_and_typing_is_left_alone(page, unanswered):
    prepare(page, "brig")
    unanswered.add(12)
    page.get_by_label("How many").fill("12")
    page.get_by_label("Name", exact=True).fill("The ford ")
    with page.expect_response(lambda response: "/encounters/" in response.url and response.ok):
        expect(page.locator("#answer.outdated")).to_contain_text("Against 1.")
    unanswered.clear()
    expect(page.locator(FRESH_VERDICT)).to_contain_text("Against 12.")
    page.keyboard.type("by night")
    page.keyboard.press("Enter")
    expect(page).to_have_title(re.compile("The ford by night"))
    for _ in range(3):
        page.get_by_role("button", name="One fewer").click()
    expect(page.locator(FRESH_VERDICT)).to_contain_text("Against 9.")


def test_a_mistake_stays_in_view_with_the_verdict_dimmed(page, unanswered):
    prepare(page, "brig")
    page.get_by_label("Yards apart").fill("999")
    expect(page.locator(".complaint")).to_contain_text("Yards apart: the limit is 300")
    page.get_by_role("searchbox", name="Add a foe").fill("arch")
    expect(page.get_by_role("button", name="Archer")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".foe")).to_have_count(2)
    expect(page.locator(".complaint")).to_contain_text("Yards apart")
    expect(page.locator(FRESH_VERDICT)).to_have_count(0)
    page.get_by_label("Yards apart").fill("9")
    expect(page.locator(FRESH_VERDICT)).to_contain_text("Against 2.")


def test_a_second_tab_is_told_and_overwrites_nothing(page, monkeypatch):
    monkeypatch.setattr(showing, "ask_verdict", lambda *_, **__: VerdictView(is_final=True))
    prepare(page, "brig")
    page.request.post(page.url, form={"revision": "2", "count-brigand": "7"})
    page.get_by_label("Ground").select_option("doorway")
    expect(page.locator("main")).to_contain_text("changed in the meantime")
    expect(page.get_by_label("How many")).to_have_value("7")
    expect(page.get_by_label("Ground")).to_have_value("open")


def test_a_missing_attack_leads_to_its_box_and_back(page, unanswered):
    prepare(page)
    page.get_by_text("Or paste a stat block").click()
    page.locator("#paste-foe textarea").fill(WITCH)
    page.get_by_role("button", name="Add to the foes").click()
    expect(page.locator("#no-verdict")).to_contain_text("cannot play Evil Eye for Witch")
    follow(page, "Add it as a weapon")
    expect(page.locator("[name='weapon.1.skill']")).to_be_focused()
    page.locator("#editor [name=st]").fill("12")
    page.keyboard.press("Enter")
    expect(page.locator("#receipts")).to_contain_text("Saved.")
    follow(page, "Back to the encounter")
    page.get_by_role("button", name="Do without it").click()
    expect(page.locator(FRESH_VERDICT)).to_contain_text("Against 1.")


def test_a_double_click_takes_out_one_foe_and_undo_puts_things_back(page, unanswered):
    prepare(page, "brig", "troll")
    page.get_by_role("button", name="Take out Brigand").dblclick(delay=100)
    expect(page.locator(FRESH_VERDICT)).to_contain_text("Against 1.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".foe")).to_have_count(2)
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#receipts")).to_contain_text("Troll and Brigand is deleted.")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("link", name="Troll and Brigand")).to_be_visible()


def test_each_button_that_leads_to_another_page_shows_it(page, unanswered):
    prepare(page, "troll")
    address = page.url
    for button, sign in [
        ("Watch a win", "h1:has-text('a typical win')"),
        ("Watch a loss", "h1:has-text('a typical loss')"),
        ("Play", ".roster"),
        ("Duplicate", "#receipts:has-text('This is a copy')"),
        ("Delete", "#saved"),
    ]:
        page.goto(address)
        page.get_by_role("button", name=button).click()
        expect(page.locator(sign)).to_be_visible()
        expect(page.locator("body")).not_to_contain_text("not answering")


def test_the_foes_boxes_are_whole_and_on_a_phones_first_screen(page, unanswered):
    prepare(page, "brig")
    page.set_viewport_size({"width": 1280, "height": 800})
    wits = page.get_by_label("Wits: Brigand")
    width = wits.bounding_box()["width"]
    assert width >= wits.evaluate("box => (box.style.width = 'max-content', box.offsetWidth)")
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.get_by_label("How many")).to_be_in_viewport()
    assert page.locator("#foes").bounding_box()["y"] < page.locator("#answer").bounding_box()["y"]
