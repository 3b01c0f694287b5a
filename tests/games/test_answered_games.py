"""Games from answers. Each pair of main answers is held to a slow twin of its attack.

With EVERY_PAIR=suite, each pair of all the answers also goes through the suite for all packs, which takes minutes;
with EVERY_PAIR=study, it gets a study.
"""

import os
from itertools import combinations

import pytest
from answered_games import EVERY, MAIN, harm, pairwise_games
from games import test_every_pack as suite

import quintain
from quintain.errors import QuintainError
from quintain.importer.questions import settle
from quintain.importer.writing import game_files
from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game
from quintain.packs.review import our_choices, pack_warnings
from quintain.solvers.attacks import attack_odds

pytestmark = pytest.mark.usefixtures("no_new_processes")
DEPTH = os.environ.get("EVERY_PAIR", "")
GAMES = pairwise_games(EVERY if DEPTH else MAIN)
# A new game has no author and no claims yet, no sidearms, and sample weapons with everyday names.
NOT_YET = ("gives_credit", "_claim", "does_not_name_it", "a_sidearm")


def loaded(given):
    return load_game(Pack((PackLayer("mine", tuple(sorted(game_files("Mine", settle(given), None, {}).items()))),)))


def label(given):
    return " ".join(given.values())


SOAKED = {"roll": "pool", "margin": "net-hits", "armor": "rolled", "protection": "3d6cs>=5"}


@pytest.mark.parametrize("given", [*GAMES, SOAKED, SOAKED | {"defending": "roll"}], ids=label)
def test_it_loads_with_no_warning_and_attacks_as_its_twin_does(given):
    game = loaded(given)
    assert pack_warnings(game) == []
    assert all(choice.text for choice in our_choices(game))
    odds = attack_odds(game, "Polearm, weapon.damage=d4+1", "")
    assert odds.measures["damage"].chances == harm(settle(given), sides=4)


def test_a_pair_of_main_answers_is_in_some_game_or_else_is_refused():
    games = pairwise_games(MAIN)
    covered = {frozenset(pair) for game in games for pair in combinations(game.items(), 2)}
    answers = sorted({answer for game in games for answer in game.items()})
    assert len(answers) == 40
    for pair in combinations(answers, 2):
        if pair[0][0] != pair[1][0] and frozenset(pair) not in covered:
            is_implied = set(pair) <= {("roll", "none"), ("margin", "nothing"), ("critical", "none")}
            if not is_implied:
                with pytest.raises(QuintainError, match="does not go with the rest"):
                    settle(dict(pair))


SMALL = {"health": "5", "injuries": "3"}
RICH = {"roll": "pool", "harm": "stamina", "zero": "dying", "actions": "2", "repeats": "1", "abilities": "mana"}


@pytest.mark.parametrize("given", GAMES if DEPTH == "suite" else [RICH | SMALL], ids=label)
def test_it_passes_the_suite_for_all_packs(given):
    game = loaded(given)
    left_out = NOT_YET
    if given.get("first") == "players":
        left_out = (*NOT_YET, "mirror_match")
        assert quintain.duel(game, "Knife", "Knife").score == pytest.approx(
            1 - quintain.duel(game, "Knife", "Knife", first="b").score
        )
    for name, test in vars(suite).items():
        if name.startswith("test_") and not any(words in name for words in left_out):
            test(game)


@pytest.mark.skipif(DEPTH != "study", reason="A study takes a minute.")
@pytest.mark.parametrize("given", GAMES, ids=label)
def test_it_gets_a_study(given, tmp_path):
    assert quintain.study(loaded(given), out=tmp_path / "study.html").findings
