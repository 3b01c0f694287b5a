"""A game master's pages: parties, creatures, and the fight at the table."""

import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from quintain import new, play
from tests.web.browsing import choose, download, field, fits_its_screen, named, panel, press, tap_twice, visit

DUEL = {"a": "Ann: Club", "b": "Bob: Club, grit=1", "dice": "ask", "first": "a", "start": "yes"}
STAT_BLOCK = """{}
Small Fey, Neutral
AC 13 Initiative +1 (11)
HP 9 (2d6 + 2)
Speed 30 ft.
STR 10 (+0) DEX 12 (+1) CON 12 (+1) INT 8 (-1) WIS 10 (+0) CHA 8 (-1)
CR 1/4 (XP 50; PB +2)
Actions
Bite. Melee Attack Roll: +3, reach 5 ft. Hit: 4 (1d6 + 1) Piercing damage.
Wail. Everyone nearby thinks of home.
"""


def file_of(page, server):
    return server.data / "fights" / f"{parse_qs(urlsplit(page.url).query)['fight'][0]}.json"


def test_typed_dice_count_over_a_slow_connection_by_keyboard_alone(page, relay):
    visit(page, "/table", **DUEL)
    asking, log, typed = panel(page, "Question"), page.locator(".log"), page.locator(".answering input")
    expect(typed).to_be_focused()
    relay.delay = 0.15
    page.keyboard.type("4\n")
    expect(asking).to_contain_text("Bob rolls")
    page.keyboard.type("17\n")
    expect(log.locator(".roll-line").first).to_contain_text(re.compile("Bob.*17.*at the table"))
    page.keyboard.type("99\n")
    expect(page.get_by_role("alert")).to_contain_text("99")
    expect(typed).to_have_value("99")
    page.keyboard.press("Backspace")
    page.keyboard.press("Enter")
    expect(log.locator(".roll-line").first).to_contain_text("by Quintain")
    expect(asking).to_contain_text("Ann rolls")

    relay.delay = 1  # so that the second number is surely typed before the next question is seen
    page.keyboard.type("15\n3\n")
    relay.delay = 0
    expect(asking).to_contain_text("damage")
    expect(typed).to_have_value("3")
    press(asking, "Answer")
    expect(asking).to_contain_text("Bob: brace?")
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Undo").press("Enter")
    expect(page.locator(".news")).to_contain_text(re.compile("Taken back: Ann rolls.*: 3"))
    page.get_by_role("button", name="Redo").press("Enter")
    expect(asking).to_contain_text("Bob: brace?")
    page.get_by_text("The whole record").click()
    assert re.search(r"roll,.*Bob.*17.*,at the table", download(page, page, "CSV").read_text("utf-8-sig"))


def test_on_a_phone_a_double_tap_counts_once_and_the_fight_can_be_edited(phone, relay):
    visit(phone, "/table", **DUEL)
    asking, bob = panel(phone, "Question"), panel(phone, "Bob")
    tap_twice(phone, asking.get_by_role("button", name="4", exact=True))
    expect(asking).to_contain_text("Bob rolls")
    relay.delay = 0.15
    for _ in range(3):
        bob.get_by_role("button", name="Lower health of Bob").tap()
    expect(bob).to_contain_text("9/12")
    relay.delay = 0
    expect(phone.locator(".log .roll-line")).to_have_count(1)
    for words, left in ("-2", 7), ("damage 2", 5), ("heal 3", 8):
        press(bob, "Edit Bob")
        named(phone, "Change", words)
        expect(bob).to_contain_text(f"{left}/12")
    for answer, then in ("1", "Ann rolls"), ("20", "damage"), ("6", "Bob: brace?"):
        press(asking, answer)
        expect(asking).to_contain_text(then)
    press(asking, "Hint")
    expect(panel(phone, "Hint")).to_contain_text("yes (usual)")
    press(asking, "Always the usual")
    press(bob, "Lift the pin brace=usual of Bob")
    expect(bob).not_to_contain_text("brace=usual")
    press(phone, "Add a fighter")
    relay.delay = 0.3
    tap_twice(phone, phone.get_by_role("button", name="Add to side B"), apart=450)
    expect(phone.get_by_role("dialog")).to_have_count(0)
    press(phone, "Lower health of Ann")
    expect(panel(phone, "Ann")).to_contain_text("11/12")
    expect(phone.locator(".fighter")).to_have_count(3)
    assert fits_its_screen(phone)


