"""The Design pages lose nothing that is typed, and need no code."""

import re
import tomllib
import zipfile

from playwright.sync_api import expect
from support import write_pack

from quintain import check, odds
from quintain.packs.game import load_game
from tests.web.browsing import (
    cell,
    choose,
    download,
    field,
    fits_its_screen,
    named,
    open_file,
    panel,
    press,
    status,
    tap_twice,
    type_after,
    type_in_cell,
    visit,
)

WRONG = re.compile("wrong")


def save(page):
    press(page, "Save")
    expect(status(page)).to_have_text("Saved. No unsaved edits.")


def weapons(pack):
    return [row.name for row in load_game(pack).tables["weapons"]]


def test_the_grid_shows_a_draft_that_does_not_load_and_its_history_survives_a_restart(page, server, own_pack):
    visit(page, "/design", own_pack.name)
    cell(page, "Axe", "name").click()
    press(page, "Copy row")
    named(page, "Name of the new row", "Maul")
    expect(cell(page, "Maul", "name")).to_be_focused()
    cell(page, "Pike, long", "name").click()
    press(page, "Remove row")
    type_in_cell(page, "Maul", "damage", "lots")
    expect(cell(page, "Maul", "damage")).to_have_class(WRONG)
    open_file(page, "game.toml")
    type_after(page, 'name = "Scrap"', " oops")
    expect(page.get_by_role("alert")).to_contain_text("game.toml, line 2")
    page.goto("about:blank")
    server.stop()
    server.start()

    visit(page, "/design", own_pack.name)
    expect(cell(page, "Maul", "damage")).to_have_text("lots")
    expect(cell(page, "Pike, long", "name")).to_have_count(0)
    press(page, "Undo")
    expect(status(page)).to_contain_text("Took back the typing in game.toml, line 2.")
    press(page, "Undo")
    expect(status(page)).to_contain_text("Took back the change to Maul's damage.")
    press(page, "Redo")
    expect(cell(page, "Maul", "damage")).to_have_text("lots")
    type_in_cell(page, "Maul", "damage", "2d6")
    save(page)
    assert weapons(own_pack) == ["Club", "Axe", "Maul"]


