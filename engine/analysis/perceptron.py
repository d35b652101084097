"""What is asked of a perceptron's run: its mistakes, Novikoff's bound, and other starts."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..methods.margin import fit_max_margin
from ..methods.perceptron import (
    is_mistake,
)
from ..numerics.conditioning import batches
from ..numerics.inputs import LARGEST
from ..numerics.two_class import (
    as_positive,
    as_rows,
    as_start,
    as_two_classes,
    signed_points,
)
from ..run import Array, Outcome


class Novikoff(NamedTuple):
    """R = max‖(1, xᵢ)‖, ‖w*‖ of the maximal margin, and the most updates there can be."""

    radius: float
    norm: float
    bound: float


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
