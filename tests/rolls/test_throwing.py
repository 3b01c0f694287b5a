import pytest

from quintain.errors import LimitError
from quintain.rolls.notation import parse_dice
from quintain.rolls.options import RollOptions, describe_roll
from quintain.rolls.throwing import throw


@pytest.mark.parametrize(
    ("text", "handling", "faces", "total", "kept", "shown"),
    [
        ("2d6+d4-1", RollOptions(), [2, 5, 4], 10, (5, 4, 2), "2, 5, 4"),
        ("3dF", RollOptions(), [1, 2, 3], 0, (1, 0, -1), "-1, 0, 1"),
        ("2d6!", RollOptions(), [6, 6, 6, 1, 2], 21, (6, 6, 6, 2, 1), "6!, 6!, 6!, 1, 2"),
        ("3d6!!kh2", RollOptions(), [6, 5, 6, 6, 1, 2], 21, (13, 8), "6!+6!+1, (5), 6!+2"),
        ("d6", RollOptions(times=2, compound=1, worst=1), [6, 6, 6, 1], 7, (7,), "(6!+6), 6!+1"),
        ("{2d6, d8!, 5}kh", RollOptions(), [3, 4, 8, 1], 9, (8, 1), "(3), (4), 8!, 1"),
        ("max(1, d4-2)", RollOptions(), [2], 1, (), "(2)"),
        ("max(1, d4-2)", RollOptions(times=2), [2, 3], 3, (3, 2), "2, 3"),
        ("3d10cs>=7df1", RollOptions(), [1, 7, 1], -1, (7, 1, 1), "1, 7, 1"),
        ("d{5,0,0}", RollOptions(times=2), [2, 3], 5, (5, 0), "0, 5"),
        ("(2d6)>(d12)", RollOptions(), [3, 4, 7], 0, (7, 4, 3), "3, 4, 7"),
        ("2d6rr<3", RollOptions(), [1, 4, 2, 3], 7, (4, 3), "1→2→3, 4"),
        ("3d6", RollOptions(reroll=2, rerolls=1), [2, 1, 5, 1], 8, (5, 2, 1), "2, 1→1, 5"),
        ("2d6", RollOptions(least=3, explode=1), [1, 6, 2], 11, (6, 3, 2), "1→3, 6!, 2"),
        ("d6", RollOptions(times=3, worst=2, count=4), [6, 4, 1], 1, (4, 1), "(6), 4, 1"),
        ("d6+2", RollOptions(times=0), [], 2, (), ""),
    ],
)
def test_scripted_dice(text, handling, faces, total, kept, shown):
    script = iter(faces)
    thrown = throw(parse_dice(text), handling, lambda sides: next(script))
    assert (thrown.total, thrown.kept, thrown.shown) == (total, kept, shown)
    assert list(script) == []


def test_endless_rerolls_are_stopped():
    with pytest.raises(LimitError, match="in one throw"):
        throw(parse_dice("d6rr1"), RollOptions(), lambda sides: 1)


@pytest.mark.parametrize(
    ("text", "handling", "words"),
    [
        ("d8+2", RollOptions(times=2), "2d8+2"),
        ("3d6", RollOptions(reroll=2, rerolls=1, least=2), "3d6, reroll 2 or less (up to 1), each at least 2"),
        ("3d6", RollOptions(reroll=2, rerolls=0, explode=5), "3d6, explode up to 5 times"),
        ("3d6", RollOptions(worst=2, count=5), "3d6, worst 2, count 5 or more"),
        ("d10", RollOptions(times=5, compound=4, best=3), "5d10, compound up to 4 times, best 3"),
        ("(d20+5)>=15", RollOptions(times=2, best=1), "(2d20+5)>=15, best 1"),
        ("4", RollOptions(best=1), "4"),
    ],
)
def test_handling_in_words(text, handling, words):
    assert describe_roll(parse_dice(text), handling) == words
