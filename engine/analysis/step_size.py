"""Fixed step sizes: a safe one, and one that reaches the minimum while someone is still watching."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from ..methods.descent import largest_curvature
from ..methods.losses import Loss, line_search, loss_values
from ..numerics.inputs import LARGEST, as_points
from ..numerics.two_class import as_two_classes, signed_points
from ..run import Array

FACTORS = (5, 2)


def safe_rate(loss: Loss, x: ArrayLike, intercept: bool = True, batch: bool = True) -> float:
    """A round fixed step that descends visibly on this data and does not diverge."""
    points = as_points(x)
    signed = signed_points(*as_two_classes(points, np.zeros(len(points))))
    signed[0] *= intercept
    curvature = largest_curvature(signed) if batch else float((signed * signed).sum(axis=0).max(initial=0))
    if curvature < 1 / LARGEST:
        return 1.0
    match Loss(loss):
        case Loss.zero_one | Loss.perceptron:  # no scale of their own: turn the default start a little
            rate = 0.5 / math.sqrt(curvature * len(points)) if batch else 0.3 / math.sqrt(curvature)
        case Loss.hinge:
            rate = (2 if batch else 1) / curvature
        case Loss.logistic:  # batch steps are stable below 8/curvature
            rate = (7 if batch else 2) / curvature
        case Loss.squared:  # and these below 1/curvature
            rate = (0.45 if batch else 0.2) / curvature
    # With room for `brisk_rate` to take a few times as much.
    rate = min(max(rate, 1 / LARGEST), LARGEST / 10)
    power = math.floor(math.log10(rate))
    rounds = (float(f"{digit}e{exponent}") for digit in (1, 2, 5) for exponent in (power - 1, power))
    return max(1 / LARGEST, *(value for value in rounds if value <= rate))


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
    change = signed @ expit(-margins) @ signed

    def first_step_descends(rate: float) -> bool:
        return bool(loss_values(loss, margins + rate * change).sum() < loss_values(loss, margins).sum())

    rates = (float(f"{factor * safe:.2g}") for factor in FACTORS)
    return next((rate for rate in rates if rate * curvature < 1.2 and first_step_descends(rate)), safe)


def _curvature_near_minimum(signed: Array) -> float:
    """The Hessian's largest eigenvalue at the least-squares line, taken at its best scale."""
    margins = np.linalg.lstsq(signed.T, np.ones(signed.shape[1]))[0] @ signed
    wrong = expit(-margins * line_search(Loss.logistic, np.zeros_like(margins), margins))
    return largest_curvature(signed * np.sqrt(wrong * (1 - wrong)))
