"""Losses of the margin m = y·wᵀx, their slopes, and the risk L(w) = Σ l(mᵢ)."""

import math
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_finite
from .rosenblatt import is_mistake
from .run import Array
from .two_class import ROUNDING, as_rows, as_two_classes, batches, signed_points


class Loss(StrEnum):
    zero_one = "zero_one"
    perceptron = "perceptron"
    hinge = "hinge"
    logistic = "logistic"
    squared = "squared"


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
            values = np.zeros(signed.shape[1])
        case Loss.perceptron:
            values = 0.0 - is_mistake(w, signed)
        case Loss.hinge:
            values = 0.0 - (w @ signed < 1 - ROUNDING)
        case Loss.logistic:
            values = logistic_slopes(w @ signed)
        case Loss.squared:
            values = 2 * (w @ signed - 1)
    return np.asarray(values)


def logistic_slopes(m: Array) -> Array:
    return np.asarray(-1 / (1 + np.exp(np.minimum(m, 700))))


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


def gradient(loss: Loss, coef: ArrayLike, x: ArrayLike, y: ArrayLike, intercept: bool = True) -> Array:
    """(p+1,) ∇L = Σ l′(mᵢ)yᵢ(1, xᵢ). Without an intercept, entry 0 is 0."""
    signed = signed_points(*as_two_classes(x, y))
    signed[0] *= intercept
    return np.asarray(signed @ slopes(Loss(loss), as_finite(coef, "coef", (len(signed),)), signed) + 0.0)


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
        case Loss.perceptron:
            return _search_kinks(-margins, change) / size
        case Loss.hinge:
            return _search_kinks(1 - margins, change) / size
        case Loss.logistic:
            return _search_logistic(margins, change) / size
        case Loss.squared:
            return max(0.0, float((1 - margins) @ change / (change @ change))) / size


def _search_kinks(shortfall: Array, change: Array) -> float:
    """Minimise Σ max(0, shortfallᵢ − η·changeᵢ), whose slope rises by |changeᵢ| at each kink.

    A flat minimum gives its midpoint, since its ends leave a point on the line, which jams the descent.
    """
    moving = change != 0
    kinks, change = shortfall[moving] / change[moving], change[moving]
    order = kinks.argsort()
    kinks, rise = kinks[order], np.abs(change[order]).cumsum()
    slope, level = rise - change[change > 0].sum(), ROUNDING * rise[-1]  # the slope after each kink
    if change.max() <= 0:  # the slope starts at 0, before the first kink
        return max(0.0, float(kinks[0]) / 2)
    first = int(slope.searchsorted(-level))
    low = max(0.0, float(kinks[first]))
    if slope[first] > level:
        return low
    if first + 1 == len(kinks):  # flat for ever
        return 2 * low or 1.0
    return (low + max(0.0, float(kinks[first + 1]))) / 2


def _search_logistic(margins: Array, change: Array) -> float:
    """Newton's method on η, kept inside a bracket of the minimum."""
    stride = max(1.0, float(np.abs(margins).max()))
    if change.min() >= 0:  # the risk falls for ever
        return stride
    low, high, eta, squares = 0.0, math.inf, 0.0, change * change
    for _ in range(100):
        slope = logistic_slopes(margins + eta * change)
        first, second = float(slope @ change), -float((slope + slope * slope) @ squares)
        low, high = (eta, high) if first < 0 else (low, eta)
        newton = eta - first / second if second > 1e-300 else math.inf
        if abs(newton - eta) <= 1e-5 * eta and low <= newton <= high:
            return newton
        if high - low <= 1e-12 * low or high == 0:
            break
        reach = 4 * low + stride
        eta = newton if low < newton < min(high, reach) else min((low + high) / 2, reach)
    return eta
