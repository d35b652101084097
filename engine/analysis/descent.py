"""The risk and its gradient at any line, and where the risk was heading when a descent ran out of steps."""

from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from ..methods import descent
from ..methods.losses import Loss, loss_values, slopes
from ..methods.perceptron import is_mistake
from ..numerics.conditioning import batches
from ..numerics.inputs import as_finite
from ..numerics.tolerances import ROUNDING
from ..numerics.two_class import as_rows, as_two_classes, signed_points
from ..run import Array

# Iterates in a row that are compared. Spaced ones could all land on the same side of a zigzag.
WINDOW = 10


class Trend(Enum):
    risen = auto()  # it ends above its start
    falling = auto()
    level = auto()
    hopping = auto()


def risk_trend(loss: Loss, coefs: Array, x: ArrayLike, y: ArrayLike) -> Trend:
    """Judged from the risks of the first iterate, the last few, and a few halfway."""
    recent = risks(loss, coefs[-WINDOW:], x, y)
    rounding = ROUNDING * recent.max()
    if recent[-1] > risks(loss, coefs[:1], x, y)[0] + rounding:
        return Trend.risen
    if np.ptp(recent) <= rounding:
        return Trend.level
    if np.diff(recent).max() <= rounding:
        return Trend.falling
    # One point's step may raise the total risk, although a whole pass lowers it.
    halfway = risks(loss, coefs[: len(coefs) // 2 + 1][-WINDOW:], x, y)
    return Trend.falling if recent.max() < halfway.min() else Trend.hopping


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
            totals[some] = loss_values(loss, lines[some] @ signed) @ ones
    return totals


def gradient(loss: Loss, coef: ArrayLike, x: ArrayLike, y: ArrayLike, intercept: bool = True) -> Array:
    """(p+1,) ∇L = Σ l′(mᵢ)yᵢ(1, xᵢ). Without an intercept, entry 0 is 0."""
    signed = signed_points(*as_two_classes(x, y))
    signed[0] *= intercept
    return descent.gradient(signed, slopes(Loss(loss), as_finite(coef, "coef", (len(signed),)), signed))
