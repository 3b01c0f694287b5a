"""A key must change with all that can change a result, and should not change with anything else."""

import pytest
from small_game import FILES, write_yard

from quintain.packs.game import load_game
from quintain.packs.identity import Edit, edits, game_key, rules_key
from quintain.runtime.fighters import make_fighter


@pytest.fixture
def game(tmp_path):
    return load_game(write_yard(tmp_path / "before"))


@pytest.fixture
def edited(tmp_path):
    def edit(file, old, new):
        assert FILES[file].count(old) == 1
        return load_game(write_yard(tmp_path / "after", {file: FILES[file].replace(old, new)}))

    return edit


def keys(game):
    return {
        "game": game_key(game),
        "plain rules": rules_key(game, frozenset()),
        "keen rules": rules_key(game, frozenset({"KEEN"})),
        "axe": make_fighter(game, "Axe").key,
    }


RULES = {"game", "plain rules", "keen rules"}


@pytest.mark.parametrize(
    ("file", "old", "new", "changed", "edit"),
    [
        ("game.toml", 'name = "Yard"', 'name = "Court"', set(), None),
        ("game.toml", 'name = "Yard"', 'name = "Yard"\nabout = "A yard."', set(), None),
        ("attack.rules", 'roll("d6")', "roll( 'd6' )  # to hit", set(), None),
        ("game.toml", "far = 1", "far = 2", {"game"}, Edit("compare.far", "1", "2")),
        ("weapons.csv", "Club,2", "Club,4", {"game"}, Edit("weapons.Club.harm", "2", "4")),
        ("weapons.csv", "Axe,3", "Axe,4", {"game", "axe"}, Edit("weapons.Axe.harm", "3", "4")),
        ("attack.rules", '"d6"', '"d8"', RULES, Edit("one_attack()", "a rule", "rewritten")),
        ("game.toml", "default = 4", "default = 5", {*RULES, "axe"}, Edit("fields.guard.default", "4", "5")),
        (
            "game.toml",
            "+= amount",
            "-= amount",
            {"game", "keen rules"},
            Edit("traits.KEEN.do", "damage += amount", "damage -= amount"),
        ),
    ],
)
def test_an_edit_changes_only_the_keys_that_it_can_matter_to(game, edited, file, old, new, changed, edit):
    after = edited(file, old, new)
    assert {name for name, _ in keys(game).items() ^ keys(after).items()} == changed
    assert list(edits(game, after)) == ([edit] if edit else [])


def test_a_ruling_counts_as_it_is_in_force_however_it_was_set(game, edited, tmp_path):
    by_default = edited("game.toml", 'values = ["hit", "miss"]', 'values = ["hit", "miss"]\ndefault = "miss"')
    by_option = load_game(tmp_path / "before", ["evens=miss"])
    assert keys(by_default) == keys(by_option)
    assert {name for name, _ in keys(game).items() ^ keys(by_option).items()} == RULES
    assert list(edits(game, by_default)) == [Edit("evens", "hit", "miss")]


def test_the_wording_of_a_claim_matters_only_to_readers(game, edited):
    after = edited("study.toml", "The Axe hurts more", "The Axe bites deeper")
    assert list(edits(game, after)) == []
    assert [edit.what for edit in edits(game, after, "readers")] == ["study.toml: claims.axe-beats-club.says"]


def test_a_renamed_row_is_one_gone_and_one_new_but_fights_alike(game, edited):
    after = edited("weapons.csv", "Pick,", "Spike,")
    assert list(edits(game, after)) == [Edit("weapons.Pick", "a row", None), Edit("weapons.Spike", None, "a row")]
    assert make_fighter(game, "Pick").key == make_fighter(after, "Spike").key


def test_fighters_are_the_same_if_they_fight_alike_however_they_are_written(game):
    alike = ["Club", "Ann: club", "guard=4, weapon=Club", "Page, Club"]
    different = ["Club", "Pick", "Club, guard=5", "Club, health=5", "Club, health=5/6"]
    assert len({make_fighter(game, text).key for text in alike}) == 1
    assert len({make_fighter(game, text).key for text in different}) == len(different)
