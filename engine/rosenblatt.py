"""Rosenblatt's update rule, as a stream of updates that ends when no mistake is left.

w is (β₀, β), and column i of `signed` is yᵢ(1, xᵢ).
"""

import math
from collections.abc import Iterator
from functools import cache
from operator import mul

import numpy as np

from .run import Array
from .two_class import ROUNDING, weighted_sum

Updates = Iterator[tuple[int, list[float]]]

# While mistakes lie closer together than this, a plain loop finds the next one faster than numpy does.
DENSE = 12


def update(w: list[float], step: list[float], rate: float) -> list[float]:
    """(β₀, β) ← (β₀, β) + ρ(yᵢ, yᵢxᵢ). A weight that cancels to within rounding becomes exactly 0."""
    return [
        new if abs(new := old + rate * change) > ROUNDING * abs(old) else 0.0
        for old, change in zip(w, step)  # noqa: B905 (the keyword alone costs a tenth of an update)
    ]


def is_mistake(w: Array, signed: Array) -> Array:
    """yᵢf(xᵢ) ≤ 0, where a tie as typed counts as a tie. `w` may be one line or a stack of them."""
    return np.asarray(w @ signed <= (ROUNDING * np.abs(w)) @ np.abs(signed))


def one_at_a_time(signed: Array, start: Array, rate: float) -> Updates:
    """Go round the points and fix each mistake in turn. Yields its column and the new w."""
    finder = _MistakeFinder(signed)
    w, column = start.tolist(), -1
    while (column := finder.next_after(column, w)) >= 0:
        w = update(w, finder.point(column), rate)
        yield column, w


def all_at_once(signed: Array, start: Array, rate: float) -> Updates:
    """Add the sum over all mistakes. Each update is a whole pass, so its column is always 0."""
    w = start.tolist()
    while (wrong := is_mistake(np.array(w), signed)).any():
        w = update(w, weighted_sum(signed, wrong.astype(float)).tolist(), rate)
        yield 0, w


class _MistakeFinder:
    """Finds what `is_mistake` would, without scoring every point after every update."""

    def __init__(self, signed: Array) -> None:
        self.signed = signed
        self.n: int = signed.shape[1]
        self.point = cache(lambda column: signed[:, column].tolist())
        # No tie is wider than this times ‖w‖.
        self.tie = 2 * ROUNDING * math.sqrt(len(signed)) * float(max(signed.max(), -signed.min()))
        self.stride = 1

    def next_after(self, last: int, w: list[float]) -> int:
        """The first mistake after column `last`, going round once, or -1."""
        clear = self.tie * math.hypot(*w)
        column, n, point = last + 1, self.n, self.point
        if self.stride < DENSE:
            for column in range(last + 1, last + DENSE + 1):
                margin = sum(map(mul, w, point(column % n)))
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
