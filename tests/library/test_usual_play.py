import pytest

from quintain.errors import ForbiddenError
from tests.open_games import game, played, scenario

DECLARED = """
    [tables.arms.columns]
    reach = {}
    [fields.blade]
    type = "row"
    table = "arms"
    scope = "held"
"""
CLEAR = "def is_clear_to_use(me, weapon):\n    return gap(me) <= weapon.reach\n"
THREAT = "def threatened_within(me, foe):\n    return foe.blade.reach\n"


def answer(call, hooks, fighter, distance):
    rules = f"def turn(me):\n    say(f'{{{call}}}')\n{hooks}"
    armed = game(rules, DECLARED, 'uses = ["sidearm", "skirmish"]', arms="name,reach\nKnife,1\nPike,3\n")
    return played(scenario(armed, [fighter], ["Pike"], distance=distance, rounds=1))[1][0]


@pytest.mark.parametrize(
    ("call", "hooks", "fighter", "answers"),
    [
        ("wants_sidearm(me)", CLEAR, "Knife, carry=Pike", "no yes no"),
        ("wants_sidearm(me)", CLEAR, "Knife", "no no no"),
        (
            "wants_sidearm(me)",
            f"{CLEAR}def is_spent(me, weapon):\n    return weapon.reach == 1",
            "Knife, carry=Pike",
            "no yes yes",
        ),
        ("wants_room(me)", THREAT, "Knife", "yes yes no"),
        ("wants_room(me)", f"{THREAT}def prefers_distance(me):\n    return me.skirmisher", "Knife", "no no no"),
        ("is_spent(me, me.blade)", "", "Knife", "no no no"),
    ],
)
def test_usual_play_follows_the_packs_own_functions(call, hooks, fighter, answers):
    assert [answer(call, hooks, fighter, distance) for distance in (1, 3, 4)] == answers.split()


@pytest.mark.parametrize(
    ("call", "needed"), [("wants_sidearm", "is_clear_to_use"), ("wants_room", "threatened_within")]
)
def test_a_missing_function_is_named(call, needed):
    with pytest.raises(ForbiddenError, match=f"{call} asks .* Add: def {needed}"):
        answer(f"{call}(me)", "", "Knife, carry=Pike", 1)
