"""Each page's main path, in Chromium."""

import re
import shlex
import tomllib
import zipfile
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from quest import write_quest
from support import run

from quintain.api.attacks import odds
from quintain.packs.game import load_game

MARKUP = "<img src=x onerror=alert(1)><b>Maul</b> & `co`"
PHONE = {"width": 375, "height": 740}


def visit(page, path, game="scrap", **question):
    page.goto(f"{path}?{urlencode({'game': game, **question}, doseq=True)}")
    page.wait_for_function("window.did_handshake")


def panel(page, name):
    return page.get_by_role("region", name=name, exact=True)


def field(scope, label):
    return scope.get_by_label(label, exact=True)


def press(scope, name):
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


def test_odds_follow_the_menus_and_the_address_holds_the_question(page):
    visit(page, "/odds")
    answer = panel(page, "Odds")
    expect(answer.locator(".headline").first).to_contain_text("1.750")
    choose(page, field(page.get_by_role("group", name="Attacker menus"), "Weapon"), "Axe")
    expect(field(page, "Attacker")).to_have_value("Axe")
    expect(answer.locator(".headline").first).to_contain_text("2.350")
    press(page, "All fields of Target")
    field(page.get_by_role("group", name="Target menus"), "Guard").fill("16")
    expect(field(page, "Target")).to_have_value("Dummy, guard=16")
    page.get_by_role("switch", name="Explain each step").click()
    expect(answer).to_contain_text("Step by step")
    page.reload()
    expect(answer.locator(".headline").first).to_contain_text("1.475")
    expect(answer).to_contain_text("BRUTAL")
    expect(answer.locator(".chart svg")).to_be_visible()


def test_a_result_can_be_taken_away_and_its_command_gives_the_same(page, capsys):
    visit(page, "/odds", attacker="Pike, long", target="Dummy, grit=1", attacks=2, set="weapons.Axe.bonus=1")
    answer = panel(page, "Odds")
    command = shlex.split(copied(page, answer, "Copy command"))[1:]
    assert copied(page, answer, "Copy as Markdown") == run(capsys, *command, "--format", "markdown").out
    assert download(page, answer, "CSV").read_text("utf-8-sig") == run(capsys, *command, "--format", "csv").out
    assert download(page, answer, "Picture").read_bytes().startswith(b"\x89PNG")


def test_attacks_lie_side_by_side_and_mistakes_are_explained(page):
    visit(page, "/odds")
    press(page, "Keep, to compare")
    field(page, "Attacker").fill("Axe")
    expect(panel(page, "Side by side").locator("tbody tr")).to_contain_text(["1.750", "2.350"])
    for label, typed, message in [
        ("Attacker", "Axee", 'Did you mean "Axe"?'),
        ("Attacks", "many", "whole number"),
        ("Attacker", "@packs/scrap/weapons.csv", "does not read @FILE"),
    ]:
        field(page, label).fill(typed)
        expect(panel(page, "Odds").get_by_role("alert")).to_contain_text(message)


def test_dice_the_table_of_attacks_and_the_reference(page):
    visit(page, "/dice", expression="2d20kh", at_least=11)
    expect(panel(page, "Dice").locator(".headline").last).to_contain_text("75.0%")
    page.get_by_role("link", name="Every attack").click()
    expect(panel(page, "Every attack")).to_contain_text("2.35")
    visit(page, "/reference", name="traits")
    expect(panel(page, "Reference")).to_contain_text("BRUTAL")


def test_an_address_names_only_the_games_on_the_shelf(page, scrap):
    visit(page, "/odds", game=str(scrap))
    expect(page.get_by_role("alert")).to_contain_text("There is no game")
    visit(page, "/table", fight="../last-fight")
    expect(page.get_by_role("alert")).to_contain_text("There is no saved fight")


def test_a_weapon_named_in_markup_stays_text_everywhere(page, own_pack):
    with (own_pack / "weapons.csv").open("a") as file:
        file.write(f"{MARKUP},1d12,\n")

    def stays_text(place):
        expect(place).to_contain_text(MARKUP.split(" & ")[0])
        expect(page.locator("img[src=x], b:text-is('Maul')")).to_have_count(0)

    visit(page, "/odds", own_pack.name, attacker=MARKUP, kept="attacker=Club&target=Dummy")
    stays_text(panel(page, "Odds").locator("h2"))
    chart = panel(page, "Side by side").locator(".chart")
    chart.locator("[role=graphics-symbol][aria-label*=Maul]").first.hover()
    stays_text(page.locator("#vg-tooltip-element"))
    field(page.get_by_role("group", name="Attacker menus"), "Weapon").click()
    stays_text(page.get_by_role("listbox"))
    visit(page, "/design", own_pack.name)
    stays_text(page.locator(".grid"))
    visit(page, "/table", own_pack.name, a=MARKUP)
    press(page, "Start the fight")
    stays_text(page.locator(".fighters"))


