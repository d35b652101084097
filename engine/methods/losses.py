"""Losses of the margin m = y·wᵀx, their slopes, and the best step along a line."""

from enum import StrEnum

import numpy as np
from scipy.special import expit

from ..numerics.inputs import LARGEST
from ..numerics.tolerances import DECIMAL_ERROR, EQUAL, ROUNDING
from ..run import Array
from ..solvers.line_search import search_kinks, search_logistic
from .perceptron import is_mistake


class Loss(StrEnum):
    zero_one = "zero_one"
    perceptron = "perceptron"
    hinge = "hinge"
    logistic = "logistic"
    squared = "squared"


HUGE = 1e150  # its square is still finite
KINKS = {Loss.perceptron: 0.0, Loss.hinge: 1.0}


def loss_values(loss: Loss, m: Array) -> Array:
    """l(m) for margins of any shape."""
    match loss:
        case Loss.zero_one:
            values = (m <= 0).astype(float)
        case Loss.perceptron:
            values = np.maximum(-m, 0)
        case Loss.hinge:
            values = np.maximum(1 - m, 0)
        case Loss.logistic:  # log(1 + e⁻ᵐ), in a form that cannot overflow
            values = np.log1p(np.exp(-np.abs(m))) - np.minimum(m, 0)
        case Loss.squared:
            values = np.square(np.clip(1 - m, -HUGE, HUGE))
    return np.asarray(values)


def slopes(loss: Loss, w: Array, signed: Array) -> Array:
    """l′(mᵢ) for each point. At its kink the perceptron loss has slope −1, and the hinge 0."""
    match loss:
        case Loss.zero_one:
            values: Array = np.zeros(signed.shape[1])
        case Loss.perceptron:
            values = 0.0 - is_mistake(w, signed)
        case Loss.hinge:
            values = 0.0 - (w @ signed < 1 - ROUNDING)
        case Loss.logistic:
            values = -expit(-(w @ signed))
        case Loss.squared:
            values = 2 * (w @ signed - 1)
    return np.asarray(values)


def gentlest_slopes(loss: Loss, w: Array, signed: Array, features: Array) -> Array:
    """As `slopes`, but a point on the kink takes the slope in [−1, 0] that shortens `features @ slopes`."""
    slope = slopes(loss, w, signed)
    free = np.flatnonzero(np.abs(w @ signed - KINKS[loss]) <= EQUAL * (np.abs(w) @ np.abs(signed)))
    if len(free):
        from scipy.optimize import lsq_linear  # kept off the first paint

        slope[free] = 0
        slope[free] = lsq_linear(features[:, free], -features @ slope, (-1, 0), "bvls", max_iter=20).x
    return slope


def line_search(loss: Loss, margins: Array, change: Array) -> float:
    """The η ≥ 0 that minimises Σ l(mᵢ + η·changeᵢ)."""
    size = float(np.abs(change).max(initial=0))
    if size < LARGEST**-3:
        return 0.0
    change = change / size
    change[np.abs(change) < DECIMAL_ERROR] = 0
    match loss:
        case Loss.zero_one:
            return 0.0
        case Loss.perceptron | Loss.hinge:
            return search_kinks(KINKS[loss] - margins, change) / size
        case Loss.logistic:
            return search_logistic(margins, change) / size
        case Loss.squared:
            return max(0.0, float((1 - margins) @ change / (change @ change))) / size
