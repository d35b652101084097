"""The perceptron: runs Rosenblatt's rule within a budget, and says why it stopped."""

import math
from array import array
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import count
from operator import mul

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Hyperplane
from ..numerics.inputs import as_count
from ..numerics.two_class import (
    ROUNDING,
    as_positive,
    as_start,
    as_two_classes,
    has_both_classes,
    signed_points,
    weighted_sum,
)
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.nearest_points import is_separable


def update(w: list[float], step: list[float], rate: float) -> list[float]:
    """(β₀, β) ← (β₀, β) + ρ(yᵢ, yᵢxᵢ). A weight that cancels to within rounding becomes exactly 0."""
    return [
        new if abs(new := old + rate * change) > ROUNDING * abs(old) else 0.0
        for old, change in zip(w, step)  # noqa: B905 (the keyword alone costs a tenth of an update)
    ]


def is_mistake(w: Array, signed: Array) -> Array:
    """yᵢf(xᵢ) ≤ 0, where a tie as typed counts as a tie. `w` may be one line or a stack of them."""
    return np.asarray(w @ signed <= (ROUNDING * np.abs(w)) @ np.abs(signed))


# While mistakes lie closer together than this, a plain loop finds the next one faster than numpy does.
DENSE = 12
DENSE_IN_PLANE = 40
# Points that the plain loop takes from numpy at a time.
STRETCH = 256


class MistakeFinder:
    """Finds what `is_mistake` would, without scoring every point after every update."""

    def __init__(self, signed: Array) -> None:
        self.signed = signed
        self.n: int = signed.shape[1]
        self.point = cache(lambda column: signed[:, column].tolist())
        self.stretch = lru_cache(32)(lambda first: signed[:, first : first + STRETCH].tolist())
        self.longest = math.sqrt(len(signed)) * float(max(signed.max(), -signed.min()))  # bounds ‖(1, xᵢ)‖
        # No tie is wider than this times ‖w‖.
        self.tie = 2 * ROUNDING * self.longest
        self.stride = 1

    def next_after(self, last: int, w: list[float]) -> int:
        """The first mistake after column `last`, going round once, or -1."""
        clear = self.tie * math.hypot(*w)
        column, n, point = last + 1, self.n, self.point
        if self.stride < DENSE:
            for column in range(last + 1, last + DENSE + 1):
                margin = sum(map(mul, w, point(column % n), strict=True))
                if margin <= 0:
                    return column % n
                if margin <= clear:
                    break
        found = self._scan(column % n, np.array(w), clear)
        self.stride = (self.stride + (found - last) % n) // 2
        return found

    def _scan(self, first: int, w: Array, clear: float) -> int:
        size, left = 256 + 2 * self.stride, self.n
        while left > 0:
            block = self.signed[:, first : first + size]
            margins = w @ block
            hit = int((margins <= clear).argmax())
            margin = margins[hit]
            if margin <= 0:
                return first + hit
            if margin <= clear and (wrong := is_mistake(w, block)).any():
                return first + int(wrong.argmax())
            left -= len(margins)
            first = (first + len(margins)) % self.n
            size = min(4 * size, 32_768)
        return -1


def crowded_stretches(
    finder: MistakeFinder, first: int, w: list[float], rate: float
) -> Generator[tuple[list[int], list[float]], None, tuple[int, list[float]]]:
    """`perceptron.one_at_a_time` written out for the plane, several times faster while mistakes are dense.

    Ties and cancellations go to the rule's own functions. Returns the last column seen, and w.
    """
    w0, w1, w2 = w
    while True:
        first %= finder.n
        size = math.hypot(w0, w1, w2) + STRETCH * rate * finder.longest  # ‖w‖ stays below this
        clear, high, low = finder.tie * size, ROUNDING * size, -ROUNDING * size
        stretch, columns, weights = finder.stretch(first), list[int](), list[float]()
        for column, y, yx1, yx2 in zip(count(first), *stretch):
            if (margin := w0 * y + w1 * yx1 + w2 * yx2) > clear:
                continue
            if margin > 0.0 and not is_mistake(np.array([w0, w1, w2]), finder.signed[:, column]):
                continue
            n0, n1, n2 = w0 + rate * y, w1 + rate * yx1, w2 + rate * yx2
            if (n0 > high or n0 < low or n0 == 0.0) and (n1 > high or n1 < low) and (n2 > high or n2 < low):
                w0, w1, w2 = n0, n1, n2
            else:
                w0, w1, w2 = update([w0, w1, w2], [y, yx1, yx2], rate)
            columns.append(column)
            weights += w0, w1, w2
        yield columns, weights
        first += len(stretch[0])
        if len(columns) * DENSE_IN_PLANE < len(stretch[0]):
            return first - 1, [w0, w1, w2]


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
