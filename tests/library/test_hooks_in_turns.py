"""Hooks run to their end, and in the same order, in a duel and in a party."""

from dataclasses import replace

import pytest

from tests.library.test_day import day
from tests.open_games import game, played, sampled, scenario

POWER = "[fields.power]\ndefault = 0\n"
PARTIES = [["Ann: power=1"], ["Ann: power=1", "Al:"]]
NEVER_BEATEN = "def defeated(side):\n    return False\n"


@pytest.mark.parametrize("party", PARTIES)
@pytest.mark.parametrize(
    ("hook", "cause"), [("at_zero", "hurt(me, 10)"), ("on_heal", "heal(me, 1)"), ("on_fall", "fall(me)")]
)
@pytest.mark.parametrize(
    ("then", "after"), [("say('rest of hook')", ["rest of hook"]), ("revive(me)", ["Ann gets up.", "rest of turn"])]
)
def test_a_hook_that_fells_the_acting_fighter_ends_before_its_turn_does(party, hook, cause, then, after):
    rules = f"@depth(1)\ndef {hook}(me):\n    fall(me)\n    {then}\n{NEVER_BEATEN}"
    rules += f"def turn(me):\n    if me.power:\n        {cause}\n        say('rest of turn')"
    assert played(scenario(game(rules, POWER), party, [""], rounds=1))[1] == ["Ann falls.", *after]


@pytest.mark.parametrize("party", PARTIES)
def test_a_dying_blast_reaches_everyone_before_the_fight_is_judged(party):
    rules = "@depth(1)\ndef on_fall(me):\n    for one in everyone():\n        hurt(one, 10)\n"
    rules += "def turn(me):\n    hurt(nearest_foe(me), 10)"
    totals = sampled(scenario(game(rules, POWER), party, [""]))
    assert (totals.results, set(totals.falls)) == ((0, 0, 1), {1})


def test_a_hook_can_look_for_a_foe_when_none_stands():
    rules = "def at_zero(me):\n    fall(me)\n    say(f'{nearest_foe(nearest_foe(me))}')\n"
    rules += "def victorious(side):\n    return False\ndef turn(me):\n    hurt(nearest_foe(me), 10)"
    assert played(scenario(game(rules), ["Ann:", "Al:"], ["Bo:"]))[1] == ["Bo falls.", "Bo"]


@pytest.mark.parametrize("party", PARTIES)
@pytest.mark.parametrize("initiative", ["once", "every_round"])
def test_a_round_starts_before_initiative_is_rolled(party, initiative):
    rules = "def round_start():\n    say('round')\ndef turn(me):\n    pass\n"
    rules += "def initiative(me):\n    say('roll')\n    return me.power + len(allies(me))"
    fight = scenario(game(rules, POWER, f'initiative = "{initiative}"'), party, [""], first=None, rounds=2)
    rolls = ["roll"] * (len(party) + 1)
    assert played(fight)[1] == ["round", *rolls, "round", *rolls * (initiative == "every_round")]


@pytest.mark.parametrize("party", PARTIES)
def test_the_fallen_are_not_pushed(party):
    rules = "def turn(me):\n    if me.power:\n        foe = nearest_foe(me)\n        fall(foe)\n        push(foe, 3)\n"
    rules += f"        say(f'{{distance(me, foe)}}')\n{NEVER_BEATEN}"
    assert played(scenario(game(rules, POWER), party, ["Bo:"], rounds=1))[1] == ["Bo falls.", "1"]


def test_a_fighter_who_has_walked_over_the_fallen_is_some_way_from_them():
    rules = "def turn(me):\n    if me.power:\n        foe = nearest_foe(me)\n        fall(foe)\n        move(me, 5)\n"
    rules += "        say(f'{distance(me, foe)}')"
    assert played(scenario(game(rules, POWER), ["power=1"], ["Bo:", "behind=9"], rounds=1))[1] == ["Bo falls.", "4"]


FADING = POWER + '[conditions.shaken]\ntakes = "amount"\nfades = 1\nlasts = "always"\n'
RANKED = "def initiative(me):\n    return me.power\n"


@pytest.mark.parametrize(("first", "initiative"), [("a", "once"), (None, "once"), (None, "every_round")])
def test_conditions_wait_for_a_foe_who_has_yet_to_come(first, initiative):
    rules = f"{RANKED}def turn(me):\n    if me.shaken:\n        say(f'{{me.shaken}}')\n"
    rules += "    if me.power and round_number() == 2:\n        hurt(nearest_foe(me), 10)"
    steps = day(game(rules, FADING, f'initiative = "{initiative}"'), ["power=1"], ["Bo:"], ["Cy: shaken=5"])
    steps = replace(steps, options=steps.options._replace(first=first))
    assert played(steps)[1] == ["Bo falls.", "5", "Cy falls."]


@pytest.mark.parametrize(("first", "initiative"), [("a", "once"), (None, "once"), (None, "every_round")])
def test_conditions_act_on_one_who_is_down_since_an_earlier_fight(first, initiative):
    rules = f"{RANKED}def turn(me):\n    if me.power == 2:\n        fall(me)\n    if me.power == 1:\n"
    rules += "        if round_number() == 2:\n            hurt(nearest_foe(me), 10)"
    party = ["power=2, shaken=9", "power=1"]
    levels = []
    for fights in ([[""]], [[""], [""]]):
        steps = day(game(rules, FADING, f'initiative = "{initiative}"'), party, *fights)
        steps = replace(steps, options=steps.options._replace(first=first))
        levels.append(played(steps)[0]["shaken", 0])
    assert levels == [7, 5]
