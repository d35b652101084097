"""Gaussian densities and Bayes' theorem, in logs. Classes are rows and points are columns."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..run import Array
from .conditioning import batches, bounded, is_positive_definite
from .inputs import LARGEST, as_finite

LOG_2PI = math.log(2 * math.pi)


def softmax(scores: Array) -> tuple[Array, Array]:
    """For (K, ...) scores: the shares exp(sₖ) / Σ exp(s), and log Σ exp(s), without overflow."""
    largest = scores.max(axis=0)
    shares = scores - largest
    np.exp(shares, out=shares)
    total = shares.sum(axis=0)
    shares /= total
    return shares, largest + np.log(total)


def finite_exp(logs: Array) -> Array:
    return np.asarray(np.exp(np.minimum(logs, 700)))  # exp overflows at 710


def whiteners(covariances: Array) -> Array:
    """For each Σ the triangular W with WᵀW = Σ⁻¹."""
    # An upper triangle is inverted without pivoting, which columns in very different units would mislead.
    return np.linalg.inv(np.linalg.cholesky(covariances).swapaxes(-1, -2)).swapaxes(-1, -2)


def log_gaussians(points: Array, means: Array, covariances: Array) -> Array:
    """(k, n) values of −½ log det 2πΣₖ − ½(x−μₖ)ᵀΣₖ⁻¹(x−μₖ) at (p, n) points."""
    result = np.empty((len(means), points.shape[1]))
    whitener = whiteners(covariances)
    log_dets = len(points) * LOG_2PI - 2 * np.log(whitener.diagonal(axis1=1, axis2=2)).sum(axis=1)
    for some in batches(len(means), points.size):
        z = whitener[some] @ (points - means[some, :, None])
        result[some] = -0.5 * (log_dets[some, None] + np.einsum("kpn,kpn->kn", z, z))
    return result


def as_shares(values: ArrayLike, name: str, count: int | None = None) -> Array:
    """Positive numbers, scaled to sum to 1."""
    shares = bounded(as_finite(values, name, None if count is None else (count,)), name)
    if shares.ndim != 1 or not shares.size or shares.min() <= 0 or not shares.min() / shares.sum():
        raise ValueError(f"{name} must be a list of positive numbers")
    return np.asarray(shares / shares.sum())


def as_gaussians(means: ArrayLike, covariances: ArrayLike, k: int) -> tuple[Array, Array]:
    """(k, p) means and (k, p, p) covariances that are symmetric and positive definite."""
    centres = bounded(as_finite(means, "means"), "means", 2 * LARGEST)
    if centres.ndim != 2 or len(centres) != k or not centres.size:
        raise ValueError(f"means must have shape ({k}, p), not {centres.shape}")
    p = centres.shape[1]
    matrices = bounded(as_finite(covariances, "covariances", (k, p, p)), "covariances", (4 * LARGEST) ** 2)
    variances = matrices.diagonal(axis1=1, axis2=2)
    if variances.min() < LARGEST**-2 or not is_positive_definite(matrices):
        raise ValueError("covariances must be positive definite")
    asymmetry = matrices - matrices.swapaxes(1, 2)
    if (asymmetry**2 > 1e-18 * variances[:, :, None] * variances[:, None, :]).any():
        raise ValueError("covariances must be symmetric")
    return centres.copy(), matrices - asymmetry / 2
