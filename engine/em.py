"""The two steps of EM for a Gaussian mixture (ESL 8.5). Points are columns: x is (p, n), γ is (k, n).

What usually runs is `em_shortcut`, which tests hold equal to `e_step` and `m_step`. These take over when a
component is narrow or light, or the columns are many.
"""

from typing import NamedTuple

import numpy as np

from .densities import log_gaussians, softmax
from .run import Array


class Parameters(NamedTuple):
    weights: Array  # π, (k,)
    means: Array  # μ, (k, p)
    covariances: Array  # Σ, (k, p, p)


def log_joint(x: Array, theta: Parameters) -> Array:
    """log πⱼgⱼ(xᵢ), (k, n)."""
    return np.asarray(np.log(theta.weights)[:, None] + log_gaussians(x, theta.means, theta.covariances))


def e_step(x: Array, theta: Parameters) -> tuple[Array, float]:
    """γⱼᵢ = πⱼgⱼ(xᵢ) / Σₗ πₗgₗ(xᵢ), and the log-likelihood: the sum of the logs of those denominators."""
    gamma, log_density = softmax(log_joint(x, theta))
    return gamma, float(log_density.sum())


def m_step(x: Array, gamma: Array) -> Parameters:
    """Each component's γ-weighted share, mean and covariance."""
    totals = gamma.sum(axis=1)
    shares = gamma / totals[:, None]
    means = shares @ x.T
    covariances = np.empty((len(means), len(x), len(x)))
    for j, mean in enumerate(means):
        deviations = x - mean[:, None]
        covariances[j] = (shares[j] * deviations) @ deviations.T
    return Parameters(totals / x.shape[1], means, covariances)
