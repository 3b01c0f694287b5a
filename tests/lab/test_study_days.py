"""`day(...)` in claims and charts, each fighter's figures in it and in `fight(...)`, and the intervals of means."""

import random

import pytest
from studies import scrap
from support import run, write_pack

import quintain
from quintain import QuintainError
from quintain.lab.study.sampler import BATCHES, batch_mean
from tests.lab.test_study_fights import HIDE, WEAPONS, claims

GAME = """
format = 2
name = "Camp"
[tables.spells]
[tables.parts]
[fields]
health = { type = "pool", default = 10 }
mail = { type = "pool", per = "parts", default = 6 }
[choices]
use = { type = "row", table = "spells" }
spend = { type = "number" }
"""
RULES = """
def one_attack(me, foe):
    choose(me, "use", spells, usual="Ice Bolt")
    hurt(foe, roll("d4") + choose(me, "spend", range(3), usual=1))
    if roll("d2") == 1:
        foe.mail["Head"] = max(0, foe.mail["Head"] - 1)
def turn(me):
    one_attack(me, nearest_foe(me))
def at_zero(me):
    fall(me, "fled" if roll("d3") == 1 else "down")
"""


@pytest.fixture
def pack(tmp_path):
    return lambda study: scrap(tmp_path, study, duels=True, weapons=WEAPONS)


@pytest.fixture
def camp(tmp_path):
    files = {"game.toml": GAME, "a.rules": RULES, "spells.csv": "name\nZap\nIce Bolt\n", "parts.csv": "name\nHead\n"}
    return lambda study: write_pack(tmp_path / "camp", files | {"study.toml": study})


def readings(make, call, parts):
    figures = "".join(f"figures.n{at} = 'it.{part}'\n" for at, part in enumerate(parts))
    game = make(claims(any="True") + f"let.it = '''{call}'''\n" + figures)
    verdict = quintain.check(game).claims["any"]
    return game, verdict, [figure.readings[0] for figure in verdict.figures]


def test_a_fighter_in_a_claim_has_the_figures_of_the_command(camp):
    parts = ["measures.damage", 'pools["mail.head"]', "pools.health", "ends.fled", 'choices.use["Ice Bolt"]']
    parts += ["choices.spend[1]", 'choices.use["Zap"]']
    game, _, found = readings(camp, 'fight("Ann: | Bo:", "2x Cy:", fights=900, seed=3).fighter("Bo")', parts)
    bo = quintain.fight(game, ["Ann:", "Bo:"], "2x Cy:", fights=900, seed=3).fighters[1]
    expected = [bo.measures["damage"], bo.pools["mail.Head"], bo.pools["health"], bo.ends["fled"]]
    expected += [bo.choices["use"]["Ice Bolt"], bo.choices["spend"]["1"], 0]
    assert [float(one.value) for one in found] == pytest.approx(expected)
    assert all(0 < one.low < one.value < one.high for one in found[:-1])
    assert found[-1].low == 0 < found[-1].high < 0.02


def test_a_day_in_a_claim_has_the_figures_of_the_command(camp):
    call = 'day("Ann: | Bo: health=24", ["Cy:", "short rest", ["Di:", "Ed:"]], first="b", rounds=6, fights=900, seed=3)'
    last = ["reached", "through", "through_if_reached", "draws", "rounds", 'fighter("Ed").measures.damage']
    last += ["party[1].pools.health", "party[1].left.pools.health", 'fighter("ann").left.ends.down']
    game, verdict, found = readings(camp, call, ["survives", *(f"steps[2].{part}" for part in last)])
    steps = ["Cy:", "short rest", "Di: | Ed:"]
    day = quintain.day(game, ["Ann:", "Bo: health=24"], steps, first="b", rounds=6, fights=900, seed=3)
    step = day.steps[2]
    expected = [one.chance for one in (day.survives, step.reached, step.through, step.through_if_reached, step.draw)]
    expected += [step.mean_rounds, step.fighters[3].measures["damage"], step.fighters[1].pools["health"]]
    expected += [step.left[1].pools["health"], step.left[0].ends["down"]]
    assert [float(one.value) for one in found] == pytest.approx(expected)
    assert [one for one in found if not one.low < one.value <= one.high] == []
    assert [(one.kind, one.of, one.count) for one in verdict.samples] == [
        ("day", "Ann: | Bo: health=24 through Cy:, then short rest, then Di: | Ed:", 900)
    ]


def test_claims_about_a_day_hold_fail_or_stay_open(pack):
    game = pack(
        """define.d = 'day("Maul", "Club", "long rest", "Cudgel")'\n"""
        + claims(
            independent='abs(d.survives - duel("Maul", "Club").wins ** 2) < 0.015',
            tiring='day("Maul", ["Club", "Cudgel"]).survives > d.survives',
            same="d.steps[0].through == d.steps[1].reached and d.survives == d.steps[-1].through",
            named='[s.number for s in d.steps if s.kind == "fight"] == [1, 3] and d.steps[2] == "Cudgel"',
            unseen='day("Club", ["9x Maul", "9x Maul", "Club"], fights=50).steps[2].rounds > 1',
        )
    )
    verdicts = quintain.check(game).claims
    assert {name: (one.holds, one.unsettled, [s.count for s in one.samples]) for name, one in verdicts.items()} == {
        "independent": (True, False, [40_000]),
        "tiring": (False, False, [4_000, 4_000]),
        "same": (True, False, [4_000]),
        "named": (True, False, [4_000]),
        "unseen": (None, True, [50]),
    }


