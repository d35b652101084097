"""Regions bounded by conics, cut exactly however thin they are.

A scan line sweeps the box. Along it each conic is a quadratic in t, so its crossings are known in closed
form. Their order changes only where the line touches a conic or passes a point where two conics meet.
Between two such events, one scan line tells which arcs bound which class. The result is a set of cells,
each lying between one lower and one upper arc, so none has a hole.

A conic is six coefficients, of 1, s, t, s², st and t². s places the scan line and t runs along it.
"""

from typing import NamedTuple

import numpy as np

from ..numerics.tolerances import HAIR, NOISE, PIXEL, TINY
from ..run import Array

# (s, t) in [−1, 1]² to box coordinates. The scan lines slant at an odd angle, so that no boundary runs
# along one, and they cover a little more than the box.
SWEEP = np.array([[0.68, -0.1173], [0.0, 0.55]])

_FRAME = np.array([1.0, 0, 0, 0, 0, -1])  # 1 − t² ≥ 0 closes every region, and is a conic like the rest


class Cell(NamedTuple):
    """Class `owner` holds s from `start` to `stop`, between its conics against `below` and `above`."""

    owner: int
    below: int
    above: int
    start: float
    stop: float


def monomials(points: Array) -> Array:
    """(m, 6) values of a conic's terms at (m, 2) points."""
    s, t = points.T
    return np.array([np.ones_like(s), s, t, s * s, s * t, t * t]).T


def cut(margins: Array) -> tuple[list[list[Array]], list[Array], list[Array]]:
    """Each class's polygons, and all their lower and upper arcs, as paths in box coordinates.

    `margins` is (K, K, 6). Class k holds the points at which the conic [k, j] is positive for all j ≠ k.
    """
    count = len(margins)
    conics = margins.copy()
    conics[range(count), range(count)] = _FRAME
    conics /= np.abs(conics).max(axis=2, keepdims=True)
    # A line becomes a conic whose second branch is far out of sight, and needs no case of its own.
    conics[..., 5][np.abs(conics[..., 5]) < NOISE] = NOISE

    tangents = _tangents(conics)
    cells = _cells(conics, _stations([tangents, *_frame_crossings(conics), _meetings(conics)]))
    # Two branches that cross, or nearly do, make a corner in the middle of a cell.
    corners = [tangents[:, cell.owner, [cell.below, cell.above]] for cell in cells]
    s = _nodes(_stations([np.array([(cell.start, cell.stop) for cell in cells]), *corners]))
    rising, falling, _ = _crossings(conics, s)

    polygons: list[list[Array]] = [[] for _ in range(count)]
    lower_arcs, upper_arcs = [], []
    for owner, below, above, start, stop in cells:
        first, last = s.searchsorted([start, stop])
        span, ends = slice(first, last + 1), [first, last]
        if below == owner:
            lower = SWEEP @ [s[ends], [-1, -1]]
        else:
            lower_arcs.append(lower := SWEEP @ [s[span], rising[owner, below, span]])
        if above == owner:
            upper = SWEEP @ [s[ends], [1, 1]]
        else:
            upper_arcs.append(upper := SWEEP @ [s[span], falling[owner, above, span]])
        polygons[owner].append(np.concatenate([lower, upper[:, ::-1], lower[:, :1]], axis=1))
    return polygons, lower_arcs, upper_arcs


def _quadratic_roots(a: Array, b: Array, c: Array) -> Array:
    """(2, ...) roots of ax² + bx + c: where it rises through zero, and where it falls.

    Without real roots, both are the vertex. A root that does not exist is infinite or NaN.
    """
    discriminant = b * b - 4 * a * c
    q = -(b + np.copysign(np.sqrt(np.maximum(discriminant, 0)), b)) / 2  # the sum that cannot cancel
    with np.errstate(all="ignore"):
        far = q / a
        near = np.where(discriminant > 0, c / q, far)
    return np.where(np.signbit(b), [far, near], [near, far])


def _crossings(conics: Array, s: Array) -> tuple[Array, Array, Array]:
    """(K, K, len(s)) each: the t at which a conic turns positive, turns negative, and whether it does."""
    one, by_s, by_t, by_ss, by_st, a = conics.transpose(2, 0, 1)[..., None]
    b, c = by_t + by_st * s, one + (by_s + by_ss * s) * s
    rising, falling = _quadratic_roots(a, b, c).clip(-1, 1)
    return rising, falling, b * b - 4 * a * c > NOISE * (b * b + np.abs(a))


def _tangents(conics: Array) -> Array:
    """(2, K, K) values of s at which the discriminant in t is zero, or nearest to it."""
    one, s, t, ss, st, tt = conics.transpose(2, 0, 1)
    return _quadratic_roots(st * st - 4 * tt * ss, 2 * t * st - 4 * tt * s, t * t - 4 * tt * one)


