"""Where in the plane each class wins, as paths to fill and to stroke."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..numerics.inputs import LARGEST
from ..numerics.tolerances import EPS, ROUNDING, UNSEEN
from ..run import Array
from . import conics, contours
from .geometry import NOTHING, Box, Point, half_plane, join

type Scores = Callable[[Array], Array]  # (m, 2) points to (m, K) scores

_EDGE = 0.55  # polygons end a little outside the box

# In box coordinates, so that the data's units and origin do not matter: enough points to fix a polynomial
# of each degree, more to check it at, and the matrix that takes its values from the first to the second.
_ANCHORS = {
    1: np.array([[0.0, 1, 0], [0, 0, 1]]),
    2: conics.SWEEP @ [[0, 1, -1, 0, 0, 1], [0, 0, 0, 1, -1, 1]],
}
_PROBES = np.array([np.arange(233), np.arange(233) * 144 % 233]) / 232 - 0.5  # a Fibonacci lattice
_FORETELL = {
    degree: conics.monomials(_PROBES.T)[:, : anchors.shape[1]]
    @ np.linalg.inv(conics.monomials(anchors.T)[:, : anchors.shape[1]])
    for degree, anchors in _ANCHORS.items()
}
_UNSWEEP = np.linalg.inv(conics.SWEEP)


class Regions(NamedTuple):
    areas: list[Array]  # a path for each class, of closed pieces that have no holes and do not overlap
    boundary: Array  # the areas' edges


def regions(scores: Scores, box: Box, degree: int | None = None, lead: float = 0.0) -> Regions:
    """Where each class's score exceeds all the others by more than `lead` ≥ 0.

    If the scores' differences are polynomials in x of the given degree, 1 or 2, the regions are exact.
    That is checked, and any other rule is contoured. Of two classes that tie everywhere the first wins,
    as in `predict`. If all of them tie, nothing is drawn.
    """
    return nested_regions(scores, box, degree, [lead])[0]


def nested_regions(scores: Scores, box: Box, degree: int | None, leads: Sequence[float]) -> list[Regions]:
    """`regions` for each of several leads, from one look at the scores."""
    if degree in _ANCHORS:
        points = box.place(np.hstack([_ANCHORS[degree], _PROBES])).T
        values, fixing = scores(points), _ANCHORS[degree].shape[1]
        if _is_polynomial(values, degree, box):
            points, values = points[:fixing], values[:fixing]
            exact = partial(_curved, points, box) if degree == 2 else partial(_straight, box)
            return _by_class(exact, values, leads)
    return _by_class(partial(_contoured, box), scores(box.place(contours.GRID).T), leads)


def _is_polynomial(values: Array, degree: int, box: Box) -> bool:
    """Whether the differences of the scores at the anchors foretell those at the probes."""
    if not np.isfinite(values).all():
        return False
    at_anchors, at_probes = np.split(values[:, 1:] - values[:, :1], [_ANCHORS[degree].shape[1]])
    misses = np.abs(_FORETELL[degree] @ at_anchors - at_probes).max(axis=0)
    # Far from the origin, the points themselves were rounded.
    blur = 100 * EPS * max(abs(centre) / size for centre, size in zip(box.centre, box.size, strict=True))
    allowed = (UNSEEN + blur) * np.ptp(at_probes, axis=0) + ROUNDING * np.abs(values).max()
    return bool((misses <= allowed).all())


def _by_class(
    draw: Callable[[Array, float], Regions], values: Array, leads: Sequence[float]
) -> list[Regions]:
    """Lets `draw` see only the first of classes that tie everywhere."""
    equals = _first_equals(values.T)
    rivals = sorted(set(equals))

    def ahead_by(lead: float) -> Regions:
        areas = [NOTHING] * len(equals)
        if len(rivals) == 1:
            return Regions(areas, NOTHING)
        found = draw(values[:, rivals], lead)
        for k, area in zip(rivals, found.areas, strict=True):
            if not lead or equals.count(k) == 1:  # a class never leads its equal
                areas[k] = area
        return Regions(areas, found.boundary)

    return [ahead_by(lead) for lead in leads]


def _first_equals(rows: Array) -> list[int]:
    """For each class, the first class whose scores equal its own up to rounding."""
    rows = rows.clip(-LARGEST, LARGEST)
    ties = ROUNDING * np.abs(rows).max(axis=1, where=np.abs(rows) < LARGEST, initial=0)
    return [
        int((np.abs(rows - own).max(axis=1) <= tie).argmax()) for own, tie in zip(rows, ties, strict=True)
    ]


def _contoured(box: Box, values: Array, lead: float) -> Regions:
    areas, boundary = contours.contoured(values, lead)
    return Regions([box.place(area) for area in areas], box.place(boundary))


def _straight(box: Box, values: Array, lead: float) -> Regions:
    planes = [(centre, right - centre, up - centre) for centre, right, up in values.T.tolist()]
    return halves(_line_between(planes, box), box, lead) if len(planes) == 2 else _polygons(planes, box, lead)


def halves(coef: Sequence[float], box: Box, lead: float = 0.0) -> Regions:
    """`regions` for the rule that gives class 0 the positive side of a line."""
    intercept, a, b = coef
    areas = [half_plane((intercept - lead, a, b), box), half_plane((-intercept - lead, -a, -b), box)]
    if not (a or b):
        return Regions(areas, NOTHING)
    # A half-plane's first edge is its line.
    return Regions(areas, join([area[:, :2] for area in areas]) if lead else areas[0][:, :2].copy())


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


def _curved(points: Array, box: Box, values: Array, lead: float) -> Regions:
    # Far from the origin the points were rounded, so fit to where they really fell.
    terms = conics.monomials((points - box.centre) / box.size @ _UNSWEEP.T)
    differences = values[:, :, None] - values[:, None, :] - lead
    differences[np.abs(differences) <= ROUNDING * lead] = 0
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
    rounding = ROUNDING * max(map(abs, ours + theirs))

    def beyond_rounding(value: float) -> float:
        return value if abs(value) > rounding else 0.0

    lead, to_right, to_top = (a - b for a, b in zip(ours, theirs, strict=True))
    across, up = beyond_rounding(to_right - lead) / (right - x), beyond_rounding(to_top - lead) / (top - y)
    return np.array([beyond_rounding(lead - (across * x + up * y)), across, up])
