"""The updates of `rosenblatt`, found without scoring every point after each one."""

import math
from collections.abc import Generator
from functools import cache, lru_cache
from itertools import count
from operator import mul

import numpy as np

from .rosenblatt import is_mistake, update
from .run import Array
from .two_class import ROUNDING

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