def test_a_duel_with_advice(page):
    visit(page, "/duel", a="Club, grit=1", b="Club, grit=1")
    expect(panel(page, "Duel").locator(".headline").first).to_contain_text("50.0%")
    page.get_by_role("switch", name="Advise A").click()
    expect(panel(page, "Advice")).to_contain_text("Rules of thumb")


def test_parties_find_the_fair_count_and_a_long_fight_can_be_cancelled(page):
    visit(page, "/fight", a="2x Club", b="Club")
    answer = panel(page, "Fight")
    expect(answer).to_contain_text("Falls")
    field(page, "Count of B1").fill("1..3")
    expect(answer).to_contain_text("The fairest fight has 2 × Club")
    visit(page, "/fight", a="9x Club", b="9x Club", fights=10**9)
    expect(answer.locator(".stage")).to_contain_text("%")
    press(answer, "Cancel")
    expect(answer).to_contain_text("Cancelled.")


def test_a_fight_at_the_table_fits_a_phone_and_survives_a_restart(page, server):
    page.set_viewport_size(PHONE)
    visit(page, "/table", a="Ann: Club", b="Bob: Club, grit=1", dice="ask", first="a")
    press(page, "Start the fight")
    asking, bob = panel(page, "Question"), panel(page, "Bob")
    press(asking, "15")
    expect(asking).to_contain_text("damage")
    press(asking, "6")
    expect(asking).to_contain_text("Bob: brace?")
    press(asking, "Hint")
    expect(panel(page, "Hint")).to_contain_text("yes (usual)")
    press(asking, "no")
    expect(bob).to_contain_text("6/12")
    press(page, "Undo")
    press(asking, "yes")
    expect(bob).to_contain_text("9/12")
    press(bob, "Lower health of Bob")
    expect(bob).to_contain_text("8/12")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    address = page.url
    page.goto("about:blank")
    server.stop()
    server.start()
    page.goto(address)
    expect(bob).to_contain_text("8/12")
    press(bob, "Edit Bob")
    field(page, "Change").fill("health=0")
    page.keyboard.press("Enter")
    expect(asking).to_contain_text("Side A wins.")


def test_the_table_is_played_by_keyboard_and_a_second_device_follows(page, profile):
    visit(page, "/table", a="Ann: Club", b="Bob: Club", dice="ask", first="a")
    press(page, "Start the fight")
    expect(page.get_by_role("button", name="Roll for me")).to_be_focused()
    with profile.new_page() as other:
        other.goto(page.url)
        other.wait_for_function("window.did_handshake")
        page.wait_for_timeout(600)  # for the first device to notice that the fight was opened again
        page.keyboard.press("Enter")
        expect(other.locator(".log")).to_contain_text("Ann rolls")
    expect(page.get_by_role("button", name="Roll for me")).to_be_focused()


def test_the_table_takes_symbols_and_cards_and_goes_on_to_the_next_fight(page, server):
    write_quest(server.packs)
    visit(page, "/table", "quest", a="Ann: hero", b="Orc:", dice="ask", first="a")
    press(page, "Start the fight")
    asking, ann = panel(page, "Question"), panel(page, "Ann")
    press(asking, "strike")
    press(asking, "surge")
    expect(asking).to_contain_text("So far surge")
    press(asking, "blank")
    cards = page.get_by_role("group", name="The card that was drawn")
    expect(cards.get_by_role("button")).to_have_text(["Miss", "-1", "+1 (2)", "Heal"])
    press(asking, "+1 (2)")
    expect(panel(page, "Orc")).to_contain_text("7/10")
    press(ann, "Edit Ann")
    field(page, "Value").fill("2")
    field(page, "Rounds").fill("3")
    press(page, "Give")
    expect(ann).to_contain_text("frightened=2 (3 rounds left)")
    press(page, "Edit Side B")
    field(page, "Change").fill("morale=9")
    page.keyboard.press("Enter")
    expect(panel(page, "Side B")).to_contain_text("morale=9")
    press(ann, "Lower mana of Ann")
    press(page, "Edit Orc")
    page.get_by_label("Status", exact=True).click()
    page.get_by_role("option", name="fled").click()
    press(asking, "Long rest")
    expect(ann).not_to_contain_text("3/4")
    press(asking, "Next fight")
    field(page, "Foes 1").fill("2x Imp:")
    press(page, "Start the fight")
    expect(page.get_by_role("heading", name="Fight 2, round 1")).to_be_visible()
    expect(panel(page, "Imp 2")).to_contain_text("10/10")


