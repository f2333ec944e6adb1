"""Each page's main path, in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on the PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def page(browser, server):
    with browser.new_context(base_url=server.url) as context:
        opened, trouble = context.new_page(), []
        opened.on("pageerror", trouble.append)
        opened.on(
            "request", lambda request: request.url.startswith(server.url) or trouble.append(request.url)
        )
        yield opened
        unlabeled = "[...document.querySelectorAll('input:not([type=hidden]), select')].filter(c => !c.labels.length).map(c => c.name)"
        assert (trouble, opened.evaluate(unlabeled)) == ([], [])


def test_a_blow_answers_each_change_and_can_be_bookmarked(page):
    page.goto("/")
    page.select_option("[name=weapon]", "Axe")
    for die, value in (("Attack", 10), ("Defense", 13), ("Cover", 5), ("Damage", 13)):
        page.get_by_role("textbox", name=die, exact=True).fill(str(value))
    expect(page.locator(".headline")).to_contain_text("torso: 14 injury")
    page.click("[data-place=left-forearm]")
    expect(page.locator("#result")).to_contain_text("left arm -2")
    page.get_by_text("rear", exact=True).click()
    expect(page.locator("#result")).to_contain_text("from behind")
    headline = page.locator(".headline").inner_text()
    page.goto(page.url)
    expect(page.locator(".headline")).to_have_text(headline)
    expect(page.locator("#odds th")).to_have_text(["", "4e", "house"])
    page.locator("#moves button").first.click()
    expect(page.locator("[name=at]")).not_to_have_value("left-arm")


def test_a_mistake_appears_beside_its_field(page):
    page.goto("/")
    page.fill("#roll-attack", "19")
    expect(page.locator("label:has(#roll-attack) .error")).to_contain_text("3d runs from 3 to 18")
    page.fill("#roll-attack", "18")
    expect(page.locator("label .error")).to_have_count(0)


def test_just_damage_and_armor(page):
    page.goto("/wound")
    page.get_by_label("Damage rolled").fill("4")
    expect(page.locator(".headline")).to_contain_text("2 injury to the torso, a bruise only")


def start_fight(page):
    page.goto("/fights")
    page.get_by_role("button", name="Start").click()
    for count, (fighter, number, side) in enumerate(
        (("knight", 1, "Party"), ("brigand", 3, "Foes")), start=1
    ):
        page.select_option("#join [name=fighter]", fighter)
        page.fill("#join [name=count]", str(number))
        page.select_option("#join [name=side]", side)
        page.click("#join button")
        expect(page.locator(".log li")).to_have_count(count)


def test_a_fight_by_keyboard_alone(page):
    start_fight(page)
    hp = page.locator(".roster tr:has-text('Brigand 2') .hp b")
    for keys in ("bri 2", "Tab", "8", "Tab", "15", "Tab", "6", "Tab", "8", "Enter"):
        (page.keyboard.press if keys[0].isupper() else page.keyboard.type)(keys)
    expect(hp).to_have_text("3")  # 8 - DR 2: 2 blunt and 4 cutting
    expect(page.locator(".owed")).to_contain_text("Knockdown roll, 10 or less")
    for keys, left in (("Alt+z", "11"), ("Alt+y", "3")):
        page.keyboard.press(keys)
        expect(hp).to_have_text(left)
    page.keyboard.press("Alt+r")
    expect(page.locator(".owed")).to_have_count(0)
    page.get_by_label("Change Brigand 2").click()
    page.get_by_role("textbox", name="HP", exact=True).fill("7")
    page.get_by_role("button", name="Save").click()
    expect(hp).to_have_text("7")


def test_a_second_tab_is_told_that_it_is_behind(page):
    start_fight(page)
    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("button", name="Next turn").click()
    expect(other.locator(".log li")).to_have_count(3)
    page.get_by_role("button", name="Next turn").click()
    expect(page.locator("#problem")).to_contain_text("another tab")
    expect(page.locator(".log li")).to_have_count(3)


def test_a_sheet_is_dropped_in_corrected_and_reworked(page, write):
    page.goto("/fighters")
    page.set_input_files(
        "[name=files]",
        write("a.toml", 'name = "Astrid"\n[[armor]]\nname = "Byrnie"\ndr = 6\ncovers = ["torso"]'),
    )
    expect(page.locator("h1")).to_contain_text("Astrid: 10 HP")
    page.get_by_label("Byrnie").select_option("hard")
    page.select_option("[name=shield-type]", "kite")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("main")).to_contain_text("6/2 (6)")
    expect(page.locator("main")).to_contain_text("Shield: kite shield")
    page.get_by_role("link", name="Rework armor").click()
    page.get_by_label("Threats").fill("2d cr")
    page.get_by_label("Figures").select_option("fit")
    expect(page.locator("#workshop td").nth(4)).to_have_text("6/2")  # only DR stops a club
    expect(page.locator(".chart svg")).to_contain_text("Injury against damage")
    page.get_by_role("button", name="Keep these figures").click()
    expect(page.locator("[name=dr-0]")).to_have_value("6")


def test_a_simple_fighter_is_built_in_a_form(page):
    page.goto("/fighters")
    page.get_by_label("Name").fill("Guard")
    page.get_by_label("Damage").fill("sw+1 cutt")
    page.get_by_label("Armor: torso").select_option("mail")
    page.get_by_role("button", name="Save fighter").click()
    expect(page.locator("label:has([name=damage]) .error")).to_contain_text("Did you mean 'cut'?")
    page.fill("[name=damage]", "sw+1 cut")
    page.get_by_role("button", name="Save fighter").click()
    expect(page.locator("main")).to_contain_text("1d+1 cut")


def test_the_tables_rules_are_saved_and_used(page):
    page.goto("/rules")
    page.click("button[value=gird]")
    expect(page.locator(".ruleset")).to_contain_text("gird")
    page.fill("[name=defense_bonus]", "2")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".ruleset")).to_contain_text("this table")
    page.goto("/?roll-attack=9")
    expect(page.locator("#result")).to_contain_text("flat defense bonus +2")


def test_who_wins_can_be_cancelled_and_never_holds_up_a_blow(page):
    start_fight(page)
    page.goto("/wins")
    page.get_by_role("button", name="Run the battle").click()
    expect(page.locator("progress")).to_be_visible()
    assert page.request.get("/").ok
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#job")).to_contain_text("Cancelled")
    page.get_by_role("button", name="Solve the duel").click()
    expect(page.locator(".verdict")).to_contain_text("Under 4e", timeout=120_000)
    page.get_by_role("button", name="Run the battle").click()
    expect(page.locator("#job")).to_contain_text("Brigand (each of 3)", timeout=120_000)


def test_naming_the_defender_keeps_the_location(page):
    start_fight(page)
    page.select_option("[name=at]", "neck")
    page.locator("form.strike [name=defender]").press_sequentially("bri 1")
    expect(page.locator("#preview")).to_contain_text("neck -5")
