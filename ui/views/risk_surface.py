"""The risk over (w₁, w₂), with the path of the descent and a start to drag."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.analysis.descent import risks
from engine.methods.losses import Loss
from engine.run import Array, Outcome

from ..scene.options import Numbers
from .ink import ACCENT, GOOD, INK, PAPER, Trace, line, through
from .panels import Axis, Chart, Handle, Panel, Surface, now

if TYPE_CHECKING:
    from .descent import DescentView

# The picture costs a loss for each point at each node, for each slice.
MOST_POINTS = 500
NODES = 21
TERRACE_NODES = 80


def surface_panel(view: DescentView, start: Numbers) -> Panel:
    run = view.run
    coefs = run.coefs[view.steps]
    held = coefs[:3] if run.outcome is Outcome.diverged else coefs
    axes = [_axis(f"w{digit}", held[:, column]) for column, digit in ((1, "₁"), (2, "₂"))]
    terraced = view.loss is Loss.zero_one
    across, up = (np.linspace(axis.low, axis.high, TERRACE_NODES if terraced else NODES) for axis in axes)
    rows = view.some_rows(MOST_POINTS)

    def heights(step: int) -> Array:
        first, _, _, *others = run.coefs[step].tolist()
        return view.remembered((Surface, first, *others), lambda: slice_at(run.coefs[step]))

    def slice_at(coef: Array) -> Array:
        nodes = np.tile(coef, (len(up), len(across), 1))
        nodes[..., 1], nodes[..., 2] = np.meshgrid(across, up)
        values = risks(view.loss, nodes.reshape(-1, len(coef)), view.x[rows], view.y[rows])
        return _shades(values).reshape(len(up), len(across))

    def sets(spots: Array) -> dict[Any, object]:
        return {start: [run.coefs[0, 0], *spots[0].tolist(), *run.coefs[0, 3:]]}

    def position(step: int) -> list[Trace]:
        return [now(through(run.coefs[step, 1:3]))]

    trail = line(coefs[:, 1:3].T, "Path", INK, 1.5)
    trail.style.update(mode="lines+markers", marker={"size": 4, "color": INK})
    handle = Handle("weights", "Start", run.coefs[:1, 1:3], sets, GOOD)
    chart = Chart(
        axes[0], axes[1], [trail], position, [handle], Surface(_style(across, up, terraced), heights)
    )
    others = " and ".join(["w₀"] * view.values["intercept"] + ["w₃ to w₅"] * view.quadratic)
    sliced = f" This is the slice at the current {others}." if others else ""
    caption = f"Drag the green ring to start elsewhere.{sliced}"
    return Panel(chart, caption=caption + f" Drawn from {len(rows):,} points." * (len(rows) < view.used))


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
