from dataclasses import replace

import pytest

from tests.open_games import game, played, sampled, scenario

DECLARED = """
    [fields]
    power = { default = 0 }
    mana = { type = "pool", default = 9 }
    breath = { type = "pool", default = 9, lasts = "short rest" }
    potions = { type = "pool", default = 9, lasts = "always" }
    [state]
    rage = {}
    [conditions]
    dazed = {}
    cursed = { lasts = "long rest" }
"""
SPENDING = """
def turn(me):
    if me.power == 10:
        say(f"{me.health} {me.mana} {me.breath} {me.potions} {me.rage} {me.dazed} {me.cursed}")
    me.mana -= 1
    me.breath -= 1
    me.potions -= 1
    me.rage += 1
    give(me, "dazed")
    give(me, "cursed")
    hurt(me, 1)
    hurt(nearest_foe(me), me.power)
"""


def day(rules, party, *steps):
    foes = [(at, foe) for at, step in enumerate(steps) if isinstance(step, list) for foe in step]
    kinds = tuple("fight" if isinstance(step, list) else step for step in steps)
    joins = [0] * len(party) + [at for at, _ in foes]
    return replace(scenario(rules, party, [foe for _, foe in foes]), day=kinds, joins=joins)


@pytest.mark.parametrize(
    ("hooks", "rests", "left"),
    [
        ("", [], "9 8 8 8 0 no yes"),
        ("", ["short rest"], "9 8 9 8 0 no yes"),
        ("", ["long rest"], "10 9 9 8 0 no no"),
        ("def short_rest(me):\n    heal(me, 5)", ["short rest"], "10 8 9 8 0 no yes"),
        ("def long_rest(me):\n    me.potions += 3", ["long rest"], "9 8 9 11 0 no no"),
    ],
)
def test_what_carries_over_and_what_a_rest_gives_back(hooks, rests, left):
    _, said = played(day(game(SPENDING + hooks, DECLARED), ["power=10"], ["Bo:"], *rests, ["Cy:"]))
    assert said == ["10 9 9 9 0 no no", "Bo falls.", left, "Cy falls."]


@pytest.mark.parametrize(("way", "at_the_end"), [("down", 0), ("dead", 1), ("fled", 0)])
def test_only_the_dead_stay_fallen_after_a_long_rest(way, at_the_end):
    rules = f"def turn(me):\n    if me.power == 1 and me.potions:\n        me.potions = 0\n        fall(me, '{way}')\n"
    rules += "    hurt(nearest_foe(me), me.power)"
    totals = sampled(day(game(rules, DECLARED), ["power=1", "power=10"], [""], "long rest", [""]))
    assert totals.details[f"end {way}"][::4] == (1, at_the_end, at_the_end)


def test_with_a_long_rest_between_them_two_fights_are_independent():
    rules = game(SPENDING.replace("me.power)", 'roll("d6") + me.mana // 4 - me.rage // 2 - me.cursed)'), DECLARED)
    fights = 40_000
    alone = sampled(scenario(rules, ["", ""], ["", ""]), fights).results[0] / fights
    results = sampled(day(rules, ["", ""], ["", ""], "long rest", ["", ""]), fights).details["result"]
    assert 0.2 < alone < 0.9
    assert (results[0] / fights, results[6] / results[0]) == pytest.approx((alone, alone), abs=0.012)


def test_totals_count_a_fight_once_although_it_stops_for_new_tables():
    rules = "def turn(me):\n    me.rage += 1\n    tally('turns', 1)\n    hurt(nearest_foe(me), roll(d(me.rage)))"
    totals = sampled(scenario(game(rules, f"{DECLARED}\n    [measures]\n    turns = {{}}"), [""], [""]), 500)
    assert totals.details["measure turns"][0] == totals.rounds
    assert sum(rounds * count for rounds, count in enumerate(totals.details["rounds"])) == totals.rounds


def test_what_is_kept_counts_only_the_days_that_go_on_and_comes_after_the_fight_s_end():
    rules = "def turn(me):\n    hurt(nearest_foe(me), roll('d6'))\n"
    rules += "def fight_end():\n    for who in everyone():\n        heal(who, 10)"
    details = sampled(day(game(rules), [""], [""]), 500).details
    wins = details["result"][0]
    assert 0 < wins < 500
    assert details["pool health"][0] < details["kept pool health"][0] == 10 * wins
    assert (details["end down"][0], details["kept end down"][0]) == (500 - wins, 0)


@pytest.mark.parametrize(("defeat", "unfinished"), [("round_number() == 2", 0), ("False", 7)])
def test_a_draw_is_unfinished_only_if_the_limit_made_it(defeat, unfinished):
    rules = game(f"def turn(me):\n    pass\ndef defeated(side):\n    return {defeat}")
    totals = sampled(scenario(rules, [""], [""], rounds=2), 7)
    assert (totals.results[2], sum(totals.details.get("unfinished", ()))) == (7, unfinished)
