"""Lines, bands, ellipses and hulls in the plane, as paths to draw.

A path is a (2, m) array of vertices whose pieces are separated by a column of NaN.
A line is a `coef` (β₀, β₁, β₂), with f(x) = β₀ + xᵀβ positive on its left.
Box coordinates put the box on [−½, ½]², so that no result depends on the data's units.

Lines are worked in plain floats: they are drawn for every frame, and numpy's overhead would dominate.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull, QhullError

from ..numerics.tolerances import HAIR, PIXEL, TINY
from ..run import Array

type Coef = Sequence[float] | Array
type Point = tuple[float, float]

# In box coordinates. Lines reach far enough that one eased between two frames still crosses the box.
REACH = 3 * math.sqrt(2)
OUT_OF_VIEW = 1.0

_TURN = np.arange(49) % 48 * (math.tau / 48)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
NOTHING = np.empty((2, 0))  # the empty path
_GAP = np.full((2, 1), np.nan)


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    @property
    def size(self) -> Point:
        return self.right - self.left, self.top - self.bottom

    def contains(self, points: Array) -> Array:
        """(m,) whether each of the (m, 2) points is in the box."""
        inside = (points >= (self.left, self.bottom)) & (points <= (self.right, self.top))
        return np.asarray(inside.all(axis=1))

    def path(self, vertices: Sequence[Point]) -> Array:
        """A few vertices in box coordinates, as a path in the data's units."""
        left, right, bottom, top = self
        x, y, width, height = (left + right) / 2, (bottom + top) / 2, right - left, top - bottom
        return np.array([[x + width * u for u, _ in vertices], [y + height * v for _, v in vertices]])

    def place(self, path: Array) -> Array:
        """A path in box coordinates, in the data's units."""
        return np.ascontiguousarray((path.T * self.size + self.centre).T)


def join(paths: Iterable[Array]) -> Array:
    """One path with each of `paths` as a piece."""
    parts = [part for path in paths if path.shape[1] for part in (_GAP, path)]
    return np.ascontiguousarray(np.concatenate(parts[1:], axis=1), dtype=float) if parts else NOTHING


def simplified(path: Array, box: Box, tolerance: float) -> Array:
    """Without the vertices that bend it by less than that share of the box (Ramer, Douglas and Peucker)."""
    spots = (path[0] - box.left) / box.size[0] + 1j * (path[1] - box.bottom) / box.size[1]
    keep = np.isnan(spots)
    ends = np.flatnonzero(np.diff([True, *keep, True])).reshape(-1, 2) - [0, 1]
    keep[ends] = True
    stretches = ends.tolist()
    while stretches:
        first, last = stretches.pop()
        offsets, chord = spots[first : last + 1] - spots[first], spots[last] - spots[first]
        along = np.clip((offsets / chord).real, 0, 1) if chord else 0
        distances = np.abs(offsets - along * chord)
        if distances.max() > tolerance:
            keep[furthest := first + int(distances.argmax())] = True
            stretches += [[first, furthest], [furthest, last]]
    return path[:, keep]


def ellipse(mean: ArrayLike, covariance: ArrayLike, radius: float = 2.0) -> Array:
    """The closed curve at Mahalanobis distance `radius`, always with 49 vertices.

    It is the circle under Σ's symmetric square root. Unlike eigenvectors, that root never flips, so
    each vertex moves smoothly as Σ changes.
    """
    (a, b), (_, d) = np.asarray(covariance, dtype=float).tolist()
    shift = math.sqrt(max(a * d - b * b, 0.0))
    scale = radius / (math.sqrt(max(a + d + 2 * shift, 0.0)) or 1.0)
    root = np.array([[scale * (a + shift), scale * b], [scale * b, scale * (d + shift)]])
    return np.asarray(root.dot(_CIRCLE) + np.asarray(mean, dtype=float)[:, None])


def convex_hull(x: Array) -> Array:
    """The closed anticlockwise path round the (n, 2) points."""
    if len(x) == 0:
        return NOTHING
    columns = np.subtract(x.T, x[0, :, None], order="C", dtype=float)
    columns /= np.abs(columns).max(axis=1, keepdims=True) + TINY  # Qhull's tolerance is the same on both axes
    try:
        ring = ConvexHull(columns.T).vertices.tolist()
    except QhullError:  # the points lie on one line
        along = columns[np.ptp(columns, axis=1).argmax()]
        ring = list(dict.fromkeys([along.argmin(), along.argmax()]))
    return np.ascontiguousarray(x[ring + ring[:1]].T, dtype=float)


def _in_box(coef: Coef, box: Box) -> tuple[float, Point, float]:
    """f in box coordinates: its value at the centre, its unit normal, and its slope along that normal."""
    intercept, first, second = coef.tolist() if isinstance(coef, np.ndarray) else coef
    (x, y), (width, height) = box.centre, box.size
    slope = math.hypot(first * width, second * height)
    normal = (first * width / slope, second * height / slope) if slope else (0.0, 1.0)
    return intercept + first * x + second * y, normal, slope


