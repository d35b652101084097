"""EM for a mixture of Gaussians (ESL 8.5). In the rule points are columns: x is (p, n), and γ is (k, n)."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.budget import em_cost, step_budget
from ..numerics.conditioning import Centred, batches, centred, flat_ones, outer_sum
from ..numerics.densities import as_gaussians, as_shares, finite_exp, log_gaussians, softmax
from ..numerics.inputs import as_count, as_finite, as_points
from ..numerics.tolerances import DESERTED, LEAST_GAIN, STILL_GROWING, STILL_NARROWING
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.starting_means import well_apart

MOST_COMPONENTS = 1000


class Parameters(NamedTuple):
    weights: Array  # π, (k,)
    means: Array  # μ, (k, p)
    covariances: Array  # Σ, (k, p, p)


def log_joint(x: Array, theta: Parameters) -> Array:
    """log πⱼgⱼ(xᵢ), (k, n)."""
    logs = log_gaussians(x, theta.means, theta.covariances)
    logs += np.log(theta.weights)[:, None]
    return logs


def e_step(x: Array, theta: Parameters) -> tuple[Array, float]:
    """γⱼᵢ = πⱼgⱼ(xᵢ) / Σₗ πₗgₗ(xᵢ), and the log-likelihood: the sum of the logs of those denominators."""
    gamma, log_density = softmax(log_joint(x, theta))
    return gamma, float(log_density.sum())


def m_step(x: Array, gamma: Array) -> Parameters:
    """πⱼ = Σᵢγⱼᵢ / N, μⱼ = Σᵢγⱼᵢxᵢ / Σᵢγⱼᵢ and Σⱼ = Σᵢγⱼᵢ(xᵢ − μⱼ)(xᵢ − μⱼ)ᵀ / Σᵢγⱼᵢ."""
    totals = gamma.sum(axis=1)
    means = outer_sum(gamma, x) / totals[:, None]
    scatters = np.zeros((len(gamma), len(x), len(x)))
    for block in batches(x.shape[1], means.size):
        deviations = x[:, block] - means[..., None]
        scatters += outer_sum(gamma[:, None, block] * deviations, deviations)
    return Parameters(totals / x.shape[1], means, scatters / totals[:, None, None])


@dataclass(frozen=True, eq=False, init=False)
class Mixture:
    """The density Σ πⱼgⱼ(x). The weights are scaled to sum to 1."""

    weights: Array  # (k,)
    means: Array  # (k, p)
    covariances: Array  # (k, p, p)

    def __init__(self, weights: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        shares = as_shares(weights, "weights")
        centres, matrices = as_gaussians(means, covariances, len(shares))
        vars(self).update(weights=shares, means=centres, covariances=matrices)

    @classmethod
    def fitted(cls, weights: Array, means: Array, covariances: Array) -> Self:
        """For an iterate of EM, which the fit has checked already."""
        model, symmetric = cls.__new__(cls), (covariances + covariances.mT) / 2
        vars(model).update(weights=weights / weights.sum(), means=means, covariances=symmetric)
        return model

    def log_weighted_densities(self, x: ArrayLike) -> Array:
        """(n, k) values of log πⱼgⱼ(x)."""
        return log_joint(*self._operands(x)).T

    def weighted_densities(self, x: ArrayLike) -> Array:
        """(n, k) values of πⱼgⱼ(x). They sum to the mixture's density."""
        return finite_exp(self.log_weighted_densities(x))

    def responsibilities(self, x: ArrayLike) -> Array:
        """γ, (n, k)."""
        return e_step(*self._operands(x))[0].T

    def log_likelihood(self, x: ArrayLike) -> float:
        """The total over the points."""
        return e_step(*self._operands(x))[1]

    def predict(self, x: ArrayLike) -> Array:
        """(n,) the most responsible component."""
        return np.asarray(self.log_weighted_densities(x).argmax(axis=1))

    def _operands(self, x: ArrayLike) -> tuple[Array, Parameters]:
        points = as_points(x, columns=self.means.shape[1])
        return points.T.copy(), Parameters(self.weights, self.means, self.covariances)


@dataclass(frozen=True, eq=False)
class MixtureRun(Run[Mixture]):
    log_likelihoods: Array = field(default_factory=lambda: np.zeros(0))  # (T+1,)
    collapsed_component: int | None = None  # the one that the step after the last would flatten or empty
    identical_start: bool = False  # some components start with one mean and covariance, and so keep them
    deserted: bool = False  # the collapsed component has no share in any point, as opposed to all of a few


