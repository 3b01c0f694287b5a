"""What the first release stored. Neither those files nor these answers may ever be edited to fit."""

from fractions import Fraction
from pathlib import Path

import pytest

from quintain import check, duel, odds
from quintain.packs.editing.stored_drafts import draft_path, recover_draft
from quintain.packs.files import read_pack
from quintain.packs.game import load_game
from quintain.packs.game_library import LibraryGame
from quintain.storage import write_whole

STORED = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize(
    ("name", "two_feints", "two_bites", "score"),
    [("pack", "12649/5184", "19/12", 0.6468311946), ("variant", "3493/1296", "7/6", 0.6645221283)],
)
def test_it_opens_whole_and_gives_the_same_answers(name, two_feints, two_bites, score):
    game = STORED / name
    feints = odds(game, "Knife, trained, trick=feint, weapon.aim=2", "Wolf, Coat", attacks=2)
    assert feints.measures["damage"].mean == Fraction(two_feints)
    assert odds(game, "Wolf", "Post").measures["damage"].mean == Fraction(two_bites)
    assert duel(game, "Pole, carry=Knife", "Wolf, resists=edge", distance=4, best="a").score == pytest.approx(score)
    assert check(game).claims["knife-leads"].holds
    assert (len(feints.notes), len(feints.warnings)) == (1, 1)


def test_unsaved_edits_come_back():
    entry = LibraryGame("pack", "pack")
    write_whole(draft_path(entry), (STORED / "draft.json").read_bytes())
    draft = recover_draft(read_pack(STORED / "pack"), entry)
    game = load_game(draft.pack)
    assert (len(draft.past), game.find_row("weapons", "Knife").cells["aim"]) == (4, 3)
    assert [row.name for row in game.tables["weapons"]] == ["Knife", "Torch", "Long Pole"]
