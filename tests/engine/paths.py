"""Reading drawn paths the way a renderer does."""

import numpy as np


def pieces(path):
    """The (2, m) pieces between a path's NaN columns."""
    path = np.asarray(path, dtype=float)
    parts = np.split(path, np.flatnonzero(np.isnan(path[0])), axis=1)
    return [piece for part in parts if (piece := part[:, ~np.isnan(part[0])]).size]


def coverings(path, points):
    """(m,) how many of the path's pieces, each filled by itself, cover each of the (m, 2) points."""
    x, y = np.asarray(points, dtype=float).T[:, :, None]
    count = np.zeros(len(x), dtype=int)
    for piece in pieces(path):
        (x0, y0), (x1, y1) = piece, np.roll(piece, -1, axis=1)
        straddles = (y0 > y) != (y1 > y)
        to_the_right = ((x1 - x0) * (y - y0) > (x - x0) * (y1 - y0)) == (y1 > y0)
        count += (straddles & to_the_right).sum(axis=1) % 2
    return count


def inside(path, points):
    """(m,) whether the filled path covers each of the (m, 2) points."""
    return coverings(path, points) > 0
