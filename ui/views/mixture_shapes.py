"""How a mixture is drawn: ellipses in the plane, curves on a line, and soft colours on the points."""

import math

import numpy as np

from engine.methods.mixture import Mixture
from engine.plane.geometry import ellipse
from engine.plane.histogram import histogram
from engine.run import Array

from .ink import CLASS_COLOURS, CLASS_SYMBOLS, INK, MUTED, Trace, area, dots, line, outlined, path

PALETTE = np.array([list(bytes.fromhex(colour[1:])) for colour in CLASS_COLOURS], dtype=float)
# The two far nodes bring even the spike of a collapsing component back to the ground.
DEVIATIONS = np.array([-12, *np.linspace(-4, 4, 49), 12])


def blended(gamma: Array) -> Array:
    """(m, n, 4) from γ, (k, m, n): the components' colours mixed by γ, and the shape of the largest."""
    # Steps of 1/16 look smooth, and let the stage reuse its small pictures.
    shares = np.rint(16 * gamma)
    colours = np.tensordot(PALETTE[: len(gamma)].T, shares, 1) / shares.sum(axis=0)
    return np.stack([*colours, gamma.argmax(axis=0)], axis=-1, dtype=np.uint8, casting="unsafe")


def mean_marks(spots: Array) -> list[Trace]:
    """Each mean in the shape of its component's points, so that no colour is needed to tell them apart."""
    return [
        dots(spot[:, None], "Means" * (j == 0), INK, 16, CLASS_SYMBOLS[j]) for j, spot in enumerate(spots)
    ]


class InPlane:
    def backdrop(self) -> list[Trace]:
        return []

    def of(self, mixture: Mixture) -> list[Trace]:
        traces = []
        for j, (mean, covariance) in enumerate(zip(mixture.means, mixture.covariances, strict=True)):
            rim = ellipse(mean, covariance)
            traces.append(outlined(rim, "Components, to 2σ" * (j == 0), CLASS_COLOURS[j], 0.1).keepable())
        return [trace.eased() for trace in (*traces, *mean_marks(mixture.means))]


class OnLine:
    def __init__(self, values: Array, span: tuple[float, float]) -> None:
        self.edges, self.density = histogram(values, *span)
        self.bars = max(float(self.density.max()), 1 / (self.edges[-1] - self.edges[0]))

    def height(self, final: Mixture | None) -> float:
        """Room for the histogram and the fit, on a coarse ladder so that an edit seldom changes it."""
        peak = 0.0 if final is None else float(final.weighted_densities(final.means).sum(axis=1).max())
        return float(1.3 ** math.ceil(math.log(1.05 * min(max(self.bars, peak), 2 * self.bars), 1.3)))

    def backdrop(self) -> list[Trace]:
        heights = np.concatenate([[0], np.repeat(self.density, 2), [0]])
        return [area(path(np.repeat(self.edges, 2), heights), "Histogram", MUTED, 0.2)]

    def of(self, mixture: Mixture) -> list[Trace]:
        # Each curve has a grid of its own, so that it stays smooth however narrow it gets.
        grids = mixture.means + np.sqrt(mixture.covariances[:, 0]) * DEVIATIONS
        # Cut off above the picture, since Plotly drops a spike that ends far outside it.
        densities = np.minimum(mixture.weighted_densities(grids.reshape(-1, 1)), 4 * self.bars)
        traces, middles = [], []
        for j, grid in enumerate(grids):
            curve = path(grid, densities[j * len(grid) : (j + 1) * len(grid), j])
            traces.append(outlined(curve, "Components" * (j == 0), CLASS_COLOURS[j], 0.15))
            middles.append((mixture.means[j, 0], min(curve[1].max() / 2, self.bars)))
        order = np.argsort(grids.ravel())
        total = line(path(grids.ravel()[order], densities.sum(axis=1)[order]), "Their sum", INK, 1.8, "dash")
        return [trace.eased() for trace in (*traces, total.keepable(), *mean_marks(np.array(middles)))]
