"""Exact searches along a line, for a loss with one kink and for the logistic loss.

Along the line, point i has the margin mᵢ + η·changeᵢ. The largest |changeᵢ| is 1.
"""

import math

import numpy as np
from scipy.special import expit

from ..numerics.tolerances import LAST_STEP, ROUNDING, TINY
from ..run import Array


def search_kinks(shortfall: Array, change: Array) -> float:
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
    # A point that barely moves has its kink so far off that going halfway would lose w to rounding.
    high = min(float(kinks[first + 1]), low + 1e3 * (float(np.abs(shortfall).max()) or math.inf))
    return (low + max(0.0, high)) / 2


def search_logistic(margins: Array, change: Array) -> float:
    """Newton's method on η, kept inside a bracket of the minimum."""
    # Not brentq: the descent page's first paint needs this, and scipy.optimize is kept off that.
    stride = max(1.0, float(np.abs(margins).max()))
    if change.min() >= 0:  # the risk falls for ever
        return stride
    low, high, eta, squares = 0.0, math.inf, 0.0, change * change
    for _ in range(100):
        slope = -expit(-margins - eta * change)
        first, second = float(slope @ change), -float((slope + slope * slope) @ squares)
        low, high = (eta, high) if first < 0 else (low, eta)
        newton = eta - first / second if second > TINY else math.inf
        if abs(newton - eta) <= LAST_STEP * min(1, eta) and low <= newton <= high:
            return newton
        if high - low <= ROUNDING * low or high == 0:
            break
        reach = 4 * low + stride
        eta = newton if low < newton < min(high, reach) else min((low + high) / 2, reach)
    return low
