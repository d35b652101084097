"""Guards for Newton's method, where probabilities have rounded to 0 or 1 and left H nearly singular.

`room` is the most that log L could still rise, and `rounding` how much of ∇ may be rounding.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

import numpy as np

from ..numerics.linalg import eigen
from ..numerics.tolerances import EPS, EQUAL, FAR_FROM_SINGULAR, NEARLY_SINGULAR, TINY, WELL_CONDITIONED
from ..run import Array

# A step this many times longer than β comes of a Hessian that is singular in all but name.
ABSURDLY_LONG = 1e11
# What is left of 1 − P when P rounds to 1.
RESIDUE = 16 * EPS


def needs_no_guard(gradient: Array, hessian: Array, room: float, rounding: float) -> bool:
    """Whether H is far from singular, and ∇ is more than rounding."""
    curvatures = eigen(-hessian)[0].tolist()
    is_sloping = max(map(abs, gradient.tolist())) > 2 * max(rounding, RESIDUE)
    return bool(is_sloping and curvatures[0] > FAR_FROM_SINGULAR * max(sum(curvatures), room, 1))


def principal_curvatures(hessian: Array, root: Callable[[], Iterable[Array]]) -> tuple[Array, Array]:
    """The eigenvalues of −H in rising order, and its eigenvectors as columns.

    `root` gives the rows of A, a few at a time, where −H = AᵀA.
    """
    values, vectors = eigen(-hessian)
    if values[0] > NEARLY_SINGULAR * values[-1]:
        return values, vectors
    # Rounding has swallowed the smallest. They survive in A, which has not yet been squared.
    triangle = np.zeros_like(vectors)
    for rows in root():
        triangle = np.asarray(np.linalg.qr(np.vstack([triangle, rows]), mode="r"))
    _, roots, transposed = np.linalg.svd(triangle)
    return roots[::-1] ** 2, transposed[::-1].T


class Axes(NamedTuple):
    """∇ and −H along the eigenvectors of H, where each axis can be guarded by itself."""

    vectors: Array  # as columns
    slopes: Array
    curvatures: Array
    least: Array  # with less curvature than this, the step would be absurdly long
    room: float

    @classmethod
    def of(
        cls, gradient: Array, curvatures: Array, vectors: Array, size: float, room: float, rounding: float
    ) -> Self:
        """A slope that is only rounding becomes 0, or it would be divided by a curvature that is too."""
        slopes = gradient @ vectors
        steepness = np.abs(slopes)
        doubling = steepness / (1 + size)  # below this curvature a step outgrows β, which has this size
        slopes[(steepness <= rounding) | ((steepness <= RESIDUE) & (curvatures < doubling))] = 0
        return cls(vectors, slopes, curvatures, doubling / ABSURDLY_LONG + TINY, room)

    @property
    def hessian(self) -> Array:
        return -np.diag(np.maximum(self.curvatures, self.least))

    @property
    def is_ridge(self) -> bool:
        """Whether H is nil along some axis."""
        return bool(self.curvatures[0] <= NEARLY_SINGULAR * max(self.curvatures[-1], self.room))


class Direction(NamedTuple):
    """Newton's step, flattened, and how far to trust it."""

    step: Array
    gain: float  # −∇ᵀH⁻¹∇: twice the rise that Newton's parabola promises
    well_conditioned: bool = True
    shortened: bool = False  # H is as good as singular, and the true step absurdly long
    ridge: Axes | None = None

    @classmethod
    def along(cls, axes: Axes, lengths: Array) -> Self:
        """The step that has these lengths along the axes."""
        return cls(
            axes.vectors @ lengths,
            gain=float(axes.slopes @ lengths),
            well_conditioned=bool(axes.curvatures[0] > WELL_CONDITIONED * axes.curvatures[-1]),
            shortened=bool(axes.slopes[axes.curvatures < axes.least].any()),
            ridge=axes if axes.is_ridge else None,
        )

    def halved(self, times: int) -> Array:
        """The step, halved so many times."""
        if self.ridge is None:
            return self.step * 0.5**times
        # Along the nil axes the step is wild. Halving it as a whole would shrink the sound part to
        # nothing, so only the longest parts are cut.
        vectors, slopes, curvatures, _, room = self.ridge
        lengths = slopes / np.maximum(curvatures, slopes**2 / (4 * room + EPS) + TINY)
        limit = np.abs(lengths).max() / 2**times
        return np.asarray(vectors @ lengths.clip(-limit, limit))

    def is_bent(self, times: int) -> bool:
        """Whether `halved` is something other than a multiple of Newton's step."""
        if self.ridge is None:
            return False
        straight = self.step * 0.5**times
        return bool(np.abs(self.halved(times) - straight).max() > EQUAL * np.abs(straight).max())
