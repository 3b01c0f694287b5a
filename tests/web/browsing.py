"""What a user does in a browser."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)><b>Maul</b> & `co`"
PHONE = {"width": 375, "height": 740}


def visit(page, path, game="scrap", **question):
    page.goto(f"{path}?{urlencode({'game': game, **question}, doseq=True)}")
    page.wait_for_function("window.did_handshake")


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def finished(page, name):
    """The panel, once its long work is over. That gives way to all else, so on a busy machine it can take minutes."""
    expect(panel(page, name)).to_have_attribute("data-state", re.compile("answered|failed"), timeout=600_000)
    return panel(page, name)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def press(scope, name):
    expect(getattr(scope, "page", scope).locator("body.settling")).to_have_count(0)
    scope.get_by_role("button", name=name, exact=True).click()


def choose(page, menu, option):
    menu.click()
    page.get_by_role("option", name=option, exact=True).click()
    expect(page.get_by_role("listbox")).to_have_count(0)


def download(page, scope, name):
    with page.expect_download() as started:
        press(scope, name)
    return started.value.path()


def copied(page, scope, name):
    page.evaluate("navigator.clipboard.writeText('')")
    press(scope, name)
    return page.wait_for_function("navigator.clipboard.readText()").json_value()


def cell(page, row, column):
    return page.locator(f'[row-id="{row}"] [col-id="{column}"]')


def type_in_cell(page, row, column, text):
    cell(page, row, column).dblclick()
    cell(page, row, column).get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def named(page, label, name):
    """Answers a dialog that asks for a name."""
    field(page.get_by_role("dialog"), label).fill(name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)


def status(page):
    return page.locator(".status")


def open_file(page, name):
    page.get_by_role("tab", name="Traits and rules").click()
    choose(page, field(page, "File"), name)
    page.wait_for_function("(name) => getElement(document.querySelector('.editor')).open.name === name", arg=name)
    return page.locator(".cm-content")


def type_after(page, words, text, delay=0):
    """Types at the end of the line that has these words."""
    page.locator(".cm-line", has_text=words).first.click()
    page.keyboard.press("End")
    page.keyboard.type(text, delay=delay)


def tap_twice(page, target, apart=200):
    """The second tap is on the same spot, whatever has come to be there. The page times it, so load cannot delay it."""
    page.evaluate(
        """(apart) => {
            window.hasTappedTwice = false;
            const again = ({ clientX, clientY }) => setTimeout(() => {
                const tap = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX, clientY });
                document.elementFromPoint(clientX, clientY).dispatchEvent(tap);
                window.hasTappedTwice = true;
            }, apart);
            addEventListener("click", again, { capture: true, once: true });
        }""",
        apart,
    )
    target.tap()
    page.wait_for_function("window.hasTappedTwice")


def fits_its_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
