"""Priors from one dial, and the axis along which to cut through the classes."""

import numpy as np

from ..run import Array


def priors_given_first(first: float, y: Array) -> list[float]:
    """Class 0 gets `first`, and the other classes divide the rest by their sizes."""
    others = np.bincount(y)[1:]
    return [first, *((1 - first) * others / others.sum()).tolist()]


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