def _frame_crossings(conics: Array) -> Array:
    """The values of s at which a conic crosses t = ±1."""
    one, s, t, ss, st, tt = conics.transpose(2, 0, 1)[..., None]
    edge = np.array([-1.0, 1.0])
    return _quadratic_roots(ss, s + st * edge, one + t * edge + tt)


def _meetings(conics: Array) -> Array:
    """The values of s at which two conics of one class meet: the real roots of their resultant in t."""
    if len(conics) < 3:
        return np.empty(0)
    k, i, j = np.indices((len(conics),) * 3)
    owner, first, second = np.nonzero((i < j) & (i != k) & (j != k))
    # Each conic is at² + bt + c, with a, b and c polynomials in s, lowest power first.
    (a1, b1, c1), (a2, b2, c2) = (
        (conic[:, [5]], conic[:, [2, 4]], conic[:, [0, 1, 3]])
        for conic in (conics[owner, first], conics[owner, second])
    )
    ac, ab, bc = a1 * c2 - a2 * c1, a1 * b2 - a2 * b1, _product(b1, c2) - _product(b2, c1)
    # Conics that share a line have a resultant of 0, and their other two lines meet where ab = 0.
    shared = _quadratic_roots(np.zeros(len(ab)), ab[:, 1], ab[:, 0])
    return np.concatenate([_quartic_roots(_product(ac, ac) - _product(ab, bc)), *shared])


def _product(first: Array, second: Array) -> Array:
    """Polynomials multiplied row by row."""
    product = np.zeros((len(first), first.shape[1] + second.shape[1] - 1))
    for power in range(first.shape[1]):
        product[:, power : power + second.shape[1]] += first[:, power, None] * second
    return product


def _quartic_roots(quartics: Array) -> Array:
    """The nearly real roots of all the rows. A spare one costs only an extra scan line."""
    floor = HAIR * np.abs(quartics).max(axis=1) + TINY  # sends a missing root far away
    leading = np.where(np.abs(quartics[:, 4]) > floor, quartics[:, 4], floor)
    companion = np.tile(np.eye(4, k=-1), (len(quartics), 1, 1))
    companion[:, 0] = -quartics[:, 3::-1] / leading[:, None]
    roots = np.linalg.eigvals(companion)
    return np.asarray(roots.real[np.abs(roots.imag) < PIXEL])


def _stations(events: list[Array]) -> Array:
    """The events that fall within the sweep, with its two ends, in order and without repeats."""
    s = np.concatenate([[-1.0, 1.0], *events], axis=None)
    return np.unique(s[np.abs(s) <= 1].round(9))


def _cells(conics: Array, stations: Array) -> list[Cell]:
    """Read the scan line midway between each two stations, and join up what neighbouring ones share."""
    count = len(conics)
    rising, falling, crosses = _crossings(conics, (stations[:-1] + stations[1:]) / 2)
    t = np.concatenate([rising, falling], axis=1).transpose(0, 2, 1)  # (K, scan lines, 2K)
    change = np.concatenate([-1 * crosses, 1 * crosses], axis=1).transpose(0, 2, 1)
    order = np.where(change, t, 2).argsort(axis=2, kind="stable")
    t, change = np.take_along_axis(t, order, 2), np.take_along_axis(change, order, 2)
    # Walk up each scan line from t = −∞, counting the class's conics that are negative.
    negative = (conics[..., 5] < 0).sum(axis=1)[:, None, None] + change.cumsum(axis=2)
    owner, line, place = np.nonzero((negative[..., :-1] == 0) & (np.diff(t) > HAIR))
    # Crossings beyond the frame were clipped onto it, and there the frame is the bound.
    below = np.where(t[owner, line, place] == -1, owner, order[owner, line, place] % count)
    above = np.where(t[owner, line, place + 1] == 1, owner, order[owner, line, place + 1] % count)

    edges = stations.tolist()
    cells: list[Cell] = []
    for k, low, high, index in sorted(np.array([owner, below, above, line]).T.tolist()):
        goes_on = cells and cells[-1][:3] == (k, low, high) and cells[-1].stop == edges[index]
        cells.append(Cell(k, low, high, cells.pop().start if goes_on else edges[index], edges[index + 1]))
    return cells


def _nodes(stations: Array) -> Array:
    """Where to put vertices: at the stations, and crowded towards them, since arcs turn fastest there."""
    widths = np.diff(stations)
    counts = np.ceil(4 + 44 * np.sqrt(widths)).astype(int)
    slab = np.repeat(np.arange(len(widths)), counts)
    share = (np.arange(len(slab)) - (counts.cumsum() - counts)[slab]) / counts[slab]
    return np.append(stations[slab] + widths[slab] * np.sin(share * np.pi / 2) ** 2, 1.0)
