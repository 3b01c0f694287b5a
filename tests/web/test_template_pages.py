"""The workbench on the whole templates."""

import pytest
from playwright.sync_api import expect

from quintain import new
from quintain.importer.templates import WHOLE_TEMPLATES
from quintain.packs.editing.table_texts import table_texts
from quintain.packs.game import load_game
from quintain.web.answers import answer
from quintain.web.calls import CommandCall
from quintain.web.pack_queries import description_settings, example_fighter
from tests.web.browsing import choose, field, panel, press, visit


def made(server, template):
    if not (server.packs / template).exists():
        new(server.packs / template, template=template)
    return template


@pytest.mark.parametrize("template", WHOLE_TEMPLATES)
def test_a_template_has_what_its_pages_show(server, template):
    game = load_game(server.packs / made(server, template))
    attack = example_fighter(game, 0), next(iter(game.targets), "")
    assert answer(CommandCall("odds", (game.name, *attack), game=template)).headlines
    assert "Behind" in [setting.label for setting in description_settings(game)]
    claims = answer(CommandCall("check", (game.name,), game=template))
    assert claims.document.blocks[0].text == f"{template} is a valid pack."
    rows = {name: [row.name for row in table.rows.values()] for name, table in table_texts(game.pack).items()}
    assert rows == {name: [row.name for row in table] for name, table in game.tables.items()}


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
