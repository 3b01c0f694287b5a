"""The three templates: their odds against a count of every face, and whole fights."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from quintain.api.fights import duel, fight
from quintain.api.new import new
from quintain.errors import ForbiddenError
from quintain.importer.templates import TEMPLATES
from quintain.packs.game import load_game
from quintain.packs.review import pack_warnings
from quintain.solvers.attacks import attack_odds

IDLE = "Soldier, action=wait, move=stay"


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("templates")
    return {template: load_game(new(folder / template, template=template).folder) for template in TEMPLATES}


@pytest.fixture(params=TEMPLATES)
def game(request, games):
    return games[request.param]


def damage(game, attacker, target="Soldier", **options):
    return attack_odds(game, attacker, target, **options).measures["damage"]


def hits(game, attacker, **options):
    return float(1 - damage(game, f"{attacker}, weapon.damage=100", **options).chances[0])


def fells(game, attacker, rounds, distance, foe=IDLE):
    return duel(game, f"{attacker}, weapon.damage=100", foe, distance=distance, rounds=rounds, first="a").a


def counted(outcome, *dice):
    counts = Counter(outcome(*faces) for faces in product(*(range(1, sides + 1) for sides in dice)))
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def test_d20(games):
    def outcome(die, first, second):
        return first + second + 3 if die == 20 else first + 3 if die + 2 + 3 >= 14 else 0

    assert damage(games["d20"], "Sword, shield").chances == counted(outcome, 20, 8, 8)
    assert damage(games["d20"], "Sword").chances == counted(outcome, 20, 10, 10)


def test_pool(games):
    def outcome(*faces):
        successes = sum(face >= 5 for face in faces)
        return (6 if successes >= 4 else 3) + successes - 1 - 1 if successes else 0

    assert damage(games["pool"], "Polearm").chances == counted(outcome, 6, 6, 6, 6)


def test_opposed(games):
    def outcome(a, b, c, d, die):
        margin = a + b + 2 + 3 - (c + d + 3)
        return die * (2 if margin >= 8 else 1) + margin // 2 - 1 if margin > 0 else 0

    assert damage(games["opposed"], "Polearm").chances == counted(outcome, 6, 6, 6, 6, 6)


def test_a_template_loads_without_a_warning(game):
    assert not pack_warnings(game)


@pytest.mark.parametrize("distance", [1, 17])
def test_a_shot_is_hindered_next_to_a_foe_and_at_long_range(game, distance):
    assert damage(game, "Bow", distance=distance) == damage(game, "Bow, shaken", distance=5) != damage(game, "Bow")


@pytest.mark.parametrize(
    ("attacker", "distance", "message"),
    [
        ("Bow, shield", 5, "Bow needs both hands"),
        ("Sword, shield, carry=Bow", 1, "Bow needs both hands"),
        ("Sword", 2, "too far"),
        ("Bow, ammo=0", 5, "out of ammunition"),
        ("power=4", 1, "has nothing to fight with"),
    ],
)
def test_what_the_rules_forbid(game, attacker, distance, message):
    with pytest.raises(ForbiddenError, match=message):
        damage(game, attacker, distance=distance)


def test_twins_are_evenly_matched_and_someone_wins(game):
    result = duel(game, "Sword", "Sword", distance=10)
    assert result.a == pytest.approx(result.b) == pytest.approx(0.5)


def test_a_fighter_moves_and_runs_to_close_in(game):
    assert fells(game, "Sword", rounds=1, distance=7) == pytest.approx(hits(game, "Sword"))
    assert fells(game, "Sword", rounds=2, distance=19) == pytest.approx(hits(game, "Sword"))
    assert fells(game, "Sword", rounds=2, distance=20) == 0


def test_ammunition_runs_out(game):
    assert fells(game, "Bow, ammo=2", rounds=9, distance=10) == pytest.approx(1 - (1 - hits(game, "Bow")) ** 2)


def test_a_sidearm_takes_an_action_to_draw(game):
    archer, frail = "Bow, carry=Sword", f"{IDLE}, health=1, armor=0"
    assert duel(game, archer, frail, rounds=1).a == 0
    assert duel(game, archer, frail, rounds=2).a == pytest.approx(hits(game, "Sword"))


def test_a_skirmisher_keeps_away_until_it_has_no_more_room(game):
    def is_hit(archer, rounds):
        return duel(game, f"{archer}, health=1, armor=0", "Sword, health=200, speed=3", distance=4, rounds=rounds).b

    assert is_hit("Bow", rounds=2) > 0
    assert duel(game, "Bow, skirmisher", "Sword, health=200, speed=3", distance=4, rounds=3, first="a").b == 0
    assert is_hit("Bow, skirmisher", rounds=9) > is_hit("Bow, skirmisher", rounds=3)


def test_best_play_does_no_worse_than_the_usual(game):
    fighters = "Bow, carry=Sword, health=6", "Knife, health=6"
    assert (
        duel(game, *fighters, distance=8, rounds=4, best="a").score >= duel(game, *fighters, distance=8, rounds=4).score
    )


def test_a_sampled_duel_agrees_with_the_exact_one(game):
    a, b = "Bow, carry=Sword, skirmisher, ammo=2", "Knife, shield"
    exact = duel(game, a, b, distance=14).a
    assert fight(game, a, b, distance=14, fights=20_000, jobs=1).a.chance == pytest.approx(exact, abs=0.015)


def test_parties_fight_to_the_end(game):
    party = ["2x Sword, shield", "Polearm", "Bow, carry=Knife, ammo=3, skirmisher"]
    result = fight(game, party, party, distance=10, fights=10_000, jobs=1)
    assert (result.a.chance, result.draw.chance) == (pytest.approx(0.5, abs=0.02), 0)
