"""Pointer edits, as functions from points to points.

`axis` is None in the plane. On a line it is the one column that is shown, and the only one that counts.
"""

from dataclasses import replace

import numpy as np

from engine.run import Array

from .points import Points


def add(points: Points, spots: Array, label: int, axis: int | None) -> Points:
    new, axis = spots, _changing(points, axis)
    if axis is not None:
        # The hidden column takes a typical value, so that the point is no outlier in the plane.
        typical = np.median(points.x, axis=0) if len(points) else np.zeros(2)
        new = np.tile(typical, (len(spots), 1))
        new[:, axis] = spots[:, 0]
    x, y = np.vstack([points.x, new]), np.append(points.y, np.full(len(new), label))
    return replace(points, x=x, y=y, edited=True)


def move(points: Points, row: int, label: int, origin: Array, target: Array, axis: int | None) -> Points:
    """Moves the point of class `label` at `origin`. `row` only settles which of several stacked ones.

    Going by position keeps the edit right when it crosses an undo, or when only a sample is drawn.
    """
    columns = _columns(_changing(points, axis))
    found = np.flatnonzero((points.x[:, columns] == origin[: len(columns)]).all(axis=1) & (points.y == label))
    if not len(found):
        return points
    x = points.x.copy()
    x[row if row in found else found[-1], columns] = target[: len(columns)]
    return replace(points, x=x, edited=True)


def erase(points: Points, centre: Array, radii: Array, axis: int | None) -> Points:
    """Removes every point inside an ellipse, which on screen is the eraser's circle."""
    columns = _columns(axis)
    offsets = np.abs(points.x[:, columns] - centre[: len(columns)])
    reach = radii[: len(columns)]
    keep = ((np.minimum(offsets, 2 * reach) / reach) ** 2).sum(axis=1) > 1
    return points if keep.all() else replace(points, x=points.x[keep], y=points.y[keep], edited=True)


def _changing(points: Points, axis: int | None) -> int | None:
    """Data with one column stays on its line, also on a page that shows the plane."""
    return 0 if len(points.columns) == 1 else axis


def _columns(axis: int | None) -> list[int]:
    return [0, 1] if axis is None else [axis]
