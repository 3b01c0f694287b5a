import pytest
from small_games import small

from quintain.compiler.ir.layout import RunMode
from quintain.compiler.ir.program import RollDice
from quintain.runtime.fighters import make_fighter
from quintain.runtime.interpreter import interpreter_for
from quintain.runtime.options import FightOptions
from quintain.runtime.scenario import Scenario
from quintain.runtime.state import FightState
from tests.open_games import game as open_game
from tests.open_games import scenario as open_scenario

RULES = """
def one_attack(me, foe):
    damage = roll("d6")
    say(f"{damage} damage")
    hurt(foe, damage)

def turn(me):
    one_attack(me, pick_foe(me, reach=9, melee=1))
"""


def to_next_roll(state):
    while not isinstance(state.step, RollDice):
        state.apply()


def strike(state, damage):
    state.apply(damage)
    to_next_roll(state)


def sayings(state):
    return [
        state.narrator.sentence(message, values) for message, values in state.take_messages() if message.kind == "say"
    ]


@pytest.fixture
def state():
    """One against two from 4 apart, waiting for the first fighter's damage."""
    game = small(RULES)
    fighters = [make_fighter(game, text) for text in ("Hook", "Rod", "Rod")]
    scenario = Scenario(game, fighters, [0, 1, 1], FightOptions(distance=4, first="a"))
    state = FightState(interpreter_for(game.rules, scenario.compile_options(RunMode.TABLE, narrated=True)), scenario)
    to_next_roll(state)
    return state


def test_a_copy_and_its_original_go_their_own_ways(state):
    twin = state.copy()
    strike(twin, 6)
    assert (state.active, state.column("health")) == (0, [10, 10, 10])
    strike(state, 2)
    assert (state.column("health"), twin.column("health")) == ([10, 8, 10], [10, 4, 10])
    assert (sayings(state), sayings(twin)) == (["2 damage"], ["6 damage"])


def test_each_has_the_messages_from_before_the_copy(state):
    strike(state, 3)
    twin = state.copy()
    assert sayings(state) == sayings(twin) == ["3 damage"]
    assert sayings(state) == []


def test_an_edit_of_a_copy_leaves_the_original(state):
    twin = state.copy()
    twin["health", 1] = 1
    twin.redescribe(0, state.fighters[0].with_words("guard=9"), ["guard"])
    assert (twin["health", 1], twin["guard", 0], twin.fighters[0].values["guard"]) == (1, 9, 9)
    assert (state["health", 1], state["guard", 0], state.fighters[0].values["guard"]) == (10, 3, 3)


def test_a_call_that_reads_leaves_the_fight_as_it_was(state):
    before = state.copy()
    assert state.call("distance", 0, 2) == 4
    assert state.call_each("distance", [(0, 1), (1, 2), (2, 0)]) == [4, 0, 4]
    assert state.memory == before.memory


def test_a_call_that_writes_changes_only_its_own_fight_which_then_goes_on(state):
    before = state.copy()
    state.call("_put", 2, 0, 7)
    assert (state.call("distance", 0, 2), before.call("distance", 0, 2)) == (7, 4)
    strike(state, 5)
    assert state.column("health") == [10, 5, 10]


def test_settling_after_an_edit_finds_the_fallen_and_the_winner(state):
    state["health", 1] = 0
    assert (state.settle(), state.standing()) == (None, [0, 2])
    state["health", 2] = 0
    assert (state.settle(), state.standing()) == (0, [0])


def test_the_dead_stay_dead_whatever_their_health(state):
    state.call("_set_way", 1, state.program.vocabulary.words.number("dead"))
    assert (state.settle(), state.way_fallen(1), state["health", 1]) == (None, "dead", 10)


def test_the_table_is_told_when_a_fighter_has_acted(state):
    state.apply(1)
    assert (state.step.name, state.active) == ("acted", 0)


def test_at_the_table_a_pool_that_no_rule_changes_is_state_all_the_same():
    game = open_game("def turn(me):\n    pass", '[fields.luck]\ntype = "pool"\ndefault = 3')
    fight = open_scenario(game, [""], [""])
    programs = [interpreter_for(game.rules, fight.compile_options(mode)) for mode in (RunMode.TABLE, RunMode.SAMPLE)]
    assert [FightState(one, fight).can_change("luck") for one in programs] == [True, False]
