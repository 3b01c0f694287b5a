"""Each form of notation as a pack's dice column: in the odds of an attack, and in a fight at the table."""

from fractions import Fraction

import pytest
from brawl import FILES
from support import write_pack

from quintain.api.attacks import odds
from quintain.api.dice import dice
from quintain.api.play import play

RULES = FILES["fight.rules"].replace('roll(me.weapon.damage, "damage")', 'roll(me.weapon.damage, "damage", times=2)')


@pytest.mark.parametrize(
    ("cell", "doubled"),
    [
        ("2d4!!kh", "4d4!!kh"),
        ("max(1, d4-2)", "max(1, 2d4-2)"),
        ("{d6, d4!, 5}dl", "{2d6, 2d4!, 5}dl"),
        ("2d10cs>=7df1+4", "4d10cs>=7df1+4"),
        ("d{0,0,1,3}", "2d{0,0,1,3}"),
        ("(d6)>(d4)", "(2d6)>(2d4)"),
    ],
)
def test_a_dice_column_takes_it(tmp_path, cell, doubled):
    files = FILES | {"weapons.csv": f'name,damage\nClub,"{cell}"\n', "fight.rules": RULES}
    pack = write_pack(tmp_path / "brawl", files)
    hits = Fraction(11, 20)
    assert odds(pack, "Club", "Club, health=99").measures["damage"].mean == hits * dice(doubled).mean

    fight = play(pack, "Ann: Club", "Bob: Club", dice="auto", auto="both", seed=1)
    assert any(f"rolls {dice(doubled).expression} (damage)" in event.text for event in fight.log)
    assert play(resume=fight.path).log == fight.log
