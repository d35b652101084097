"""Checks on what callers pass in. Each raises a ValueError that names the cause."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from ..run import Array

# Beyond this, a square of a square overflows.
LARGEST = 1e60


def as_finite(
    values: ArrayLike, name: str, shape: tuple[int, ...] | None = None, limit: float = math.inf
) -> Array:
    """`values` as floats, all finite and within ±`limit`, in the given shape."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers") from error
    if shape is not None and array.shape != shape:
        raise ValueError(f"{name} must have shape {shape}, not {array.shape}")
    if not math.sqrt(np.vdot(array, array)) < limit:  # one quick pass bounds every entry
        if not np.isfinite(array).all():
            raise ValueError(f"{name} holds a value that is not finite")
        if np.abs(array).max() > limit:
            raise ValueError(f"{name} holds a value beyond ±{limit:g}")
    return array


def as_points(x: ArrayLike, columns: int | None = None, limit: float = LARGEST) -> Array:
    """`x` as an (n, p) array of finite floats."""
    points = as_finite(x, "x", limit=limit)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"x must have shape (n, p), not {points.shape}")
    if columns is not None and points.shape[1] != columns:
        raise ValueError(f"x has {points.shape[1]} columns, but the model was fitted on {columns}")
    return points


def as_labelled(x: ArrayLike, y: ArrayLike, most_classes: int = 1000) -> tuple[Array, Array, Array]:
    """Points, class codes, and the count of each code from 0 to the largest present."""
    points = as_points(x)
    codes = np.asarray(y)
    if codes.shape != (len(points),):
        raise ValueError(f"y must have shape ({len(points)},), not {codes.shape}")
    if codes.dtype.kind not in "iub" and (as_finite(codes, "y") % 1).any():
        raise ValueError("y must hold whole class codes")
    if codes.dtype.kind not in "iubf" or (len(codes) and not 0 <= codes.min() <= codes.max() < most_classes):
        raise ValueError(f"y must hold class codes from 0 to {most_classes - 1}")
    codes = codes.astype(np.intp, copy=False)
    return points, codes, np.bincount(codes)


def lacks_classes(counts: Array) -> bool:
    """True with fewer than two classes, or with a code that no point has."""
    return len(counts) < 2 or 0 in counts.tolist()


def as_count(value: int, name: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)