def fit_mixture(
    x: ArrayLike,
    k: int,
    *,
    start: Mixture | None = None,
    seed: int = 0,
    max_steps: int | None = None,
    tolerance: float = LEAST_GAIN,
) -> MixtureRun:
    """Plain EM, with no ridge or floor, from `start` or from `starting_mixture(x, k, seed=seed)`.

    It has converged once a step gains less than `tolerance` a point in log L; with 0 it takes every step.
    `max_steps` defaults to 1,000, or fewer on large data.
    """
    points = as_points(x)
    (n, p), k = points.shape, as_count(k, "k", 1, MOST_COMPONENTS)
    budget = step_budget(max_steps, 1000, em_cost(n, p, k))
    if as_finite(tolerance, "tolerance", ()) < 0:
        raise ValueError("tolerance must not be negative")
    first = starting_mixture(points, k, seed=seed) if start is None else start
    if not isinstance(first, Mixture) or first.means.shape != (k, p):
        raise ValueError(f"start must be a Mixture of {k} components in {p} columns")
    if n <= p or not _has_distinct(points, k):
        return MixtureRun(Outcome.too_few_points)
    cloud = centred(points, out=np.empty((p, n)))
    if cloud.is_flat:
        return MixtureRun(Outcome.singular)

    # Identical components are fitted as one, so that rounding cannot part them.
    leaders, groups = _identical_groups(first)
    weights = np.bincount(groups, first.weights)
    theta = Parameters(weights, first.means[leaders] - cloud.centre, first.covariances[leaders])
    with np.errstate(invalid="ignore"):  # a deserted component's mean is 0/0
        path, trace, ending = _iterate(cloud, theta, budget, tolerance * n)
    split = first.weights / weights[groups]

    def model(step: int) -> Mixture:
        if step == 0:
            return first
        shares, means, covariances = (values[groups] for values in path[step])
        return Mixture.fitted(shares * split, means + cloud.centre, covariances)

    component = None if ending.collapsed is None else leaders[ending.collapsed]
    steps = LazySteps(len(path), model)
    return MixtureRun(ending.outcome, steps, np.array(trace), component, len(leaders) < k, ending.deserted)


class _Ending(NamedTuple):
    outcome: Outcome
    collapsed: int | None = None
    deserted: bool = False


def _iterate(
    cloud: Centred, theta: Parameters, budget: int, least_gain: float
) -> tuple[list[Parameters], list[float], _Ending]:
    """E, then M, and again: each iterate, its log L, and how the run ended."""
    path, trace = [], []
    while True:
        gamma, log_likelihood = e_step(cloud.points, theta)
        path.append(theta)
        trace.append(log_likelihood)
        theta = m_step(cloud.points, gamma)
        if min(theta.weights.tolist()) < DESERTED:
            return path, trace, _Ending(Outcome.collapsed, int(theta.weights.argmin()), deserted=True)
        if flat := flat_ones(theta.covariances, cloud.rounding):
            return path, trace, _Ending(Outcome.collapsed, flat[0])
        if _has_converged(trace, path, least_gain):
            return path, trace, _Ending(Outcome.converged)
        if len(path) > budget:
            return path, trace, _Ending(Outcome.step_limit)


def _has_converged(trace: list[float], path: list[Parameters], least_gain: float) -> bool:
    """Whether the last gain is tiny, and not the slow beginning of something larger."""
    if len(trace) < 2 or not abs(gain := trace[-1] - trace[-2]) < least_gain:
        return False
    # On a plateau the gains are tiny but growing.
    if gain > least_gain / 100 and (len(trace) == 2 or gain > trace[-2] - trace[-3]):
        return False
    # A component too light to show in log L may still be on its way in, or on its way to collapse.
    old, new = path[-2:]
    growing = new.weights > (1 + STILL_GROWING) * old.weights
    before, after = np.linalg.slogdet([old.covariances, new.covariances]).logabsdet
    narrowing = after < before - STILL_NARROWING
    return not (growing | narrowing).any()


def _has_distinct(points: Array, k: int) -> bool:
    """Whether at least k of the points differ."""
    if len({tuple(row) for row in points[: 4 * k].tolist()}) >= k:
        return True
    for _ in range(k - 1):
        points = points[(points != points[:1]).any(axis=1)]
    return len(points) > 0


def _identical_groups(start: Mixture) -> tuple[list[int], Array]:
    """The first component of each group with one mean and covariance, and each component's group."""
    shapes = np.column_stack([start.means, start.covariances.reshape(len(start.means), -1)]).tolist()
    firsts = [shapes.index(shape) for shape in shapes]
    leaders = sorted(set(firsts))
    return leaders, np.searchsorted(leaders, firsts)


def starting_mixture(
    x: ArrayLike, k: int, *, seed: int = 0, means: ArrayLike | None = None, variances: ArrayLike | None = None
) -> Mixture:
    """Equal weights, `means` or k data points well apart, and `variances`·I or the overall covariance.

    Data that no mixture fits (none, stacked, or on a line) still gets a start: `fit_mixture` reports on it.
    """
    points = as_points(x)
    k, p = as_count(k, "k", 1, MOST_COMPONENTS), points.shape[1]
    random = np.random.RandomState(as_count(seed, "seed", 0, 2**32 - 1))
    cloud = centred(points, out=np.empty(points.shape[::-1]))
    covariance = cloud.covariance
    if cloud.is_flat:
        covariance = np.diag(np.where(cloud.spread > cloud.rounding, cloud.spread**2, 1.0))
    if means is None:
        means = points[well_apart(cloud.points, covariance, k, random)] if len(points) else np.zeros((k, p))
    covariances = np.broadcast_to(covariance, (k, p, p))
    if variances is not None:
        covariances = as_finite(variances, "variances", (k,))[:, None, None] * np.eye(p)
    return Mixture(np.ones(k), as_finite(means, "means", (k, p)), covariances)
