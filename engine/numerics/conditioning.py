"""Centring, whitening and rank tests that do not depend on the data's units.

Inside the solvers points are columns, (p, n), so that numpy's loops run along the long axis.
"""

from typing import NamedTuple

import numpy as np

from ..run import Array
from .inputs import LARGEST
from .linalg import eigen, is_positive_definite
from .tolerances import DECIMAL_ERROR, FLAT, SOLVE_ERROR, THIN

# Points in one block: its temporaries then stay in the processor's cache.
BLOCK = 16_384


def blocks(n: int, size: int = BLOCK) -> list[slice]:
    return [slice(first, first + size) for first in range(0, n, size)]


def batches(count: int, n: int) -> list[slice]:
    """Slices of `count` rows, each so short that n values for each of its rows stay in the cache."""
    return blocks(count, max(1, 2 * BLOCK // max(n, 1)))


def outer_sum(a: Array, b: Array) -> Array:
    """Σ aᵢbᵢᵀ over the columns of a and b, or of each matrix in stacks of them."""
    # For a few long rows, dot products beat the matrix product several times over.
    total: Array = np.vecdot(a[..., None, :], b[..., None, :, :])
    return total


def centre_columns(x: Array, out: Array) -> Array:
    """Writes the (n, p) points less their mean into `out`, (p, n), and returns the mean."""
    # Averaging offsets from one point is exact for a constant, and keeps a timestamp's last digits.
    first = x[0]
    np.subtract(x.T, first[:, None], out=out)
    mean: Array = first + out.sum(axis=1) / len(x)
    out -= (mean - first)[:, None]
    return mean


def rounding_of(size: Array) -> Array:
    """The spread that rounding alone gives to values of this size."""
    return np.asarray(DECIMAL_ERROR * size + 1 / LARGEST)


def flat_ones(covariances: Array, rounding: Array) -> list[int]:
    """Which of (k, p, p) covariances have a direction with no more spread than each column's `rounding`."""
    p = len(rounding)
    beyond_rounding = covariances.copy()
    variances = beyond_rounding.reshape(-1, p * p)[:, :: p + 1]
    variances -= FLAT * variances + p * rounding**2
    return [index for index, matrix in enumerate(beyond_rounding) if not is_positive_definite(matrix)]


class Centred(NamedTuple):
    """Points about their mean."""

    points: Array  # (p, n)
    centre: Array
    covariance: Array  # with divisor N
    spread: Array  # each column's standard deviation
    rounding: Array  # how much of that its rounding explains

    @property
    def is_flat(self) -> bool:
        return bool(flat_ones(self.covariance[None], self.rounding))


def centred(x: Array, out: Array) -> Centred:
    centre = centre_columns(x, out) if len(x) else np.zeros(len(out))
    covariance = outer_sum(out, out) / max(len(x), 1)
    spread = np.sqrt(covariance.diagonal())
    return Centred(out, centre, covariance, spread, rounding_of(np.abs(centre) + spread))


class Whitened(NamedTuple):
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
    design[0] = 1
    points, centre, covariance, spread, rounding = centred(x, out=design[1:])
    if (spread <= rounding).any():
        return None
    variances, axes = eigen(covariance / spread / spread[:, None])
    if variances[0] > THIN:
        widths = np.sqrt(variances)
    else:
        # Squaring has lost half the digits, so measure thin data on the points themselves.
        axes, widths, _ = np.linalg.svd(points / (spread[:, None] * n**0.5), full_matrices=False)
        if widths.min() < SOLVE_ERROR:
            return None
    matrix = (axes / widths).T / spread
    noise = float(np.abs(matrix).dot(rounding).max())
    if noise >= 1:
        return None
    for block in blocks(n):
        points[:, block] = matrix @ points[:, block]
    return Whitened(design, centre, matrix, noise)


def closer_units(x: Array, ratio: float) -> Array:
    """(p,) powers of two to divide the columns by, so that none is over `ratio` times as wide as the next."""
    widths = np.ptp(x, axis=0)
    widths[widths == 0] = widths.max()
    order = widths.argsort()
    jumps = np.diff(np.log2(widths[order]), prepend=np.log2(widths.min()))
    return np.asarray(2 ** np.maximum(jumps - np.log2(ratio), 0).round().cumsum()[order.argsort()])
