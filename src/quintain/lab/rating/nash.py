"""Nash averaging (Balduzzi, Tuyls, Perolat and Graepel, "Re-evaluating Evaluation", 2018)."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import null_space
from scipy.optimize import LinearConstraint, linprog, minimize

Matrix = NDArray[np.float64]
_NEGLIGIBLE = 1e-7


def equilibrium(scores: Matrix) -> Matrix:
    """The mix that no row beats; of several, the one with the most entropy. `scores[a, b] + scores[b, a]` is 1.

    >>> equilibrium(np.array([[0.5, 0.9, 0.3], [0.1, 0.5, 0.7], [0.7, 0.3, 0.5]])).round(6).tolist()
    [0.25, 0.25, 0.5]
    """
    edges = np.round(scores - 0.5, 10)
    widest = _widest_equilibrium(edges)
    used = widest > np.maximum(-edges @ widest, _NEGLIGIBLE)
    mix = np.zeros(len(edges))
    mix[used] = _most_even(widest[used], edges[np.ix_(used, used)], edges[np.ix_(~used, used)])
    return np.asarray(mix / mix.sum())


def _widest_equilibrium(edges: Matrix) -> Matrix:
    """One that uses every row that any equilibrium uses: each row is either in it, or loses to it by a margin."""
    count = len(edges)
    unbeaten = np.column_stack([edges, np.zeros(count)])
    used_or_beaten = np.column_stack([edges - np.eye(count), np.ones(count)])
    solution = linprog(
        c=[*[0] * count, -1],
        A_ub=np.vstack([unbeaten, used_or_beaten]),
        b_ub=np.zeros(2 * count),
        A_eq=[[*[1] * count, 0]],
        b_eq=[1],
    )
    return np.asarray(solution.x)[:count]


def _most_even(start: Matrix, among: Matrix, outsiders: Matrix) -> Matrix:
    """Moves from one equilibrium, in the directions that keep it one, to where its entropy is greatest."""
    free = null_space(np.vstack([among, np.ones(len(start))]), rcond=1e-9)
    if not free.size:
        return start

    def negentropy(step: Matrix) -> tuple[float, Matrix]:
        mix = np.maximum(start + free @ step, 1e-300)
        return float(mix @ np.log(mix)), free.T @ np.log(mix)

    bounded = np.vstack([np.eye(len(start)), -outsiders])
    stays = LinearConstraint(bounded @ free, lb=-bounded @ start)
    best = minimize(negentropy, np.zeros(free.shape[1]), jac=True, method="SLSQP", constraints=stays, tol=1e-15)
    return np.asarray(np.maximum(start + free @ best.x, 0))
