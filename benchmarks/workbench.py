"""How long an answer takes on the Odds page, against the same question on the command line."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.figures import Figure, at_most, timed

GAME, TARGET = "delvers-deep", "Guard"
# No attacker is asked twice, so no answer can be remembered, and none has the chart of the one before.
IDLE = ["Longsword", "Mace", "Spear", "Handaxe", "Battleaxe", "Javelin", "Morningstar"]
BUSY = ["Handhammer", "Rapier", "Shortblade", "Warhammer", "Staff", "Saber", "Dagger, mastery"]
LONG_WORK = {
    "a rating": ("rate", "Rate", BUSY),
    "a study": ("study", "Study the game", [f"{attacker}, boost=1" for attacker in IDLE]),
}
QUINTAIN = [sys.executable, "-m", "quintain"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

# From the key that completes a description until its figures and its chart are both on the page.
TYPE_AND_WAIT = """async ([field, attacker]) => {
    const panel = document.querySelector("[aria-label=Odds].panel");
    const oldChart = panel.querySelector(".chart svg");
    const began = performance.now();
    field.value = attacker;
    field.dispatchEvent(new Event("input"));
    const isThere = () =>
        panel.querySelector("h2").textContent.startsWith(attacker + " against") &&
        panel.querySelector(".chart svg") !== oldChart;
    await new Promise((done, fail) => {
        new MutationObserver(() => isThere() && done()).observe(panel, { subtree: true, childList: true });
        setTimeout(() => fail(new Error("No new chart for " + attacker)), 30000);
    });
    return (performance.now() - began) / 1000;
}"""


@contextmanager
def workbench() -> Iterator[str]:
    with TemporaryDirectory() as folder:
        environment = os.environ | {"QUINTAIN_CACHE": folder, "QUINTAIN_DATA": folder}
        command = [*QUINTAIN, "serve", GAME, "--port", "0", "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=environment, text=True, **pipes) as server:
            try:
                yield server.stdout.readline().split()[-1]
            finally:
                server.terminate()


def page_seconds(page: Page, attackers: list[str]) -> float:
    field = page.get_by_label("Attacker", exact=True).element_handle()
    return median(page.evaluate(TYPE_AND_WAIT, [field, attacker]) for attacker in attackers)


def command_seconds(attackers: list[str]) -> float:
    commands = [[*QUINTAIN, "odds", GAME, attacker, TARGET] for attacker in attackers]
    return median(timed(subprocess.run, command, check=True, capture_output=True)[0] for command in commands)


def measure() -> list[Figure]:
    """The command is timed with no long work beside it, which is the harder comparison."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise SystemExit("This benchmark needs chromium on PATH.")
    with workbench() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        odds, other = browser.new_page(), browser.new_page()
        odds.goto(f"{address}odds?game={GAME}&attacker=Dagger&target={TARGET}")
        odds.wait_for_selector(".chart svg", timeout=120_000)
        command, idle, busy = command_seconds(IDLE), page_seconds(odds, IDLE), {}
        for work, (path, verb, attackers) in LONG_WORK.items():
            other.goto(f"{address}{path}?game={GAME}&effort=thorough")
            other.get_by_role("button", name=verb, exact=True).click()
            expect(other.locator(".stage")).to_contain_text("%", timeout=120_000)
            other.wait_for_timeout(5_000)  # for its workers to fill the cores
            busy[work] = page_seconds(odds, attackers)
            other.get_by_role("button", name="Cancel").click(timeout=5_000)
    return [
        Figure("`quintain odds`", command, "s"),
        Figure("The Odds page, with its chart", idle, "s"),
        at_most("The Odds page, against the command", idle / command, "times", 1 / 3),
        *(
            at_most(f"The Odds page while {work} runs, against the command", seconds / command, "times", 1 / 3)
            for work, seconds in busy.items()
        ),
    ]
