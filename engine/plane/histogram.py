"""A histogram whose bins suit mixtures and rounded values."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.tolerances import EQUAL, ON_LATTICE
from ..run import Array

FEWEST_BINS, MOST_BINS = 8, 60


def histogram(values: ArrayLike, low: float, high: float) -> tuple[Array, Array]:
    """Equal bins that cover [low, high], as their edges and their density among all the values.

    Rounded values lie on a lattice. Bins then span whole lattice steps and have their edges between
    lattice points, since otherwise some bins would hold one more possible value than their neighbours.
    """
    if not low < high:
        raise ValueError("low must be below high")
    sample = np.asarray(values, dtype=float)
    seen = sample[(sample >= low) & (sample <= high)]
    distinct = np.unique(seen)
    # The count grows as ∛n. Rules based on the deviation or the quartiles would merge a mixture's modes.
    wanted = np.ptp(seen) / (3 * len(seen) ** (1 / 3)) if len(distinct) > 1 else 0.0
    width = min(max(wanted, (high - low) / MOST_BINS), (high - low) / FEWEST_BINS)
    start = low
    if step := _lattice_step(distinct):
        width = step * max(round(width / step), math.ceil((high - low) / MOST_BINS / step))
        start = distinct[0] - step / 2
        start -= width * math.ceil((start - low) / width)
    edges = start + width * np.arange(math.ceil((high - start) / width - EQUAL) + 1)
    return edges, np.histogram(sample, edges)[0] / (max(len(sample), 1) * width)


def _lattice_step(distinct: Array) -> float:
    """The step of which all gaps between the sorted values are multiples, or 0 if none shows."""
    gaps = np.diff(distinct)
    if len(gaps) < 4:  # a few clicks are no evidence of rounding
        return 0.0
    multiples = np.round(gaps / gaps.min())
    step = gaps.sum() / multiples.sum()
    return float(step) if np.abs(gaps / step - multiples).max() < ON_LATTICE else 0.0
