"""Centring, whitening and rank tests that do not depend on the data's units.

Inside the solvers points are columns, (p, n), so that numpy's loops run along the long axis.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..run import Array
from .inputs import LARGEST, largest, length, smallest

EPS = float(np.finfo(float).eps)
# How far a value may sit from the decimal that was typed, relative to its size, after a little arithmetic.
DECIMAL_ERROR = 4 * EPS
# A covariance whose narrowest variance is below this share of its columns' cannot be told from a flat one.
FLAT = 1e-13
# Points in one block: its temporaries then stay in the processor's cache.
BLOCK = 16_384


def bounded(values: Array, name: str = "x", limit: float = LARGEST) -> Array:
    """`values` unchanged, unless they are so large that the arithmetic would overflow."""
    if length(values) > limit and np.abs(values).max() > limit:
        raise ValueError(f"{name} holds a value beyond ±{limit:g}")
    return values


def blocks(n: int) -> list[slice]:
    return [slice(first, first + BLOCK) for first in range(0, n, BLOCK)]


def batches(count: int, n: int) -> Iterator[slice]:
    """Slices of `count` rows, each so short that n values for each of its rows stay in the cache."""
    size = max(1, 2 * BLOCK // max(n, 1))
    return (slice(first, first + size) for first in range(0, count, size))


def centre_columns(x: Array, out: Array) -> Array:
    """Writes the (n, p) points less their mean into `out`, (p, n), and returns the mean."""
    # Averaging offsets from one point is exact for a constant, and keeps a timestamp's last digits.
    first = x[0]
    out[:] = x.T
    out -= first[:, None]
    mean: Array = first + np.add.reduce(out, axis=1) / len(x)
    out -= (mean - first)[:, None]
    return mean


def outer_sum(a: Array, b: Array) -> Array:
    """Σ aᵢbᵢᵀ over the columns of a and b."""
    # For a few long rows, dot products beat the matrix product several times over.
    few_and_long = len(a) * len(b) <= 36 and a.shape[1] >= 500
    return np.asarray(np.vecdot(a[:, None], b) if few_and_long else a.dot(b.T))


def scatter(points: Array) -> Array:
    """Σ xᵢxᵢᵀ over (p, n) points."""
    return outer_sum(points, points)


def sum_of_logs(values: Array) -> float:
    """Σ log vᵢ for values within 1e±35. Logs are slow, so many values are first multiplied in eights."""
    if len(values) < 1000:
        return float(np.add.reduce(np.log(values)))
    spare = len(values) % 8
    products = np.multiply.reduce(values[spare:].reshape(8, -1))
    return float(np.add.reduce(np.log(products))) + math.log(math.prod(values[:spare].tolist()))


def rounding_of(size: Array) -> Array:
    """The spread that rounding alone gives to values of this size."""
    return np.asarray(DECIMAL_ERROR * np.abs(size) + 1 / LARGEST)


def flat_ones(covariances: Array, size: Array) -> list[int]:
    """Which of (k, p, p) covariances have a direction with no more spread than rounding explains.

    `size` (p,) is how large the raw values of each column are.
    """
    p = covariances.shape[-1]
    beyond_rounding = covariances.copy()
    variances = beyond_rounding.reshape(-1, p * p)[:, :: p + 1]
    variances -= FLAT * variances + p * rounding_of(size) ** 2
    if is_positive_definite(beyond_rounding):
        return []
    return [index for index, matrix in enumerate(beyond_rounding) if not is_positive_definite(matrix)]


def is_positive_definite(matrices: Array) -> bool:
    try:
        np.linalg.cholesky(matrices)
    except np.linalg.LinAlgError:
        return False
    return True


@dataclass(frozen=True, eq=False)
class Whitened:
    """The points as z = W(x − centre), with unit covariance. Linear fits on z map back to x exactly."""

    design: Array  # (p+1, n): a row of ones, then z
    centre: Array  # (p,)
    matrix: Array  # W, (p, p)
    noise: float  # how far the rounding of x can move z

    def to_raw(self, beta: Array) -> Array:
        """Rows of (intercept, slopes) on z as the same on x."""
        coef = beta.astype(float)
        coef[..., 1:] = slopes = beta[..., 1:].dot(self.matrix)
        coef[..., 0] -= slopes.dot(self.centre)
        return coef

    def from_raw(self, slopes: Array, at_centre: Array) -> Array:
        """Rows of (intercept, slopes) on z, given the slopes on x and the values at the centre."""
        # Each column's unit is divided out first, so that pivoting does not compare metres with years.
        unit = np.abs(self.matrix).max(axis=0)
        return np.column_stack([at_centre, np.linalg.solve((self.matrix / unit).T, (slopes / unit).T).T])


def whiten(x: Array) -> Whitened | None:
    """None if the n > p points lie on a line (or any flat), as far as their rounding lets one tell."""
    n, p = x.shape
    design = np.empty((p + 1, n))
    design[0], points = 1, design[1:]
    centre = centre_columns(x, out=points)
    covariance = scatter(points) / n
    spread = np.sqrt(covariance.diagonal())
    rounding = rounding_of(np.abs(centre) + spread)
    if smallest(spread - rounding) <= 0:
        return None
    variances, axes = np.linalg.eigh(covariance / spread / spread[:, None])
    if variances[0] > 1e-6:
        widths = np.sqrt(variances)
    else:
        # Squaring has lost half the digits, so measure thin data on the points themselves.
        axes, widths, _ = np.linalg.svd(points / (spread[:, None] * n**0.5), full_matrices=False)
        if widths.min() < 1e-11:
            return None
    matrix = (axes / widths).T / spread
    noise = largest(np.abs(matrix).dot(rounding))
    if noise >= 1:
        return None
    for block in blocks(n):
        points[:, block] = matrix @ points[:, block]
    return Whitened(design, centre, matrix, noise)
