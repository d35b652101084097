"""The maximal margin (ESL 4.5.2): minimise ½‖β‖² subject to yᵢ(xᵢᵀβ + β₀) ≥ 1.

The widest band lies between the nearest points of the classes' convex hulls. Wolfe's active-set method finds
them: lay the band between two hull points, admit the point furthest inside it, and repeat until none is.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Hyperplane
from ..numerics.conditioning import closer_units
from ..numerics.inputs import LARGEST
from ..numerics.tolerances import EPS, EQUAL, ROUGHLY_EQUAL, ROUNDING
from ..numerics.two_class import as_two_classes, has_both_classes, middle, signed_points
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.nearest_points import ActiveSet, nearest_on_flats

# Columns whose units differ by 1e8 or more can defeat the search. It then tries these ratios between them.
CLOSER_RATIOS = (1e6, 1e3, 1)


def band_between(gap: Array, on_edge: Array) -> Array:
    """(β₀, β) of the band whose edges pass through two hull points, square to the gap between them.

    β = 2·gap/‖gap‖², and β₀ gives the margin 1 to an active point, for which `on_edge` is yᵢ(1, xᵢ).
    """
    line = np.zeros(len(on_edge))
    line[1:] = 2 / gap.dot(gap) * gap
    line[0] = (1 - line.dot(on_edge)) / on_edge[0]
    return line


def furthest_inside(line: Array, signed: Array) -> tuple[int, Array]:
    """The row with the least margin yᵢ(xᵢᵀβ + β₀), and all the margins. `signed` has columns yᵢ(1, xᵢ)."""
    margins = line.dot(signed)
    return int(margins.argmin()), margins


def admit(x: Array, sign: Array, active: ActiveSet, row: int) -> ActiveSet:
    """Add a row, then move towards the nearest pair, dropping each row whose weight reaches zero."""
    rows, weights = [*active.rows, row], [*active.weights, 0.0]
    while min((target := nearest_on_flats(x, sign, rows)).weights) <= 0:
        pairs = list(zip(weights, target.weights, strict=True))
        share, leaving = min(
            (now / (now - then) if now > 0 else 0.0, i) for i, (now, then) in enumerate(pairs) if then <= 0
        )
        weights = [now + share * (then - now) for now, then in pairs]
        del rows[leaving], weights[leaving]
    return target


@dataclass(frozen=True, eq=False)
class Band(Hyperplane):
    """The strip |f(x)| ≤ 1."""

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
    """The widest empty band. `step_limit`: rounding let neither it nor an overlap be proved."""
    points, sign = as_two_classes(x, y)
    if not has_both_classes(sign):
        return MarginRun(Outcome.too_few_points, _columns=points.shape[1])
    outcome, path = _approach(points, sign)
    if outcome is Outcome.step_limit:
        path = [active for active in path if _has_band(active)]
    # Copies of the rows in use, since steps are built later and the caller may change x meanwhile.
    held = [points.take(active.rows, axis=0) for active in path]
    ends = LazySteps(len(path), lambda t: _hull_points(held[t], sign.take(path[t].rows), path[t].weights))

    def band(step: int) -> Band:
        rows, weights, gap = path[step]
        line = band_between(gap, sign[rows[0]] * np.array([1, *held[step][0].tolist()]))
        return Band(line, lambda: 2 / gap.dot(gap) * np.bincount(rows, weights, len(sign)))

    steps = () if outcome is Outcome.not_separable else LazySteps(len(path), band)
    return MarginRun(outcome, steps, ends, points.shape[1])


def is_separable(x: Array, sign: Array) -> bool:
    """Whether some hyperplane has every point strictly on its own side. Needs both classes."""
    return _approach(x, sign)[0] is not Outcome.not_separable


def _approach(x: Array, sign: Array) -> tuple[Outcome, list[ActiveSet]]:
    with np.errstate(all="ignore"):
        outcome, path = _wolfe(x, sign)
        for ratio in CLOSER_RATIOS:
            if outcome is Outcome.step_limit:
                outcome, path = _wolfe_in_units(x, sign, closer_units(x, ratio))
    return outcome, path


def _wolfe_in_units(x: Array, sign: Array, units: Array) -> tuple[Outcome, list[ActiveSet]]:
    """Finds the active rows in other units, then lays and checks their band in the data's own."""
    outcome, scaled = _wolfe(x / units, sign)
    path = [active._replace(gap=active.gap * units) for active in scaled]
    if outcome is not Outcome.converged:
        return outcome, path
    rows, weights, gap = nearest_on_flats(x, sign, path[-1].rows)
    if min(weights) < -ROUNDING:
        return Outcome.step_limit, path
    path[-1] = ActiveSet(rows, [max(weight, 0.0) for weight in weights], gap)
    signed = signed_points(x, sign, middle(x))
    line = band_between(gap, signed[:, rows[0]])
    return _verdict(x, sign, path[-1], line[1:], line.dot(signed)), path


