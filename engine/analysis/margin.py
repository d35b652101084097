"""Measuring bands: the widest in a direction, the widest about a line, and the Kuhn-Tucker check."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..methods.margin import Band, MarginRun, hulls_come_apart, is_separable
from ..numerics.conditioning import batches
from ..numerics.inputs import as_count, as_finite
from ..numerics.tolerances import DECIMAL_ERROR, ROUGHLY_EQUAL, SOLVE_ERROR, TINY
from ..numerics.two_class import as_positive, as_rows, as_two_classes, has_both_classes, middle, signed_points
from ..run import Array

OUTSIDE, ON_EDGE, INSIDE = 0, 1, 2


@dataclass(frozen=True, eq=False)
class KuhnTucker:
    """At the optimum primal = dual and the two residuals are 0."""

    margins: Array  # yᵢf(xᵢ)
    slack: Array  # ξᵢ = max(0, 1 − yᵢf(xᵢ))
    kinds: Array  # OUTSIDE, ON_EDGE or INSIDE
    primal: float
    dual: float
    stationarity: float  # ‖β − Σλᵢyᵢxᵢ‖
    balance: float  # Σλᵢyᵢ


class Walk(NamedTuple):
    """The solver's iterates. The best width lies between `high` − `low` and `distances` at each."""

    pairs: Array  # (T, 2, p) the hull points
    distances: Array
    directions: Array  # (T, p) unit vectors from class 1's hull point to class 0's
    low: Array  # the ends of the empty band along each direction
    high: Array


def walk_of(run: MarginRun, x: ArrayLike, y: ArrayLike) -> Walk:
    pairs = run.approach
    gaps = pairs[:, 0] - pairs[:, 1]
    distances = np.linalg.norm(gaps, axis=1)
    if run.model is None:
        # The last pair coincides, up to rounding.
        gaps[-1], distances[-1] = 0.0, 0.0
    else:
        # β is exact where a difference of near points is not.
        gaps[-1] = run.model.coef[1:]
    directions = gaps / np.maximum(np.linalg.norm(gaps, axis=1, keepdims=True), TINY)
    return Walk(pairs, distances, directions, *empty_bands(directions, x, y))


def empty_bands(directions: ArrayLike, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Along each of m unit directions, where class 1 ends and class 0 begins. The width is high − low."""
    plus, minus = _classes(x, y)
    units = as_rows(directions, "directions", len(plus))
    low, high = np.empty(len(units)), np.empty(len(units))
    for some in batches(len(units), plus.shape[1] + minus.shape[1]):
        low[some] = (units[some] @ minus).max(axis=1)
        high[some] = (units[some] @ plus).min(axis=1)
    return low, high


def sweep(x: ArrayLike, y: ArrayLike, best_normal: ArrayLike, count: int) -> Array:
    """(count, 2) unit directions, anticlockwise across all that have an empty band and a little beyond.

    If `best_normal` has no empty band, they make one whole turn.
    """
    plus, minus = _classes(x, y)
    if len(plus) != 2:
        raise ValueError("a sweep needs points in the plane")
    normal = as_finite(best_normal, "best_normal", (2,))
    if not normal.any():
        raise ValueError("best_normal must not be zero")
    normal = normal / math.hypot(*normal)
    across = np.array([-normal[1], normal[0]])
    first, last = -math.pi, math.pi
    if normal @ _closest_gap(normal, plus, minus) > 0:
        first, last = -_last_angle(normal, -across, plus, minus), _last_angle(normal, across, plus, minus)
        beyond = (last - first) / 12
        first, last = first - beyond, last + beyond
    angles = np.linspace(first, last, as_count(count, "count", 1, 100_000))
    return np.asarray(np.outer(np.cos(angles), normal) + np.outer(np.sin(angles), across))


def _last_angle(normal: Array, across: Array, plus: Array, minus: Array) -> float:
    """How far `normal` can turn before its band closes: turn back until the offending pair is level."""
    angle = math.pi
    for _ in range(100):
        gap = _closest_gap(math.cos(angle) * normal + math.sin(angle) * across, plus, minus)
        level = math.atan2(normal @ gap, -across @ gap)
        if level >= angle:
            break
        angle = level
    return angle


def _closest_gap(direction: Array, plus: Array, minus: Array) -> Array:
    return np.asarray(plus[:, (direction @ plus).argmin()] - minus[:, (direction @ minus).argmax()])


def _classes(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Each class's points, as columns."""
    points, sign = as_two_classes(x, y)
    if not has_both_classes(sign):
        raise ValueError("a band needs points of both classes")
    return points.T.compress(sign > 0, axis=1), points.T.compress(sign < 0, axis=1)


def band_about(coef: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """The width of the widest empty band centred on a line: negative if it errs, and 0 if β = 0."""
    signed = signed_points(*as_two_classes(x, y))
    line = as_finite(coef, "coef", (len(signed),))
    norm = math.hypot(*line[1:])
    return 2 * float((line @ signed).min()) / norm if norm and signed.size else 0.0


def kuhn_tucker(model: Band, x: ArrayLike, y: ArrayLike, cost: float | None = None) -> KuhnTucker:
    """The optimality conditions of a band on its own data: the hard margin's, or with a cost the soft's."""
    points, sign = as_two_classes(x, y)
    beta, multipliers = model.coef[1:], as_finite(model.multipliers, "multipliers", sign.shape)
    margins = sign * model.value(points)
    doubt = ROUGHLY_EQUAL + 2 * DECIMAL_ERROR * (np.abs(points) @ np.abs(beta))
    kinds = np.where(np.abs(margins - 1) <= doubt, ON_EDGE, np.where(margins > 1, OUTSIDE, INSIDE))
    slack = np.where(kinds == INSIDE, 1 - margins, 0.0)
    # Σλᵢyᵢ = 0 lets us centre, without which timestamps would drown Σλᵢyᵢxᵢ in rounding.
    signed = signed_points(points, sign, middle(points))
    sums = signed @ multipliers
    # In a column of huge values, that sum's rounding alone would swamp the dual.
    rounding = SOLVE_ERROR * (np.abs(signed[1:]) @ multipliers)
    dual_beta = np.where(np.abs(sums[1:] - beta) <= rounding, beta, sums[1:])
    primal = beta @ beta / 2
    if cost is not None:
        primal += as_positive(cost, "cost") * slack.sum()
    return KuhnTucker(
        margins,
        slack,
        kinds,
        primal=float(primal),
        dual=float(multipliers.sum() - dual_beta @ dual_beta / 2),
        stationarity=math.hypot(*(beta - sums[1:])),
        balance=float(sums[0]),
    )


def band_contacts(direction: Array, x: Array, y: Array) -> Array:
    """The two rows that stop a band across `direction`: class 0's lowest along it, and class 1's highest."""
    along = x @ direction
    return np.array([np.where(y == 0, along, np.inf).argmin(), np.where(y == 1, along, -np.inf).argmax()])


def hulls_only_touch(x: ArrayLike, y: ArrayLike) -> bool:
    """True when the hulls meet without overlapping: the widest band has width 0."""
    points, sign = as_two_classes(x, y)
    return has_both_classes(sign) and not is_separable(points, sign) and hulls_come_apart(points, sign)
