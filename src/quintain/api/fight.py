from collections.abc import Iterable

from quintain.engine.cast import USUAL, Terms, leading_side
from quintain.engine.fighters import prepare
from quintain.lab.effort import effort_named, play_named
from quintain.lab.parties.fighting import fight_parties
from quintain.lab.parties.question import Group, Sampling
from quintain.lab.parties.records import Fight, Sizing
from quintain.lab.varying import Variation, Varied, each_variation
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_counts


def fight(
    game: GameLike,
    a: str | Iterable[str],
    b: str | Iterable[str],
    *,
    distance: int = USUAL.distance,
    frontage: int = USUAL.frontage,
    first: str | None = None,
    rounds: int = USUAL.rounds,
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
    sampling = Sampling(fights, seed, jobs, play_named(play, ("usual", "smart")), effort_named(effort))
    loaded = load_game(game, rule, set)
    parties = {"a": read_counts(a, loaded), "b": read_counts(b, loaded)}

    def ask(way: Variation) -> Fight | Sizing:
        numbers = {"distance": distance, "frontage": frontage, "rounds": rounds} | way.numbers
        groups = [
            Group(side, counts, prepare(way.game, (text, way.words[letter])))
            for side, letter in enumerate(parties)
            for counts, text in parties[letter]
        ]
        terms = Terms(numbers["distance"], leading_side(first), numbers["rounds"], numbers["frontage"])
        return fight_parties(way.game, groups, terms, sampling)

    return each_variation(loaded, vary, ("a", "b"), ("distance", "frontage", "rounds"), ask)
