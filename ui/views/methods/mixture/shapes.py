"""How a mixture is drawn: as ellipses in the plane, and on a line as curves over a histogram."""

import math
from typing import Any

import numpy as np

from engine.analysis.mixture import Doubtful, share_out
from engine.methods.mixture import Mixture
from engine.plane.geometry import Box, ellipse
from engine.plane.histogram import histogram
from engine.run import Array

from ...kit.memo import per_fit
from ...kit.numbers import sub
from ...kit.panels import Handle
from ...kit.traces import CLASS_COLOURS, CLASS_SYMBOLS, INK, MUTED, Trace, area, dots, line, outlined, path
from .fit import MEANS, MixtureView

# The two far nodes bring even the spike of a collapsing component back to the ground.
DEVIATIONS = np.array([-12, *np.linspace(-4, 4, 49), 12])
CENTRES, SPREADS = "centres", "spreads"


def span(view: MixtureView) -> tuple[float, float]:
    """The ends of the line."""
    left, right, bottom, top = view.points.whole_picture
    return (bottom, top) if view.data.axis else (left, right)


@per_fit
def _bars(view: MixtureView) -> tuple[Array, Array, float]:
    """The histogram's edges, its densities, and its height."""
    edges, density = histogram(view.data.x[:, 0], *span(view))
    return edges, density, max(float(density.max()), 1 / (edges[-1] - edges[0]))


def home(view: MixtureView) -> Box:
    """A line gets room for the histogram and the fit, in coarse steps so that edits seldom change it."""
    if view.data.axis is None:
        return view.points.whole_picture
    final, height = view.model if view.steps else None, _bars(view)[2]
    peak = 0.0 if final is None else float(final.weighted_densities(final.means).sum(axis=1).max())
    top = float(1.3 ** math.ceil(math.log(1.05 * min(max(height, peak), 2 * height), 1.3)))
    return Box(*span(view), -top / 8, top)


def backdrop(view: MixtureView) -> list[Trace]:
    if view.data.axis is None:
        return []
    edges, density, _ = _bars(view)
    heights = np.concatenate([[0], np.repeat(density, 2), [0]])
    return [area(path(np.repeat(edges, 2), heights), "Histogram", MUTED, 0.2)]


def drawn_spots(view: MixtureView) -> Array:
    """(m, 2): where the drawn points lie. On a line that is in a row under the curves."""
    x = view.data.x[view.drawn]
    return x if view.data.axis is None else np.column_stack([x, np.full(len(x), view.home.bottom / 2)])


@per_fit
def shared_out(view: MixtureView, iteration: int) -> tuple[Array, Doubtful]:
    """An iterate's γ for the drawn points, as (k, m), and the point whose component is least clear."""
    gamma, (example,) = share_out([view.iterate(iteration)], view.data.x[view.drawn])
    return gamma[:, 0].astype(np.float32), example


@per_fit
def components(view: MixtureView, iteration: int) -> list[Trace]:
    mixture = view.iterate(iteration)
    traces, middles = _ellipses(mixture) if view.data.axis is None else _curves(mixture, _bars(view)[2])
    # Each mean has the shape of its component's points, so that no colour is needed to tell them apart.
    traces += [
        dots(spot[:, None], f"μ̂{sub(j + 1)}", INK, 16, CLASS_SYMBOLS[j]).labelled().part(CENTRES)
        for j, spot in enumerate(middles)
    ]
    return [trace.eased() for trace in traces]


def _ellipses(mixture: Mixture) -> tuple[list[Trace], Array]:
    rims = map(ellipse, mixture.means, mixture.covariances, strict=True)
    traces = [outlined(rim, f"Σ̂{sub(j + 1)} (2σ)", CLASS_COLOURS[j], 0.1) for j, rim in enumerate(rims)]
    return [trace.labelled().part(SPREADS).keepable() for trace in traces], mixture.means


def _curves(mixture: Mixture, height: float) -> tuple[list[Trace], Array]:
    # Each curve has a grid of its own, so that it stays smooth however narrow it gets.
    grids = mixture.means + np.sqrt(mixture.covariances[:, 0]) * DEVIATIONS
    # Cut off above the picture, since Plotly drops a spike that ends far outside it.
    densities = np.minimum(mixture.weighted_densities(grids.reshape(-1, 1)), 4 * height)
    traces, middles = [], []
    for j, grid in enumerate(grids):
        curve = path(grid, densities[j * len(grid) : (j + 1) * len(grid), j])
        traces.append(
            outlined(curve, f"π̂{sub(j + 1)}g{sub(j + 1)}", CLASS_COLOURS[j], 0.15).labelled().part(SPREADS)
        )
        middles.append((mixture.means[j, 0], min(curve[1].max() / 2, height)))
    order = np.argsort(grids.ravel())
    total = line(path(grids.ravel()[order], densities.sum(axis=1)[order]), "Their sum", INK, 1.8, "dash")
    return [*traces, total.labelled().keepable()], np.array(middles)


def handles(view: MixtureView) -> list[Handle]:
    means = view.call.keywords["start"].means

    def handle(index: int) -> Handle:
        def sets(spots: Array) -> dict[Any, object]:
            moved = means.copy()
            moved[index] = spots[0, : means.shape[1]]
            return {MEANS: moved.ravel().tolist()}

        spot = means[[index]] if view.data.axis is None else np.array([[means[index, 0], 0.0]])
        return Handle(f"mean{index + 1}", "Starting mean", spot, sets, CLASS_COLOURS[index])

    return [handle(index) for index in range(len(means))] if view.steps else []
