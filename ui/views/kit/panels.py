"""What a view puts beside the plane: charts, cards, and anything that can be dragged."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from engine.run import Array

from ...scene.options import Option
from .cards import Card
from .traces import ACCENT, INK, Trace, dots, line, path, through


@dataclass(frozen=True)
class Handle:
    """One spot, or two that span a line. `sets` turns the dragged spots into option values."""

    id: str
    name: str
    spots: Array
    sets: Callable[[Array], Mapping[Option, object]]
    colour: str = ACCENT


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    whole: bool = False

    @classmethod
    def holding(cls, title: str, *values: ArrayLike, whole: bool = False) -> Self:
        """An axis with a little room around all the finite values."""
        flat = np.concatenate([np.ravel(part) for part in values]).astype(float)
        finite = flat[np.isfinite(flat)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
        room = 0.07 * (high - low if high - low > 1e-12 * abs(high) else abs(high) or 1.0)
        return cls(title, low - room, high + room, whole=whole)


@dataclass(frozen=True)
class Surface:
    """A Plotly contour or heatmap trace under a chart, and its `z` at each step."""

    style: dict[str, Any]
    heights: Callable[[int], Array]


@dataclass(frozen=True)
class Chart:
    """`moving` gives the same traces at every step, with other coordinates."""

    x: Axis
    y: Axis
    still: Sequence[Trace] = ()
    moving: Callable[[int], list[Trace]] = lambda step: []
    handles: Sequence[Handle] = ()
    surface: Surface | None = None


@dataclass(frozen=True)
class Panel:
    """One tab. `plane` and `handles` appear in the plane while it is open."""

    chart: Chart | None = None
    card: Card | None = None
    caption: str = ""
    plane: Sequence[Trace] = ()
    handles: Sequence[Handle] = ()
    sets_up: bool = False  # it is about the run's start, and says nothing of its end

    def is_of_result(self, steps: Sequence[int]) -> bool:
        """If so, it is covered while the run is stepped."""
        return not (self.sets_up or (self.chart and self.chart.moving(steps[-1])))


def series(
    title: str,
    steps: Sequence[int],
    values: ArrayLike,
    *others: Trace,
    name: str = "",
    step_title: str = "Step",
    include: ArrayLike = (),
    steps_each: int = 1,
) -> Chart:
    """A value by step, with a dot on the step shown. The axis holds `values` and `include`, not `others`.

    `steps_each` is how many of the player's steps make one of these.
    """
    curve = path(steps, values)
    at = dict(zip(steps, curve[1], strict=True))
    trace = line(curve, name, INK, 2)
    traces = *others, trace.dotted(5) if len(steps) <= 30 else trace
    return Chart(
        Axis.holding(step_title, steps, [0, 1], whole=True),
        Axis.holding(title, curve[1], include),
        [each.unfolding(None if steps_each == 1 else steps_each * each.xy[0]) for each in traces],
        lambda step: [now(through((step, at[step])))],
    )


def jagged_series(title: str, steps: Sequence[int], values: Array, step_title: str = "Step") -> Chart:
    """For a value that jumps about: a line across skipped steps would draw a calm that is not there."""
    chart = series(title, steps, values, step_title=step_title, include=[0])
    whole = sum(place == step for place, step in enumerate(steps))
    if whole == len(steps):
        return chart
    curve = path(steps, values)
    later = dots(curve[:, whole:], "Some later steps", INK, 5)
    return replace(chart, still=[line(curve[:, :whole], "", INK, 2).unfolding(), later.unfolding()])


def now(xy: Array) -> Trace:
    return dots(xy, "This step", ACCENT, 12).eased()
