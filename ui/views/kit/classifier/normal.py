"""A line's normal as an arrow, and the vector that a step adds to its tip. Spots are complex numbers."""

from typing import NamedTuple

import numpy as np

from engine.plane.geometry import crosses

from ..memo import per_fit
from ..traces import ACCENT, GOOD, Trace, arrow
from .labelled import ClassifierView

NORMAL, UPDATE = "normal", "update"
LONGEST = 0.36  # of the picture's shorter side
# The first steps share one scale, so that the arrow is seen to grow, unless it would be a stub.
STEPS_TO_ONE_SCALE, MOST_SHRUNK = 12, 1.5
ASIDE = 0.27  # along the line from the middle of the picture, where the points are thickest


class Triangle(NamedTuple):
    """The normal runs from `base` to `tip`, and after the step from `base` to `target`."""

    base: complex
    tip: complex
    target: complex


def has_arrows(view: ClassifierView) -> bool:
    """With unequal scales the normal would not look perpendicular."""
    return view.equal_scale and not view.data.quadratic


def normal_arrow(view: ClassifierView, tail: complex, tip: complex, label: str) -> Trace:
    return arrow(tail, tip, min(view.home.size) / 28, "Normal", GOOD).labelled(label).part(NORMAL)


def update_arrow(view: ClassifierView, tail: complex, tip: complex, label: str) -> Trace:
    return arrow(tail, tip, min(view.home.size) / 28, "Update", ACCENT).labelled(label).part(UPDATE)


@per_fit
def _longest_early(view: ClassifierView) -> float:
    return float(np.hypot(*view.data.features.to_plane(view.run.coefs[:STEPS_TO_ONE_SCALE]).T[1:]).max())


@per_fit
def triangle(view: ClassifierView, step: int) -> Triangle:
    home, coefs = view.home, view.run.coefs
    old, new = view.data.features.to_plane([coefs[step], coefs[min(step + 1, view.taken)]]).tolist()
    normal, after = complex(*old[1:]), complex(*new[1:])
    own = max(abs(normal), abs(after))
    longest, length = min(max(own, _longest_early(view)), MOST_SHRUNK * own) or 1.0, LONGEST * min(home.size)
    corners = [0j, normal / longest * length, after / longest * length]
    start = complex(*home.centre) - sum(corners) / 3
    if crosses(old, home):
        unit = normal / abs(normal)
        start -= (old[0] / abs(normal) + (start / unit).real + 1j * ASIDE * min(home.size)) * unit
    # They start on the line where they can, and leave it rather than the picture.
    across, up = [corner.real for corner in corners], [corner.imag for corner in corners]
    base = complex(
        min(max(start.real, home.left - min(across)), home.right - max(across)),
        min(max(start.imag, home.bottom - min(up)), home.top - max(up)),
    )
    return Triangle(*(base + corner for corner in corners))
