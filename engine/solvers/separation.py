"""Whether linear scores can separate the classes, decided by linear programming.

A rule's margins are its score for each point's own class less its score for each other class. If some rule
makes them all positive, the classes are separable. If some rule makes none negative and some positive, they
are quasi-separable. Otherwise the logistic likelihood has a maximum (Albert and Anderson, 1984).
"""

import numpy as np

from ..numerics.tolerances import COARSEST_MARGIN, DECIMAL_ERROR, DRIFT, FINEST_MARGIN
from ..run import Array, Outcome

# HiGHS has absolute tolerances, so the constraints are scaled until FINEST_MARGIN exceeds them.
MAGNIFY = 1e4
ROWS_A_ROUND = 200
MOST_ROUNDS = 50


def separation(x: Array, codes: Array, k: int) -> Outcome:
    """`separable`, `quasi_separable` or `not_separable`, for points of full rank."""
    rays, tolerance = _as_rays(x)
    # Any rule may be scaled up until it meets the bounds of ±1, unless overlap holds it near zero.
    if np.abs(_best_rule(rays, codes, k, slack=tolerance)).max() < 0.5:
        return Outcome.not_separable
    strict = _margins(_best_rule(rays, codes, k, slack=None), rays, codes).min() > tolerance
    return Outcome.separable if strict else Outcome.quasi_separable


def _as_rays(x: Array) -> tuple[Array, float]:
    """The rows (1, xᵢ) in well-spread coordinates, and how far rounding may have moved them.

    Medians and rows of unit length keep a far outlier from squeezing the other points together.
    Neither changes the sign of any margin.
    """
    offsets = x - np.quantile(x, 0.5, axis=0, method="lower")
    spread = np.array([_typical(distances) for distances in np.abs(offsets).T])
    rows = np.column_stack([np.ones(len(x)), offsets / spread])
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    rays, widths, axes = np.linalg.svd(rows / lengths, full_matrices=False)
    rounding = DECIMAL_ERROR * (np.abs(x) / spread / lengths).max(axis=0)
    noise = (np.abs(axes[:, 1:]) @ rounding / np.maximum(widths, DECIMAL_ERROR)).sum() * len(x) ** 0.5
    return rays * len(x) ** 0.5, float(np.clip(noise, FINEST_MARGIN, COARSEST_MARGIN))


def _typical(distances: Array) -> float:
    """The median of the distances that are more than rounding."""
    return float(np.quantile(distances[distances >= DRIFT * distances.max()], 0.5, method="lower"))


def _margins(rule: Array, rays: Array, codes: Array) -> Array:
    """(n, K), with infinity in the place of each point's own class."""
    scores = rays @ rule.T
    own = np.arange(len(codes)), codes
    margins = scores[own][:, None] - scores
    margins[own] = np.inf
    return np.asarray(margins)


def _best_rule(rays: Array, codes: Array, k: int, slack: float | None) -> Array:
    """The (K, p+1) rule within ±1 with the largest total margin and none below −slack.

    With no slack given, it is the one whose smallest margin is largest. Few margins ever bind, so the
    program starts with none and takes in the worst offenders, round by round.
    """
    from scipy.optimize import linprog  # takes 0.4 s to import

    contrasts = np.eye(k)[:, :-1]
    total = (k * contrasts[codes] - 1).T @ rays / len(rays)
    # The unknowns are the rule's first K−1 rows and a floor under the margins.
    objective = np.append(0 * total, MAGNIFY) if slack is None else np.append(total, 0)
    bounds = [(-1.0, 1.0)] * total.size + [(0.0, 1.0) if slack is None else (-slack, -slack)]
    constraints = np.zeros((0, total.size + 1))
    taken = np.zeros((len(rays), k), dtype=bool)
    rule = np.zeros((k, rays.shape[1]))
    for _ in range(MOST_ROUNDS):
        solution = linprog(-objective, MAGNIFY * constraints, np.zeros(len(constraints)), bounds=bounds).x
        if solution is None:
            break
        rule[:-1] = solution[:-1].reshape(total.shape)
        shortfall = np.where(taken, -np.inf, solution[-1] - _margins(rule, rays, codes)).ravel()
        if shortfall.max() <= FINEST_MARGIN / 10:
            return rule
        count = min(ROWS_A_ROUND, len(shortfall) - 1)
        worst = np.argpartition(-shortfall, count)[:count]
        points, rivals = np.divmod(worst[np.isfinite(shortfall[worst])], k)
        taken[points, rivals] = True
        rows = (contrasts[rivals] - contrasts[codes[points]])[:, :, None] * rays[points, None]
        constraints = np.vstack([constraints, np.c_[rows.reshape(len(points), -1), np.ones(len(points))]])
    return np.zeros_like(rule)  # no separating rule was found
