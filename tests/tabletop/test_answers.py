"""Totals and names, as people call them out."""

import pytest
from brawl import FILES, write_brawl
from support import write_pack

from quintain.api.play import play
from quintain.errors import QuintainError
from quintain.tabletop.names import fighters_meant

NAMES = ["Brother Odo", "Zoë", "Odovacar", "Goblin Warrior 1", "Goblin Warrior 12", "Goblin Boss", "Jean-Luc", "李 明"]


@pytest.fixture
def at_damage(tmp_path):
    def at_damage(rolled):
        rules = FILES["fight.rules"].replace('roll(me.weapon.damage, "damage")', rolled)
        pack = write_pack(tmp_path / "brawl", FILES | {"fight.rules": rules})
        fight = play(pack, "Ann: Club", "Bob: Club, health=99", dice="ask", first="a")
        fight.answer("attack")
        fight.answer(15)
        return fight

    return at_damage


def lost(fight):
    return 99 - fight.fighters[1].pools["health"].now


@pytest.mark.parametrize(
    ("rolled", "answers", "damage"),
    [
        ('roll("4d6")', ["14"], 14),
        ('roll("4d6")', [14], 14),
        ('roll("4d6")', [" = 5"], 5),
        ('roll("4d6")', ["5", "=5"], 5),
        ('roll("4d6")', ["5", "1 1 1"], 8),
        ('roll("d8+d6+2")', ["9"], 9),
        ('roll("d6+2")', ["=7"], 7),
        ('roll("d6+2")', ["5"], 7),
        ('roll("2d6", least=3)', ["11"], 11),
        ('roll("2d6", explode=2)', ["15"], 15),
        ('roll("d6", times=8, count=5)', ["=0"], 0),
        ('roll("d6", times=3, compound=2, best=2) + 1', ["6 2 3", "6", "1"], 17),
        ('roll("max(1, d4-2)", times=2)', ["4", "3"], 5),
        ('roll("{2d6, d8!, 5}kh")', ["3 4", "8", "2"], 10),
        ('roll("{2d6, 2d6}kh")', ["11"], 11),
        ('roll("3d10cs>=7df1")', ["9 1 7"], 1),
        ('roll("d3 + 2d{0,0,20} + d{-1,5,9}")', ["3", "20", "0 -1"], 22),
        ('roll("d{0,0,20}", times=2)', ["20", "20"], 40),
        ('roll("d{0,0,20}", times=2)', ["40"], 40),
        ('roll("d{0,1}! + d{7,9}")', ["1", "0", "9"], 10),
        ('roll_each("3d{0,0,20}")[1]', ["0 20 20"], 20),
        ('roll("((d20+5)>=15)*d8")', ["10", "6"], 6),
        ('roll("(2d6)>(d12)")', ["=1"], 1),
        ('roll("2d6!!kh + d4")', ["6 5", "2", "4"], 12),
    ],
)
def test_a_total_is_taken_kept_and_undone(at_damage, rolled, answers, damage):
    fight = at_damage(rolled)
    for given in answers:
        fight.answer(given)
    assert lost(fight) == damage
    assert play(resume=fight.path).log == fight.log
    fight.undo()
    assert lost(fight) == 0


def test_no_faces_are_made_up_for_a_total(at_damage):
    fight = at_damage('roll("4d6", "damage")')
    fight.answer("14")
    assert [(event.text, event.faces) for event in fight.log if "4d6" in event.text] == [
        ("Ann rolls 4d6 (damage): 14 in all.", ())
    ]


@pytest.mark.parametrize(
    ("rolled", "answers", "message"),
    [
        ('roll("4d6")', ["25"], "cannot give 25. It gives 4 to 24. Type each face, as in 4 4 4 4, or .* as in =16"),
        ('roll("2d{0,0,2,5}")', ["1"], "A d{0,0,2,5} shows 0, 2 or 5, not 1. Type each face, as in 2 2"),
        ('roll("(d20+5)>=15")', ["=17"], r"It gives 0 to 1. .* or 1 if \(1d20\+5\)>=15 holds and 0 if not"),
        ('roll("4d6")', ["=3"], "cannot give 3"),
        ('roll("4d6")', ["=x"], "whole number"),
        ('roll("4d6")', ["3", "11"], "not 11"),
        ('roll("2d6*2")', ["=9"], "cannot give 9. Type"),
        ('roll("d6+2")', ["7"], "not 7. .* as in =6"),
        ('roll("d6", times=8, count=5)', ["7"], "not 7. .* how many count"),
        ('roll_each("2d6")[0]', ["=9"], "a total will not do"),
        ('roll_each("2d6")[0]', ["9"], r"not 9. Type each face, as in 4 4\."),
    ],
)
def test_a_total_that_is_impossible_or_in_doubt_is_refused(at_damage, rolled, answers, message):
    fight = at_damage(rolled)
    for given in answers[:-1]:
        fight.answer(given)
    asked = fight.question
    with pytest.raises(QuintainError, match=message):
        fight.answer(answers[-1])
    assert fight.question == asked


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("odo", ["Brother Odo"]),
        ("od", ["Brother Odo", "Odovacar"]),
        ("ZOE", ["Zoë"]),
        ("zoe\u0308", ["Zoë"]),
        ("boss", ["Goblin Boss"]),
        ("b", ["Brother Odo", "Goblin Boss"]),
        ("warrior", ["Goblin Warrior 1", "Goblin Warrior 12"]),
        ("g1", ["Goblin Warrior 1"]),
        ("12", ["Goblin Warrior 12"]),
        ("luc", ["Jean-Luc"]),
        ("明", ["李 明"]),
        ("oss", []),
        ("?", []),
        ("", []),
    ],
)
def test_who_is_meant(typed, meant):
    assert [NAMES[at] for at in fighters_meant(typed, NAMES)] == meant


def test_a_target_is_named_by_any_word_and_cannot_be_pinned(tmp_path):
    fight = play(write_brawl(tmp_path), "Ann: Club", ["Big Thug: Club", "Big Boss: Club"], dice="ask", first="a")
    fight.answer("attack")
    with pytest.raises(QuintainError, match="could be Big Thug or Big Boss"):
        fight.answer("big")
    with pytest.raises(QuintainError, match=r"picked anew for each attack.*take Big Thug with Enter.*auto Ann"):
        fight.always()
    for given in ("boss", 15, 3):
        fight.answer(given)
    assert [one.pools["health"].now for one in fight.fighters] == [10, 10, 7]
