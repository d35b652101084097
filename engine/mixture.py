"""Fitting a Gaussian mixture: runs the steps of `em` until they converge or a component collapses."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .budget import as_count, step_budget
from .conditioning import bounded, flat_ones
from .em import Parameters, e_step, m_step
from .em_shortcut import Shortcut
from .inputs import as_finite, as_points
from .mixture_model import MOST_COMPONENTS, Centred, Mixture, starting_mixture
from .run import Array, LazySteps, Outcome, Run

__all__ = ["Mixture", "MixtureRun", "fit_mixture", "starting_mixture"]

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
    step_cost = n * (6 + k * (9 + 2 * p + p**2 / 4))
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
