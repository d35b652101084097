"""The fields of an edit. A message is input like any other, so each is checked."""

from collections.abc import Container

import numpy as np

from engine.run import Array

from ..scene.points import LARGEST_VALUE, SceneError
from ..scene.typed import Row

MOST_SPOTS = 200
MALFORMED = "The page sent an edit that makes no sense, and it was left out. Your points are unchanged."


def require(condition: bool) -> None:
    if not condition:
        raise SceneError(MALFORMED)


def text(value: object, longest: int) -> str:
    require(isinstance(value, str) and len(value) <= longest)
    return str(value)


def one_of(value: object, choices: Container[str]) -> str:
    require(isinstance(value, str) and value in choices)
    return str(value)


def whole(value: object, low: int, end: int) -> int:
    if type(value) is not int or not low <= value < end:
        raise SceneError(MALFORMED)
    return value


def spots(value: object) -> Array:
    require(isinstance(value, list) and 0 < len(value) <= MOST_SPOTS and all(map(_is_spot, value)))
    return np.array(value, dtype=float)


def rows(value: object, width: int) -> list[Row]:
    if not isinstance(value, list) or not all(_is_row(row, width) for row in value):
        raise SceneError(MALFORMED)
    return [tuple(row) for row in value]


def _is_row(row: object, width: int) -> bool:
    return isinstance(row, list) and len(row) == width and all(isinstance(cell, str) for cell in row)


def _is_spot(spot: object) -> bool:
    if not isinstance(spot, list) or len(spot) != 2:
        return False
    return all(type(value) in (int, float) and abs(value) <= LARGEST_VALUE for value in spot)
