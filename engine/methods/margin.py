"""The maximal margin: minimise ½‖β‖² subject to yᵢ(xᵢᵀβ + β₀) ≥ 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Hyperplane
from ..numerics.two_class import as_two_classes, has_both_classes
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.nearest_points import Corral, approach_hulls, blur, is_separable


@dataclass(frozen=True, eq=False)
class Band(Hyperplane):
    """The strip |f(x)| ≤ 1.

    `hull_points` (2, p) are each class's mean, weighted by the multipliers.
    """

    hull_points: Array
    _find_multipliers: Callable[[], Array] = field(repr=False)

    @cached_property
    def multipliers(self) -> Array:
        """(n,) the λᵢ."""
        return self._find_multipliers()

    @property
    def width(self) -> float:
        """The whole width, 2/‖β‖."""
        norm = math.hypot(*self.coef[1:])
        return 2 / norm if norm else math.inf


@dataclass(frozen=True, eq=False)
class MarginRun(Run[Band]):
    """Without a band there are no steps, but `approach` still shows the hull points meeting."""

    _hull_points: LazySteps[Array] = field(default=LazySteps(0, np.zeros), repr=False)
    _columns: int = field(default=0, repr=False)

    @cached_property
    def approach(self) -> Array:
        """(T, 2, p): the point in each class's hull at every iterate."""
        return np.reshape(list(self._hull_points), (len(self._hull_points), 2, self._columns))


def fit_max_margin(x: ArrayLike, y: ArrayLike) -> MarginRun:
    """The widest empty band. It lies between the nearest points of the classes' convex hulls."""
    points, sign = as_two_classes(x, y)
    if not has_both_classes(sign):
        return MarginRun(Outcome.too_few_points, _columns=points.shape[1])
    approach = approach_hulls(points, sign)
    corrals = approach.corrals
    if approach.outcome is Outcome.step_limit:
        corrals = [corral for corral in corrals if _has_band(corral)]
    # Copies of the rows in use, since steps are built later and the caller may change x meanwhile.
    held = [points.take(corral.rows, axis=0) for corral in corrals]
    ends = LazySteps(
        len(corrals), lambda t: hull_points(held[t], sign.take(corrals[t].rows), corrals[t].weights)
    )
    bands = LazySteps(len(corrals), lambda t: _band(corrals[t], ends[t], len(sign)))
    steps = () if approach.outcome is Outcome.not_separable else bands
    return MarginRun(approach.outcome, steps, ends, points.shape[1])


def hull_points(x: Array, sign: Array, weights: ArrayLike) -> Array:
    """(2, p): each class's weighted mean."""
    shares = np.array([sign > 0, sign < 0]) * np.asarray(weights)
    return np.asarray(x[0] + shares.dot(x - x[0]) / np.add.reduce(shares, axis=1, keepdims=True))


def _band(corral: Corral, ends: Array, n: int) -> Band:
    """The band whose edges pass through the two hull points, square to the gap between them."""
    scale = 2 / corral.gap.dot(corral.gap)
    beta = scale * corral.gap
    coef = np.array([beta.dot(ends[0] + ends[1]) / -2, *beta.tolist()])
    return Band(coef, ends, lambda: scale * np.bincount(corral.rows, corral.weights, minlength=n))


def _has_band(corral: Corral) -> bool:
    return 1e-70 < math.hypot(*corral.gap) < math.inf and math.isfinite(sum(corral.weights))


def hulls_come_apart(points: Array, sign: Array) -> bool:
    """Whether the slightest pull along the line between their means parts two hulls that meet."""
    spread = np.ptp(points, axis=0)
    varies = spread > 0
    scaled = (points - points[0])[:, varies] / spread[varies]
    pull = scaled[sign > 0].mean(axis=0) - scaled[sign < 0].mean(axis=0)
    doubt = (blur(points)[varies] / spread[varies]).max(initial=0)
    if np.abs(pull).max(initial=0) <= doubt:
        return False
    return is_separable(scaled + np.outer(sign, pull) * max(1e-8, 10 * doubt), sign)
