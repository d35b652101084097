"""The points as CSV that loads again unchanged. docs/formats.md describes the columns."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from engine.run import Array

from ..scene.points import Points
from .csv_out import write_csv

CLASS, CODE = "class", "class code"
_NUMBERED = re.compile(r" \(\d\)$")


def write_points(points: Points, extra: Mapping[str, Sequence[Any] | Array]) -> bytes:
    """The coordinates keep their names. A later column that would share one is numbered."""
    labelled = points.classes or points.y.any()
    names = np.array(points.names if labelled else [""], dtype=object)
    coordinates = zip(points.columns, points.x.T, strict=False)
    columns: dict[str, Sequence[Any] | Array] = {}
    for name, values in [*coordinates, (CLASS, names[points.y]), (CODE, points.y), *extra.items()]:
        columns[_unused(name, columns)] = values
    return write_csv(columns)


def class_column(header: Sequence[str]) -> int | None:
    """Where the class stands, if this is the header of exported points. Its code is the next column."""
    bare = [_NUMBERED.sub("", name) for name in header[:4]]
    return next((j for j in (2, 1) if bare[j : j + 2] == [CLASS, CODE]), None)


def _unused(name: str, taken: Container[str]) -> str:
    return next(each for n in count(1) if (each := name if n == 1 else f"{name} ({n})") not in taken)