def test_figures_are_named_in_words_and_draws_are_warned_of(pack, capsys):
    day = 'day("Ann: Maul", ["Club"], rounds=1, fights=300)'
    ann = 'd.steps[0].fighter("Ann")'
    tests = {
        "whole": f"{day}.survives > d.steps[0].reached",
        "dealt": f'{ann}.measures.damage > {ann}.choices.swing["wild"]',
        "left": f"{ann}.left.pools.health > {ann}.ends.down",
    }
    text = " ".join(run(capsys, "check", pack(f"define.d = '{day}'\n" + claims(**tests))).out.split())
    for words in (
        "Chance of winning every fight for Ann: Maul through Club (rounds 1, fights 300): ",
        "Chance of reaching step 1 of d: 100%",
        "Damage dealt by Ann in step 1 of d: ",
        "Times that swing=wild is taken by Ann in step 1 of d: 0 (0 to ",
        "Health left to Ann in step 1 of d, if the party gets through: ",
        "Chance of ending down for Ann in step 1 of d: ",
        "Sampled: 300 days, seed 0. Intervals are 99.9%.",
        "The fight of Ann: Maul against Club from distance 1 has no winner within the limit of 1 round in ",
        "of 300 sampled fights. That is a draw, and the party does not get through the day.",
    ):
        assert words in text


def test_a_chart_of_a_day_has_its_intervals(pack, tmp_path):
    chart = """
        [charts.wear]
        kind = "lines"
        for = 'step in day("2x Maul", "Club", "Club").steps'
        x = 'step.number'
        y = 'step.through'
        x_title = "Step"
        y_title = "Through"
    """
    game = pack(HIDE + chart)
    drawn = quintain.study(game, out=tmp_path / "study.html", jobs=1).charts["wear"]
    through = quintain.day(game, "2x Maul", ["Club", "Club"], fights=40_000).steps[1].through
    assert (drawn.points[1].y, *drawn.points[1].ends) == pytest.approx((through.chance, through.low, through.high))
    assert drawn.caption == "Sampled: 40,000 days, seed 0. Intervals are 95%."


@pytest.mark.parametrize(
    ("draw", "mean", "widest"),
    [
        (lambda dice: dice.randint(1, 6), 3.5, 0.14),
        (lambda dice: dice.randint(-6, 6), 0, 0.35),
        (lambda dice: 50 * (dice.random() < 0.005), 0.25, 0.6),
    ],
)
def test_the_interval_of_a_mean_holds_the_truth_as_often_as_it_says(draw, mean, widest):
    dice = random.Random(0)
    samples = ([(sum(draw(dice) for _ in range(25)), 25) for _ in range(BATCHES)] for _ in range(300))
    found = [batch_mean(batches, 0.975, 1) for batches in samples]
    assert sum(abs(estimate - mean) <= margin for estimate, margin in found) >= 0.93 * len(found)
    assert sum(margin for _, margin in found) / len(found) < widest


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ('day("Club", [])', "A day needs a fight"),
        ('day("Club", "Club", "shrot rest")', 'In step 2: .*Did you mean "short rest"'),
        ('day("Club", ["Club", "@foes.txt"])', "In step 2: A study reads no files"),
        ('day("Club", "Club", 3)', "In step 2: Text in quotes is needed"),
        ('day("Club")', r"day\(\) was called wrongly"),
        ('day("Club", "Maul", "Cudgel").steps[1].fighter("Maul")', 'Nobody in step 2 is called "Maul"'),
        ('day("Club", "Maul").steps[0].fighter("Maul").left', 'Maul has no part called "left"'),
        ('fight("Club", "Maul").fighters[0].pools["helth"]', 'Club\'s table of pools has no .*Did you mean "health"'),
        ('fight("Club", "Maul").fighters[0].choices.swing["wilde"]', 'Did you mean "wild"'),
    ],
)
def test_a_mistake_has_its_line(pack, call, message):
    with pytest.raises(QuintainError, match=rf"study.toml:3: .*{message}"):
        quintain.check(pack(claims(wrong=f"{call} > 0")))


def test_a_study_keeps_its_own_meaning_of_these_names(pack):
    study = """define.day = '3'\ndefine."left(n)" = 'fight("Maul", "Club").wins'\n"""
    verdict = quintain.check(pack(study + claims(own='day == 3 and attack("Club").left > 0.6'))).claims["own"]
    assert verdict.holds is not None
    assert [one.kind for one in verdict.samples] == ["fight"]
