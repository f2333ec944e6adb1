"""Take the manual's screenshots, by preparing and playing an encounter between bundled fighters in Chromium."""

import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

IMAGES = Path(__file__).parents[1] / "docs" / "images"
PATIENCE = 180_000  # milliseconds, since the solver may have to be compiled
SIZE = {"width": 1280, "height": 860}


@contextmanager
def server():
    """Serve an empty campaign, and yield its address."""
    with TemporaryDirectory() as folder:
        flags = ["--port=0", "--no-browser", f"--data-dir={folder}/data", f"--library={folder}"]
        command = [sys.executable, "-u", "-m", "gambeson", "serve", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                addresses = (re.search(r"http://[\w.]+:\d+", line) for line in process.stdout)
                yield next(filter(None, addresses))[0]
            finally:
                process.terminate()


def pick(page, box, *names):
    for name in names:
        page.get_by_role("searchbox", name=box).fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("searchbox", name=box)).to_have_value("")


def take_pictures(page):
    def save(name):
        page.mouse.move(0, 0)
        page.screenshot(path=IMAGES / f"{name}.png")

    page.goto("/?attacker=viking&defender=huscarl&weapon=Axe&roll-attack=10&roll-defense=13&seed=1")
    expect(page.locator("#advice button").first).to_be_visible()
    save("blow")

    page.goto("/encounters")
    pick(page, "Add a hero", "knight", "viking", "archer")
    page.get_by_role("button", name="New encounter").click()
    pick(page, "Add a foe", "brigand")
    page.get_by_label("How many: Brigand").fill("4")
    expect(page.locator(".counts [aria-current] b")).to_have_text("4")
    expect(page.locator("#verdict")).to_have_attribute("data-state", "final")
    page.evaluate("scrollTo(0, 0)")
    save("encounter")

    page.get_by_role("button", name="Watch a win").click()
    page.locator("battle-replay input[type=range]").fill("18")
    save("replay")

    page.get_by_role("link", name="Back to the encounter").click()
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator(".roster")).to_contain_text("Brigand 4")
    expect(page.locator("#advice button").first).to_be_visible()
    save("fight")


def main():
    expect.set_options(timeout=PATIENCE)
    with server() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        take_pictures(browser.new_page(base_url=address, viewport=SIZE))


if __name__ == "__main__":
    main()
