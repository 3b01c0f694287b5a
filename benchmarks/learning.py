"""Learnt play against best play, on ten duels over the five games; and how long a large match-up takes to learn."""

from statistics import fmean

from benchmarks.duels import OF_ICEPOOL, baseline
from benchmarks.figures import Figure, at_least, at_most, in_new_process, timed
from quintain import duel, fight

FORMS = "single_form=6, two_handed_form=8, Light Shield"
DUELS = [
    ("delvers-deep", "Battleaxe, Light Armor", "Staff, Light Armor", 1),
    ("delvers-deep", "Longsword, Light Armor", "Warhammer, Medium Armor", 1),
    ("delvers-deep", "Sling, Light Armor", "Mace, Light Armor", 7),
    ("delvers-deep", "Rapier, Light Armor", "Halberd, Light Armor", 1),
    ("shattered-wilds", "Longsword", "Mace, Large Shield", 1),
    ("untitled-rpg", FORMS, "dual_form=8", 1),
    ("untitled-rpg", "single_form=8, dual_form=8, two_handed_form=8", FORMS, 1),
    ("laurels-and-loot", "Longsword, specialized", "Spear, specialized", 5),
    ("d20-srd", "Javelin, ammo=3, carry=Greataxe, hp=30", "Longsword, hp=30", 90),
    ("d20-srd", "Longbow, mastery, carry=Rapier, hp=30", "Maul, mastery, hp=30", 60),
]
THREE = "3x Longsword, Light Armor, health=5"
FOUR = ["Longsword, Medium Armor, shield", "Greataxe, Light Armor", "Spear, Light Armor", "Crossbow, Light Armor"]
SIX = ["4x Handaxe, health=5", "2x Sling, health=5"]


def against_best_play(game, a, b, distance):
    """The share of best play's gain that is kept, and self-play's distance from the exact score."""
    usual, best, both = (duel(game, a, b, distance=distance, best=who).score for who in (None, "a", "both"))
    # Enough fights that the share has a standard error of about 1%.
    fights = max(40_000, int(2_500 / (best - usual) ** 2))
    learnt = fight(game, a, b, distance=distance, play_a="strong", fights=fights).score
    return (learnt - usual) / (best - usual), abs(fight(game, a, b, distance=distance, play="strong").score - both)


def four_against_six():
    return timed(fight, "delvers-deep", FOUR, SIX, distance=4, play="strong", effort="normal")[0]


def strength() -> list[Figure]:
    shares, gaps = zip(*(against_best_play(*one) for one in DUELS), strict=True)
    three = fight("delvers-deep", THREE, THREE, play_a="strong", fights=200_000).a.chance
    return [
        at_least("Best play's gain that learnt play keeps, the mean of ten duels", 100 * fmean(shares), "%", 97),
        at_least("... at worst", 100 * min(shares), "%", 90),
        at_most("Learnt self-play from the exact score, the mean of the same", 100 * fmean(gaps), "points", 1),
        at_least("Three against three, a strong side beats a usual one", 100 * three, "%", 81),
    ]


def speed() -> list[Figure]:
    theirs, ours = baseline()[0], in_new_process(four_against_six)
    return [at_most("Learning and sampling four against six", ours / theirs, OF_ICEPOOL, 0.5)]


ROWS = (strength, speed)
