"""The workbench on the whole templates."""

import pytest
from playwright.sync_api import expect

from quintain import new
from quintain.importer.templates import WHOLE_TEMPLATES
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
    visit(page, "/claims", template)
    expect(panel(page, "Claims")).to_contain_text("example")
    expect(panel(page, "Claims")).to_contain_text("is a valid pack")
    visit(page, "/design", template)
    expect(page.locator("[row-id]").first).to_be_visible()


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