def test_the_table_follows_another_browser_and_the_command_line_and_is_renamed(page, phone, server):
    visit(page, "/table", **DUEL)
    typed = page.locator(".answering input")
    typed.fill("1")
    phone.goto(page.url)
    phone.wait_for_function("window.did_handshake")
    press(phone, "Lower health of Bob")
    expect(panel(page, "Bob")).to_contain_text("11/12")
    expect(typed).to_have_value("1")
    elsewhere = play(resume=file_of(page, server))
    elsewhere.answer("2")
    expect(panel(page, "Question")).to_contain_text("Bob rolls")
    typed.press("Enter")
    expect(panel(phone, "Question")).to_contain_text("Ann rolls")
    assert elsewhere.catch_up()
    assert [event.faces for event in elsewhere.log if event.kind == "roll"] == [(2,), (1,)]

    press(page, "Leave the fight")
    page.get_by_role("button", name="Rename Ann against Bob").first.click()
    named(page, "Name of the fight", "At the ford")
    phone.wait_for_url("**fight=At+the+ford")
    expect(panel(page, "Saved fights").get_by_role("link").first).to_contain_text(re.compile("ford.*Ann against Bob"))
    press(page, "Delete At the ford")
    press(page, "Delete")
    expect(phone.get_by_role("button", name="Start the fight")).to_be_visible()
    assert not (server.data / "fights" / "At the ford.json").exists()


def test_a_phone_has_the_order_the_line_and_the_monsters_round_in_view(phone):
    visit(phone, "/table", a="Ann: Axe, health=90, guard=1", b="4x Club", first="b", distance=9, seed=1, start="yes")
    expect(field(phone, "The line").locator(".token")).to_have_count(5)
    expect(field(phone, "Order of turns").locator("li")).to_have_count(5)
    press(phone, "As usual")
    press(phone, "1")
    lately = field(phone, "The last round")
    expect(lately).to_contain_text(re.compile("Club 3.*Club 2.*Club 1"))
    for part in field(phone, "Order of turns"), field(phone, "The line"), *lately.locator("> div").all():
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(phone.locator(".answering")).to_be_in_viewport(ratio=0.99)


def test_an_ability_is_used_on_an_ally(page, server):
    new(server.packs / "casters", template="spells")
    party = ["Druid, spells=Cure;Bless", "Goblin, hp=2/9"]
    visit(page, "/table", "casters", a=party, b="Ogre", first="a", dice="auto", distance=40, seed=3, start="yes")
    asking = panel(page, "Question")
    press(asking, "cast")
    expect(asking).to_contain_text("cost 1")
    press(asking, "Cure")
    expect(asking).to_contain_text(re.compile("ally at .* 2/9"))
    press(asking, "Goblin")
    expect(panel(page, "Goblin")).not_to_contain_text("2/9")


def test_a_party_is_saved_and_a_sized_encounter_goes_to_the_table(page, server):
    long = "Ann of the Long Marches: Axe, health=30, guard=14, grit=2, brace=yes if damage > 3"
    visit(page, "/fight", a=[long, "8x Axe"], b="1..2x Club", fights=200)
    answer = panel(page, "Fight")
    expect(answer).to_contain_text("is 2 or more")
    expect(answer.get_by_role("columnheader", name="Against 2")).to_be_visible()
    assert field(page, "Fighter A1").evaluate("(field) => field.scrollHeight <= field.clientHeight + 1")
    press(page, "Save side A as a party")
    named(page, "Name of the party", "The Nine")
    answer.get_by_role("link", name="Take 2 × Club to the Table").click()
    expect(page.locator(".fighter")).to_have_count(11)
    visit(page, "/day", steps="Club", fights=50)
    press(page, "Load a party as side A")
    page.get_by_role("button", name="The Nine").first.click()
    expect(field(page, "Fighter A1")).to_have_value(long)
    expect(panel(page, "Day")).to_contain_text("Axe 1 to 8")
    assert (server.data / "parties" / "scrap" / "The Nine.txt").read_text() == f"{long}\n8x Axe\n"


def test_a_creature_is_found_by_its_challenge_or_pasted(page):
    visit(page, "/table", "d20-srd", a="Ann: Longsword")
    press(panel(page, "Side B"), "Find")
    field(page, "Name or kind").fill("gob")
    choose(page, field(page, "Challenge"), "1/8")
    expect(page.locator(".found b")).to_have_text(["Goblin Minion"])
    page.locator(".found").click()
    expect(field(page, "Fighter B1")).to_have_value("Goblin Minion")
    press(panel(page, "Side B"), "Find")
    page.get_by_role("link", name="Paste its stat block").click()
    field(page, "Paste stat blocks").fill(STAT_BLOCK.format("Bog Imp"))
    expect(panel(page, "Stat blocks")).to_contain_text("Bog Imp fights without: Wail")
    press(page, "Add the creatures")
    expect(field(page, "Fighter B1")).to_have_value("Bog Imp")
    expect(field(page, "Fighter A1")).to_have_value("Ann: Longsword")
    visit(page, "/creatures", "My creatures")
    field(page, "Paste stat blocks").fill(STAT_BLOCK.format("Fen Imp"))
    expect(panel(page, "Stat blocks")).to_contain_text("Fen Imp")
    press(page, "Add the creatures")
    expect(field(page, "Fighter B1")).to_have_value("Fen Imp")
    visit(
        page, "/table", "My creatures", a=["Ann: Fighter", "Fighter"], b=["Bog Imp", "Fen Imp"], dice="ask", start="yes"
    )
    press(page, "Edit Ann")
    named(page, "Change", "hp=0")
    expect(panel(page, "Ann").locator(".way")).to_have_text("down")
