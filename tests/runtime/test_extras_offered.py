import pytest
from small_game import write_yard

from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter


@pytest.mark.parametrize("extra", ["carry=Axe", "ammo=1", "skirmisher"])
def test_an_extra_that_the_rules_never_offer_brings_a_warning(tmp_path, extra):
    (warning,) = make_fighter(load_game(write_yard(tmp_path)), f"Club, {extra}").warnings
    assert warning.startswith(f"{extra.partition('=')[0]} does nothing for Club")


@pytest.mark.parametrize("game", ["delvers-deep", "shattered-wilds", "laurels-and-loot", "d20-srd"])
def test_an_extra_that_they_offer_brings_none(game):
    assert make_fighter(load_game(game), "Dagger, carry=Dagger, ammo=1, skirmisher").warnings == ()
