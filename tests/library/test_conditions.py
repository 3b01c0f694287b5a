import pytest

from quintain.errors import QuintainError
from tests.open_games import game, odds, played, sampled, scenario


def watched(declared, *gifts, rounds=5, dice=(), to="foe"):
    """The value of the condition in each turn of its bearer. Ann goes first, and gives one gift a round."""
    given = "".join(f"        if round_number() == {n}:\n            {gift}\n" for n, gift in enumerate(gifts, 1))
    bearer = "me.giving" if to == "me" else "not me.giving"
    rules = f"def turn(me):\n    foe = nearest_foe(me)\n    if me.giving:\n{given}"
    rules += f'    if {bearer}:\n        say(f"{{me.hexed + 0}}")\n'
    hexing = game(rules, f'[fields.giving]\ntype = "yes/no"\n[conditions.hexed]\n{declared}')
    state, said = played(scenario(hexing, ["giving"], [""], rounds=rounds), dice)
    return [int(line) for line in said], state


@pytest.mark.parametrize(
    ("declared", "gifts", "values"),
    [
        ("rounds = 2", [""], [1, 1, 0, 0, 0]),
        ("rounds = 2", ["rounds=3"], [1, 1, 1, 0, 0]),
        ("", ["rounds=4", "rounds=1"], [1, 1, 0, 0, 0]),
        ('stacks = "highest"', ["rounds=4", "rounds=1"], [1, 1, 1, 1, 0]),
        ('stacks = "ignore"', ["rounds=2", "rounds=9"], [1, 1, 0, 0, 0]),
        ('stacks = "add"', ["rounds=2", "rounds=2"], [1, 1, 1, 1, 0]),
        ('takes = "amount"\nfades = 1', ["value=3"], [3, 2, 1, 0, 0]),
        ('takes = "amount"', ["value=3", "value=1"], [3, 1, 1, 1, 1]),
        ('takes = "amount"\nstacks = "highest"', ["value=3", "value=1", "value=4"], [3, 3, 4, 4, 4]),
        ('takes = "amount"\nstacks = "add"\nmax = 5', ["value=3", "value=1", "value=4"], [3, 4, 5, 5, 5]),
    ],
)
def test_a_condition_lasts_and_stacks_as_declared(declared, gifts, values):
    assert watched(declared, *(f'give(foe, "hexed", {gift})' for gift in gifts))[0] == values


def test_the_turn_in_which_a_fighter_takes_a_condition_is_not_one_of_its_rounds():
    assert watched("", 'give(me, "hexed", rounds=2)', to="me")[0] == [1, 1, 1, 0, 0]


def test_a_save_ends_a_condition_and_is_rolled_only_while_it_lasts():
    assert watched("save = \"roll('d20') >= 10\"", 'give(foe, "hexed")', dice=[9, 3, 10])[0] == [1, 1, 1, 0, 0]


def test_an_effect_comes_once_for_each_round_and_counts_as_its_givers():
    declared = 'takes = "amount"\neach_turn = "hurt(me, me.hexed)"'
    _, state = watched(declared, 'give(foe, "hexed", by=me, value=2, rounds=3)')
    assert state["health", 1] == 4
    assert sampled(state.scenario).details["measure _tally_first"] == (6, 0)


@pytest.mark.parametrize(("described", "value"), [("hexed", 1), ("hexed=3", 3), ("Hexed 2", 2), ("hexed=no", 0)])
def test_a_description_gives_a_value(described, value):
    rules = game("def one_attack(me, foe):\n    hurt(foe, me.hexed)", '[conditions]\nhexed.takes = "amount"')
    assert odds(rules, described).mean == value


def test_a_value_needs_declaring():
    with pytest.raises(QuintainError, match='"hexed" has no value'):
        watched("", 'give(foe, "hexed", value=2)')


@pytest.mark.parametrize(
    ("stacks", "gift", "values"),
    [
        ("replace", "pass", "1 1 0 0 0"),
        ("highest", "give(foe, 'hexed', rounds=1)", "1 1 0 0 0"),
        ("highest", "give(foe, 'hexed', rounds=3)", "1 1 1 0 0"),
        ("add", "give(foe, 'hexed')", "1 1 1 1 0"),
    ],
)
def test_a_condition_from_a_description_has_its_declared_length(stacks, gift, values):
    rules = "def turn(me):\n    foe = nearest_foe(me)\n    if me.health == 10:\n        say(f'{me.hexed + 0}')\n"
    rules += f"    elif round_number() == 1:\n        {gift}"
    hexing = game(rules, f'[conditions.hexed]\nrounds = 2\nstacks = "{stacks}"')
    assert played(scenario(hexing, ["health=5"], ["hexed"], rounds=5))[1] == values.split()
