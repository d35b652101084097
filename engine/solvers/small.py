"""Symmetric 3×3 systems, the size that points in the plane give, solved in plain floats.

At this size a call to `numpy.linalg` costs several times what the arithmetic does.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Factors(NamedTuple):
    """A = LDLᵀ: the pivots in D, and the entries of L below its diagonal of ones."""

    d0: float
    d1: float
    d2: float
    l10: float
    l20: float
    l21: float

    @property
    def determinant(self) -> float:
        return self.d0 * self.d1 * self.d2

    def solve(self, b: Sequence[float]) -> list[float]:
        """A⁻¹b."""
        d0, d1, d2, l10, l20, l21 = self
        b0, b1, b2 = b
        b1 -= l10 * b0
        x2 = (b2 - l20 * b0 - l21 * b1) / d2
        x1 = b1 / d1 - l21 * x2
        return [b0 / d0 - l10 * x1 - l20 * x2, x1, x2]


def factorise(matrix: list[list[float]]) -> Factors | None:
    """None unless the matrix is 3×3 and positive definite."""
    if len(matrix) != 3:
        return None
    (d0, _, _), (a10, a11, _), (a20, a21, a22) = matrix
    if not d0 > 0:
        return None
    l10, l20 = a10 / d0, a20 / d0
    d1, rest = a11 - l10 * a10, a21 - l20 * a10
    if not d1 > 0:
        return None
    l21 = rest / d1
    d2 = a22 - l20 * a20 - l21 * rest
    return Factors(d0, d1, d2, l10, l20, l21) if d2 > 0 else None
