"""Whatever the menus for a trait, an ability or a claim offer is a rule that the game takes."""

import tomllib
from fractions import Fraction
from itertools import cycle

import pytest

from quintain import check, new, odds
from quintain.errors import QuintainError
from quintain.packs.editing.claim_builder import ClaimPlan, build_claim, claim_figures
from quintain.packs.editing.trait_builder import (
    COMPARISONS,
    TraitPlan,
    TraitTest,
    build_trait,
    effects_at,
    subjects_at,
    trait_bearers,
    trait_points,
    with_entry,
)
from quintain.packs.files import bundled_names
from quintain.packs.game import load_game


def every_test(game, point):
    for key, subject in subjects_at(game, point).items():
        comparisons = list(COMPARISONS[subject.kind])
        yield TraitTest(key, comparisons[len(key) % len(comparisons)], next(iter(subject.options), "2"))


@pytest.mark.parametrize("name", [*bundled_names(), "pool"])
def test_every_test_and_effect_at_every_moment_loads(name, tmp_path):
    game = load_game(name if name in bundled_names() else new(tmp_path / name, template=name).folder)
    pack = game.pack
    for point, is_ability in zip(trait_points(game), cycle([False, True])):
        tests, effects = list(every_test(game, point)), [(rule, "2") for rule in effects_at(game, point)]
        bearer = next(iter(trait_bearers(game, is_ability)))
        plan = TraitPlan(f"Made {point}", bearer, point, tests, effects, cost=("", "2") if is_ability else None)
        pack = with_entry(pack, "game.toml", "traits", *tomllib.loads(build_trait(game, plan).text)["traits"].popitem())
    assert len(load_game(pack).spec.traits) == len(game.spec.traits) + len(trait_points(game)) > len(game.spec.traits)


@pytest.mark.parametrize(
    ("picks", "attacker", "target", "attacks", "mean", "sentence"),
    [
        (
            {"bearer": "used", "effects": [("damage += N", "1d4")], "rows": ["Club"], "takes_amount": True},
            *("Club", "Dummy", 1, Fraction(6, 2)),
            "At “hit”: add its dice to the damage.",
        ),
        (
            {"bearer": "defender own", "tests": [TraitTest("foe.wary", "no", "")], "rows": ["Dummy"]},
            *("Club", "Dummy", 1, Fraction(5, 4)),
            "At “hit”, if “the target's wary” is not so: take 1 off the damage.",
        ),
        (
            {"bearer": "attacker own", "effects": [("damage += N", "8")], "cost": ("", "1")},
            *("Club, Made", "Dummy, health=99", 2, Fraction(7, 2) + 8 * Fraction(3, 4)),
            "At “hit”, the attacker may spend its one use to add 8 to the damage.",
        ),
    ],
)
def test_a_trait_does_what_its_sentence_says(scrap, picks, attacker, target, attacks, mean, sentence):
    plan = TraitPlan(**{"name": "Made", "point": "hit", "tests": [], "effects": [("damage -= N", "1")]} | picks)
    built = build_trait(load_game(scrap), plan)
    assert built.sentence == sentence
    assert odds(built.pack, attacker, target, attacks=attacks).measures["damage"].mean == mean


@pytest.mark.parametrize(
    ("picks", "message"),
    [
        ({"name": "brutal"}, "already"),
        ({"name": "2 hands"}, "starts with a letter"),
        ({"effects": [("damage += N", "1); hurt(me, 9")]}, "whole number"),
        ({"effects": [("hurt(foe, 99)", "")]}, "cannot be used"),
    ],
)
def test_a_mistake_in_a_trait_is_explained(scrap, picks, message):
    plan = {"name": "Made", "bearer": "used", "point": "hit", "tests": [], "effects": [("damage += N", "1")]}
    with pytest.raises(QuintainError, match=message):
        build_trait(load_game(scrap), TraitPlan(**plan | picks))


def test_every_figure_makes_a_claim_that_holds_one_way_and_fails_the_other(scrap):
    (scrap / "study.toml").unlink()
    game = load_game(scrap)
    strong, foe = "Axe, weapon.damage=9", 'O\'Hara "Red": Club, health=9'
    for figure in claim_figures(game):
        for comparison in "<>":
            game = load_game(build_claim(game, ClaimPlan(figure, strong, foe, "", comparison, rival="Club")).pack)
    for number in "2.3", "2.4":
        game = load_game(build_claim(game, ClaimPlan("damage", "", "Dummy", "1", "<=", number)).pack)
    verdicts = [claim.holds for claim in check(game).claims.values()]
    assert verdicts == [*[False, True] * 3, True, False, *[False, True] * 2]
