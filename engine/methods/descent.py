"""Gradient descent on a loss, on all points or one at a time. Column i of `signed` is yᵢ(1, xᵢ)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth

from ..classifier import Hyperplane
from ..numerics.budget import MOST_STEPS, descent_cost, step_budget
from ..numerics.inputs import LARGEST
from ..numerics.linalg import eigen
from ..numerics.tolerances import EQUAL, LEVEL_GRADIENT, NOISE, ROUNDING, VANISHED
from ..numerics.two_class import (
    add,
    as_positive,
    as_start,
    as_two_classes,
    has_both_classes,
    signed_points,
    weighted_sum,
)
from ..run import Array, LazySteps, Outcome, Run
from .losses import KINKS, Loss, gentlest_slopes, line_search, slopes
from .margin import hulls_come_apart, is_separable
from .perceptron import UPDATES_IF_NOT_SEPARABLE, Updates, follow, one_at_a_time

# Weights that have grown this many times over will not come back.
RUNAWAY = 1e9


def gradient(signed: Array, slope: Array) -> Array:
    """∇L = Σ l′(mᵢ)yᵢ(1, xᵢ), from the loss's slope at each margin mᵢ."""
    return weighted_sum(signed, slope)


def step_down(w: Array, gradient: Array, eta: float) -> Array:
    """w ← w − η∇L. For the perceptron loss at one point, this is Rosenblatt's `update`."""
    return add(w, -eta * gradient)


@dataclass(frozen=True, eq=False)
class DescentRun(Run[Hyperplane]):
    """`coefs` (T+1, p+1) are the iterates. Step t+1 has η = `rates[t]` and visits data row `rows[t]`.

    `gradients[t]` is the ∇L of that step, which at a kink may be any subgradient.
    `rows` is empty in batch mode. `cycle` is as in `PerceptronRun`.
    """

    coefs: Array = field(default_factory=lambda: np.empty((0, 0)))
    rates: Array = field(default_factory=lambda: np.empty(0))
    rows: Array = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    cycle: tuple[int, int] | None = None
    vanished: bool = False  # it stalled at w = 0, the perceptron loss's useless minimum

    @property
    def gradients(self) -> Array:
        return np.asarray((self.coefs[:-1] - self.coefs[1:]) / self.rates[:, None])


class _Step(NamedTuple):
    w: Array
    rate: float
    row: int


def fit_descent(
    x: ArrayLike,
    y: ArrayLike,
    *,
    loss: Loss = Loss.perceptron,
    intercept: bool = True,
    batch: bool = True,
    rate: float | None = 0.1,
    start: ArrayLike | None = None,
    max_steps: int | None = None,
) -> DescentRun:
    """`rate=None` searches each direction for the least total risk. Without an intercept, w₀ stays 0."""
    points, sign = as_two_classes(x, y)
    loss, (n, p) = Loss(loss), points.shape
    w = default_start(p) if start is None else as_start(start, p)
    rate = None if rate is None else as_positive(rate, "rate")
    if not has_both_classes(sign):
        return DescentRun(Outcome.too_few_points, coefs=np.empty((0, p + 1)))
    signed = signed_points(points, sign)
    budget = step_budget(
        max_steps, _usual_steps(loss, batch, rate), descent_cost(n, p, loss, batch, rate is None)
    )
    if not intercept:
        w[0] = signed[0] = 0
        # A line through the origin separates the classes when the yᵢxᵢ are separable from the origin.
        points, sign = np.vstack([signed[1:].T, np.zeros(p)]), np.append(np.abs(sign), -1)

    if loss is Loss.perceptron and rate is not None:  # it can cycle, and ends as the perceptron does
        updates = (_perceptron_steps if batch else one_at_a_time)(signed, w, rate)
        run = follow(updates, w, budget, MOST_STEPS, lambda: is_separable(points, sign))
        rates, rows = np.full(len(run.rows), rate), run.rows[:0] if batch else run.rows
        return DescentRun(run.outcome, run.steps, run.coefs, rates, rows, run.cycle)

    with np.errstate(over="ignore", invalid="ignore"):
        outcome, steps = _descend(loss, signed, w, batch, rate, budget)
    if loss is Loss.logistic:  # however the run ended, there may be no minimum to reach
        if is_separable(points, sign):
            outcome = Outcome.separable
        elif hulls_come_apart(points, sign):
            outcome = Outcome.quasi_separable
    elif loss is Loss.perceptron and outcome is Outcome.step_limit and not is_separable(points, sign):
        outcome = Outcome.not_separable
    coefs = np.array([w, *(step.w for step in steps)])
    rows = np.array([] if batch else [step.row for step in steps], dtype=np.intp)
    models = LazySteps(len(coefs), lambda t: Hyperplane(coefs[t]))
    vanished = outcome is Outcome.stalled and _has_vanished(loss, *np.abs(coefs[[0, -1]]) @ _reach(signed))
    rates = np.array([step.rate for step in steps])
    return DescentRun(outcome, models, coefs, rates, rows, vanished=vanished)


def default_start(p: int) -> Array:
    """(0, 1, −1, 1, …). Not zero, where the perceptron loss is already at its minimum."""
    return np.concatenate([[0.0], (-1.0) ** np.arange(p)])


