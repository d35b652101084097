"""Where the risk was heading when a descent ran out of steps."""

from enum import Enum, auto

import numpy as np
from numpy.typing import ArrayLike

from .losses import Loss, risks
from .run import Array
from .two_class import ROUNDING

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
