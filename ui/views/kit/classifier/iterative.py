"""For classifiers that take steps: a start to type or drag, and which steps to chart."""

from typing import Any

import numpy as np

from engine.plane.geometry import grips, line_through
from engine.run import Array

from ....scene.options import Numbers
from ..cards import Offer, Verdict, trouble
from ..memo import per_fit
from ..numbers import rounded
from ..panels import Handle
from ..traces import GOOD
from .labelled import ClassifierView

MOST_CHARTED_STEPS, MOST_CHARTED_TERMS = 400, 1_000_000
OFF_SCREEN = "The starting line is outside the picture. Set it under “More settings”."


@per_fit
def charted(view: ClassifierView) -> list[int]:
    """Every step, if a pass over the points for each is cheap. Otherwise those that are played."""
    cheap = view.taken < min(MOST_CHARTED_STEPS, MOST_CHARTED_TERMS // view.data.used)
    return list(range(view.taken + 1)) if cheap else view.steps


def typed_start(view: ClassifierView, needed: int) -> list[float] | None:
    """The start that was set, if it has the right length. `unused_start` speaks up if it has not."""
    return list(view.values["start"]) if len(view.values["start"]) == needed else None


def unused_start(view: ClassifierView, needed: int) -> Verdict | None:
    if (given := len(view.values["start"])) in (0, needed):
        return None
    text = t"The start needs {needed} numbers, one for each coefficient, not {given}. So it is not used."
    return trouble(text, Offer("Clear the start", {"start": None}))


def start_handles(
    view: ClassifierView, option: Numbers, coef: Array, norm: float, *, intercept: bool = True
) -> list[Handle]:
    """Dragging turns and shifts the starting line, and keeps its steepness (or takes `norm`).

    A line that misses the picture has no handle.
    """
    data = view.data
    steepness = float(np.hypot(*coef[1:3])) or norm

    def sets(spots: Array) -> dict[Any, object]:
        moved = data.in_features(line_through(spots))
        moved *= steepness / np.hypot(*moved[1:3])
        extent = np.array(view.points.frame.size) / data.linear.scale
        finest = np.abs(moved[1:3]) @ extent / 1000
        moved[1:3] = rounded(moved[1:3], finest / extent)
        moved[0] = rounded(-data.linear(spots).mean(axis=0) @ moved[1:3], finest) if intercept else 0.0
        return {option: moved.tolist()}

    spots = grips(data.in_plane(coef), view.on_screen, view.grips.get(option.key))
    name = "Starting line" if coef[1:3].any() else "Drag to set a start"
    return [] if spots is None else [Handle(option.key, name, spots, sets, GOOD)]
