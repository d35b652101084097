"""Losses of the margin m = y·wᵀx, their slopes, and the risk L(w) = Σ l(mᵢ)."""

import math
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from .conditioning import batches
from .inputs import as_finite
from .line_search import logistic_slopes, search_kinks, search_logistic
from .rosenblatt import is_mistake
from .run import Array
from .two_class import ROUNDING, as_rows, as_two_classes, signed_points, weighted_sum


class Loss(StrEnum):
    zero_one = "zero_one"
    perceptron = "perceptron"
    hinge = "hinge"
    logistic = "logistic"
    squared = "squared"


KINKS = {Loss.perceptron: 0.0, Loss.hinge: 1.0}


def loss_values(loss: Loss, margins: ArrayLike) -> Array:
    """l(m) for margins of any shape."""
    return _values(Loss(loss), as_finite(margins, "margins"))


def _values(loss: Loss, m: Array) -> Array:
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
            values = np.square(np.clip(1 - m, -1e150, 1e150))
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
            values = logistic_slopes(w @ signed)
        case Loss.squared:
            values = 2 * (w @ signed - 1)
    return np.asarray(values)


def gentlest_slopes(loss: Loss, w: Array, signed: Array, features: Array) -> Array:
    """As `slopes`, but a point on the kink takes the slope in [−1, 0] that shortens `features @ slopes`."""
    slope = slopes(loss, w, signed)
    free = np.flatnonzero(np.abs(w @ signed - KINKS[loss]) <= 1e-9 * (np.abs(w) @ np.abs(signed)))
    for _ in range(20):
        slope[free] = 0
        wanted = np.linalg.lstsq(features[:, free], -features @ slope)[0]
        slope[free] = wanted.clip(-1, 0)
        excess = np.abs(wanted - slope[free])
        if not excess.any():
            break
        free = free[excess < excess.max()]  # the worst stay at their bound
    return slope


def risks(loss: Loss, coefs: ArrayLike, x: ArrayLike, y: ArrayLike) -> Array:
    """(m,) the risk of each of m lines."""
    loss = Loss(loss)
    signed = signed_points(*as_two_classes(x, y))
    lines = as_rows(coefs, "coefs", len(signed))
    totals, ones = np.empty(len(lines)), np.ones(signed.shape[1])
    for some in batches(len(lines), signed.shape[1]):
        if loss is Loss.zero_one:  # with the perceptron's rule for ties
            totals[some] = is_mistake(lines[some], signed) @ ones
        else:
            totals[some] = _values(loss, lines[some] @ signed) @ ones
    return totals


def rough_risks(loss: Loss, coefs: Array, x: ArrayLike, y: ArrayLike) -> Array:
    """`risks` for a picture: logistic ones come twice as fast, but only to within about 1e-13."""
    if loss is not Loss.logistic:
        return risks(loss, coefs, x, y)
    signed = signed_points(*as_two_classes(x, y))
    totals = np.zeros(len(coefs))
    for some in batches(len(coefs), signed.shape[1]):
        margins = coefs[some] @ signed
        # Logs are slow, so the terms are multiplied first. A thousand numbers up to 2 cannot overflow.
        factors = np.multiply.reduceat(1 + np.exp(-np.abs(margins)), range(0, margins.shape[1], 1000), axis=1)
        totals[some] = np.log(factors).sum(axis=1) - np.minimum(margins, 0).sum(axis=1)
    return totals


def gradient(loss: Loss, coef: ArrayLike, x: ArrayLike, y: ArrayLike, intercept: bool = True) -> Array:
    """(p+1,) ∇L = Σ l′(mᵢ)yᵢ(1, xᵢ). Without an intercept, entry 0 is 0."""
    signed = signed_points(*as_two_classes(x, y))
    signed[0] *= intercept
    return weighted_sum(signed, slopes(Loss(loss), as_finite(coef, "coef", (len(signed),)), signed))


def best_scale_risk(loss: Loss, coef: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """The risk of a line at its best positive scale, or its limit. The perceptron loss takes ‖β‖ = 1."""
    loss = Loss(loss)
    signed = signed_points(*as_two_classes(x, y))
    line = as_finite(coef, "coef", (len(signed),))
    line = line / (math.hypot(*line[1:]) or 1)
    margins = line @ signed
    margins[is_mistake(line, signed) & is_mistake(-line, signed)] = 0
    if loss is Loss.logistic and (margins >= 0).all():
        return math.log(2) * int((margins == 0).sum())
    if loss not in (Loss.zero_one, Loss.perceptron):
        margins *= line_search(loss, np.zeros_like(margins), margins)
    return float(_values(loss, margins).sum())


def line_search(loss: Loss, margins: Array, change: Array) -> float:
    """The η ≥ 0 that minimises Σ l(mᵢ + η·changeᵢ)."""
    size = float(np.abs(change).max(initial=0))
    if size < 1e-200:
        return 0.0
    change = change / size
    change[np.abs(change) < 1e-15] = 0
    match loss:
        case Loss.zero_one:
            return 0.0
        case Loss.perceptron | Loss.hinge:
            return search_kinks(KINKS[loss] - margins, change) / size
        case Loss.logistic:
            return search_logistic(margins, change) / size
        case Loss.squared:
            return max(0.0, float((1 - margins) @ change / (change @ change))) / size