def test_a_die_with_listed_faces_has_a_button_for_each(page):
    visit(page, "/table", a="Ann: Club, weapon.damage=(d{0,0,3,7})", b="Bob: Club", dice="ask", first="a")
    press(page, "Start the fight")
    press(page, "15")
    faces = page.get_by_role("group", name="What the d{0,0,3,7} shows")
    expect(faces.get_by_role("button")).to_have_text(["0", "3", "7"])


def test_a_cell_shows_its_effect_and_its_error_and_becomes_a_variant(page, server, own_pack):
    visit(page, "/design", own_pack.name)
    type_in_cell(page, "Club", "damage", "2d6")
    effect = panel(page, "What it did")
    expect(effect).to_contain_text("axe-beats-club")
    expect(effect.locator(".chart svg").first).to_be_visible()
    assert "An axe deals more" in download(page, effect, "Report").read_text("utf-8")
    type_in_cell(page, "Axe", "traits", "BRUTL 2")
    expect(cell(page, "Axe", "traits")).to_have_class(re.compile("wrong"))
    expect(page.get_by_role("alert")).to_contain_text("BRUTAL")
    press(page, "Undo")
    expect(cell(page, "Axe", "traits")).to_have_text("BRUTAL 4")
    page.reload()
    expect(cell(page, "Club", "damage")).to_have_text("2d6")
    with zipfile.ZipFile(download(page, page, "Download")) as archive:
        assert b"Club,2d6" in archive.read(f"{own_pack.name}/weapons.csv")
    press(page, "Save as a variant")
    field(page, "Name of the variant").fill("../outside")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("letters, digits")
    field(page, "Name of the variant").fill("heavier")
    page.keyboard.press("Enter")
    page.wait_for_url("**game=heavier")
    assert odds(server.packs / "heavier", "Club", "Dummy").measures["damage"].mean == 3.5
    assert odds(own_pack, "Club", "Dummy").measures["damage"].mean == 1.75


def test_rows_are_copied_and_removed(page, own_pack):
    visit(page, "/design", own_pack.name)
    cell(page, "Axe", "name").click()
    press(page, "Copy row")
    field(page, "Name of the new row").fill("Maul")
    page.keyboard.press("Enter")
    expect(cell(page, "Maul", "traits")).to_have_text("BRUTAL 4")
    cell(page, "Pike, long", "name").click()
    press(page, "Remove row")
    expect(cell(page, "Pike, long", "name")).to_have_count(0)
    press(page, "Save")
    expect(page.get_by_text("No unsaved edits.")).to_be_visible()
    assert [row.name for row in load_game(own_pack).tables["weapons"]] == ["Club", "Axe", "Maul"]


def test_a_rule_shows_its_error_at_its_line_and_is_saved(page, own_pack):
    rules = (own_pack / "attack.rules").read_text()
    visit(page, "/design", own_pack.name)
    page.get_by_role("tab", name="Traits and rules").click()
    choose(page, field(page, "File"), "attack.rules")
    editor = page.locator(".cm-content")
    expect(editor).to_contain_text("def one_attack")
    editor.fill(rules.replace("foe.guard", "foe.gaurd"))
    expect(page.get_by_role("alert")).to_contain_text("attack.rules:3")
    expect(page.locator(".cm-line.wrong")).to_contain_text("foe.gaurd")
    editor.fill(rules.replace("foe.guard", "1"))
    expect(panel(page, "What it did")).to_contain_text("3.500")
    press(page, "Save")
    expect(page.get_by_text("No unsaved edits.")).to_be_visible()
    assert (own_pack / "attack.rules").read_text() == rules.replace("foe.guard", "1")


def test_a_pack_that_does_not_load_can_be_mended(page, own_pack):
    (own_pack / "weapons.csv").write_text("name,damage\nClub,1d6\nAxe,oops\n")
    visit(page, "/odds", own_pack.name)
    page.get_by_role("link", name="Mend it").click()
    press(page, "Go to it")
    expect(page.locator(".cm-line.wrong")).to_have_text("Axe,oops")
    page.locator(".cm-content").fill("name,damage\nClub,1d6\nAxe,1d8\n")
    press(page, "Save")
    expect(cell(page, "Axe", "damage")).to_have_text("1d8")


