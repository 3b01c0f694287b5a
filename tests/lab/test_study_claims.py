from fractions import Fraction

import pytest
from studies import GAME, scrap
from support import write_pack

from quintain.api.balance import check
from quintain.errors import FilePlace, LimitError, QuintainError
from quintain.lab.expressions.values import RecordValue
from quintain.lab.study.context import StudyContext
from quintain.packs.game import load_game


def claim(test, more=""):
    return f"[claims.it]\nsays = \"So.\"\ntest = '''{test}'''\n{more}"


def verdict(tmp_path, test, more="", **options):
    return check(scrap(tmp_path, claim(test, more), duels=True), **options).claims["it"]


@pytest.mark.parametrize(
    "test",
    [
        'attack("Club").damage == 4 / 6 * 2.5',
        'attack("Club", "Knight").damage == 2 / 6 * 2.5',
        'attack("Club").but("skill=1", "guard=5", attacks=2).damage == 2 * 3 / 6 * 2.5',
        'attack("Club", rule="tie=misses").damage == 3 / 6 * 2.5',
        'attack("Maul").efficiency == 4 / 6 * 3.5 / 2',
        'attack("Club").fell == attack("Club").odds.damage.chance_of_highest == 1 / 6',
        'attack("Club").odds.damage.at_least(3) == 1 / 3 == attack("Club").odds.damage.exactly(0)',
        'sum(o.value * o.chance for o in attack("Axe").odds.damage.outcomes) == 2',
        'round(attack("Relic").to_fell, 9) == 6',
        'attack("Axe").weapon.BRUTAL == 2 and attack("Club").weapon.BRUTAL == 0',
        'attack("Club", "Knight").target.guard == 5 and attack("Maul, swing=wild").swing == "wild"',
        '[a.weapon for a in attacks(distance=2)] == ["Pole"]',
        '[a.weapon for a in attacks(of=["maul", "Axe"])] == ["Maul", "Axe"]',
        'all(attack(f"{w}, skill=1").weapon == w for w in weapons) and targets == ["Peasant", "Knight"]',
        'duel("Club", "Cudgel").score == 0.5 < duel("Axe", "Club").score',
        'duel("Relic, health=1", "Relic, health=1", first="a").wins == 0.75',
        'duel("Relic", "Relic", rounds=1).draws == 1',
        'duel("Maul", "Maul", best="a").score > 0.5',
    ],
)
def test_figures_worked_out_by_hand(tmp_path, test):
    assert verdict(tmp_path, test).holds is True


def test_the_roster_has_each_option_that_is_open(tmp_path):
    test = 'len(attacks()) == 7 and [a.label for a in attacks("swing=wild")] == ["Maul (wild)"]'
    assert verdict(tmp_path, test, '[attacks]\nchoices = ["swing"]').holds


def test_a_pin_is_added_only_where_it_is_open(tmp_path):
    test = 'len(attacks()) == 6 and attacks(of="Maul")[0].damage == 3.5'
    assert verdict(tmp_path, test, '[attacks]\nif_open = ["swing=wild"]').holds


def test_a_failing_claim_shows_its_figures_and_exceptions_unasked(tmp_path):
    found = verdict(tmp_path, "all(a.damage >= 1.5 for a in attacks())")
    assert (found.holds, found.as_expected, found.exceptions) == (False, False, ("Pole", "Relic †"))
    assert {reading.of: reading.value for reading in found.figures[0].readings}["Club"] == Fraction(5, 3)


def test_the_ruling_that_flips_a_verdict_is_named_with_its_figures(tmp_path):
    (flip,) = verdict(tmp_path, 'attack("Club").damage > 1.5').flips
    assert (flip.ruling, flip.value, flip.figures[0].readings[0].text) == ("tie", "misses", "1.25")
    assert verdict(tmp_path, 'attack("Club").damage > 1').flips == ()


@pytest.mark.parametrize(
    ("test", "why"),
    [('attack("Club", distance=3).damage > 0', "Out of reach"), ('1 / attack("Club", "guard=9").damage > 0', "zero")],
)
def test_a_claim_with_no_answer_is_untested(tmp_path, test, why):
    found = verdict(tmp_path, test)
    assert (found.holds, found.as_expected) == (None, False)
    assert "study.toml:3" in found.problem
    assert why in found.problem


def test_a_variant_states_only_what_differs(tmp_path):
    other = '[claims.other]\nsays = "Other."\ntest = \'attack("Pole").damage > 0\'\n'
    scrap(tmp_path, claim('attack("Club").damage > 2', 'expect = "fails"\n') + other)
    game = 'format = 1\nextends = "../scrap"\nremove = ["weapons.Pole"]\n[set]\n"weapons.Club.damage" = "1d8"'
    variant = write_pack(tmp_path / "variant", {"game.toml": game, "study.toml": '[claims.it]\nexpect = "holds"'})
    result = check(variant)
    assert (result.claims["it"].holds, result.claims["other"].holds, result.surprises) == (True, None, ("other",))


