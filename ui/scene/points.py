"""The points of a scene, with their names, their origin and the part of the plane that shows them."""

import math
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from string import ascii_uppercase
from typing import Any

import numpy as np

from engine.plane.geometry import Box
from engine.run import Array
from engine.simulate import MOST_POINTS as MOST_POINTS

MOST_BYTES = 100 * 2**20
MOST_CLASSES = 12
LONGEST_NAME = 200
LARGEST_VALUE = 1e50
BLANK_FRAME = Box(-5.0, 5.0, -5.0, 5.0)


class SceneError(ValueError):
    """Input that cannot become part of a scene. The message is plain text for the user."""


def excerpt(value: object) -> str:
    """A refused value as a message quotes it: short, however long or deeply nested it is."""
    return "“" + (value if isinstance(value, str) else reprlib.repr(value))[:40] + "”"


@dataclass(frozen=True)
class Source:
    """A simulator or a sample with its settings, the empty plane, or the user's own table.

    `origin` is a file's name and how many of its rows were left out. No link or saved scene holds it.
    """

    slug: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    origin: tuple[str, int] | None = field(default=None, compare=False)


@dataclass(frozen=True, eq=False)
class Points:
    """`x` is always (n, 2): data with one column has one name in `columns` and zeros beside it.

    `private` points came from a file, and stay out of the address bar.
    """

    x: Array
    y: Array
    frame: Box
    source: Source
    columns: tuple[str, ...] = ("x₁", "x₂")
    classes: tuple[str, ...] = ()
    edited: bool = False
    private: bool = False

    def __post_init__(self) -> None:
        if len(self.x) > MOST_POINTS:
            raise SceneError(f"A scene holds at most {MOST_POINTS:,} points.")
        check_coordinates(self.x)
        if len(self.classes) > MOST_CLASSES or not ((self.y >= 0) & (self.y < MOST_CLASSES)).all():
            raise SceneError(f"A scene holds at most {MOST_CLASSES} classes.")
        if not all(name.strip() and len(name) <= LONGEST_NAME for name in self.columns + self.classes):
            raise SceneError(f"A name must have from 1 to {LONGEST_NAME} characters.")
        self.x.setflags(write=False)
        self.y.setflags(write=False)

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def present(self) -> tuple[int, ...]:
        """The codes of the classes that have points."""
        return tuple(np.flatnonzero(np.bincount(self.y)).tolist())

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A name for every possible class: the data's own, then unused letters."""
        return (self.classes + spare_names(self.classes))[:MOST_CLASSES]

    @cached_property
    def whole_picture(self) -> Box:
        """The frame, grown to hold any point that was placed outside it."""
        if not len(self):
            return self.frame
        left, right, bottom, top = self.frame
        return Box(*_holding(left, right, self.x[:, 0]), *_holding(bottom, top, self.x[:, 1]))


def check_coordinates(x: Array) -> None:
    if not (np.abs(x) <= LARGEST_VALUE).all():
        raise SceneError(f"Coordinates must be numbers between −{LARGEST_VALUE:g} and {LARGEST_VALUE:g}.")


def spare_names(taken: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(letter for letter in ascii_uppercase if letter not in taken)


def frame_around(x: Array) -> Box:
    if not len(x):
        return BLANK_FRAME
    return Box(*_padded(x[:, 0]), *_padded(x[:, 1]))


def _holding(low: float, high: float, values: Array) -> tuple[float, float]:
    room = (high - low) / 25
    least, most = float(values.min()), float(values.max())
    return (low if least >= low else least - room), (high if most <= high else most + room)


def _padded(values: Array) -> tuple[float, float]:
    """Round limits, with some room around the values."""
    low, high = float(values.min()), float(values.max())
    size = max(abs(low), abs(high))
    span = high - low if high - low > max(1e-13 * size, 1e-100) else max(size, 1.0)
    unit = 10 ** math.floor(math.log10(span / 2)) / 2
    return math.floor((low - span / 20) / unit) * unit, math.ceil((high + span / 20) / unit) * unit
