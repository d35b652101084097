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
    spots = box.path([(0, 0), (1, 0), (0, 1)])
    (x, right, _), (y, _, top) = spots.tolist()
    ours, theirs = scores(spots.T).T[[first, second]].tolist()
    rounding = TIE * max(map(abs, ours + theirs))

    def beyond_rounding(value: float) -> float:
        return value if abs(value) > rounding else 0.0

    lead, to_right, to_top = (a - b for a, b in zip(ours, theirs, strict=True))
    across, up = beyond_rounding(to_right - lead) / (right - x), beyond_rounding(to_top - lead) / (top - y)
    return np.array([beyond_rounding(lead - (across * x + up * y)), across, up])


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
    columns = x.T.copy()
    means = np.array(
        [columns.compress(y == code, axis=1).mean(axis=1) for code in np.bincount(y).nonzero()[0]]
    )
    spread = columns.std(axis=1)
    gaps = (((means[:, None] - means) / np.where(spread > 0, spread, 1)) ** 2).sum(axis=2)
    first, second = means[list(np.unravel_index(gaps.argmax(), gaps.shape))]
    reach = 0.6 * (second - first)
    return np.array([first - reach, second + reach])
