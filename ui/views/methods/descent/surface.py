"""The risk over (w₁, w₂), with the path of the descent and a start to drag."""

import math
from typing import Any

import numpy as np

from engine.analysis.descent import risks
from engine.methods.losses import Loss
from engine.run import Array, Outcome

from ...kit.memo import per_fit
from ...kit.panels import Axis, Chart, Handle, Panel, Surface, now
from ...kit.text import say
from ...kit.traces import ACCENT, GOOD, INK, PAPER, Trace, arrow, line, through
from .fit import START, DescentView, loss_of

# The picture costs a loss for each point at each node, for each slice.
MOST_POINTS = 500
NODES = 21
TERRACE_NODES = 80
# By whether there is an intercept, and whether there are quadratic features.
SLICED = {
    (True, False): "This is the slice at the current w₀.",
    (False, True): "This is the slice at the current w₃ to w₅.",
    (True, True): "This is the slice at the current w₀ and w₃ to w₅.",
}


def surface_panel(view: DescentView) -> Panel:
    coefs = view.run.coefs
    axes, (across, up), rows = _layout(view)

    def heights(step: int) -> Array:
        first, _, _, *others = coefs[step].tolist()
        return _slice_at(view, first, *others)

    def sets(spots: Array) -> dict[Any, object]:
        return {START: [coefs[0, 0], *spots[0].tolist(), *coefs[0, 3:]]}

    chart = Chart(
        *axes,
        [line(coefs[view.steps, 1:3].T, "Path", INK, 1.5).dotted(4).unfolding(view.steps)],
        lambda step: [now(through(coefs[step, 1:3])), downhill(view, step, step)],
        [Handle("weights", "Start", coefs[:1, 1:3], sets, GOOD)],
        Surface(_style(across, up, loss_of(view) is Loss.zero_one), heights),
    )
    drawn = len(rows)
    caption = say(
        "Drag the green ring to start elsewhere.",
        SLICED.get((view.values["intercept"], view.data.quadratic)),
        t"Drawn from {drawn} points." if drawn < view.data.used else None,
    )
    return Panel(chart, caption=caption)


def downhill(view: DescentView, step: int, following: int) -> Trace:
    """The arrow between two iterates. It is built on axes of length 1, so that its head is not skewed."""
    size = np.array([axis.high - axis.low for axis in _layout(view)[0]])
    tail, tip = (complex(*view.run.coefs[each, 1:3] / size) for each in (step, following))
    trace = arrow(tail, tip, 0.06, "", ACCENT).part("downhill")
    return trace.at(trace.xy * size[:, None])


@per_fit
def _layout(view: DescentView) -> tuple[tuple[Axis, Axis], list[Array], Array]:
    """The axes, the nodes along each, and the rows that the risk is summed over."""
    held = view.run.coefs[view.steps[:3] if view.run.outcome is Outcome.diverged else view.steps]
    axes = _axis("w₁", held[:, 1]), _axis("w₂", held[:, 2])
    count = TERRACE_NODES if loss_of(view) is Loss.zero_one else NODES
    return axes, [np.linspace(axis.low, axis.high, count) for axis in axes], view.data.some_rows(MOST_POINTS)


@per_fit
def _slice_at(view: DescentView, intercept: float, *others: float) -> Array:
    _, (across, up), rows = _layout(view)
    nodes = np.tile([intercept, 0.0, 0.0, *others], (len(up), len(across), 1))
    nodes[..., 1], nodes[..., 2] = across, up[:, None]
    coefs = nodes.reshape(-1, nodes.shape[-1])
    values = risks(loss_of(view), coefs, view.data.x[rows], view.data.y[rows])
    return _shades(values).reshape(len(up), len(across))


def _axis(title: str, values: Array) -> Axis:
    """Round limits about the path, with the origin in sight."""
    low, high = min(float(values.min()), 0.0), max(float(values.max()), 0.0)
    span = high - low or 1.0
    unit = 2.0 ** math.ceil(math.log2(span / 2))
    return Axis(title, (math.floor(low / unit) - 1) * unit, (math.ceil(high / unit) + 1) * unit)


def _shades(values: Array) -> Array:
    """A root spaces the contours evenly around a smooth minimum."""
    above = values - values.min()
    return np.asarray(np.round(1000 * np.sqrt(above / (above.max() or 1.0))), dtype=np.int32)


def _style(across: Array, up: Array, terraced: bool) -> dict[str, Any]:
    contours = {"line": {"width": 0.5, "color": PAPER}, "contours": {"start": 80, "end": 1000, "size": 80}}
    return {
        "type": "heatmap" if terraced else "contour",
        "name": "Higher risk",
        "x": across,
        "y": up,
        "colorscale": [[0, PAPER], [1, ACCENT]],
        "showscale": False,
        "opacity": 0.55,
        **({} if terraced else contours),
    }
