"""Lines in the plane: those a user draws, those a method starts from, and those between two classes."""

import numpy as np

from .geometry import Box
from .inputs import LARGEST
from .regions import TIE, Scores
from .rules import signs
from .run import Array


def line_between(scores: Scores, first: int, second: int, box: Box) -> Array:
    """The coefficients of one class's linear score less another's.

    They are read off three spots of the box. On timestamps, subtracting coefficients would lose every digit.
    """
    spots = box.path([(0, 0), (1, 0), (0, 1)]).T
    values = scores(spots)[:, [first, second]]
    lead = values[:, 0] - values[:, 1]
    rises = lead[1:] - lead[0]
    rises[np.abs(rises) <= TIE * np.abs(values).max()] = 0
    slopes = rises / (spots[1:] - spots[0]).diagonal()
    intercept = lead[0] - slopes @ spots[0]
    return np.array([intercept if abs(intercept) > TIE * np.abs(values).max() else 0.0, *slopes])


def without_rounding(coef: Array, sizes: Array) -> Array:
    """Rows of coefficients, with 0 for each whose term is lost beside the rest. `sizes` are the features'."""
    terms = np.abs(coef) * sizes
    return np.where(terms < 1e-14 * terms.sum(axis=-1, keepdims=True), 0.0, coef)


def band_contacts(direction: Array, x: Array, y: Array) -> Array:
    """The two rows that stop a band across `direction`: class 0's lowest along it, and class 1's highest."""
    along = x @ direction
    return np.array([np.where(y == 0, along, np.inf).argmin(), np.where(y == 1, along, -np.inf).argmax()])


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
    normals *= min(2 * np.sqrt(np.mean(x[:, :2] ** 2)), LARGEST / 4 / (1 + np.abs(x).max()))
    return np.column_stack([-normals @ x.mean(axis=0), normals])


def axis_of_means(x: Array, y: Array) -> Array:
    """(2, p): a segment through the two class means that lie furthest apart, reaching a little past both."""
    means = np.array([x[y == code].mean(axis=0) for code in np.unique(y)])
    spread = x.std(axis=0)
    gaps = (((means[:, None] - means) / np.where(spread > 0, spread, 1)) ** 2).sum(axis=2)
    first, second = means[list(np.unravel_index(gaps.argmax(), gaps.shape))]
    reach = 0.6 * (second - first)
    return np.array([first - reach, second + reach])
