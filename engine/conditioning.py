"""Centring, whitening and rank tests that do not depend on the data's units.

Inside the solvers points are columns, (p, n), so that numpy's loops run along the long axis.
"""

from dataclasses import dataclass

import numpy as np

from .inputs import LARGEST
from .run import Array

EPS = float(np.finfo(float).eps)
# How far a value may sit from the decimal that was typed, relative to its size, after a little arithmetic.
ROUNDING = 4 * EPS
# A covariance whose narrowest variance is below this share of its columns' cannot be told from a flat one.
FLAT = 1e-13
# Points in one block: its temporaries then stay in the processor's cache.
BLOCK = 8192


def bounded(values: Array, name: str = "x", limit: float = LARGEST) -> Array:
    """`values` unchanged, unless they are so large that the arithmetic would overflow."""
    if values.size and max(values.max(), -values.min()) > limit:
        raise ValueError(f"{name} holds a value beyond ±{limit:g}")
    return values


def blocks(n: int) -> list[slice]:
    return [slice(first, first + BLOCK) for first in range(0, n, BLOCK)]


def centre_columns(points: Array) -> Array:
    """Subtracts the mean from (p, n) points in place, and returns it."""
    # Averaging offsets from one point is exact for a constant, and keeps a timestamp's last digits.
    first = points[:, 0].copy()
    points -= first[:, None]
    mean = first + points.sum(axis=1) / points.shape[1]
    points -= (mean - first)[:, None]
    return np.asarray(mean)


def scatter(points: Array) -> Array:
    """Σ xᵢxᵢᵀ over (p, n) points."""
    # For a few long rows, dot products beat the matrix product several times over.
    return np.asarray(np.vecdot(points[:, None], points) if len(points) <= 4 else points @ points.T)


def rounding_of(size: Array) -> Array:
    """The spread that rounding alone gives to values of this size."""
    return np.asarray(ROUNDING * np.abs(size) + 1 / LARGEST)


def flat_ones(covariances: Array, size: Array) -> list[int]:
    """Which of (k, p, p) covariances have a direction with no more spread than rounding explains.

    `size` (p,) is how large the raw values of each column are.
    """
    p = covariances.shape[-1]
    identity = np.eye(p)
    beyond_rounding = covariances - identity * (FLAT * covariances + p * rounding_of(size) ** 2)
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
        slopes = beta[..., 1:] @ self.matrix
        return np.concatenate([beta[..., :1] - (slopes @ self.centre)[..., None], slopes], axis=-1)

    def from_raw(self, slopes: Array, at_centre: Array) -> Array:
        """Rows of (intercept, slopes) on z, given the slopes on x and the values at the centre."""
        # Each column's unit is divided out first, so that pivoting does not compare metres with years.
        unit = np.abs(self.matrix).max(axis=0)
        return np.column_stack([at_centre, np.linalg.solve((self.matrix / unit).T, (slopes / unit).T).T])


def whiten(x: Array) -> Whitened | None:
    """None if the n > p points lie on a line (or any flat), as far as their rounding lets one tell."""
    n, p = x.shape
    design = np.empty((p + 1, n))
    design[0], design[1:] = 1, x.T
    points = design[1:]
    centre = centre_columns(points)
    covariance = scatter(points) / n
    spread = np.sqrt(covariance.diagonal())
    rounding = rounding_of(np.abs(centre) + spread)
    if (spread <= rounding).any():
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
    noise = float((np.abs(matrix) @ rounding).max())
    if noise >= 1:
        return None
    for block in blocks(n):
        points[:, block] = matrix @ points[:, block]
    return Whitened(design, centre, matrix, noise)
