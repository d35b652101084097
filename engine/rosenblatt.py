"""Rosenblatt's rule: what a mistake is, and the update that answers it. `perceptron` goes round the points.

w is (β₀, β), and column i of `signed` is yᵢ(1, xᵢ).
"""

import numpy as np

from .run import Array
from .two_class import ROUNDING


def update(w: list[float], step: list[float], rate: float) -> list[float]:
    """(β₀, β) ← (β₀, β) + ρ(yᵢ, yᵢxᵢ). A weight that cancels to within rounding becomes exactly 0."""
    return [
        new if abs(new := old + rate * change) > ROUNDING * abs(old) else 0.0
        for old, change in zip(w, step)  # noqa: B905 (the keyword alone costs a tenth of an update)
    ]


def is_mistake(w: Array, signed: Array) -> Array:
    """yᵢf(xᵢ) ≤ 0, where a tie as typed counts as a tie. `w` may be one line or a stack of them."""
    return np.asarray(w @ signed <= (ROUNDING * np.abs(w)) @ np.abs(signed))
