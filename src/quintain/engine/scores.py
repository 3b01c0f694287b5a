"""What a fight is worth to a side, and how sure a sample of fights is."""

from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)  # the standard errors on each side of a 95% interval
PLACES = 9  # beyond these, a solved chance is noise that would break ties


def score_of(wins: float, draws: float) -> float:
    """A draw counts as half a win."""
    return wins + draws / 2
