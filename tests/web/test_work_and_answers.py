"""Work is never hidden, a result sits under its question, and the pages speak their own language."""

import re

from playwright.sync_api import expect

from tests.web.browsing import cell, choose, download, field, finished, fits_its_screen, panel, press, status, visit

ENDLESS = 'fight("9x Club, health=900", "9x Axe, health=900", fights=9000000, rounds=900).wins > {}'
CHART = """
[charts.guards]
kind = "lines"
for = "n in [5, 10, 15]"
x = "n"
y = 'attack("Club", f"guard={n}").damage'
x_title = "Guard"
y_title = "Damage"
finding = "Guard helps."
"""


def work(page):
    press(page, "Work")
    return page.get_by_role("region", name="Running and finished work")


def test_a_page_remembers_its_question_and_its_work_is_listed_until_it_is_cancelled(page):
    visit(page, "/tune", goal=ENDLESS.format(0.9), free="weapons.Club.bonus=0..5")
    tuning = panel(page, "Tuning")
    press(page, "Add a ruling, a column or a trait")
    expect(page.locator(".q-menu")).to_contain_text("weapons.*.BRUTAL")
    page.keyboard.press("Escape")
    press(page, "Tune")
    expect(tuning).to_have_attribute("data-state", "busy")
    page.get_by_role("link", name="Odds", exact=True).click()
    expect(panel(page, "Odds").locator(".headline").first).to_be_visible()
    expect(work(page).locator(".job.running")).to_contain_text("Tuning")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Study", exact=True).click()
    page.get_by_role("link", name="Tuning", exact=True).click()
    expect(tuning).to_have_attribute("data-state", "busy")

    field(page, "Goals, one on each line").fill(ENDLESS.format(0.8))
    expect(page.get_by_text("One with other options is running")).to_be_visible()
    expect(tuning).to_have_attribute("data-state", "empty")
    press(page, "Stop that one, and tune")
    expect(tuning).to_have_attribute("data-state", "busy")
    jobs = work(page)
    expect(jobs.locator(".job.cancelled").first).to_contain_text("> 0.9")
    press(jobs.locator(".job.running"), "Cancel")
    expect(tuning).to_contain_text("Cancelled.")
    expect(jobs.locator(".job.running")).to_have_count(0)


def test_the_study_page_is_the_report_and_a_findings_edit_opens_in_design(page, own_pack):
    with (own_pack / "weapons.csv").open("a") as file:
        file.write("Maul,1d6,BRUTAL 30\n")
    with (own_pack / "study.toml").open("a") as file:
        file.write(CHART)
    visit(page, "/study", own_pack.name, effort="quick")
    press(page, "Study the game")
    report = finished(page, "Study").frame_locator(".report")
    expect(report.locator("#method")).to_contain_text("How the figures were got")
    file = download(page, page, "Report").read_text("utf-8")
    ids = report.locator("section, figure").evaluate_all("(parts) => parts.map((part) => part.id)")
    assert ids == re.findall(r'<(?:section|figure) id="([^"]+)"', file)
    assert not re.search(r"--[a-z]|`|packs/", report.locator("body").text_content().partition("// Each mark")[0])
    link = report.get_by_role("link", name="Chart", exact=True).first
    link.click()
    expect(report.locator(link.get_attribute("href"))).to_be_in_viewport()
    report.locator("#chart-duels .wide [role=graphics-symbol][aria-label]").first.dispatch_event("pointerdown")
    expect(report.locator("#tip")).to_contain_text("%")
    assert page.request.get(report.get_by_role("link", name="as a picture").first.evaluate("(a) => a.href")).ok

    choose(page, field(page, "Effort"), "Thorough")
    expect(panel(page, "Study")).to_have_attribute("data-state", "empty")
    choose(page, field(page, "Effort"), "Quick")
    report.get_by_role("link", name="Try it in Design").first.click()
    expect(status(page)).to_contain_text("Set weapons.")
    expect(page.locator(".grid .edited")).to_have_count(1)
    press(page, "Undo")
    page.reload()
    expect(cell(page, "Maul", "traits")).to_have_text("BRUTAL 30")
    expect(status(page)).to_contain_text("No unsaved edits")


