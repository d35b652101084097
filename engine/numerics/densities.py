"""Gaussian densities and Bayes' theorem, in logs. Classes are rows and points are columns."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..run import Array
from .conditioning import batches
from .inputs import LARGEST, as_finite
from .linalg import is_positive_definite, whitener
from .tolerances import EQUAL

LOG_2PI = math.log(2 * math.pi)


def softmax(scores: Array) -> tuple[Array, Array]:
    """For (K, ...) scores: the shares exp(sₖ) / Σ exp(s), and log Σ exp(s), without overflow."""
    # scipy has the two apart, and on 200 points they take seven times as long as this.
    largest = scores.max(axis=0)
    shares = scores - largest
    np.exp(shares, out=shares)
    total = shares.sum(axis=0)
    shares /= total
    return shares, largest + np.log(total)


def finite_exp(logs: Array) -> Array:
    return np.asarray(np.exp(np.minimum(logs, 700)))  # exp overflows at 710


def whiteners(covariances: Array) -> Array:
    return np.array([whitener(covariance) for covariance in covariances])


def log_determinants(w: Array) -> Array:
    """(k, 1) values of log det Σₖ, from its whitener."""
    return np.asarray(-2 * np.log(w.diagonal(axis1=1, axis2=2)).sum(axis=1, keepdims=True))


def squared_distances(points: Array, means: Array, w: Array) -> Array:
    """(k, n) values of (x−μₖ)ᵀΣₖ⁻¹(x−μₖ) at (p, n) points, from Σₖ's whitener."""
    result = np.empty((len(means), points.shape[1]))
    for block in batches(points.shape[1], means.size):
        z = w @ (points[:, block] - means[..., None])
        np.square(z, out=z).sum(axis=1, out=result[:, block])
    return result


def log_gaussians(points: Array, means: Array, covariances: Array) -> Array:
    """(k, n) values of −½ log det 2πΣₖ − ½(x−μₖ)ᵀΣₖ⁻¹(x−μₖ) at (p, n) points."""
    w = whiteners(covariances)
    logs = squared_distances(points, means, w)
    logs += len(points) * LOG_2PI + log_determinants(w)
    logs *= -0.5
    return logs


def as_shares(values: ArrayLike, name: str, count: int | None = None) -> Array:
    """Positive numbers, scaled to sum to 1."""
    shares = as_finite(values, name, None if count is None else (count,), LARGEST)
    if shares.ndim != 1 or not shares.size or shares.min() <= 0 or not shares.min() / shares.sum():
        raise ValueError(f"{name} must be a list of positive numbers")
    return np.asarray(shares / shares.sum())


def as_gaussians(means: ArrayLike, covariances: ArrayLike, k: int) -> tuple[Array, Array]:
    """(k, p) means and (k, p, p) covariances that are symmetric and positive definite."""
    centres = as_finite(means, "means", limit=2 * LARGEST)
    if centres.ndim != 2 or len(centres) != k or not centres.size:
        raise ValueError(f"means must have shape ({k}, p), not {centres.shape}")
    p = centres.shape[1]
    matrices = as_finite(covariances, "covariances", (k, p, p), (4 * LARGEST) ** 2)
    variances = matrices.diagonal(axis1=1, axis2=2)
    if variances.min() < LARGEST**-2 or not all(map(is_positive_definite, matrices)):
        raise ValueError("covariances must be positive definite")
    asymmetry = matrices - matrices.mT
    if (asymmetry**2 > EQUAL**2 * variances[:, :, None] * variances[:, None, :]).any():
        raise ValueError("covariances must be symmetric")
    return centres.copy(), matrices - asymmetry / 2
