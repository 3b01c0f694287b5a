"""The page for a day, and what the page for parties tells, in Chromium."""

import shlex

from playwright.sync_api import expect
from support import run

from quintain.web.wording import page_words
from tests.web.browsing import MARKUP, PHONE, copied, field, panel, press, visit


def test_a_day_is_built_step_by_step_and_its_command_gives_the_same(page, capsys):
    visit(page, "/day", a=["2x Club", f"{MARKUP}: Axe"], steps="Club | Axe", fights=200)
    answer = panel(page, "Day")
    expect(answer).to_contain_text("The party wins every fight on")
    press(page, "Long rest")
    expect(answer.locator(".chart svg")).to_contain_text("2. Long rest")
    expect(answer.locator(".chart svg")).to_contain_text("Club 1 to 2")
    expect(answer.get_by_role("cell", name=MARKUP).first).to_be_visible()
    _, *words = shlex.split(copied(page, answer, "Copy command"))
    assert copied(page, answer, "Copy as Markdown").startswith(
        page_words(run(capsys, *words, "--format", "markdown").out)
    )
    for steps, message in (
        ("Club\nrest", 'In step 2: "rest" is not clear'),
        ("Club | @foes.txt", "does not read @FILE"),
    ):
        field(page, "Steps, one on each line").fill(steps)
        expect(answer).to_contain_text(message)


def test_a_day_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    visit(page, "/day", "delvers-deep", fights=200)
    expect(page.locator(".chart svg").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_a_fight_shows_its_length_and_what_each_deals(page):
    visit(page, "/fight", a="2x Club, grit=1", b="Axe", fights=200)
    expect(panel(page, "Fight").locator(".chart svg")).to_contain_text("Rounds")
    expect(panel(page, "Fight")).to_contain_text("Dealt and left in a fight")
