"""Seeded two-class data, and an independent verdict on whether it is separable."""

import numpy as np
from scipy.optimize import linprog

from engine.run import Array

XOR = np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([0, 0, 1, 1])

# The scale and shift of the first two columns.
UNITS = {
    "plain": ([1, 1], [0, 0]),
    "decimals": ([0.1, 0.1], [0.7, -2.3]),
    "timestamps": ([60, 1], [1.7e9, 0]),
    "tiny": ([1e-9, 1e-9], [0, 0]),
    "mixed": ([1e4, 0.01], [0, 0]),
    "far apart": ([1e-9, 1e9], [0, 0]),
}


def in_units(x: Array, units: str) -> Array:
    scale, shift = UNITS[units]
    return np.column_stack([x[:, :2] * scale + shift, x[:, 2:]])


def small_set(seed: int) -> tuple[Array, Array]:
    """Up to 25 points, mostly on a coarse grid, whose classes are apart, touching or mixed."""
    random = np.random.RandomState(seed)
    n, p = random.randint(3, 26), random.choice([2, 2, 2, 3, 4])
    x = random.randint(-3, 4, (n, p)).astype(float) if seed % 4 else random.randn(n, p)
    side, coin = x @ random.randint(-2, 3, p) + random.randint(-1, 2), random.rand(n) < 0.5
    y = [side > 0, np.where(side == 0, coin, side > 0), coin][seed % 3].astype(int)
    y[0] ^= y.min() == y.max()
    return x, y


def blobs(seed: int, n: int = 60, distance: float = 1.0) -> tuple[Array, Array]:
    y = np.arange(n) % 2
    return np.random.RandomState(seed).randn(n, 2) + np.outer(1 - 2 * y, [distance, distance / 2]), y


def signed_rows(x: Array, y: Array) -> Array:
    return (1 - 2 * y)[:, None] * np.column_stack([np.ones(len(x)), x])


def program_separates(x: Array, y: Array) -> bool:
    rows = signed_rows(x, y)
    return linprog(np.zeros(rows.shape[1]), -rows, -np.ones(len(x)), bounds=(None, None)).status == 0
