"""Lines that are kept for before and after, and their short text. docs/formats.md gives the layout."""

import base64
from dataclasses import dataclass

import numpy as np

from engine.run import Array

from .points import LARGEST_VALUE, SceneError

MOST_KEPT = 8
MOST_VERTICES = 4000
LONGEST_LABEL = 60
DAMAGED = "A kept line is damaged or cut off."


@dataclass(frozen=True)
class KeptLine:
    """`shape` is the corners of the line's box, and then its vertices as shares of that box."""

    label: str
    shape: str

    @classmethod
    def along(cls, label: str, xy: Array) -> KeptLine:
        """`xy` is (2, m), with NaN between its pieces."""
        low, high = np.nanmin(xy, axis=1, keepdims=True), np.nanmax(xy, axis=1, keepdims=True)
        corners = np.vstack([low, high]).astype("<f8").tobytes()
        vertices = ((xy - low) / np.where(high > low, high - low, 1)).astype("<f4").tobytes()
        return cls(label[:LONGEST_LABEL], base64.urlsafe_b64encode(corners + vertices).decode().rstrip("="))

    @property
    def xy(self) -> Array:
        content = base64.urlsafe_b64decode(self.shape + "==")
        low, high = np.frombuffer(content[:32], "<f8").reshape(2, 2, 1)
        share = np.frombuffer(content[32:], "<f4").reshape(2, -1).astype(float)
        return np.asarray(low * (1 - share) + high * share)

    @property
    def text(self) -> str:
        return f"{self.shape}.{self.label}"


def kept_from(texts: object) -> tuple[KeptLine, ...]:
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise SceneError(DAMAGED)
    if len(texts) > MOST_KEPT:
        raise SceneError(f"A scene keeps at most {MOST_KEPT} lines.")
    return tuple(map(_kept_line, texts))


def _kept_line(text: str) -> KeptLine:
    shape, _, label = text.partition(".")
    line = KeptLine(label, shape)
    try:
        with np.errstate(all="ignore"):
            xy = line.xy
    except ValueError as error:
        raise SceneError(DAMAGED) from error
    reach = np.abs(xy[:, ~np.isnan(xy).any(axis=0)])
    is_sound = reach.shape[1] >= 2 and xy.shape[1] <= MOST_VERTICES and reach.max() <= 1e6 * LARGEST_VALUE
    if not is_sound or not 0 < len(label) <= LONGEST_LABEL:
        raise SceneError(DAMAGED)
    return line
