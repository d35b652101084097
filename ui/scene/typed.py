"""Points as rows of typed cells, and back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.plane.geometry import Box
from engine.run import Array

from .numbers import typed_number
from .points import LARGEST_VALUE, LONGEST_NAME, MOST_CLASSES, Points, SceneError, frame_around

# The text of one or two coordinates, then the name of the class.
type Row = tuple[str, ...]
type Point = tuple[float, float, int]

# Ways to write the classes +1 and −1, which have the codes 0 and 1.
_SIGNS = (("+1", "1", "+"), ("-1", "−1", "–1", "-", "−", "–"))
# Ranges within this ratio are taken to be in the same units, and are framed for equal scales.
_SAME_UNITS = 20


def listed(points: Points) -> list[Point]:
    return list(zip(*points.x.T.tolist(), points.y.tolist(), strict=True))


def rows_of(points: Points) -> list[Row]:
    width = len(points.columns)
    return [
        (*(repr(value).removesuffix(".0") for value in point[:width]), points.names[point[2]])
        for point in listed(points)
    ]


def point_from(row: Row, points: Points) -> Point:
    """Raises a `SceneError` that says what the row still lacks."""
    *cells, name = row
    x = [_number(cell.strip(), column) for cell, column in zip(cells, points.columns, strict=True)]
    return x[0], sum(x[1:], 0.0), code_of(name, points)


def code_of(cell: str, points: Points) -> int:
    code = _known_code(cell, points)
    if code is not None:
        return code
    if not cell.strip():
        raise SceneError("it has no class yet")
    raise SceneError(f"“{_name(cell)}” would be one class more than the limit of {MOST_CLASSES}")


def with_classes(points: Points, cells: Sequence[str]) -> Points:
    """Starts a class for each new name in a table's class column, as far as there are codes left."""
    codes = {cell: _known_code(cell, points) for cell in cells if cell.strip()}
    new = dict.fromkeys(_name(cell) for cell, code in codes.items() if code is None)
    if not new:
        return points
    taken = {code: cell for cell, code in codes.items() if code is not None}
    free = [code for code in range(MOST_CLASSES) if code not in taken]
    started = dict(zip(free, new, strict=False))
    # Beside the classes 2 and 3, a class typed as 1 is called 1, and not A.
    lettered = {*points.present, *range(len(points.classes))}
    for code, cell in taken.items():
        if code not in lettered and points.names[code] not in map(_name, codes):
            started[code] = _name(cell)
    size = max(len(points.classes), *(code + 1 for code in [*taken, *started]))
    classes = tuple(started.get(code, points.names[code]) for code in range(size))
    return replace(points, classes=classes, edited=True)


def _name(cell: str) -> str:
    return " ".join(cell.split())[:LONGEST_NAME]


def _known_code(cell: str, points: Points) -> int | None:
    """The data's own names come before the signs: a class called 1 is meant by +1, whatever its code."""
    name = _name(cell)
    sign = next((code for code, spellings in enumerate(_SIGNS) if name in spellings), None)
    spellings = (cell, name, *(() if sign is None else _SIGNS[sign]))
    return next((points.names.index(each) for each in spellings if each in points.names), sign)


def _number(cell: str, column: str) -> float:
    if not cell:
        raise SceneError(f"it has no {column} yet")
    return typed_number(cell)


def retype(points: Points, after: Sequence[Point]) -> Points:
    if listed(points) == list(after):
        return points
    table = np.array(after, dtype=float).reshape(-1, 3)
    x, y = table[:, :2].copy(), table[:, 2].astype(np.intp)
    return replace(points, x=x, y=y, frame=_in_view(x, points.frame), edited=True)


def _in_view(x: Array, frame: Box) -> Box:
    """The same frame, unless a point is outside it or the points would be a speck in it."""
    if not len(x):
        return frame
    low, high = x.min(axis=0), x.max(axis=0)
    corner, far_corner = np.reshape(frame, (2, 2)).T
    spans = high - low
    if not spans.any():
        spans = far_corner - corner
    elif spans.min() == 0 or spans.max() <= _SAME_UNITS * spans.min():
        spans = np.maximum(spans, spans.max() / 2)
    # An exercise near the origin keeps it in sight, since the first lines of a run pass close to it.
    if (corner < 0).all() and (far_corner > 0).all() and (np.maximum(low, -high) <= spans / 2).all():
        low, high = np.minimum(low, 0), np.maximum(high, 0)
        spans = np.maximum(spans, high - low)
    if (corner < low).all() and (high < far_corner).all() and (spans > (far_corner - corner) / 4).all():
        return frame
    reach = 0.6 * np.minimum(spans, 2 * LARGEST_VALUE)
    return frame_around((low + high) / 2 + np.outer([-1, 1], reach))
