"""`--vary` with several names that move together, and with a bare field."""

import json

import pytest
from studies import WEAPONS, scrap
from support import run

import quintain
from quintain import QuintainError


@pytest.fixture
def game(tmp_path):
    return scrap(tmp_path, duels=True, weapons=WEAPONS + '"Pike, long",1d8,1,2,5,\n')


QUESTIONS = {
    "odds": (("attacker", "target"), lambda game, a, b, **more: quintain.odds(game, a, b, **more), "chance_to_fell"),
    "duel": (("a", "b"), lambda game, a, b, **more: quintain.duel(game, a, b, **more), "mean_rounds"),
    "fight": (("a", "b"), lambda game, a, b, **more: quintain.fight(game, [a, a], b, fights=200, **more), "score"),
}


@pytest.mark.parametrize("command", QUESTIONS)
@pytest.mark.parametrize("is_bare", [False, True])
def test_linked_names_and_a_bare_field_give_one_answer_for_each_value(game, command, is_bare):
    sides, ask, figure = QUESTIONS[command]
    names = ["health"] if is_bare else [f"{side}.health" for side in sides]
    cases = ask(game, "Axe", "Club", vary=f"{','.join(names)}=2..4").cases
    assert [case.values for case in cases] == [dict.fromkeys(names, value) for value in "234"]
    alone = [getattr(ask(game, f"Axe, health={n}", f"Club, health={n}"), figure) for n in (2, 3, 4)]
    assert [getattr(case.result, figure) for case in cases] == alone
    assert len(set(alone)) == 3


def test_a_table_has_a_column_for_each_linked_name(capsys, game):
    words = ["table", game, "-a", "Club", "-t", "Peasant", "--vary", "attacker.skill, target.guard=2,3", "--format"]
    header, *rows = (line.split(",") for line in run(capsys, *words, "csv").out.splitlines())
    assert header[:2] == ["attacker.skill", "target.guard"]
    assert [(*row[:2], row[header.index("damage")]) for row in rows] == [("2", "2", "2.5"), ("3", "3", "2.5")]
    assert json.loads(run(capsys, *words, "json").out)["cases"][1]["values"] == dict.fromkeys(header[:2], "3")


def test_a_link_is_one_axis_among_others(game):
    cases = quintain.duel(game, "Axe", "Club", vary={"a.health,distance": range(1, 4), "tie": "*"}).cases
    assert [(case.result.fighters[0].health, case.result.distance) for case in cases] == [
        (n, n) for n in (1, 1, 2, 2, 3, 3)
    ]


def test_a_comma_in_the_name_of_a_row_links_nothing(game):
    cases = quintain.odds(game, "Pike, long", "Peasant", vary="weapons.Pike, long.damage,attacker.skill=1,3").cases
    assert cases[1].values == {"weapons.Pike, long.damage": "3", "attacker.skill": "3"}
    assert cases[1].result.measures["damage"].chances == {3: 1}


def test_every_row_for_every_fighter_gives_mirror_duels(game):
    cases = quintain.duel(game, "Axe", "Club", vary="weapon=*").cases
    assert len(cases) == 7
    assert [case.result.score for case in cases] == pytest.approx([0.5] * 7)


def test_a_bare_cell_of_a_held_row_is_every_fighters(game):
    (case,) = quintain.duel(game, "Club", "Maul", vary="weapon.damage=4").cases
    assert case.result.score == pytest.approx(0.5)


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        (["a.skill,=1..2"], "a name on each side of every comma"),
        (["a.skill,helth=1..2"], 'cannot vary "helth". Did you mean "health"?'),
        (["a.skill,c.skill=1..2"], 'cannot vary "c.skill"'),
        (["a.skill,a.skill=1..2"], 'has "a.skill" twice. Give'),
        (["skill=1..2", "b.skill=3"], 'has "b.skill" twice, also as "skill"'),
        (["a.weapon,tie=*"], "a.weapon and tie have no value in common"),
    ],
)
def test_a_mistake_is_named(game, vary, message):
    with pytest.raises(QuintainError) as raised:
        quintain.duel(game, "Axe", "Club", vary=vary)
    assert message in str(raised.value)
