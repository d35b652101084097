"""Linear functions of x that stay accurate far from the origin."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..run import Array
from .conditioning import Whitened
from .inputs import LARGEST, as_finite, as_points
from .tolerances import NOISE


@dataclass(frozen=True, eq=False)
class Affine:
    """One function β₀ + xᵀβ for each row (β₀, β) of `coef`.

    On timestamps β₀ and xᵀβ are huge and nearly cancel. So a fit also passes an `anchor`, which is a point
    amid the data and the functions' values there, and the functions are evaluated from that point.
    """

    coef: Array
    anchor: tuple[Array, Array] | None = None

    def __post_init__(self) -> None:
        coef = as_finite(self.coef, "coef", limit=LARGEST**3)
        if coef.ndim == 1:
            coef = coef[None]
        if coef.ndim != 2 or coef.shape[1] < 2:
            raise ValueError(f"coef must have rows of an intercept and p slopes, not shape {coef.shape}")
        object.__setattr__(self, "coef", coef)

    @classmethod
    def from_whitened(cls, beta: Array, data: Whitened) -> Self:
        return cls(data.to_raw(beta), (data.centre, beta[:, 0]))

    def to_whitened(self, data: Whitened) -> Array:
        return data.from_raw(self.coef[:, 1:], self.values(data.centre[None])[0])

    def values(self, x: ArrayLike) -> Array:
        """(n, rows of `coef`)."""
        points = as_points(x, columns=self.coef.shape[1] - 1)
        centre, at_centre = self.anchor or (np.zeros(1), self.coef[:, 0])
        # As columns, so that numpy's loops run along the long axis.
        offsets = np.subtract(points.T, centre[:, None], order="C")
        return np.asarray((self.coef[:, 1:].dot(offsets) + at_centre[:, None]).T)


def one_hot(codes: Array, k: int) -> Array:
    """Yᵀ, (k, n), with a 1 in the row of each point's class. The codes are already checked."""
    return np.equal(codes, np.arange(k)[:, None]).astype(float)


def without_rounding(coef: Array, sizes: Array) -> Array:
    """Rows of coefficients, with 0 for each whose term is lost beside the rest. `sizes` are the features'."""
    terms = np.abs(coef) * sizes
    return np.where(terms < NOISE * terms.sum(axis=-1, keepdims=True), 0.0, coef)
