"""Rosenblatt's perceptron (ESL 4.5.1). w is (β₀, β), and column i of `signed` is yᵢ(1, xᵢ)."""

from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Hyperplane
from ..numerics.budget import MOST_STEPS, USUAL_SECONDS, affordable_steps, pass_cost
from ..numerics.conditioning import BLOCK
from ..numerics.inputs import as_count
from ..numerics.tolerances import DRIFT, ROUNDING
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
from .margin import is_separable

UPDATES_IF_NOT_SEPARABLE = 2_000
UPDATES_IF_SEPARABLE = 100_000
FIRST_BLOCK = 100

type Updates = Iterator[tuple[int, Array]]  # for each, the column that it fixes and the new w


def is_mistake(w: Array, signed: Array) -> Array:
    """yᵢf(xᵢ) ≤ 0, where a tie as typed counts as a tie. `w` may be one line or a stack of them."""
    wrong: Array = w.dot(signed) <= ROUNDING * abs(w).dot(abs(signed))
    return wrong


def update(w: Array, point: Array, rate: float) -> Array:
    """(β₀, β) ← (β₀, β) + ρ(yᵢ, yᵢxᵢ)."""
    return add(w, rate * point)


def one_at_a_time(signed: Array, w: Array, rate: float) -> Updates:
    """Go round the points and fix each mistake in turn."""
    n, column = signed.shape[1], -1
    # Going round then never wraps, and each block is one stretch of memory.
    twice = np.concatenate([signed, signed], axis=1, out=np.empty((len(signed), 2 * n), order="F"))
    while (column := _next_mistake(w, twice, column + 1, n)) >= 0:
        w = update(w, twice[:, column], rate)
        yield column, w


def all_at_once(signed: Array, w: Array, rate: float) -> Updates:
    """Add the sum over all mistakes. Each update is a whole pass, so its column is always 0."""
    while (wrong := is_mistake(w, signed)).any():
        w = update(w, weighted_sum(signed, wrong.astype(float)), rate)
        yield 0, w


def _next_mistake(w: Array, twice: Array, first: int, n: int) -> int:
    """The first mistake among the n points from column `first` on, or −1. It looks in growing blocks."""
    last, size = first + n, FIRST_BLOCK
    while first < last:
        wrong = is_mistake(w, twice[:, first : first + size])
        if wrong[hit := int(wrong.argmax())]:
            return (first + hit) % n
        first, size = first + size, min(8 * size, BLOCK)
    return -1


@dataclass(frozen=True, eq=False)
class PerceptronRun(Run[Hyperplane]):
    """`coefs` (T+1, p+1) are the iterates, and update t+1 fixes data row `rows[t]` (empty in batch mode).

    `cycle` is the first step of a cycle and its period in updates. The run ends after one period.
    """

    coefs: Array = field(default_factory=lambda: np.empty((0, 0)))
    rows: Array = field(default_factory=lambda: np.empty(0, dtype=np.intp))
    separable: bool = False
    cycle: tuple[int, int] | None = None


def fit_perceptron(
    x: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    rate: float = 1.0,
    batch: bool = False,
    shuffle_seed: int | None = None,
    max_steps: int | None = None,
    max_passes: int | None = None,
) -> PerceptronRun:
    """A step is one update. `step_limit` means separable but unfinished.

    Where mistakes are rare, the time goes into passes over the points, which `max_passes` limits.
    """
    points, sign = as_two_classes(x, y)
    n, p = points.shape
    w = np.zeros(p + 1) if start is None else as_start(start, p)
    rate = as_positive(rate, "rate")
    budget = None if max_steps is None else as_count(max_steps, "max_steps", 0, MOST_STEPS)
    most_passes = affordable_steps(pass_cost(n, p, batch), USUAL_SECONDS) if budget is None else MOST_STEPS
    if max_passes is not None:
        most_passes = as_count(max_passes, "max_passes", 1, MOST_STEPS)
    order = None
    if shuffle_seed is not None:
        order = np.random.RandomState(as_count(shuffle_seed, "shuffle_seed", 0, 2**32 - 1)).permutation(n)
        points, sign = points[order], sign[order]
    if not has_both_classes(sign):
        return PerceptronRun(Outcome.too_few_points, coefs=np.empty((0, p + 1)))
    updates = (all_at_once if batch else one_at_a_time)(signed_points(points, sign), w, rate)
    run = follow(updates, w, budget, most_passes, lambda: is_separable(points, sign))
    if batch:
        return replace(run, rows=run.rows[:0])
    return run if order is None else replace(run, rows=order[run.rows])


def follow(
    updates: Updates, start: Array, budget: int | None, most_passes: int, decide: Callable[[], bool]
) -> PerceptronRun:
    """Take updates in growing lots. `decide` tells whether the data is separable, if that is needed."""
    separable = cache(decide)
    limit = UPDATES_IF_SEPARABLE if budget is None else budget
    columns, weights, wanted = array("q"), bytearray(start.tobytes()), min(125, limit)
    pass_starts: list[int] = []
    while True:
        # One update more than wanted shows whether the last iterate still makes a mistake.
        for column, w in islice(updates, wanted + 1 - len(columns)):
            if not columns or column <= columns[-1]:
                pass_starts.append(len(columns))
            columns.append(column)
            weights += w.tobytes()
            if len(pass_starts) > most_passes:
                limit = wanted = len(columns) - 1
                break
        rows, coefs = np.array(columns, dtype=np.intp), np.frombuffer(weights.copy()).reshape(-1, len(start))
        if len(rows) <= wanted:
            return _result(Outcome.converged, coefs, rows)
        if (cycle := _find_cycle(coefs, pass_starts)) and not separable():
            return _result(Outcome.cycle, coefs[: sum(cycle) + 1], rows, cycle)
        # Left to itself, a run ends on a whole lot, if the next would be too dear or can lead nowhere.
        too_dear, long_enough = 2 * len(pass_starts) > most_passes, wanted >= UPDATES_IF_NOT_SEPARABLE
        if wanted == limit or (budget is None and (too_dear or (long_enough and not separable()))):
            return _result(Outcome.step_limit if separable() else Outcome.not_separable, coefs[:-1], rows)
        wanted = min(2 * wanted, limit)


def _find_cycle(coefs: Array, pass_starts: list[int]) -> tuple[int, int] | None:
    """The first step and period of a cycle: weights that return at the start of a pass."""
    if len(pass_starts) < 2:
        return None
    weights = coefs[pass_starts]
    drift = DRIFT * (np.abs(weights).max(axis=0) + np.abs(coefs[-2] - coefs[-1]))
    # The rule is deterministic, so once it has cycled the latest pass is a repeat too.
    repeats = np.flatnonzero((np.abs(weights[:-1] - weights[-1]) <= drift).all(axis=1))
    if not len(repeats):
        return None
    passes = len(weights) - 1 - repeats[-1]
    first = (np.abs(weights[passes:] - weights[:-passes]) <= drift).all(axis=1).argmax()
    return pass_starts[first], pass_starts[first + passes] - pass_starts[first]


def _result(
    outcome: Outcome, coefs: Array, rows: Array, cycle: tuple[int, int] | None = None
) -> PerceptronRun:
    steps = LazySteps(len(coefs), lambda t: Hyperplane(coefs[t]))
    separable = outcome in (Outcome.converged, Outcome.step_limit)
    return PerceptronRun(outcome, steps, coefs, rows[: len(coefs) - 1], separable, cycle)
