"""Fitting a Gaussian mixture: runs the steps of `em` until they converge or a component collapses."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.budget import em_cost, step_budget
from ..numerics.conditioning import (
    blocks,
    bounded,
    centre_columns,
    flat_ones,
    outer_sum,
    rounding_of,
    scatter,
    sum_of_logs,
)
from ..numerics.densities import LOG_2PI, as_gaussians, as_shares, finite_exp, log_gaussians, softmax
from ..numerics.inputs import as_count, as_finite, as_points, largest, smallest
from ..run import Array, LazySteps, Outcome, Run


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


# Inverse moments up to this size cost four of the sixteen digits.
NARROW = 1e4
LIGHT = 1e-12
# The table of products grows as p².
MOST_COLUMNS = 6
# A density below this, in standard units, is an outlier's, and must be summed in logs.
FAINT = 1e-35


def _e_step(coef: Array, table: Array) -> tuple[Array, float]:
    """γ and log L. No component is narrow, so the densities cannot overflow."""
    joint = coef @ table
    density = np.add.reduce(np.exp(joint, out=joint))
    if smallest(density) < FAINT:
        gamma, log_density = softmax(coef @ table)
        return gamma, float(log_density.sum())
    log_likelihood = sum_of_logs(density)
    joint *= np.reciprocal(density, out=density)
    return joint, log_likelihood


@cache
def _products(p: int) -> tuple[list[tuple[int, int]], Array]:
    """Each distinct product uᵢuⱼ, and the matrix that copies them to their places in a symmetric matrix."""
    pairs = [(i, j) for i in range(p + 1) for j in range(i + 1)]
    return pairs, np.array([[{i, j} == {*at} for at in np.ndindex(p + 1, p + 1)] for i, j in pairs], float)


class Shortcut:
    def __init__(self, x: Array, spread: Array) -> None:
        """`x` is (p, n) and centred; `spread` is the deviation of each of its rows."""
        p, n = x.shape
        self._units = np.array([1.0, *spread.tolist()])
        self._to_data_units = -n * sum(map(math.log, spread.tolist()))
        self._constant = (1 - p * LOG_2PI) / 2
        self._tables: list[Array] = []
        if p > MOST_COLUMNS:
            return
        pairs, places = _products(p)
        self._to_moments, self._to_coef = places / n, places.T / -2
        u = np.ones((p + 1, n))
        np.divide(x, spread[:, None], out=u[1:])
        rows, columns = np.array(pairs).T
        self._tables = [u[rows, block] * u[columns, block] for block in blocks(n)]

    def steps(self, theta: Parameters) -> Iterator[tuple[float, Callable[[], Parameters]]]:
        """For each step: log L before it, and a function that gives the parameters after it."""
        coef = self._log_joint_coef(self._moments(theta)) if self._tables else None
        while coef is not None:
            log_likelihood, sums = self._to_data_units, np.zeros(coef.shape)
            for table in self._tables:
                gamma, part = _e_step(coef, table)  # E
                sums += outer_sum(gamma, table)  # M
                log_likelihood += part
            moments = sums.dot(self._to_moments).reshape(len(coef), len(self._units), -1)
            coef = self._log_joint_coef(moments)
            if coef is not None:
                yield log_likelihood, partial(self._parameters, moments)

    def _log_joint_coef(self, moments: Array) -> Array | None:
        """log πg as coefficients of the products; None if a component is too narrow or too light.

        For A = S/π, det A = det Σ and uᵀA⁻¹u = 1 + (x−μ)ᵀΣ⁻¹(x−μ).
        """
        if moments.shape[1] == 3:
            rows = [self._coef_in_plane(component) for component in moments.tolist()]
            return None if None in rows else np.array(rows)
        weights = moments[:, 0, 0].tolist()
        averages = moments / moments[:, :1, :1] if min(weights) > LIGHT else None
        if averages is None or largest(averages) > NARROW:
            return None
        volumes = np.linalg.det(averages).tolist()
        if not min(volumes) > 0:
            return None
        inverses = np.linalg.inv(averages).reshape(len(weights), -1)
        if not largest(np.abs(inverses)) < NARROW:
            return None
        coef: Array = inverses.dot(self._to_coef)
        for j, (weight, volume) in enumerate(zip(weights, volumes, strict=True)):
            coef[j, 0] += math.log(weight / math.sqrt(volume)) + self._constant
        return coef

    def _coef_in_plane(self, moments: list[list[float]]) -> list[float] | None:
        """A row of `_log_joint_coef` with the 2×2 inverse written out, which is five times faster."""
        (weight, s1, s2), (_, s11, s12), (_, _, s22) = moments
        if not weight > LIGHT or max(s11, s22) > NARROW * weight:
            return None
        m1, m2 = s1 / weight, s2 / weight
        v11, v12, v22 = s11 / weight - m1 * m1, s12 / weight - m1 * m2, s22 / weight - m2 * m2
        volume = v11 * v22 - v12 * v12
        if not (min(v11, v22) > 0 and max(v11, v22) < NARROW * volume):
            return None
        a11, a12, a22 = v22 / volume, -v12 / volume, v11 / volume
        b1, b2 = a11 * m1 + a12 * m2, a12 * m1 + a22 * m2
        corner = 1 + b1 * m1 + b2 * m2
        constant = math.log(weight / math.sqrt(volume)) + self._constant - corner / 2
        return [constant, b1, -a11 / 2, b2, -a12, -a22 / 2] if corner < NARROW else None

    def _moments(self, theta: Parameters) -> Array:
        u = np.column_stack([np.ones(len(theta.means)), theta.means])
        averages = u[:, :, None] * u[:, None, :]
        averages[:, 1:, 1:] += theta.covariances
        return np.asarray(theta.weights[:, None, None] * averages / self._units / self._units[:, None])

    def _parameters(self, moments: Array) -> Parameters:
        averages = moments / moments[:, :1, :1] * self._units * self._units[:, None]
        means = averages[:, 0, 1:]
        return Parameters(moments[:, 0, 0], means, averages[:, 1:, 1:] - means[:, :, None] * means[:, None])


MOST_COMPONENTS = 1000
# Each starting mean is the best placed of this many candidates. More would favour outliers.
CANDIDATES = 4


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
        model, symmetric = cls.__new__(cls), (covariances + covariances.swapaxes(1, 2)) / 2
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
        points = bounded(as_points(x, columns=self.means.shape[1]))
        return points.T.copy(), Parameters(self.weights, self.means, self.covariances)


@dataclass(frozen=True, eq=False)
class Centred:
    """Unlabelled points about their mean."""

    points: Array  # (p, n), centred
    centre: Array
    covariance: Array  # with divisor N

    @classmethod
    def of(cls, x: Array) -> Centred:
        points = np.empty(x.shape[::-1])
        centre = centre_columns(x, out=points) if len(x) else np.zeros(len(points))
        return cls(points, centre, scatter(points) / max(len(x), 1))

    @property
    def spread(self) -> Array:
        return np.sqrt(self.covariance.diagonal())

    @property
    def size(self) -> Array:
        """How large the raw values of each column are."""
        return np.asarray(np.abs(self.centre) + self.spread)

    @property
    def is_flat(self) -> bool:
        return bool(flat_ones(self.covariance[None], self.size))


def starting_mixture(
    x: ArrayLike, k: int, *, seed: int = 0, means: ArrayLike | None = None, variances: ArrayLike | None = None
) -> Mixture:
    """Equal weights, `means` or k data points well apart, and `variances`·I or the overall covariance.

    Data that no mixture fits (none, stacked, or on a line) still gets a start: `fit_mixture` reports on it.
    """
    points = bounded(as_points(x))
    k, p = as_count(k, "k", 1, MOST_COMPONENTS), points.shape[1]
    random = np.random.RandomState(as_count(seed, "seed", 0, 2**32 - 1))
    cloud = Centred.of(points)
    covariance = cloud.covariance
    if cloud.is_flat:
        covariance = np.diag(np.where(cloud.spread > rounding_of(cloud.size), cloud.spread**2, 1.0))
    if means is None:
        means = points[_well_apart(cloud.points, covariance, k, random)] if len(points) else np.zeros((k, p))
    covariances = np.broadcast_to(covariance, (k, p, p))
    if variances is not None:
        covariances = as_finite(variances, "variances", (k,))[:, None, None] * np.eye(p)
    return Mixture(np.ones(k), as_finite(means, "means", (k, p)), covariances)


def _well_apart(points: Array, covariance: Array, k: int, random: np.random.RandomState) -> list[int]:
    """k of the centred (p, n) points, each the one farthest from those before it among a few candidates.

    The seed draws places, not row numbers, and a candidate is the point nearest to its place. So the choice
    does not depend on the order of the rows, and seldom changes when one point is added or moved.
    """
    spread = np.sqrt(covariance.diagonal())[:, None]
    z = points / spread
    places = random.uniform(-1.3, 1.3, (k, CANDIDATES, len(z))) @ (np.linalg.cholesky(covariance) / spread).T
    half_squares = (z**2).sum(axis=0) / 2
    room = np.full(z.shape[1], np.inf)  # each point's squared distance from the nearest one chosen
    chosen = []
    for group in places:
        nearness = group @ z - np.where(room > 0, half_squares, np.inf)
        # Rounded, so that on a grid the first of equally good points wins in any units.
        candidates = nearness.round(6).argmax(axis=1)
        chosen.append(int(candidates[room[candidates].round(6).argmax()]))
        room = np.minimum(room, ((z - z[:, chosen[-1:]]) ** 2).sum(axis=0))
    return chosen


# Parameters are unpacked only for the iterates that someone looks at.
type Deferred = Callable[[], Parameters]
# A step without the shortcut costs about this many with it.
SLOW_STEP = 4


@dataclass(frozen=True, eq=False)
class MixtureRun(Run[Mixture]):
    log_likelihoods: Array = field(default_factory=lambda: np.zeros(0))  # (T+1,)
    collapsed_component: int | None = None  # the one that the step after the last would flatten or empty
    identical_start: bool = False  # some components start with one mean and covariance, and so keep them
    deserted: bool = False  # the collapsed component has no share in any point, as opposed to all of a few


class _Collapse(NamedTuple):
    component: int
    deserted: bool


def fit_mixture(
    x: ArrayLike,
    k: int,
    *,
    start: Mixture | None = None,
    seed: int = 0,
    max_steps: int | None = None,
    tolerance: float = 1e-10,
) -> MixtureRun:
    """Plain EM, with no ridge or floor, from `start` or from `starting_mixture(x, k, seed=seed)`.

    It has converged once a step gains less than `tolerance` a point in log L; with 0 it takes every step.
    `max_steps` defaults to 1,000, or fewer on large data.
    """
    points = bounded(as_points(x))
    (n, p), k = points.shape, as_count(k, "k", 1, MOST_COMPONENTS)
    step_cost = em_cost(n, p, k)
    budget = step_budget(max_steps, 1000, step_cost)
    slow_budget = step_budget(max_steps, 1000, SLOW_STEP * step_cost)
    if as_finite(tolerance, "tolerance", ()) < 0:
        raise ValueError("tolerance must not be negative")
    first = starting_mixture(points, k, seed=seed) if start is None else start
    if not isinstance(first, Mixture) or first.means.shape != (k, p):
        raise ValueError(f"start must be a Mixture of {k} components in {p} columns")
    if n <= p or not _has_distinct(points, k):
        return MixtureRun(Outcome.too_few_points)
    cloud = Centred.of(points)
    if cloud.is_flat:
        return MixtureRun(Outcome.singular)

    # Identical components are fitted as one, so that rounding cannot part them.
    leaders, groups = _identical_groups(first)
    weights = np.bincount(groups, first.weights)
    theta = Parameters(weights, first.means[leaders] - cloud.centre, first.covariances[leaders])
    outcome, path, trace, collapse = _iterate(cloud, theta, budget, slow_budget, tolerance * n)
    split = first.weights / weights[groups]

    def model(step: int) -> Mixture:
        if step == 0:
            return first
        shares, means, covariances = (values[groups] for values in path[step]())
        return Mixture.fitted(shares * split, means + cloud.centre, covariances)

    component, deserted = (leaders[collapse.component], collapse.deserted) if collapse else (None, False)
    steps = LazySteps(len(trace), model)
    return MixtureRun(outcome, steps, np.array(trace), component, len(leaders) < k, deserted)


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


def _steps(cloud: Centred, theta: Parameters) -> Iterator[tuple[float, Deferred | _Collapse, bool]]:
    """For each step: log L before it, the parameters after it, and whether it was a slow one.

    A step that collapses a component says so in place of parameters, and is the last.
    """
    shortcut, size = Shortcut(cloud.points, cloud.spread), cloud.size
    while True:
        latest = None
        for log_likelihood, latest in shortcut.steps(theta):
            yield log_likelihood, latest, False
        gamma, log_likelihood = e_step(cloud.points, latest() if latest else theta)
        if deserted := np.flatnonzero(gamma.sum(axis=1) < 1e-290).tolist():
            yield log_likelihood, _Collapse(deserted[0], deserted=True), True
            return
        theta = m_step(cloud.points, gamma)
        if flat := flat_ones(theta.covariances, size):
            yield log_likelihood, _Collapse(flat[0], deserted=False), True
            return
        yield log_likelihood, partial(Parameters, *theta), True


def _iterate(
    cloud: Centred, theta: Parameters, budget: int, slow_budget: int, least_gain: float
) -> tuple[Outcome, list[Deferred], list[float], _Collapse | None]:
    """The outcome, each iterate and its log L, and the component that collapsed."""
    path: list[Deferred] = [lambda: theta]
    trace: list[float] = []
    for log_likelihood, following, slow in _steps(cloud, theta):
        trace.append(log_likelihood)
        if isinstance(following, _Collapse):
            return Outcome.collapsed, path, trace, following
        if _has_converged(trace, path, least_gain):
            return Outcome.converged, path, trace, None
        slow_budget -= slow
        if len(trace) > budget or slow_budget < 0:
            break
        path.append(following)
    return Outcome.step_limit, path, trace, None


def _has_converged(trace: list[float], path: list[Deferred], least_gain: float) -> bool:
    """Whether the last gain is tiny, and not the slow beginning of something larger."""
    if len(trace) < 2 or not abs(gain := trace[-1] - trace[-2]) < least_gain:
        return False
    # On a plateau the gains are tiny but growing.
    if gain > least_gain / 100 and (len(trace) == 2 or gain > trace[-2] - trace[-3]):
        return False
    # A component too light to show in log L may still be on its way in, or on its way to collapse.
    old, new = path[-2](), path[-1]()
    growing = new.weights > 1.001 * old.weights
    narrowing = np.linalg.slogdet(new.covariances)[1] < np.linalg.slogdet(old.covariances)[1] - 0.01
    return not (growing | narrowing).any()
