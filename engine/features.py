"""The columns that a method is fitted on, as a function of a point in the plane."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .numerics.inputs import as_points
from .run import Array

# Further than this many standard deviations from 0, x² is x again to within a few digits.
FAR = 1000
# Past these, in ratio of deviations and in deviations from 0, plain gradient steps zigzag for long.
UNEQUAL, REMOTE = 10, 5

type Pair = tuple[float, float]


@dataclass(frozen=True)
class Features:
    """z = (x − centre) / scale, then with `quadratic` the squares and product of z − product_origin."""

    quadratic: bool = False
    standardise: bool = False
    centre: Pair = (0.0, 0.0)
    scale: Pair = (1.0, 1.0)
    product_origin: Pair = (0.0, 0.0)

    @classmethod
    def of(cls, x: ArrayLike, *, quadratic: bool = False, standardise: bool = False) -> Features:
        """The features that suit the (n, 2) training points."""
        points = as_points(x, columns=2)
        if not len(points) or not (quadratic or standardise):
            return cls(quadratic, standardise)
        (mean1, sd1), (mean2, sd2) = map(_mean_and_deviation, points.T)
        if standardise:
            return cls(quadratic, True, centre=(mean1, mean2), scale=(sd1 or 1.0, sd2 or 1.0))
        return cls(True, product_origin=(_round_origin(mean1, sd1), _round_origin(mean2, sd2)))

    def __call__(self, x: ArrayLike) -> Array:
        """(m, 2) points as (m, 2) or (m, 5) features, in the order of `names`."""
        z = as_points(x, columns=2)
        if self.standardise:
            z = (z - self.centre) / self.scale
        if not self.quadratic:
            return z
        first, second = z[:, 0] - self.product_origin[0], z[:, 1] - self.product_origin[1]
        return np.column_stack([z, first * first, first * second, second * second])

    @property
    def degree(self) -> int:
        return 2 if self.quadratic else 1

    @property
    def names(self) -> tuple[str, ...]:
        plain = ("z₁", "z₂") if self.standardise else ("x₁", "x₂")
        if not self.quadratic:
            return plain
        first, second = map(_shifted_name, plain, self.product_origin, strict=True)
        return (*plain, f"{first}²", f"{first}{second}", f"{second}²")

    def to_plane(self, coef: ArrayLike) -> Array:
        """(..., 3) coefficients of (1, z₁, z₂), as those of the same function in (1, x₁, x₂)."""
        line = self._as_line(coef)
        if not self.standardise:
            return line
        intercept, slopes = line[..., :1], line[..., 1:] / self.scale
        return np.concatenate([intercept - (slopes @ self.centre)[..., None], slopes], axis=-1)

    def from_plane(self, coef: ArrayLike) -> Array:
        """The inverse of `to_plane`."""
        line = self._as_line(coef)
        intercept, slopes = line[..., :1], line[..., 1:]
        return np.concatenate([intercept + (slopes @ self.centre)[..., None], slopes * self.scale], axis=-1)

    def _as_line(self, coef: ArrayLike) -> Array:
        line = np.asarray(coef, dtype=float)
        if self.quadratic or line.shape[-1:] != (3,):
            raise ValueError("only three coefficients of linear features describe a line in the plane")
        return line


def awkwardness(x: ArrayLike) -> tuple[bool, bool]:
    """Whether the columns of (n, 2) points differ widely in scale, and whether one lies far from 0."""
    varying = [(mean, sd) for mean, sd in map(_mean_and_deviation, as_points(x, columns=2).T) if sd]
    deviations = [sd for _, sd in varying] or [1.0]
    return max(deviations) > UNEQUAL * min(deviations), any(abs(mean) > REMOTE * sd for mean, sd in varying)


def _mean_and_deviation(column: Array) -> Pair:
    # Measured from the first value, a constant column has a deviation of exactly 0.
    offsets = column - column[0]
    return float(column[0] + offsets.mean()), float(offsets.std(ddof=1)) if len(column) > 1 else 0.0


def _round_origin(mean: float, deviation: float) -> float:
    """0, or for a far column the roundest number within ten deviations of its mean."""
    if not deviation or abs(mean) <= FAR * deviation:
        return 0.0
    return round(mean, -math.floor(math.log10(20 * deviation)))


def _shifted_name(name: str, origin: float) -> str:
    if not origin:
        return name
    plain = np.format_float_positional(abs(origin), trim="-")
    scientific = np.format_float_scientific(abs(origin), trim="-", exp_digits=1).replace("+", "")
    number = scientific if len(scientific) + 2 < len(plain) else plain
    return f"({name} {'−' if origin > 0 else '+'} {number})"
