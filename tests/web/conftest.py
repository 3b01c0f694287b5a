"""One server and one Chromium for all browser tests. A page fails its test by any error or any outside request."""

import os
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from support import write_pack

from tests.web.browsing import PHONE
from tests.web.relay import Relay

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Tabs share one process, and so its compiled scripts; no graphics card is imitated; and no page lives long enough to
# repay optimising its scripts.
LIGHT = ["--process-per-site", "--disable-gpu", "--disable-software-rasterizer", "--js-flags=--no-opt --no-maglev"]
# Whatever moves, such as a bar while work goes on, has the page drawn sixty times a second.
STILL = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".q-linear-progress *, .q-linear-progress *::before, .q-linear-progress *::after, .q-spinner,"
        + ".q-spinner * { animation: none !important }"
        + "*, *::before, *::after { transition: none !important; caret-color: transparent !important }");
    document.adoptedStyleSheets.push(sheet);
}"""
PATIENCE = 1000 * int(os.environ.get("QUINTAIN_TEST_PATIENCE", 90))  # milliseconds

SCRAP = {
    "game.toml": """
        format = 1
        name = "Scrap"

        [tables.weapons.columns]
        damage = { type = "dice" }
        bonus = { default = 0 }

        [tables.fighters]
        fighters = true

        [fields]
        weapon = { type = "row", table = "weapons", scope = "held" }
        health = { type = "pool", default = 12, min = 1 }
        grit = { type = "pool", default = 0, min = 0 }
        guard = { default = 11 }
        wary = { type = "yes/no" }

        [choices.brace]
        type = "yes/no"
        text = "Spend 1 grit to halve a blow."
        reads = { damage = "damage" }

        [measures]
        damage = { unit = "health", counts_hurt = true }

        [points]
        hit = { reads = ["die"], changes = ["damage"] }

        # The only trait.
        [traits.BRUTAL]
        takes = "amount"
        at = "hit"
        when = "die >= 18"
        do = "damage += amount"
    """,
    "weapons.csv": """
        name,damage,traits
        Club,1d6,
        Axe,1d6,BRUTAL 4
        "Pike, long",1d8,
    """,
    "fighters.csv": """
        name,description
        Dummy,guard=11
    """,
    "attack.rules": """
        def one_attack(me, foe):
            die = roll("d20", "attack")
            if die + me.weapon.bonus < foe.guard:
                return
            damage = roll(me.weapon.damage, "damage")
            at("hit")
            if foe.grit > 0 and choose(foe, "brace", usual=damage > 4):
                foe.grit -= 1
                damage = damage // 2
            hurt(foe, damage)


        def turn(me):
            approach(me, 1, 1, speed=6)
            if can_reach(me, reach=1, melee=1):
                one_attack(me, pick_foe(me, reach=1, melee=1))
    """,
    "study.toml": """
        [claims.axe-beats-club]
        says = "An axe deals more than a club."
        test = 'attack("Axe", "Dummy").damage > attack("Club", "Dummy").damage'
    """,
}


class Server:
    """`quintain serve` on a folder of packs, with its own data folder."""

    def __init__(self, root):
        self.packs, self.data, self._log = root / "packs", root / "data", root / "log.txt"
        self.packs.mkdir()
        self.port = 0

    def start(self):
        command = [sys.executable, "-m", "quintain", "serve", self.packs, "--port", str(self.port), "--no-browser"]
        environment = os.environ | {"QUINTAIN_DATA": str(self.data)}
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command, env=environment, cwd=self.packs.parent, stdout=subprocess.PIPE, stderr=log, text=True
            )
        announced = self.process.stdout.readline()
        assert announced.startswith("The workbench is at http://127.0.0.1:"), self._log.read_text()
        self.address = announced.split()[-1].rstrip("/")
        self.port = urlsplit(self.address).port

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def new_faults(self):
        lines = self._log.read_text().splitlines()
        self._log.write_text("")
        return [line for line in lines if not line.startswith("New packs are saved")]


@pytest.fixture
def scrap(tmp_path):
    return write_pack(tmp_path / "scrap", SCRAP)


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("workbench"))
    write_pack(running.packs / "scrap", SCRAP)
    running.start()
    yield running
    running.stop()


@pytest.fixture(scope="package")
def relay(server):
    """The browser reaches the server through this, which can slow the connection or cut it."""
    with Relay(server.port) as running:
        yield running


@pytest.fixture
def own_pack(server, request):
    """A copy of Scrap that the test may change."""
    return write_pack(server.packs / request.node.name[5:45].strip("_"), SCRAP)


@pytest.fixture(scope="package")
def chromium():
    found = shutil.which("chromium") or shutil.which("chromium-browser")
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on PATH.")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=[*QUIET, *LIGHT])


@pytest.fixture(scope="package")
def browsers(chromium, relay):
    """A desk's and a phone's, which share nothing. Each lasts, so that its scripts are fetched and compiled once."""
    desk = chromium.new_context(base_url=relay.address, permissions=["clipboard-read", "clipboard-write"])
    phone = chromium.new_context(base_url=relay.address, viewport=PHONE, has_touch=True, is_mobile=True)
    for context in desk, phone:
        context.set_default_timeout(PATIENCE)
        context.add_init_script(STILL)
        context.new_page().goto("/static/mark.svg")  # keeps the window and the process for the tests' own tabs
    return desk, phone


@pytest.fixture
def open_tab(browsers, relay, server):
    """Opens tabs, and at the end holds them and the server to having made no error and no outside request."""
    tabs, faults = [], []
    own = (f"{relay.address}/", f"{relay.address.replace('http', 'ws')}/", f"blob:{relay.address}/", "data:")

    def check(request):
        if not request.url.startswith(own):
            faults.append(f"A request left the workbench: {request.url}")

    def logged(message):
        is_the_cut = relay.was_cut and (
            "net::ERR" in message.text or "WebSocket" in message.text or "400" in message.text
        )
        if message.type == "error" and not is_the_cut:
            faults.append(message.text)

    def opened(on_phone=False):
        tabs.append(tab := browsers[on_phone].new_page())
        tab.on("request", check)
        tab.on("websocket", check)
        tab.on("console", logged)
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("dialog", lambda dialog: (faults.append(f"A script ran: {dialog.message}"), dialog.dismiss()))
        return tab

    yield opened
    relay.mend()
    for tab in tabs:
        if not tab.is_closed():
            tab.goto("/static/mark.svg")
            tab.evaluate("localStorage.clear()")
            tab.context.clear_cookies()
            tab.close()
    relay.was_cut = False
    assert faults == []
    assert server.new_faults() == []


@pytest.fixture
def page(open_tab):
    return open_tab()


@pytest.fixture
def phone(open_tab):
    return open_tab(on_phone=True)