def _perceptron_steps(signed: Array, w: Array, rate: float) -> Updates:
    while (slope := slopes(Loss.perceptron, w, signed)).any():
        w = step_down(w, gradient(signed, slope), rate)
        yield 0, w


def _descend(
    loss: Loss, signed: Array, w: Array, batch: bool, rate: float | None, budget: int
) -> tuple[Outcome, list[_Step]]:
    if loss is Loss.zero_one:
        return Outcome.stalled, []
    basis, reach = _row_space(signed), _reach(signed)
    first_size = float(np.abs(w) @ reach)
    steps: list[_Step] = []
    row, idle_visits = -1, 0
    while True:
        slope = slopes(loss, w, signed)
        if _is_minimum(loss, slope, basis) or (rate is None and _is_at_best_kink(loss, signed, w, basis)):
            return Outcome.converged, steps
        if len(steps) == budget:
            return Outcome.diverged if _is_unstable(loss, signed, batch, rate) else Outcome.step_limit, steps
        for visited, uphill in (
            _whole_gradients(loss, signed, w, slope)
            if batch
            else _point_gradients(signed, slope, row, rate is None)
        ):
            eta = line_search(loss, w @ signed, -uphill @ signed) if rate is None else rate
            new = step_down(w, uphill, eta)
            if _moved(w, new, reach, rate):
                row = visited
                break
            if (idle_visits := idle_visits + 1) > 50 + 2 * budget:
                return Outcome.step_limit, steps
        else:
            return Outcome.stalled, steps
        if not np.abs(new).max() <= LARGEST:
            return Outcome.diverged, steps
        steps.append(_Step(w := new, eta, row))
        size = float(np.abs(w) @ reach)
        if _has_vanished(loss, first_size, size):
            return Outcome.stalled, steps
        if loss is Loss.squared and rate is not None and size > RUNAWAY * (1 + first_size):
            return Outcome.diverged, steps


def _reach(signed: Array) -> Array:
    """Each feature's largest size, so that |w|·reach bounds every |f(xᵢ)|."""
    return np.asarray(np.abs(signed).max(axis=1))


def _has_vanished(loss: Loss, first_size: float, size: float) -> bool:
    return loss is Loss.perceptron and bool(size <= VANISHED * first_size)


def _whole_gradients(loss: Loss, signed: Array, w: Array, slope: Array) -> Iterator[tuple[int, Array]]:
    """The gradient and, should that lead nowhere from a kink, the subgradient that runs along the kink."""
    yield -1, gradient(signed, slope)
    if loss in KINKS:
        yield -1, gradient(signed, gentlest_slopes(loss, w, signed, signed))


def _point_gradients(signed: Array, slope: Array, last: int, downhill: bool) -> Iterator[tuple[int, Array]]:
    """Each point's gradient in turn, after row `last`."""
    # A line search cannot move along a point's gradient if that opposes the whole one.
    rows = (slope * (signed @ slope @ signed) > 0 if downhill else slope != 0).nonzero()[0]
    first = int(rows.searchsorted(last + 1))
    for turn in range(first, first + len(rows)):
        row = int(rows[turn % len(rows)])
        yield row, slope[row] * signed[:, row]


def _moved(w: Array, new: Array, reach: Array, rate: float | None) -> bool:
    if rate is not None:
        return bool(new.tolist() != w.tolist())
    return not np.abs(new - w) @ reach <= ROUNDING * (np.abs(w) @ reach)


def _row_space(signed: Array) -> Array:
    """Orthonormal rows that span the features. A gradient measured in them has no units."""
    sizes = np.abs(signed).max(axis=1, keepdims=True)
    return np.ascontiguousarray(orth((signed / np.where(sizes > 0, sizes, 1)).T, rcond=NOISE).T)


def _is_minimum(loss: Loss, slope: Array, basis: Array) -> bool:
    total = slope.dot(slope)
    if loss is Loss.perceptron:
        return bool(total == 0)
    left = basis.dot(slope)
    return bool(left.dot(left) <= LEVEL_GRADIENT**2 * total + EQUAL**2 and total < math.inf)


def _is_at_best_kink(loss: Loss, signed: Array, w: Array, basis: Array) -> bool:
    """Whether the points on the hinge can cancel the gradient of the rest."""
    return loss is Loss.hinge and _is_minimum(loss, gentlest_slopes(loss, w, signed, basis), basis)


def _is_unstable(loss: Loss, signed: Array, batch: bool, rate: float | None) -> bool:
    """Whether every step multiplies the error along the steepest axis of the squared loss."""
    return (
        loss is Loss.squared and batch and rate is not None and rate * largest_curvature(signed) > 1 + EQUAL
    )


def _usual_steps(loss: Loss, batch: bool, rate: float | None) -> int:
    """As many as take about 10 ms on 200 points."""
    if rate is None:
        return 60
    return UPDATES_IF_NOT_SEPARABLE if loss is Loss.perceptron and not batch else 300


def largest_curvature(signed: Array) -> float:
    """The largest eigenvalue of Σxᵢxᵢᵀ."""
    return float(eigen(signed @ signed.T)[0][-1])