def _offset(rise: float, slope: float) -> float:
    """How far from the centre f has risen by `rise`, held to just outside the box."""
    return rise / slope if abs(rise) < OUT_OF_VIEW * slope else math.copysign(OUT_OF_VIEW, rise)


def _ends(normal: Point, offset: float, start: float = -REACH, stop: float = REACH) -> list[Point]:
    """Two points on the line at `offset` along `normal`, measured from its point nearest the centre."""
    a, b = normal
    return [(offset * a + start * b, offset * b - start * a), (offset * a + stop * b, offset * b - stop * a)]


def _quad(normal: Point, near: float, far: float, box: Box) -> Array:
    (first, second), (fourth, third) = _ends(normal, near), _ends(normal, far)
    return box.path([first, second, third, fourth, first])


def line_path(coef: Coef, box: Box) -> Array:
    """The line f = 0 as two vertices far outside the box. Empty if β = 0."""
    value, normal, slope = _in_box(coef, box)
    return box.path(_ends(normal, _offset(-value, slope))) if slope else NOTHING


def half_plane(coef: Coef, box: Box) -> Array:
    """The side f > 0 as a closed quad on `line_path`. It is not clipped, so frames ease vertex by vertex."""
    value, normal, slope = _in_box(coef, box)
    if not slope and value <= 0:
        return NOTHING
    near = _offset(-value, slope)
    return _quad(normal, near, near + REACH, box)


def strip(coef: Coef, low: float, high: float, box: Box) -> Array:
    """The band low ≤ f ≤ high as a closed quad."""
    value, normal, slope = _in_box(coef, box)
    if not slope:
        return _quad(normal, -OUT_OF_VIEW, OUT_OF_VIEW, box) if low <= value <= high else NOTHING
    return _quad(normal, _offset(low - value, slope), _offset(high - value, slope), box)


def crosses(coef: Coef, box: Box) -> bool:
    """Whether the line passes through the box."""
    value, (a, b), slope = _in_box(coef, box)
    return 2 * abs(value) < slope * (abs(a) + abs(b))


def segment_in(coef: Coef, box: Box) -> Array | None:
    """The two points (rows) at which the line enters and leaves the box, or None if it misses."""
    value, (a, b), slope = _in_box(coef, box)
    if not slope:
        return None
    offset, start, stop = _offset(-value, slope), -REACH, REACH
    for position, speed in ((offset * a, b), (offset * b, -a)):
        if speed:
            enters, leaves = sorted([(-0.5 - position) / speed, (0.5 - position) / speed])
            start, stop = max(start, enters), min(stop, leaves)
        elif abs(position) > 0.5:
            return None
    return box.path(_ends((a, b), offset, start, stop)).T if stop - start > HAIR else None


def grips(coef: Coef, box: Box, near: ArrayLike | None = None) -> Array | None:
    """Two points (rows) on the line to drag it by, in the order that `line_through` turns back into it.

    They stay by the two points `near` where they can, and else lie by the box's edges, clear of the data.
    With β = 0 there is no line, and they lie level across the middle. A line that misses the box has
    none, unless it was just dragged there.
    """
    _, normal, slope = _in_box(coef, box)
    if not slope:
        return box.path(_ends(normal, 0.0, -0.42, 0.42)).T
    visible = segment_in(coef, box)
    if near is not None:
        feet = foot(coef, near)
        apart = (feet[1] - feet[0]) / box.size @ (normal[1], -normal[0])
        dragged = (np.abs(feet - near) < np.divide(box.size, 50)).all()
        if (dragged or box.contains(feet).all()) and abs(apart) > PIXEL:
            return feet if apart > 0 else feet[::-1]
    if visible is None:
        return None
    return np.asarray(visible[0] + np.outer([0.08, 0.92], visible[1] - visible[0]))


def line_through(points: ArrayLike) -> Array:
    """The line from the first point (row) to the second, with ‖β‖ = 1."""
    (x0, y0), (x1, y1) = np.asarray(points, dtype=float).tolist()
    length = math.hypot(x1 - x0, y1 - y0)
    if not 0 < length < math.inf:
        raise ValueError("a line needs two different, finite points")
    first, second = (y0 - y1) / length, (x1 - x0) / length
    return np.array([-first * x0 - second * y0, first, second])


def slope_intercept(coef: Coef, box: Box | None = None) -> Point | None:
    """(a, b) of x₂ = a + b·x₁, or None if the line is vertical at the scale of the box, or β = 0."""
    _, (_, upward), slope = _in_box(coef, box or Box(0, 1, 0, 1))
    if not slope or abs(upward) < HAIR:
        return None
    # Adding 0.0 turns −0.0, which would print with its sign, into 0.0.
    return float(-coef[0] / coef[2]) + 0.0, float(-coef[1] / coef[2]) + 0.0


def foot(coef: Coef, points: ArrayLike) -> Array:
    """The orthogonal projection on the line of a point, or of (m, 2) points. β = 0 leaves them in place."""
    x = np.asarray(points, dtype=float)
    line = np.asarray(coef, dtype=float) / (math.hypot(coef[1], coef[2]) or 1.0)
    return np.asarray(x - np.multiply.outer(x @ line[1:] + line[0], line[1:]))
