"""The perceptron: runs Rosenblatt's rule within a budget, and says why it stopped."""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .budget import as_count
from .conditioning import batches
from .inputs import LARGEST
from .margin import fit_max_margin
from .nearest import is_separable
from .rosenblatt import is_mistake, update
from .rosenblatt_shortcut import DENSE_IN_PLANE, MistakeFinder, crowded_stretches
from .rules import Hyperplane
from .run import Array, LazySteps, Outcome, Run
from .two_class import (
    as_positive,
    as_rows,
    as_start,
    as_two_classes,
    has_both_classes,
    signed_points,
    weighted_sum,
)

UPDATES_IF_NOT_SEPARABLE = 2_000
UPDATES_IF_SEPARABLE = 100_000
MOST_UPDATES = 10_000_000

# Each item is one update or a run of them: the columns fixed, and each new w, end to end.
type Updates = Iterator[tuple[list[int], list[float]]]


@dataclass(frozen=True, eq=False)
class PerceptronRun(Run[Hyperplane]):
    """`coefs` (T+1, p+1) are the iterates, and update t+1 fixes data row `rows[t]` (empty in batch mode).

    `cycle` is the first step of a cycle and its period in updates. The run ends after one period.
    """

    coefs: Array = field(default_factory=lambda: np.empty((0, 0)))
    rows: Array = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    separable: bool = False
    cycle: tuple[int, int] | None = None


class Novikoff(NamedTuple):
    """R = max‖(1, xᵢ)‖, ‖w*‖ of the maximal margin, and the most updates there can be."""

    radius: float
    norm: float
    bound: float


def one_at_a_time(signed: Array, start: Array, rate: float) -> Updates:
    """Go round the points and fix each mistake in turn."""
    finder = MistakeFinder(signed)
    w, column = start.tolist(), -1
    while (column := finder.next_after(column, w)) >= 0:
        w = update(w, finder.point(column), rate)
        yield [column], w
        if len(w) == 3 and finder.stride < DENSE_IN_PLANE:
            column, w = yield from crowded_stretches(finder, column + 1, w, rate)


def all_at_once(signed: Array, start: Array, rate: float) -> Updates:
    """Add the sum over all mistakes. Each update is a whole pass, so its column is always 0."""
    w = start.tolist()
    while (wrong := is_mistake(np.array(w), signed)).any():
        w = update(w, weighted_sum(signed, wrong.astype(float)).tolist(), rate)
        yield [0], w


def fit_perceptron(
    x: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    batch: bool = False,
    shuffle_seed: int | None = None,
    max_steps: int | None = None,
) -> PerceptronRun:
    """A step is one update. `step_limit` means separable but unfinished."""
    points, sign = as_two_classes(x, y)
    n, p = points.shape
    w = np.zeros(p + 1) if start is None else as_start(start, p)
    rate = as_positive(rate, "rate")
    budget = None if max_steps is None else as_count(max_steps, "max_steps", 0, MOST_UPDATES)
    order = None
    if shuffle_seed is not None:
        order = np.random.RandomState(as_count(shuffle_seed, "shuffle_seed", 0, 2**32 - 1)).permutation(n)
        points, sign = points[order], sign[order]
    if not has_both_classes(sign):
        return PerceptronRun(Outcome.too_few_points, coefs=np.empty((0, p + 1)))
    run = run_rule(signed_points(points, sign), w, rate, batch, budget, lambda: is_separable(points, sign))
    if order is not None:
        run.rows[:] = order[run.rows]
    return run


def run_rule(
    signed: Array, start: Array, rate: float, batch: bool, budget: int | None, decide: Callable[[], bool]
) -> PerceptronRun:
    """Take updates in growing lots. `decide` tells whether the data is separable, if that is needed."""
    separable = cache(decide)
    updates = (all_at_once if batch else one_at_a_time)(signed, start, rate)
    most_passes = _affordable_passes(signed, batch) if budget is None else math.inf
    limit = UPDATES_IF_SEPARABLE if budget is None else budget
    columns, weights, wanted = array("q"), array("d", start.tolist()), min(125, limit)
    while True:
        # One update more than wanted shows whether the last iterate still makes a mistake.
        while len(columns) <= wanted and (lot := next(updates, None)):
            columns.fromlist(lot[0])
            weights.fromlist(lot[1])
        rows = np.array(columns, dtype=np.intp)[: wanted + 1]
        coefs = np.array(weights).reshape(-1, len(start))[: wanted + 2]
        if len(rows) <= wanted:
            return _result(Outcome.converged, coefs, rows, batch)
        pass_starts = np.concatenate([[True], rows[1:] <= rows[:-1]]).nonzero()[0]
        if (cycle := _find_cycle(coefs, pass_starts)) and not separable():
            return _result(Outcome.cycle, coefs[: sum(cycle) + 1], rows, batch, cycle)
        spent = wanted == limit or 2 * len(pass_starts) > most_passes
        if spent or (budget is None and wanted >= UPDATES_IF_NOT_SEPARABLE and not separable()):
            outcome = Outcome.step_limit if separable() else Outcome.not_separable
            return _result(outcome, coefs[:-1], rows, batch)
        wanted = min(2 * wanted, limit)