def test_a_spreadsheet_becomes_a_game(page, server):
    visit(page, "/import")
    field(page, "Paste its cells").fill("Weapon\tOuch\nSword\tbad")
    expect(page.get_by_role("alert")).to_contain_text("damage")
    sheet = b"Weapon;Ouch;Tags\nSword;1d8;Armor piercing 2, Shiny\nStick;1d4;\n"
    page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet})
    expect(page.get_by_role("heading", name="The columns of mine.csv")).to_be_visible()
    choose(page, field(page, "Damage column"), "Ouch")
    expect(page.locator(".trait[data-settled=no]")).to_have_count(2)
    choose(page, field(page, "Recipe for ARMOR_PIERCING"), "armor-piercing")
    expect(page.locator(".trait[data-settled=no]")).to_contain_text(["SHINY"])
    field(page, "Override a guess, one to a line").fill("Sword.range=30 ft")
    expect(page.get_by_role("cell", name="shoots 6")).to_be_visible()
    field(page, "Name of the game").fill("My game")
    press(page, "Create")
    expect(cell(page, "Sword", "damage")).to_have_text("1d8")
    traits = tomllib.loads((server.packs / "My game" / "game.toml").read_text("utf-8"))["traits"]
    assert (traits["ARMOR_PIERCING"]["recipe"], traits["SHINY"]["modelled"]) == ("armor-piercing", False)


def test_a_template_becomes_a_game_without_a_sheet(page):
    visit(page, "/import")
    page.get_by_text("No sheet?").click()
    choose(page, field(page, "Template"), "hit-locations")
    expect(page.get_by_text("Each part of the body")).to_be_visible()
    field(page, "Call it").fill("Limbs")
    press(page, "Use this template")
    expect(cell(page, "Greatsword", "damage")).to_have_text("2d8")


def test_a_study_goes_on_without_its_page_and_gives_the_report(page):
    visit(page, "/study")
    press(page, "Study the game")
    expect(panel(page, "Study")).to_have_attribute("data-state", re.compile("busy|answered"))
    page.get_by_role("link", name="Claims").click()
    expect(panel(page, "Claims")).to_contain_text("An axe deals more than a club.")
    page.get_by_role("link", name="Report").click()
    expect(panel(page, "Study").locator(".chart svg").first).to_be_visible()
    assert "An axe deals more than a club." in download(page, page, "Report").read_text("utf-8")


def test_a_rating_ranks_the_weapons(page):
    visit(page, "/rate", play="usual", effort="quick")
    press(page, "Rate")
    expect(panel(page, "Ratings").locator("tbody tr").first).to_contain_text(re.compile("Axe|Pike"))
    expect(panel(page, "Ratings").locator(".command")).to_contain_text("--play usual --effort quick")


def test_a_tuning_becomes_a_variant(page, server):
    visit(page, "/tune", goal='attack("Club", "Dummy").damage > 2', free="weapons.Club.bonus=0..5")
    press(page, "Tune")
    expect(panel(page, "Tuning")).to_contain_text("1 change meets the goal")
    press(page, "Save as a variant")
    field(page, "Name of the variant").fill("tuned")
    page.keyboard.press("Enter")
    page.wait_for_url("**game=tuned")
    expect(cell(page, "Club", "bonus")).to_have_text("2")


def test_dark_is_remembered(page):
    visit(page, "/dice")
    press(page, "Light or dark")
    page.reload()
    expect(page.locator("body")).to_have_class(re.compile("body--dark"))


@pytest.mark.parametrize("path", ["/odds", "/design", "/fight"])
def test_no_page_is_wider_than_a_phone(page, path):
    page.set_viewport_size(PHONE)
    visit(page, path, "delvers-deep")
    expect(page.locator(".chart svg, .grid [row-id]").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_linked_values_draws_and_an_unsettled_claim_show_on_their_pages(page, own_pack):
    visit(page, "/duel", a="Club", b="Club", vary="a.health,b.health=2..3", rounds=2)
    expect(panel(page, "Duel").locator("tbody tr")).to_have_count(2)
    expect(panel(page, "Duel").locator(".caveat")).to_contain_text("has no winner within the limit of 2 rounds")
    (own_pack / "study.toml").write_text(
        """
        claims.even = { says = "A leads.", test = 'fight("Club", "Club", fights=99).wins > 0.5' }

        [charts.short]
        kind = "lines"
        for = "n in [2, 4, 6]"
        x = "n"
        y = 'fight("Club", "Axe", rounds=n, fights=99).wins'
        x_title = "Rounds"
        y_title = "Wins"
        """
    )
    visit(page, "/claims", game=own_pack.name)
    expect(panel(page, "Claims")).to_contain_text("unsettled (!)")
    visit(page, "/study", game=own_pack.name)
    press(page, "Study the game")
    chart = panel(page, "Study").locator("figure", has_text="Sampled: 99 fights each")
    expect(chart.locator(".caveat")).to_contain_text("has no winner within the limit of 2 rounds")
    chart.scroll_into_view_if_needed()
    expect(chart.locator("svg .mark-area")).to_have_count(1)
