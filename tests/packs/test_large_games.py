"""What a large game needs: subroutines, supplements, builds, and rows that list rows."""

import pytest
from open_games import HEALTH, STRIKE, game, odds

from quintain import duel, fight
from quintain.errors import QuintainError
from quintain.packs.game import load_game
from quintain.report.exports import as_markdown
from quintain.report.fights import fight_document
from quintain.report.reference import look_up
from quintain.runtime.fighters import make_fighter

CALLS = """
MARK
def swing(me, foe, sides):
    die = roll(d(sides))
    if die == 1:
        return 0
    bite(foe, die)
    return die

MARK
def bite(foe, amount):
    hurt(foe, amount // 2)

def one_attack(me, foe):
    kept = roll("d2")
    for count in range(kept):
        if swing(me, foe, 4 + count) > 3:
            bite(foe, kept + swing(me, foe, 2))
"""


def test_a_subroutine_gives_what_an_inlined_function_does():
    plain, shared = (game(CALLS.replace("MARK", mark)) for mark in ("", "@subroutine"))
    assert odds(shared).chances == odds(plain).chances
    assert duel(shared, "", "health=7").a == pytest.approx(duel(plain, "", "health=7").a)
    one, other = (fight(each, "2x health=4", "health=9", fights=20_000) for each in (plain, shared))
    for ours, theirs in zip(one.fighters, other.fighters, strict=True):
        assert ours.measures["damage"] == pytest.approx(theirs.measures["damage"], abs=0.15)


def test_a_subroutine_cannot_yield():
    with pytest.raises(QuintainError, match=r"a\.rules:.*yield"):
        game("@subroutine\ndef some():\n    yield 1\ndef one_attack(me, foe):\n    hurt(foe, sum(some()))")


@pytest.fixture
def layered(tmp_path):
    files = {
        "base/game.toml": f'format = 2\nname = "Base"\ntables.beasts.fighters = true\n{HEALTH}',
        "base/a.rules": STRIKE + "def one_attack(me, foe):\n  hurt(foe, 1 + extra(me))\ndef extra(me):\n  return 0",
        "base/beasts.csv": "name,venom\nRat,\nAdder,3\n",
        "base/supplement/game.toml": "format = 2\nfields.venom = { default = 0 }",
        "base/supplement/a.rules": "def extra(me):\n    return me.venom\n",
        "older/game.toml": 'format = 1\nextends = "../base"\nfields.venom = { type = "yes/no" }',
        "mine/game.toml": 'format = 1\nextends = "../base"',
        "mine/a.rules": "def one_attack(me, foe):\n    hurt(foe, 2 + extra(me))\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_a_supplement_is_loaded_only_for_whoever_needs_it(layered):
    base = load_game(layered / "base")
    assert (odds(base, "Rat").mean, "whole" in vars(base)) == (1, False)
    assert [odds(base, text, "Rat").mean for text in ("Adder", "venom=5")] == [4, 6]
    assert duel(base, "Rat", "Adder").b == 1


def test_a_variant_lies_over_the_supplement(layered):
    assert odds(load_game(layered / "mine"), "Adder").mean == 5


def test_an_older_variant_keeps_a_name_that_the_supplement_brings(layered):
    (layered / "base" / "beasts.csv").write_text("name\nRat\n")
    older = load_game(layered / "older")
    assert older.whole is older
    assert '"venom" means one thing in' in older.clash
    assert odds(older, "venom").mean == 1


BUILDS = """
fields.kind = { type = "word", options = ["none", "knight"] }
fields.rank = { default = 1 }
fields.blow = { default = 1 }
fields.guard = { default = 0, note = "Guard is rough." }
fields.arts = { type = "rows", table = "arts", most = 3 }
tables.steps = { fighters = true, build = { by = "kind", up_to = "rank", replaces = { blow = ["guard"] } } }
tables.arts = { shared = true, columns = { power = {}, then = { type = "rows", table = "arts", most = 1 } } }
"""


@pytest.fixture
def built():
    rules = """
    def one_attack(me, foe):
        hurt(foe, me.blow + me.guard + sum(art.power + art.then[0].power for art in me.arts))
    """
    steps = "name,kind,rank,blow,guard,arts\nKnight 1,knight,1,2,4,Cut\nKnight 3,knight,3,3,,Feint\n"
    arts = "name,power,then\nFeint,100,Thrust\nCut,10,\nThrust,1000,\n"
    return game(
        rules, top=BUILDS + "fields.health = { type = 'pool', default = 5000 }", health="", steps=steps, arts=arts
    )


@pytest.mark.parametrize(
    ("text", "dealt"),
    [("rank=3", 1), ("kind=knight, rank=2", 16), ("kind=knight, rank=3", 1117), ("kind=knight, blow=5", 15)],
)
def test_a_build_gives_its_steps_up_to_a_rank(built, text, dealt):
    assert odds(built, text).mean == dealt


def test_a_description_can_be_shown_whole(built):
    (entry,) = look_up(built, "kind=knight, rank=3").entries
    assert (entry.facts["blow"], entry.facts["arts"], entry.text) == ("3", "Cut; Feint", "Guard is rough.")
    assert make_fighter(built, "rank=3").notes == ()


BUDGET = """
fields.worth = { default = 0 }
fields.rank = { default = 1 }
budget = { unit = "points", cost = "worth", by = "rank", limits = { easy = [2, 5], hard = [4, 9] } }
"""


def test_a_side_is_told_as_a_whole_beside_the_budget():
    rules = """
    def one_attack(me, foe):
        hurt(foe, me.rank)
    def at_zero(me, excess):
        if me.worth:
            fall(me, "dead")
        else:
            fall(me)
    def turn_while_down(me):
        revive(me)
    """
    party = ["Kit: health=1", "Lou: health=9, rank=3, behind=1"]
    result = fight(game(rules, top=BUDGET), party, "health=4, worth=8", first="b", fights=10)
    ours, theirs = result.sides
    assert [(one.anyone_falls, one.anyone_dead) for one in result.sides] == [(1, 0), (1, 1)]
    assert [one.falls.chance for one in result.fighters] == [0, 0, 1]
    assert (ours.spent, theirs.spent, ours.shares) == ({"health": 0}, {"health": 1}, {"damage": {"Kit": 0, "Lou": 1}})
    said = "budget for this party, in points, is 7 for easy and 13 for hard. The foes cost 8, which is hard."
    assert said in as_markdown(fight_document(result))


def test_a_budget_needs_fields_of_numbers():
    with pytest.raises(QuintainError, match=r'"wrth" is not a field that holds a number\. Did you mean "?worth'):
        game("def one_attack(me, foe):\n    hurt(foe, 1)", top=BUDGET.replace('"worth", by', '"wrth", by'))
