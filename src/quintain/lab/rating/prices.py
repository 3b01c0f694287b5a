"""A price list fitted to the trials and the scores, and what the game's own listed prices ask for a score."""

from collections.abc import Sequence
from math import log, sqrt
from statistics import median

import numpy as np
from scipy.optimize import lsq_linear

from quintain.lab.rating.features import Feature, FeatureValues
from quintain.lab.rating.records import PriceList
from quintain.lab.rating.worth import FeatureTrial

_CERTAIN = 0.005
_SHRINKING = 0.3
_FEWEST_PRICES = 4


def strength(score: float) -> float:
    """Points on a scale on which gains add up: log-odds, sized so that near an even duel a point is a point.

    >>> round(strength(0.51), 2), round(strength(0.05))
    (1.0, -74)
    """
    score = min(max(score, _CERTAIN), 1 - _CERTAIN)
    return 25 * log(score / (1 - score))


def _weight(score: float) -> float:
    """A duel that is all but decided says little about what would change it."""
    return 2 * sqrt(max(score * (1 - score), _CERTAIN))


def fit_prices(
    made_of: Sequence[FeatureValues], scores: Sequence[float], trials: Sequence[FeatureTrial]
) -> tuple[PriceList, list[float]] | None:
    """The list, and each entrant's distance from the budget, which is the middle entrant's total."""
    used = [trial for trial in trials if trial.mattered]
    if not used:
        return None
    priced = {trial.feature for trial in used} | set(_telling_options(made_of))
    features = sorted(priced, key=lambda feature: (feature.change, feature.kind))
    levels = np.array([[one.level(values.get(one)) for one in features] for values in made_of])
    # The last unknown is the strength of an entrant with nothing.
    rows = [[*own, 1] for own in levels] + [[*(one == trial.feature for one in features), 0] for trial in used]
    wanted = [*map(strength, scores), *(strength(one.with_it.score) - strength(one.without.score) for one in used)]
    weights = np.array([*map(_weight, scores), *(_weight((one.with_it.score + one.without.score) / 2) for one in used)])
    # Words cannot be tried one step at a time, so their prices rest on the scores alone, and are pulled toward 0.
    shrunk = np.diag([*(_SHRINKING * (one.kind == "option") for one in features), 0])
    system = np.vstack([np.array(rows, dtype=float) * weights[:, None], shrunk])
    least, most = np.array([*(_bounds(one, used) for one in features), (-np.inf, np.inf)]).T
    fitted = lsq_linear(system, np.concatenate([wanted * weights, np.zeros(len(shrunk))]), (least, most), "bvls").x
    prices = fitted[:-1].round(1)
    sums = (levels @ prices).tolist()
    miss = median(abs(total + fitted[-1] - strength(score)) for total, score in zip(sums, scores, strict=True))
    listed = sorted(zip((one.change for one in features), prices.tolist(), strict=True), key=lambda item: -item[1])
    budget = round(median(sums), 1)
    return PriceList(dict(listed), budget, round(float(miss), 1)), [round(total - budget, 1) for total in sums]


def _bounds(feature: Feature, trials: Sequence[FeatureTrial]) -> tuple[float, float]:
    """What helped in its own trials costs something, even if it is found mostly on weak entrants."""
    gain = sum(one.points for one in trials if one.feature == feature)
    return 0 if gain > 0 else -np.inf, 0 if gain < 0 else np.inf


def _telling_options(made_of: Sequence[FeatureValues]) -> list[Feature]:
    options = {feature for values in made_of for feature in values if feature.kind == "option"}
    return [option for option in options if not all(option in values for values in made_of)]


def fair_prices(listed: Sequence[tuple[float, float]], scores: Sequence[float]) -> list[float] | None:
    """What each score would cost, by the trend of the listed (score, price) pairs; more strength never costs less."""
    known = sorted({(strength(score), log(price)) for score, price in listed if price > 0})
    if len({one for one, _ in known}) < _FEWEST_PRICES:
        return None
    # scipy.stats is slow to load, and many games list no prices.
    from scipy.stats import theilslopes

    strengths, prices = np.array(known).T
    slope = max(0.0, float(theilslopes(prices, strengths).slope))
    base = np.median(prices - slope * strengths)
    return [float(f"{np.exp(base + slope * strength(score)):.3g}") for score in scores]
