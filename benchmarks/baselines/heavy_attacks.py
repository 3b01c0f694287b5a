"""The heaviest single attacks of two games, written by hand in icepool. Each gives the distribution of damage."""

from icepool import Die, d


def both_hands_at_level_20() -> Die:
    """Untitled RPG: dual form and every skill at 20, against Heavy Armor and a Tower Shield."""
    skill = 3 @ d(10)
    hits = 2 @ (skill > skill + 4 @ d(8))
    armor = 4 @ d(8)
    return hits.map(lambda count: (count @ skill + 10 - armor).clip(0, None) if count else 0)


def exploding_smite_at_level_10() -> Die:
    """Laurels and Loot: a specialist's Greatsword, against 3 points of defense."""
    return (10 @ d(12).explode(depth=5) + 2 - 3).clip(0, None)
