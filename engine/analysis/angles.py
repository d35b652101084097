"""The maximal margin by hand: the widest empty band at one angle after another."""

from typing import NamedTuple

import numpy as np

from ..run import Array
from .margin import empty_bands, sweep


class Sweep(NamedTuple):
    directions: Array  # (m, 2) unit vectors
    angles: Array  # in degrees, with no jump at ±180°
    low: Array  # the ends of the empty band along each direction
    high: Array


def swept_bands(x: Array, y: Array, best_normal: Array, count: int) -> Sweep:
    """`count` directions about the best one, and then that one."""
    best = best_normal / np.hypot(*best_normal)
    directions = np.vstack([sweep(x, y, best, count), best])
    angles = np.degrees(np.arctan2(directions[:, 1], directions[:, 0]))
    unwrapped = angles[-1] + (angles - angles[-1] + 180) % 360 - 180
    return Sweep(directions, unwrapped, *empty_bands(directions, x, y))
