"""A small second picture in a corner of the plane, for what the plane itself cannot show."""

import numpy as np

from engine.plane.geometry import NOTHING, Box
from engine.run import Array

from .traces import MUTED, PAPER, Trace, area, line, path

SHEET = path([0, 1, 1, 0, 0], [0, 0, 1, 1, 0])
MARGIN = 0.07


def sheet(shown: bool) -> list[Trace]:
    """What the rest lies on."""
    xy = SHEET if shown else NOTHING
    return [trace.inset().part("sheet") for trace in (area(xy, "", PAPER, 0.94), line(xy, "", MUTED, 1))]


def within(box: Box, xy: Array) -> Array:
    """A path in the inset's coordinates, if the inset shows the box. What lies outside is put on its edge."""
    shares = (xy.T - (box.left, box.bottom)) / box.size
    return np.asarray(MARGIN + (1 - 2 * MARGIN) * shares.clip(0, 1).T)
