"""Duels, and rosters as battles, in a real browser."""

from playwright.sync_api import expect
from support.browsing import ADVICE, follow, start_fight


def test_a_roster_is_run_as_a_battle_and_watched(page):
    start_fight(page)
    page.request.post("/rules", form={"revision": 0, "base": "4e", "criticals": "simple"})
    follow(page, "Run as a battle")
    expect(page.locator("#verdict")).to_contain_text("The party wins", timeout=120_000)
    page.select_option("[name=ground]", "doorway")
    page.get_by_label("Show the book's figures too").check()
    expect(page.locator("#verdict")).to_contain_text("By the book", timeout=120_000)
    expect(page.locator("#verdict-details")).to_contain_text("a doorway")
    follow(page, "Watch a typical win")
    expect(page.locator("body")).to_contain_text("Brigand 3", timeout=120_000)
    follow(page, "Back to the figures")
    expect(page.locator("[name=ground]")).to_have_value("doorway")


def test_a_duel_is_solved_and_advice_arrives_after_the_blow(page, golem):
    page.unroute(ADVICE)
    page.goto(f"/?attacker={golem}&defender={golem}")
    expect(page.locator(".headline")).to_be_visible()
    expect(page.locator("#advice")).to_contain_text("Solving")
    expect(page.locator("#advice button").first).to_contain_text("Fist at", timeout=120_000)
    page.goto("/duel")
    for role in ("attacker", "defender"):
        page.select_option(f"[name={role}]", golem)
    page.get_by_role("button", name="Solve the duel").click()
    expect(page.locator("#job")).to_contain_text("Playbook", timeout=120_000)
    expect(page.locator("#duel-answer .verdict")).to_contain_text("By your rules, Golem")
    expect(page.locator("#duel-answer table").first).to_be_hidden()
