"""The work that is sent to other processes or machines. Each job carries its game, and gives back plain numbers."""

from quintain.engine.budget import Budget, TooManyPositionsError
from quintain.engine.cast import Terms
from quintain.engine.fighters import prepare, usual_distance
from quintain.engine.scores import PLACES
from quintain.lab.advice.advising import smart_pins
from quintain.lab.duel import duel_cast, duel_score
from quintain.lab.rating.builds import Texts
from quintain.packs.game import Game
from quintain.work.progress import reporting

# One seed for all: two fighters that differ in something that never matters then get the very same fights.
SEED = 0


def learn(job: tuple[Game, Texts, int]) -> Texts:
    """A fighter's rules of thumb. It spars with its own double, so that no other entrant has a say in them."""
    game, texts, near = job
    fighter = prepare(game, texts)
    distance = max(near, usual_distance(game, fighter))
    with reporting(None):
        return smart_pins(game, fighter, fighter, Terms(distance))


def sample(job: tuple[Game, list[tuple[Texts, Texts]], tuple[int, ...], int]) -> list[tuple[list[float], int]]:
    """For each pair, the first one's score from each distance, and a sum that changes if any fight goes otherwise."""
    from quintain.engine.native.sampling import sample_each

    game, pairs, distances, fights = job
    casts = [
        duel_cast(game, *sides, Terms(distance))
        for a, b in pairs
        for distance in distances
        for sides in ((a, b), (b, a))
    ]
    totals = iter(sample_each(casts, fights // 2, SEED))
    results = []
    for _ in pairs:
        seatings = [(next(totals), next(totals)) for _ in distances]
        scores = [round((1 + first.score - second.score) / 2, PLACES) for first, second in seatings]
        results.append((scores, sum(one.rounds + sum(one.health_left) for both in seatings for one in both)))
    return results


def solve(job: tuple[Game, Texts, Texts, int, str | None, int]) -> float | None:
    """The first one's exact score, or None if the duel is too large."""
    game, a, b, distance, best, positions = job
    try:
        with reporting(None):
            return round(duel_score(game, a, b, Terms(distance), best, Budget(positions=positions)), PLACES)
    except TooManyPositionsError:
        return None