def test_by_keyboard_the_outlined_row_goes_and_a_cleared_cell_takes_its_default(page, relay, own_pack):
    game = own_pack / "game.toml"
    game.write_text(game.read_text().replace("bonus = { default = 0 }", "bonus = { default = 3 }"))
    (own_pack / "weapons.csv").write_text("name,damage,bonus\nClub,1d6,5\nAxe,1d6,\nPike,1d8,\n")
    visit(page, "/design", own_pack.name)
    relay.delay = 0.15
    cell(page, "Club", "bonus").click()
    for key in "Delete", "ArrowDown", "ArrowDown":
        page.keyboard.press(key)
    page.get_by_role("button", name="Remove row").press("Enter")
    expect(status(page)).to_contain_text("Removed Pike.")
    expect(cell(page, "Club", "bonus")).to_have_text("3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("Pick a cell first.")
    save(page)
    assert (own_pack / "weapons.csv").read_text() == "name,damage,bonus\nClub,1d6,\nAxe,1d6,\n"


def test_on_a_phone_save_takes_the_cell_that_is_being_typed_and_a_double_tap_removes_one_row(phone, own_pack):
    visit(phone, "/design", own_pack.name)
    cell(phone, "Club", "name").tap()
    (own_pack / "study.toml").unlink()
    expect(status(phone)).to_contain_text("changed on disk, and this page has followed")
    tap_twice(phone, phone.get_by_role("button", name="Remove row"))
    cell(phone, "Axe", "damage").tap()
    cell(phone, "Axe", "damage").get_by_role("textbox").fill("3d4")
    phone.get_by_role("button", name="Save", exact=True).tap()
    expect(status(phone)).to_have_text("Saved. No unsaved edits.")
    assert (own_pack / "weapons.csv").read_text() == 'name,damage,traits\nAxe,3d4,BRUTAL 4\n"Pike, long",1d8,\n'
    assert fits_its_screen(phone)


def test_rules_typed_over_a_slow_connection_stay_whole_and_each_file_has_its_own_history(page, relay, own_pack):
    before = {name: (own_pack / name).read_text() for name in ("attack.rules", "game.toml")}
    visit(page, "/design", own_pack.name)
    editor = open_file(page, "attack.rules")
    relay.delay = 0.15
    type_after(page, 'at("hit")', "\ndamage += 1", delay=125)
    for burst in " + 2", " + 3", " + 4":  # each begins while the answer to the last is on its way
        page.wait_for_timeout(350)
        page.keyboard.type(burst, delay=125)
    open_file(page, "game.toml")
    type_after(page, 'name = "Scrap"', "#")
    for _ in range(2):
        page.keyboard.press("Control+z")
    expect(editor).to_contain_text('name = "Scrap"')
    save(page)
    assert (own_pack / "game.toml").read_text() == before["game.toml"]
    typed = before["attack.rules"].replace('at("hit")', 'at("hit")\n    damage += 1 + 2 + 3 + 4')
    assert (own_pack / "attack.rules").read_text() == typed


def test_what_is_typed_while_the_server_is_away_arrives_after_its_restart(page, open_tab, relay, server, own_pack):
    asking, pasting = open_tab(), open_tab()
    visit(page, "/design", own_pack.name)
    visit(asking, "/odds")
    visit(pasting, "/import")
    open_file(page, "attack.rules")
    field(pasting, "Paste its cells").fill("Weapon;Damage;Ouch\nSword;1;1d8")
    choose(pasting, field(pasting, "Damage column"), "Ouch")
    pasting.wait_for_url("**Ouch**")
    relay.cut()
    server.stop()
    type_after(page, 'at("hit")', "  # no server")
    page.get_by_role("tab", name="Tables").click()
    field(asking, "Attacker").fill("Axe")
    field(pasting, "Paste its cells").fill("Weapon;Damage;Ouch\nSword;1;1d8\nStick;1;1d4")
    server.start()
    relay.mend()
    expect(status(page)).to_contain_text("Not yet saved: attack.rules")
    expect(panel(asking, "Odds").locator("h2")).to_have_text("Axe against Dummy")
    expect(pasting.locator(".document")).to_contain_text("Stick1d4")
    save(page)
    assert 'at("hit")  # no server\n' in (own_pack / "attack.rules").read_text()


def test_two_browsers_get_both_edits_or_a_choice(page, phone, relay, own_pack):
    for tab in page, phone:
        visit(tab, "/design", own_pack.name)
    type_in_cell(page, "Club", "damage", "1d4")
    expect(cell(phone, "Club", "damage")).to_have_text("1d4")
    editors = [open_file(tab, "attack.rules") for tab in (page, phone)]
    relay.cut()
    type_after(page, 'at("hit")', "  # desk")
    type_after(phone, "def turn(me):", "  # phone")
    relay.mend()
    for editor in editors:
        expect(editor).to_contain_text(re.compile("# desk.*# phone"))
    relay.cut()
    type_after(page, "hurt(foe, damage)", "  # ours")
    type_after(phone, "hurt(foe, damage)", "  # theirs")
    relay.mend()
    page.wait_for_function("window.socket?.connected")
    phone.wait_for_function("window.socket?.connected")
    while not (asked := [tab for tab in (page, phone) if tab.get_by_role("button", name="Keep mine").is_visible()]):
        page.wait_for_timeout(100)
    kept = "# ours" if asked == [page] else "# theirs"
    expect(asked[0].locator(".cm-content")).to_contain_text(kept)
    press(asked[0], "Keep mine")
    for editor in editors:
        expect(editor).to_contain_text(kept)


def test_the_page_follows_the_disk_or_asks_and_warns_of_a_variant_that_would_break(page, server, own_pack):
    variant = f'format = 1\nextends = "../{own_pack.name}"\n[set]\n"weapons.Pike, long.bonus" = 1\n'
    write_pack(server.packs / "pointier", {"game.toml": variant})
    table = own_pack / "weapons.csv"
    visit(page, "/design", own_pack.name)
    type_in_cell(page, "Club", "damage", "1d4")
    expect(status(page)).to_contain_text("Not yet saved")
    table.write_text(table.read_text().replace("BRUTAL 4", "BRUTAL 5"))
    expect(cell(page, "Axe", "traits")).to_have_text("BRUTAL 5")
    expect(cell(page, "Club", "damage")).to_have_text("1d4")
    table.write_text(table.read_text().replace("Club,1d6", "Club,1d12"))
    press(page, "Take the disk's")
    expect(cell(page, "Club", "damage")).to_have_text("1d12")
    press(page, "Undo")
    expect(cell(page, "Club", "damage")).to_have_text("1d4")
    cell(page, "Pike, long", "name").click()
    press(page, "Remove row")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("pointier will not load")
    assert "Pike, long" in weapons(own_pack)
    press(page, "Save anyway")
    expect(status(page)).to_have_text("Saved. No unsaved edits.")
    assert table.read_text() == "name,damage,traits\nClub,1d4,\nAxe,1d6,BRUTAL 5\n"


def test_a_variant_changes_its_bases_function_twice_and_its_download_opens_by_itself(page, server, own_pack, tmp_path):
    visit(page, "/design", own_pack.name)
    open_file(page, "attack.rules")
    type_after(page, "hurt(foe, damage)", "\nhurt(foe, 10)")
    press(page, "Save as a variant")
    field(page, "Name of the variant").fill("Sailor's Coast")
    page.keyboard.press("Enter")
    page.wait_for_url("**game=Sailor%27s+Coast")
    open_file(page, f"attack.rules of {own_pack.name}")
    expect(page.get_by_text("This variant has its own one_attack")).to_be_visible()
    type_after(page, "hurt(foe, 10)", "; hurt(foe, 10)")
    press(page, "Add a file")
    named(page, "Name of the file", "magic")
    expect(page.locator(".cm-content")).to_have_text("")
    page.locator(".cm-content").fill("def unused(me):\n    return 1\n")
    save(page)
    with zipfile.ZipFile(download(page, page, "Download")) as archive:
        archive.extractall(tmp_path)
    assert (tmp_path / "Sailor's Coast" / "magic.rules").exists()
    assert odds(tmp_path / "Sailor's Coast", "Club", "Dummy").measures["damage"].mean == 1.75 + 10


def test_rows_and_columns_are_added_renamed_and_removed(page, own_pack):
    visit(page, "/design", own_pack.name)
    press(page, "Add column")
    field(page, "Name of the new column").fill("Long reach")
    press(page.get_by_role("dialog"), "Add")
    expect(cell(page, "Club", "long_reach")).to_have_class(WRONG)
    cell(page, "Club", "long_reach").click()
    press(page, "Remove column")
    expect(cell(page, "Club", "long_reach")).to_have_count(0)
    press(page, "Add row")
    named(page, "Name of the new row", "Sap")
    expect(cell(page, "Sap", "name")).to_be_focused()
    type_in_cell(page, "Sap", "damage", "1d2")
    cell(page, "Axe", "bonus").click()
    press(page, "Rename row")
    named(page, "New name", "Hatchet")
    cell(page, "Hatchet", "bonus").click()
    press(page, "Rename column")
    named(page, "New name", "Aim")
    expect(cell(page, "Sap", "aim")).to_have_text("0")
    save(page)
    assert weapons(own_pack) == ["Club", "Hatchet", "Pike, long", "Sap"]
    assert "me.weapon.aim" in (own_pack / "attack.rules").read_text()
    assert check(own_pack).claims["axe-beats-club"].holds


def test_a_trait_an_ability_and_a_claim_are_built_from_menus(page, own_pack):
    visit(page, "/trait", own_pack.name, rows="Club")
    choose(page, field(page, "If"), "the die")
    field(page, "Number 1").fill("19")
    field(page, "Amount 1").fill("5")
    made = panel(page, "What it makes")
    expect(made).to_contain_text("if the die is at least 19: add 5 to the damage.")
    expect(made).to_contain_text('when = "die >= 19"')
    expect(panel(page, "What it would do")).to_contain_text("2.250")
    page.reload()
    press(page, "Add it to the game")
    expect(cell(page, "Club", "traits")).to_have_text("KEEN_EDGE")

    visit(page, "/ability", own_pack.name, pool="grit", then1="damage = damage * 2")
    expect(made).to_contain_text("the attacker may spend 1 grit to double the damage.")
    press(page, "Add it to the game")
    expect(status(page)).to_contain_text("Added SURGE.")

    visit(page, "/claim", own_pack.name, who="Club, SURGE, grit=1", number="4.4")
    expect(made).to_contain_text("The mean damage of Club, SURGE, grit=1 against Dummy is more than 4.4.")
    expect(panel(page, "What it would do")).to_contain_text("✓ holds")
    press(page, "Add it to the game")
    expect(status(page)).to_contain_text("Added club")
    save(page)
    assert odds(own_pack, "Club, SURGE, grit=1", "Dummy").measures["damage"].mean == 4.5
    assert [claim.holds for claim in check(own_pack).claims.values()] == [True, True]


def test_answers_become_a_game(page, server):
    visit(page, "/new")
    rules = panel(page, "Your rules")
    choose(page, field(page, "How is an attack rolled?"), "A pool of dice, counting successes")
    expect(rules).to_contain_text("success")
    success = field(page, "What is the lowest face that is a success?")
    success.fill("9")
    expect(page.get_by_role("alert")).to_have_text('The answer can be a number from 2 to 6, not "9".')
    success.fill("4")
    expect(page.get_by_role("alert")).to_have_count(0)
    field(page, "Name of the game").fill("Pooled")
    page.wait_for_url("**name=Pooled**")
    page.reload()
    expect(success).to_have_value("4")
    press(page, "Create")
    expect(page.locator(".grid [row-id]").first).to_be_visible()
    assert "each 4 or more is a success" in load_game(server.packs / "Pooled").spec.about


def test_an_import_keeps_its_text_and_choices_and_its_traits_are_in_view(page, server):
    visit(page, "/import")
    field(page, "Paste its cells").fill("Weapon\tDamage\tOuch\nSword\t1\t1d8")
    choose(page, field(page, "Damage column"), "Ouch")
    field(page, "Paste its cells").fill("Weapon\tDamage\tOuch\nSword\t1\t1d8\nStick\t1\t1d4")
    expect(page.locator(".document")).to_contain_text("Stick1d4")
    page.reload()
    expect(page.locator(".document")).to_contain_text("Stick1d4")
    sheet = b"Weapon;Ouch;Tags\nSword;1d8;Armor piercing 2, Shiny\nStick;1d4;\n"
    page.locator("input[type=file]").set_input_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": sheet})
    expect(page.locator(".trait[data-settled=no]")).to_have_count(2)
    choose(page, field(page, "Recipe for ARMOR_PIERCING"), "armor-piercing")
    page.wait_for_url("**trait=ARMOR**")
    page.reload()
    expect(page.get_by_role("heading", name="The columns of mine.csv")).to_be_visible()
    expect(page.locator(".trait[data-settled=no]")).to_contain_text(["SHINY"])
    field(page, "Override a guess, one to a line").fill("Sword.range=30 ft")
    expect(page.get_by_role("cell", name="shoots 6")).to_be_visible()
    field(page, "Name of the game").fill("My game")
    press(page, "Create")
    expect(cell(page, "Sword", "traits")).to_be_in_viewport(ratio=1)
    traits = tomllib.loads((server.packs / "My game" / "game.toml").read_text("utf-8"))["traits"]
    assert (traits["ARMOR_PIERCING"]["recipe"], traits["SHINY"]["modelled"]) == ("armor-piercing", False)
