"""Games in which falling, or distance, is not what the library usually takes it for."""

import pytest

import quintain
from quintain.errors import QuintainError
from tests.open_games import game, played, scenario

BOXES = '[fields.stress]\ntype = "pool"\ndefault = 1\nper = 2\n'
ATTACK = "def one_attack(me, foe):\n    "


def test_any_foe_is_picked_by_focus_from_any_distance():
    rules = game("def turn(me):\n    hurt(pick_any_foe(me), 1)\n")
    state, _ = played(scenario(rules, ["focus=weakest"] * 4, ["", "health=9, behind=500"], rounds=1))
    assert (state["health", 4], state["health", 5]) == (10, 5)


def test_a_side_that_fells_without_hurting_is_not_called_harmless():
    fight = quintain.fight(game(ATTACK + "fall(foe)"), "", "", first="a", fights=10, jobs=1)
    assert fight.warnings == ("Side B never hurt anyone in these fights.",)


def test_only_fate_dice_are_typed_as_signs():
    def rolled(dice):
        return quintain.roll(game(ATTACK + f'hurt(foe, 5 + roll("{dice}"))'), "", "", dice="+ + - +").measures["damage"]

    assert rolled("4dF") == 7
    with pytest.raises(QuintainError, match="must be a whole number"):
        rolled("4d6")


@pytest.mark.parametrize(
    ("rules", "settings", "mend"),
    [
        ("pass", {"health": BOXES}, "fells nobody, say so in at_zero"),
        ("foe.stress[1] = 0", {"health": BOXES, "top": 'health = "stress"'}, r"hurt\(foe, N, at=ENTRY\)"),
        ('hurt(foe, choose(foe, "box", [1, 3]))', {"declared": '[choices.box]\ntype = "number"'}, "rows of a table"),
        (
            'how = choose(foe, "how")\n    hurt(foe, roll("d6", how))',
            {"declared": '[choices.how]\noptions = ["dodge", "parry"]'},
            "it can be dodge or parry: pass one fixed text",
        ),
    ],
)
def test_a_refusal_leads_to_the_mend(rules, settings, mend):
    with pytest.raises(QuintainError, match=mend):
        game(ATTACK + rules, **settings)
