"""What the perceptron, descent and the margins share: y = ±1, and each point as yᵢ(1, xᵢ)."""

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import signs
from ..run import Array
from .inputs import LARGEST, as_finite, as_labelled
from .tolerances import ROUNDING, SUM_ERROR

SIGNS = signs(np.arange(2))


def as_two_classes(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Points, and their labels as ±1."""
    points, codes, _ = as_labelled(x, y, most_classes=2)
    return points, SIGNS.take(codes)


def has_both_classes(sign: Array) -> bool:
    return len(sign) > 0 and bool(sign.min() < sign.max())


def as_start(start: ArrayLike, columns: int) -> Array:
    """A copy of a starting (β₀, β)."""
    return as_finite(start, "start", (columns + 1,), LARGEST).copy()


def as_rows(values: ArrayLike, name: str, columns: int) -> Array:
    """`values` as an (m, columns) array."""
    rows = as_finite(values, name)
    if rows.ndim != 2 or rows.shape[1] != columns:
        raise ValueError(f"{name} must have shape (m, {columns}), not {rows.shape}")
    return rows


def as_positive(value: float, name: str) -> float:
    number = float(as_finite(value, name, ()))
    if not 1 / LARGEST <= number <= LARGEST:
        raise ValueError(f"{name} must be positive, from {1 / LARGEST:g} to {LARGEST:g}")
    return number


def signed_points(x: Array, sign: Array, centre: Array | None = None) -> Array:
    """(p+1, n) with columns yᵢ(1, xᵢ − centre), so that `coef @ signed` is every yᵢf(xᵢ)."""
    signed = np.empty((x.shape[1] + 1, len(x)))
    signed[0] = sign
    signed[1:] = x.T
    if centre is not None:
        signed[1:] -= centre[:, None]
    signed[1:] *= sign
    return signed


def add(w: Array, change: Array) -> Array:
    """w + change. A weight that cancels to within rounding is exactly 0, as it is by hand."""
    total: Array = w + change
    old = w.tolist()
    for j, new in enumerate(total.tolist()):
        if abs(new) <= ROUNDING * abs(old[j]):
            total[j] = 0
    return total


def weighted_sum(signed: Array, weights: Array) -> Array:
    """Σ weightᵢ·yᵢ(1, xᵢ). An entry that cancels to within rounding is exactly 0."""
    total = signed @ weights
    total[np.abs(total) <= SUM_ERROR * (np.abs(signed) @ np.abs(weights))] = 0
    return np.asarray(total)


def middle(x: Array) -> Array:
    """A point among the data, to measure from: the median of a few rows, which an outlier cannot move."""
    sample = np.sort(x[:: len(x) // 16 + 1], axis=0)
    return np.asarray(sample[len(sample) // 2])
