"""The workbench on the whole templates."""

import pytest
from playwright.sync_api import expect

from quintain import new
from quintain.importer.templates import WHOLE_TEMPLATES
from quintain.packs.editing.table_texts import table_texts
from quintain.packs.files import read_pack
from quintain.packs.game import load_game
from quintain.web.answers import answer
from quintain.web.calls import CommandCall
from tests.web.browsing import choose, field, panel, press, visit


def made(server, template):
    if not (server.packs / template).exists():
        new(server.packs / template, template=template)
    return template


@pytest.mark.parametrize("template", WHOLE_TEMPLATES)
def test_a_template_answers_on_its_pages(page, server, template):
    visit(page, "/odds", made(server, template))
    expect(panel(page, "Odds").locator(".headline").first).to_be_visible()
    press(page, "All fields of Attacker")
    expect(field(page.get_by_role("group", name="Attacker menus"), "Behind")).to_be_visible()
    claims = answer(CommandCall("check", (str(server.packs / template),), game=template))
    assert claims.document.blocks[0].text == f"{template} is a valid pack."
    tables = load_game(server.packs / template).tables
    rows = {
        name: [row.name for row in table.rows.values()]
        for name, table in table_texts(read_pack(server.packs / template)).items()
    }
    assert rows == {name: [row.name for row in table] for name, table in tables.items()}


def test_menus_set_an_entry_and_pin_a_row(page, server):
    visit(page, "/odds", made(server, "hit-locations"), attacker="Hoplite", target="Bandit")
    press(page, "All fields of Target")
    field(page.get_by_role("group", name="Target menus"), "HP: Head").fill("1")
    expect(field(page, "Target")).to_have_value("Bandit, hp.Head=1")
    expect(panel(page, "Odds")).to_contain_text("14.4%")
    visit(page, "/odds", made(server, "spells"), attacker="Druid", target="Ogre")
    press(page, "All fields of Attacker")
    choose(page, field(page.get_by_role("group", name="Attacker menus"), "Choice: use"), "Cure")
    expect(field(page, "Attacker")).to_have_value("Druid, use=Cure")
    expect(panel(page, "Odds")).to_contain_text("12.000")