def _affordable_passes(signed: Array, batch: bool) -> float:
    """About a second's worth."""
    return 3e8 / (signed.size + 7_500) if batch else 1e9 / (signed.size + 10_000)


def _find_cycle(coefs: Array, pass_starts: Array) -> tuple[int, int] | None:
    """The first step and period of a cycle: weights that return at the start of a pass."""
    if len(pass_starts) < 2:
        return None
    weights = coefs[pass_starts]
    drift = 1e-13 * (np.abs(weights).max(axis=0) + np.abs(coefs[-2] - coefs[-1]))
    # The rule is deterministic, so once it has cycled the latest pass is a repeat too.
    repeats = np.flatnonzero((np.abs(weights[:-1] - weights[-1]) <= drift).all(axis=1))
    if not len(repeats):
        return None
    passes = len(weights) - 1 - repeats[-1]
    first = (np.abs(weights[passes:] - weights[:-passes]) <= drift).all(axis=1).argmax()
    return int(pass_starts[first]), int(pass_starts[first + passes] - pass_starts[first])


def _result(
    outcome: Outcome, coefs: Array, rows: Array, batch: bool, cycle: tuple[int, int] | None = None
) -> PerceptronRun:
    steps = LazySteps(len(coefs), lambda t: Hyperplane(coefs[t]))
    separable = outcome in (Outcome.converged, Outcome.step_limit)
    return PerceptronRun(outcome, steps, coefs, rows[: 0 if batch else len(coefs) - 1], separable, cycle)


def mistake_trace(coefs: ArrayLike, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """For each of m lines, the number of mistakes and D = −Σ_M yᵢf(xᵢ)."""
    signed = signed_points(*as_two_classes(x, y))
    lines = as_rows(coefs, "coefs", len(signed))
    counts, criterion = np.zeros(len(lines), dtype=np.intp), np.zeros(len(lines))
    for some in batches(len(lines), signed.shape[1]):
        counts[some] = is_mistake(lines[some], signed).sum(axis=1)
        criterion[some] -= np.minimum(lines[some] @ signed, 0).sum(axis=1)
    return counts, criterion


def novikoff_bound(
    x: ArrayLike, y: ArrayLike, *, start: ArrayLike | None = None, rate: float = 1.0, batch: bool = False
) -> Novikoff | None:
    """At most ‖w − ρR²w*‖²/(ρR)² updates from a start w, with NR² for R² in batch mode.

    None unless the classes are separable.
    """
    points, _ = as_two_classes(x, y)
    n, p = points.shape
    w = np.zeros(p + 1) if start is None else as_start(start, p)
    rate = as_positive(rate, "rate")
    run = fit_max_margin(points, y)
    if run.outcome is not Outcome.converged:
        return None
    best = run.steps[-1].coef
    radius = math.sqrt(1 + np.einsum("ij,ij->i", points, points).max())
    reach = radius * math.sqrt(n if batch else 1)
    distance = math.hypot(*(w / (rate * reach) - reach * best))
    return Novikoff(radius, math.hypot(*best), min(distance * distance, float(np.finfo(float).max)))


def fan_of_starts(x: Array, count: int) -> Array:
    """(count, p+1) lines through the centre of the data, turned evenly, and as steep as a typical update."""
    angles = 2 * np.pi * (np.arange(count) + 0.25) / count
    normals = np.zeros((count, x.shape[1]))
    normals[:, :2] = np.column_stack([np.cos(angles), np.sin(angles)])
    normals *= min(2 * np.sqrt(np.mean(x[:, :2] ** 2)), LARGEST / 4 / (1 + np.abs(x).max()))
    return np.column_stack([-normals @ x.mean(axis=0), normals])
