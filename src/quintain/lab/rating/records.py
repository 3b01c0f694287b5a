"""What a rating gives back. A score is a chance from 0 to 1; a point is a hundredth of that."""

from dataclasses import dataclass

from quintain.lab.caveats import Caveat
from quintain.records import Unpublished


@dataclass(frozen=True)
class Standing:
    """An entrant's place. `score` is against the equilibrium mix, within `margin` at 95%. Twins have one `share`."""

    rank: int
    score: float
    share: float
    margin: float
    loadout: str


@dataclass(frozen=True)
class RatedEntrant(Standing):
    """One entrant. `mean` is its plain mean against all others, and `by_distance` its score from each start alone.

    `budget_gap` is how many points over the budget the price list puts it. `fair_price` is what the game's own prices
    ask for such a score, and `price_gap` how much more than that it is listed at.
    """

    mean: float
    by_distance: dict[int, float]
    by_body: dict[str, float]
    by_loadout: dict[str, float]
    against: dict[str, float]
    rules_of_thumb: tuple[str, ...]
    same_as: tuple[str, ...]
    dominated_by: tuple[str, ...]
    budget_gap: float | None
    price: float | None
    fair_price: float | None
    price_gap: float | None


@dataclass(frozen=True)
class FeatureWorth:
    """What a trait, or a step in a number, adds to a score: the mean, least and most `points`, and on each entrant.

    Those cover the entrants on which it came into play, out of the `tried`. With none, its `status` is "unused".
    `damage` is the mean damage an attack that would add as much.
    """

    status: str
    change: str
    tried: int
    points: float | None
    low: float | None
    high: float | None
    margin: float | None
    damage: float | None
    on: dict[str, float]


@dataclass(frozen=True)
class PriceList:
    """A price in points for each feature. An entrant's sum is set against `budget`, and is often off by `miss`."""

    prices: dict[str, float]
    budget: float
    miss: float


@dataclass(frozen=True)
class RatingFinding:
    """A finding about the named entrants. `flips` are the bodies on which it does not hold."""

    kind: str
    names: tuple[str, ...]
    text: str
    flips: tuple[str, ...]
    score: Unpublished[float] = 0.0  # of a trap; or of the runner-up against what is too strong


@dataclass(frozen=True)
class RatingMethod:
    """How a rating was got. Fights are counted for one pair from one distance."""

    play: str
    effort: str
    distances: tuple[int, ...]
    bodies: dict[str, str]
    pairs: int
    solved: int
    too_large: int
    screening_fights: int
    close_fights: int
    trial_fights: int
    trial_share: float
    seed: int


@dataclass(frozen=True)
class Rating:
    """A game's entrants, best first (in `weapons`, whatever it calls them), and the worth of what they are made of."""

    game: str
    noun: Unpublished[str]
    weapons: dict[str, RatedEntrant]
    traits: dict[str, FeatureWorth]
    steps: dict[str, FeatureWorth]
    price_list: PriceList | None
    findings: tuple[RatingFinding, ...]
    explained: Unpublished[str | None]
    method: RatingMethod
    notes: tuple[str, ...]
    warnings: tuple[str, ...]
    caveats: Unpublished[tuple[Caveat, ...]]
