"""The regions of any rule, contoured on a grid. Paths are in box coordinates."""

import numpy as np
from contourpy import contour_generator

from ..numerics.inputs import LARGEST
from ..run import Array
from .geometry import join

_AXIS = np.linspace(-0.51, 0.51, 151)  # a little more than the box
GRID = np.array(np.meshgrid(_AXIS, _AXIS)).reshape(2, -1)


def contoured(scores: Array, lead: float) -> tuple[list[Array], Array]:
    """Where each class is ahead by more than `lead`, and those areas' edges, from (m, K) scores at `GRID`."""
    by_class = scores.T.clip(-LARGEST, LARGEST).reshape(-1, len(_AXIS), len(_AXIS))  # log 0 is a score too
    winners = by_class.argmax(axis=0)
    areas, edges = [], []
    for k, own in enumerate(by_class):
        ahead = own - np.delete(by_class, k, axis=0).max(axis=0) - lead
        if not lead:  # a tie, as between votes, goes to the first class
            ahead[(ahead == 0) & (winners == k)] = 1 / LARGEST
        contours = contour_generator(_AXIS, _AXIS, ahead, line_type="Separate", fill_type="OuterOffset")
        areas.append(join(map(_without_holes, *contours.filled(0, np.inf), strict=True)))
        edges.append(join(np.asarray(line).T for line in contours.lines(0)))
    # With no lead, the last class's edges are all some other's too.
    return areas, join(edges if lead else edges[:-1])


def _without_holes(vertices: Array, offsets: Array) -> Array:
    """A polygon as one closed piece, with a slit of no width from its first vertex to each hole."""
    return np.insert(vertices, offsets[2:].tolist(), vertices[0], axis=0).T
