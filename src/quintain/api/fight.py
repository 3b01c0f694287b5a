from collections.abc import Iterable

from quintain.engine.cast import Terms
from quintain.engine.fighters import prepare
from quintain.lab.parties import Fight, Group, Sampling, Sizing, fight_parties
from quintain.lab.varying import Variation, Varied, each_variation
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_counts


def fight(
    game: GameLike,
    a: str | Iterable[str],
    b: str | Iterable[str],
    *,
    distance: int = 1,
    frontage: int = 3,
    first: str | None = None,
    rounds: int = 100,
    play: str = "usual",
    effort: str = "quick",
    fights: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    rule: Settings = (),
    set: Settings = (),
    vary: Settings = (),
) -> Fight | Sizing | Varied[Fight | Sizing]:
    """How one party does against another, sampled. With a range of counts, such as "1..8x Cudgel", a fight for each."""
    loaded = load_game(game, rule, set)
    parties = {"a": read_counts(a, loaded), "b": read_counts(b, loaded)}

    def ask(way: Variation) -> Fight | Sizing:
        numbers = {"distance": distance, "frontage": frontage, "rounds": rounds} | way.numbers
        groups = [
            Group(side, counts, prepare(way.game, (text, way.words[letter])))
            for side, letter in enumerate(parties)
            for counts, text in parties[letter]
        ]
        terms = Terms(numbers["distance"], first, numbers["rounds"], numbers["frontage"])
        return fight_parties(way.game, groups, terms, Sampling(fights, seed, jobs, play, effort))

    return each_variation(loaded, vary, ("a", "b"), ("distance", "frontage", "rounds"), ask)