def test_advice_is_for_the_fight_above_it_and_applies_with_one_click(page):
    visit(page, "/duel", a="Club, grit=3, health=6", b="Club, health=6", advise="yes")
    wins = panel(page, "Duel").locator(".headline b").first
    expect(panel(page, "Advice")).to_contain_text("by these rules")
    usual, promised = re.search(r"You win (\S+) as usual, and (\S+) by", panel(page, "Advice").inner_text()).groups()
    expect(wins).to_have_text(usual)
    page.get_by_role("link", name="Apply this advice").click()
    expect(field(page, "Fighter A")).to_have_value(re.compile("brace="))
    expect(wins).to_have_text(promised)
    assert promised != usual


def test_a_comparison_names_each_way_of_attacking_and_is_remembered(page):
    visit(page, "/odds", "delvers-deep", attacker="Warhamer", target="Nimble")
    press(page, "Keep, to compare")
    expect(page.get_by_text("That is not kept.")).to_be_visible()
    field(page, "Attacker").fill("Warhammer")
    press(page, "Keep, to compare")
    expect(page.locator(".kept")).to_contain_text("Warhammer against Nimble")
    field(page, "Attacker").fill("Mace")
    page.wait_for_url("**attacker=Mace**")
    page.get_by_role("link", name="Dice", exact=True).click()
    page.get_by_role("link", name="One attack").click()
    compared = panel(page, "Side by side")
    expect(compared.locator("tbody tr").first).to_contain_text("type=")
    expect(compared).to_contain_text(re.compile("Cost.*Warhammer against Nimble does better with type=bludgeoning"))
    press(page, "All fields of Target")
    expect(field(page.get_by_role("group", name="Target menus"), "Dodge DC")).to_have_attribute("placeholder", "2")
    choose(page, field(page, "Vary a defense"), re.compile("Dodge DC"))
    expect(panel(page, "Odds").locator(".asked-as")).to_contain_text("Vary: target.dodge_dc=")


def test_what_does_not_count_is_said_in_the_pages_own_words(page):
    visit(page, "/odds", "d20-srd", attacker="Longsword", target="AC 8, Plate Armor")
    expect(panel(page, "Odds")).to_contain_text("which Plate Armor does not change. To count it, add ac=18.")
    visit(page, "/odds", rule="luck=high")
    expect(page.get_by_role("alert")).to_contain_text('no ruling "luck"')
    visit(page, "/odds", attacker="Zweihander", set="weapons.Axe=1")
    expect(page.get_by_role("alert")).to_contain_text("“Set cells”")
    page.get_by_label("Set cells").fill("")
    expect(page.get_by_role("alert")).to_contain_text("The Reference page lists them all.")
    for path, heading in ("/claims", "scrap is a valid pack."), ("/reference", "Scrap"):
        visit(page, path)
        expect(page.locator(".document h2").first).to_have_text(heading)
        assert not re.search(r"--[a-z]|`|packs/|quintain ", page.locator("body").inner_text())


def test_a_first_visit_on_a_phone_leads_on_and_a_tap_tells_a_figure(phone):
    phone.goto("/")
    expect(phone.get_by_role("heading", name="What would you like to do?")).to_be_visible()
    assert fits_its_screen(phone)
    phone.get_by_role("link", name="Roll any dice").tap()
    phone.locator(".chart [role=graphics-symbol][aria-label]").nth(7).tap()
    expect(phone.locator(".q-notification")).to_contain_text("%")
    phone.get_by_role("button", name="Light or dark").tap()
    expect(phone.locator("body")).to_have_class(re.compile("body--dark"))
    field(phone, "Roll").fill("2d4")
    expect(panel(phone, "Dice").locator(".headline").first).to_contain_text("5")
    expect(phone.locator("body")).to_have_class(re.compile("body--dark"))
    phone.reload()
    expect(phone.locator("body")).to_have_class(re.compile("body--dark"))
