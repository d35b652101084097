"""Where in the plane each class wins, as paths to fill and to stroke."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..run import Array
from . import conics
from .geometry import NOTHING, Box, Point, half_plane, join

type Scores = Callable[[Array], Array]  # (m, 2) points to (m, K) scores

TIE = 1e-12  # relative to the scores' size
_EDGE = 0.55  # polygons end a little outside the box

# Enough points to fix a polynomial of each degree: in box coordinates, and in the sweep's.
_TRIANGLE = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0)]
_HEXAD = np.array([[0.0, 1, -1, 0, 0, 1], [0, 0, 0, 1, -1, 1]])
_UNSWEEP = np.linalg.inv(conics.SWEEP)


class Regions(NamedTuple):
    areas: list[Array]  # a path for each class, of closed pieces that have no holes and do not overlap
    boundary: Array  # the areas' edges


def regions(scores: Scores, box: Box, degree: int, lead: float = 0.0) -> Regions:
    """Where each class's score exceeds all the others by more than `lead` ≥ 0.

    The scores' differences must be polynomials in x of the given degree, 1 or 2. They are recovered from
    a few points across the box, so the data's units and origin do not matter. Of two classes that tie
    everywhere the first wins, as in `predict`. If all of them tie, nothing is drawn.
    """
    return nested_regions(scores, box, degree, [lead])[0]


def nested_regions(scores: Scores, box: Box, degree: int, leads: Sequence[float]) -> list[Regions]:
    """`regions` for each of several leads, from one look at the scores."""
    if degree not in (1, 2):
        raise ValueError(f"degree must be 1 or 2, not {degree}")
    points = (box.path(_TRIANGLE) if degree == 1 else box.place(conics.SWEEP @ _HEXAD)).T
    values = scores(points)
    columns = values.T.tolist()
    twins = _first_twins(columns)
    rivals = sorted(set(twins))
    planes = [(c, right - c, up - c) for c, right, up, *_ in (columns[k] for k in rivals)]

    def ahead_by(lead: float) -> Regions:
        areas = [NOTHING] * len(columns)
        if len(rivals) == 1:
            return Regions(areas, NOTHING)
        if degree == 2:
            found = _curved(points, values[:, rivals], box, lead)
        elif len(rivals) == 2:
            found = halves(_line_between(planes, box), box, lead)
        else:
            found = _polygons(planes, box, lead)
        for k, area in zip(rivals, found.areas, strict=True):
            if not lead or twins.count(k) == 1:  # a class never leads its twin
                areas[k] = area
        return Regions(areas, found.boundary)

    return [ahead_by(lead) for lead in leads]


def halves(coef: Sequence[float], box: Box, lead: float = 0.0) -> Regions:
    """`regions` for the rule that gives class 0 the positive side of a line."""
    intercept, a, b = coef
    areas = [half_plane((intercept - lead, a, b), box), half_plane((-intercept - lead, -a, -b), box)]
    if not (a or b):
        return Regions(areas, NOTHING)
    # A half-plane's first edge is its line.
    return Regions(areas, join([area[:, :2] for area in areas]) if lead else areas[0][:, :2].copy())


def _first_twins(columns: list[list[float]]) -> list[int]:
    """For each class, the first class whose scores equal its own up to rounding."""
    twins = list(range(len(columns)))
    for k, column in enumerate(columns[1:], start=1):
        tolerance = TIE * max(map(abs, column))
        for j in range(k):
            if all(abs(a - b) <= tolerance for a, b in zip(column, columns[j], strict=True)):
                twins[k] = twins[j]
                break
    return twins


# A linear score in box coordinates: its value at the centre, and its two slopes.
type Plane = tuple[float, float, float]


def _line_between(planes: list[Plane], box: Box) -> tuple[float, float, float]:
    """The first score less the second, in the data's units."""
    (x, y), (width, height) = box.centre, box.size
    (value, across, up), other = planes
    a, b = (across - other[1]) / width, (up - other[2]) / height
    return value - other[0] - a * x - b * y, a, b


def _polygons(planes: list[Plane], box: Box, lead: float) -> Regions:
    areas, boundary = [], []
    for k, (value, across, up) in enumerate(planes):
        ring = [(-_EDGE, -_EDGE), (_EDGE, -_EDGE), (_EDGE, _EDGE), (-_EDGE, _EDGE), (-_EDGE, -_EDGE)]
        for other in planes[:k] + planes[k + 1 :]:
            ring = _clip(ring, (value - other[0] - lead, across - other[1], up - other[2]))
        areas.append(box.path(ring))
        for (u0, v0), (u1, v1) in pairwise(ring):
            on_frame = (u0 == u1 and abs(u0) == _EDGE) or (v0 == v1 and abs(v0) == _EDGE)
            # Neighbours run along a shared edge in opposite directions: keep it from one of them.
            if not on_frame and (lead or u1 - u0 > 0.1173 * (v1 - v0)):
                boundary += [(np.nan, np.nan), (u0, v0), (u1, v1)]
    return Regions(areas, box.path(boundary[1:]))


def _clip(ring: list[Point], plane: Plane) -> list[Point]:
    """The part of a closed convex polygon on which the plane is positive."""
    value, across, up = plane
    kept = []
    for (u0, v0, f0), (u1, v1, f1) in pairwise([(u, v, value + across * u + up * v) for u, v in ring]):
        if f0 > 0:
            kept.append((u0, v0))
        if (f0 > 0) != (f1 > 0):
            share = f0 / (f0 - f1)
            kept.append((u0 + share * (u1 - u0), v0 + share * (v1 - v0)))
    return kept + kept[:1]


def _curved(points: Array, values: Array, box: Box, lead: float) -> Regions:
    # Far from the origin the points were rounded, so fit to where they really fell.
    terms = conics.monomials((points - box.centre) / box.size @ _UNSWEEP.T)
    differences = values[:, :, None] - values[:, None, :] - lead
    differences[np.abs(differences) <= TIE * lead] = 0
    margins = np.einsum("cm,mkj->kjc", np.linalg.pinv(terms), differences)
    margins[~margins.any(axis=2), 0] = -1  # ahead by exactly `lead` everywhere, so never by more
    polygons, lower_arcs, upper_arcs = conics.cut(margins)
    # With no lead, each upper arc is the lower arc of the cell above.
    boundary = join(lower_arcs + upper_arcs if lead else lower_arcs)
    return Regions([box.place(join(pieces)) for pieces in polygons], box.place(boundary))


def line_between(scores: Scores, first: int, second: int, box: Box) -> Array:
    """The coefficients of one class's linear score less another's.

    They are read off three spots of the box. On timestamps, subtracting coefficients would lose every digit.
    """
    spots = box.path([(0, 0), (1, 0), (0, 1)])
    (x, right, _), (y, _, top) = spots.tolist()
    ours, theirs = scores(spots.T).T[[first, second]].tolist()
    rounding = TIE * max(map(abs, ours + theirs))

    def beyond_rounding(value: float) -> float:
        return value if abs(value) > rounding else 0.0

    lead, to_right, to_top = (a - b for a, b in zip(ours, theirs, strict=True))
    across, up = beyond_rounding(to_right - lead) / (right - x), beyond_rounding(to_top - lead) / (top - y)
    return np.array([beyond_rounding(lead - (across * x + up * y)), across, up])