CHART = '[charts.c]\nkind = "bars"\nfor = "a in attacks()"\nx = "a.label"\nx_title = "X"\ny_title = "Y"\n'


@pytest.mark.parametrize(
    ("study", "line", "words"),
    [
        (claim("True", 'expcet = "fails"'), 4, 'Did you mean "expect"?'),
        (claim('True or\nattack("Club").damge > 1'), 4, 'Did you mean "damage"?'),
        (claim('attack("Clbu").damage > 1'), 3, 'Did you mean "Club"?'),
        (claim('len(attacks(of="Clbu")) > 1'), 3, 'Did you mean "Club"?'),
        (claim("all(a.damage > 0 for a in attacks() if a.damage > 9)"), 3, "nothing to look at"),
        (claim("a.damage > 0 for a in attacks()"), 3, "Put all(...) or any(...) around it"),
        (claim('attack("Club", rule="tei=hits").damage > 0'), 3, 'Did you mean "tie"?'),
        (claim('duel("Club", "Club", best="c").score > 0'), 3, "a, b or both"),
        (claim("True", 'chart = "by-traget"'), 4, 'Did you mean "by-target"?'),
        ('hide = ["sprad"]', 1, 'Did you mean "spread"?'),
        ('[attacks]\nchoices = ["swign"]', 2, 'Did you mean "swing"?'),
        ('[attacks]\n\ntarget = "Knihgt"', 3, 'Did you mean "Knight"?'),
        ("[attacks]\nrising = { skil = [0, 2] }", 2, 'Did you mean "skill"?'),
        ('[duels]\nweapons = ["Clbu"]', 2, 'Did you mean "Club"?'),
        ('[define]\nmax = "1"', 2, "already has a meaning"),
        (CHART + 'y = "b.damage"', 7, '"b" is not defined'),
        (CHART + 'y = "1"\ntitle = "{a.label}"', 8, '"a" is not defined'),
        (CHART + "y = 1", 7, "should be a valid string"),
        (CHART.replace("charts.c", 'charts."../c"') + 'y = "1"', 1, "small letters"),
    ],
)
def test_a_fault_in_study_toml_is_named_with_its_line(tmp_path, study, line, words):
    with pytest.raises(QuintainError) as error:
        check(scrap(tmp_path, study, duels=True))
    assert f"study.toml:{line}: " in str(error.value)
    assert words in str(error.value)


def test_the_step_budget_holds_even_in_a_changed_game(tmp_path):
    with pytest.raises(LimitError):
        verdict(tmp_path, "all(len(range(999)) > 0 for a in range(999))", rule="tie=misses")


def test_another_module_can_add_a_function_for_its_goals(tmp_path):
    context = StudyContext(
        load_game(scrap(tmp_path)), {"rating": lambda name: RecordValue(name, {"rank": len(name)})}, ("rank",)
    )
    assert context.holds(context.goal('rating("Axe").rank == 3', FilePlace("--goal")))


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("die >= 6", "die >= 6", None),
        ("die >= 6", "foe.health == 99", None),
        ("die >= 6", "round_number() == 3", None),
        ("die >= 6", "die >= 7", "BRUTAL seems never to fire"),
    ],
)
def test_check_warns_of_a_trait_that_can_never_fire(tmp_path, old, new, warning):
    warnings = [
        text for text in check(scrap(tmp_path, duels=True, game=GAME.replace(old, new))).warnings if "BRUTAL" in text
    ]
    assert [warning in text for text in warnings] == ([True] if warning else [])


def test_check_warns_of_a_trait_on_gear_that_cannot_use_it(tmp_path):
    game = GAME.replace("[fields]", '[tables.hats]\n[fields]\nhat = { type = "row", table = "hats", scope = "worn" }')
    pack = write_pack(
        scrap(tmp_path, game=game, weapons="name,damage\nClub,1d4"), {"hats.csv": "name,traits\nCap,BRUTAL 1"}
    )
    assert any('its scope is "used", but only Cap has it' in text for text in check(pack).warnings)


def test_check_reads_every_ready_made_fighter(tmp_path):
    pack = write_pack(scrap(tmp_path), {"fighters.csv": "name,description\nPeasant,\nKnight,Clbu\n"})
    with pytest.raises(QuintainError, match=r"fighters\.csv:3: .*Club"):
        check(pack)


def test_an_attack_equals_the_name_of_its_weapon(tmp_path):
    context = StudyContext(load_game(scrap(tmp_path, weapons="name,damage\nClub,1d4\nAxe,1d8")))
    assert context.holds(context.goal('best(a.damage for a in attacks()) == ["Axe"]', FilePlace("--goal")))
