"""A fixed step size that gets descent to the minimum while someone is still watching."""

import numpy as np

from .descent import safe_rate
from .line_search import logistic_slopes
from .losses import Loss, line_search, loss_values
from .run import Array
from .two_class import as_two_classes, signed_points

FACTORS = (5, 2)


def brisk_rate(loss: Loss, x: Array, y: Array, start: Array, intercept: bool, batch: bool) -> float:
    """`safe_rate`, or for the logistic risk a few times that, where the risk is flat enough to bear it.

    The safe rate allows for the curvature at w = 0. Near the minimum most points are far from the line
    and add none, so steps of that size crawl there.
    """
    safe = safe_rate(loss, x, intercept, batch)
    if loss is not Loss.logistic or not batch:
        return safe
    signed = signed_points(*as_two_classes(x, y))
    signed[0] *= intercept
    curvature = _curvature_near_minimum(signed)
    margins = start @ signed
    change = -(signed @ logistic_slopes(margins)) @ signed

    def first_step_descends(rate: float) -> bool:
        return bool(loss_values(loss, margins + rate * change).sum() < loss_values(loss, margins).sum())

    rates = (float(f"{factor * safe:.2g}") for factor in FACTORS)
    return next((rate for rate in rates if rate * curvature < 1.2 and first_step_descends(rate)), safe)


def _curvature_near_minimum(signed: Array) -> float:
    """The Hessian's largest eigenvalue at the least-squares line, taken at its best scale."""
    margins = np.linalg.lstsq(signed.T, np.ones(signed.shape[1]))[0] @ signed
    wrong = -logistic_slopes(margins * line_search(Loss.logistic, np.zeros_like(margins), margins))
    return float(np.linalg.eigvalsh(signed * (wrong * (1 - wrong)) @ signed.T)[-1])