def _wolfe(x: Array, sign: Array) -> tuple[Outcome, list[ActiveSet]]:
    """Bring the hull points together until they meet or can come no nearer."""
    p, signed = x.shape[1], signed_points(x, sign, middle(x))
    first = [int(sign.argmax()), int(sign.argmin())]
    path, seen = [ActiveSet(first, [1.0, 1.0], x[first[0]] - x[first[1]])], set[frozenset[int]]()
    for _ in range(100 + 30 * p):
        active = path[-1]
        if len(active.rows) > p + 1 or math.hypot(*active.gap.tolist()) < 1 / LARGEST:
            break
        line = band_between(active.gap, signed[:, active.rows[0]])
        row, margins = furthest_inside(line, signed)
        if margins[row] > 1 - EQUAL / 10 or row in active.rows or frozenset(active.rows) in seen:
            if (outcome := _verdict(x, sign, active, line[1:], margins)) is not Outcome.step_limit:
                return outcome, path
            break
        seen.add(frozenset(active.rows))
        path.append(admit(x, sign, active, row))
    return Outcome.not_separable if _hull_points_meet(x, sign, path[-1]) else Outcome.step_limit, path


def _verdict(x: Array, sign: Array, active: ActiveSet, beta: Array, margins: Array) -> Outcome:
    """Check the last iterate against the data, so that no rounding inside the solver can decide."""
    doubt = float(np.abs(beta).dot(_blur(x.take(active.rows, axis=0))))
    inside, off_edge = 1 - margins.min(), max(abs(margins.item(row) - 1) for row in active.rows)
    if doubt >= 1:  # the band is no wider than the rounding of the points that hold it
        touch = inside < doubt or _hull_points_meet(x, sign, active)
        return Outcome.not_separable if touch and off_edge <= doubt else Outcome.step_limit
    return Outcome.converged if max(inside, off_edge) < EQUAL + doubt / 100 else Outcome.step_limit


def _hull_points_meet(x: Array, sign: Array, active: ActiveSet) -> bool:
    points = x.take(active.rows, axis=0)
    gap = (sign.take(active.rows) * active.weights) @ (points - points[0])
    return bool((np.abs(gap) <= _blur(points)).all())


def _has_band(active: ActiveSet) -> bool:
    return 1 / LARGEST < math.hypot(*active.gap) < math.inf and math.isfinite(sum(active.weights))


def _blur(points: Array) -> Array:
    """(p,) how far rounding may have moved these points, in each column's own units."""
    ordered = np.sort(points, axis=0)
    ranges = zip(ordered[0].tolist(), ordered[-1].tolist(), strict=True)
    return np.array(
        [ROUNDING * (high - low) + 2 * EPS * max(high, -low) + 1 / LARGEST for low, high in ranges]
    )


def _hull_points(x: Array, sign: Array, weights: ArrayLike) -> Array:
    """(2, p): each class's weighted mean."""
    shares = np.array([sign > 0, sign < 0]) * np.asarray(weights)
    return np.asarray(x[0] + shares.dot(x - x[0]) / shares.sum(axis=1, keepdims=True))


def hulls_come_apart(points: Array, sign: Array) -> bool:
    """Whether the slightest pull along the line between their means parts two hulls that meet."""
    spread = np.ptp(points, axis=0)
    varies = spread > 0
    scaled = (points - points[0])[:, varies] / spread[varies]
    pull = scaled[sign > 0].mean(axis=0) - scaled[sign < 0].mean(axis=0)
    doubt = (_blur(points)[varies] / spread[varies]).max(initial=0)
    if np.abs(pull).max(initial=0) <= doubt:
        return False
    return is_separable(scaled + np.outer(sign, pull) * max(ROUGHLY_EQUAL, 10 * doubt), sign)
