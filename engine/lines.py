"""Lines that come from no fit: those a user draws, and those a method is started from."""

import numpy as np

from .rules import signs
from .run import Array


def split_errors(values: Array, y: Array) -> int:
    """The errors of a line whose two sides predict two different classes, the best pair there is."""
    k = max(int(y.max()) + 1, 2)
    right = np.bincount(y[values > 0], minlength=k)[:, None] + np.bincount(y[values <= 0], minlength=k)
    np.fill_diagonal(right, 0)
    return len(y) - int(right.max())


def squared_error_at_best_scale(values: Array, y: Array) -> float:
    """The least ‖Y − Ŷ‖² for two classes among the fits Ŷ = ½ ± s·f, which all have the boundary f = 0."""
    size = np.abs(values).max()
    if size == 0:
        return len(y) / 2
    unit = values / size
    return float(len(y) - (unit @ signs(y)) ** 2 / (unit @ unit)) / 2


def fan_of_starts(x: Array, count: int) -> Array:
    """(count, p+1) lines through the centre of the data, turned evenly, and as steep as a typical update."""
    angles = 2 * np.pi * (np.arange(count) + 0.25) / count
    normals = np.zeros((count, x.shape[1]))
    normals[:, :2] = np.column_stack([np.cos(angles), np.sin(angles)])
    normals *= 2 * np.sqrt(np.mean(x[:, :2] ** 2))
    return np.column_stack([-normals @ x.mean(axis=0), normals])


def axis_of_means(x: Array, y: Array) -> Array:
    """(2, p): a segment through the two class means that lie furthest apart, reaching a little past both."""
    means = np.array([x[y == code].mean(axis=0) for code in np.unique(y)])
    spread = x.std(axis=0)
    gaps = (((means[:, None] - means) / np.where(spread > 0, spread, 1)) ** 2).sum(axis=2)
    first, second = means[list(np.unravel_index(gaps.argmax(), gaps.shape))]
    reach = 0.4 * (second - first)
    return np.array([first - reach, second + reach])
