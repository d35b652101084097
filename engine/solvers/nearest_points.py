"""The nearest points of two convex hulls, by Wolfe's active-set method.

The classes are strictly separable exactly when those points differ, and the widest band then lies
between them. A *corral* is the few rows, p+1 at most, whose weighted means are the two hull points.
"""

from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from operator import mul
from typing import NamedTuple

import numpy as np

from ..numerics.conditioning import EPS
from ..numerics.inputs import LARGEST, smallest
from ..numerics.two_class import ROUNDING, middle, signed_points
from ..run import Array, Outcome


class Corral(NamedTuple):
    rows: list[int]
    weights: list[float]  # positive, and they sum to 1 within each class
    gap: Array  # class 0's hull point minus class 1's


@dataclass(frozen=True, eq=False)
class Approach:
    """Every iterate. The outcome is converged, not_separable or, if neither was proved, step_limit."""

    outcome: Outcome
    corrals: list[Corral]


def approach_hulls(x: Array, sign: Array) -> Approach:
    """Bring the hull points together until they meet or can come no nearer. Needs both classes."""
    p = x.shape[1]
    with np.errstate(all="ignore"):
        approach = wolfe_steps(x, sign, pivots=100 + 30 * p, precise=False)
        if approach.outcome is Outcome.step_limit and p <= 20:
            # Columns whose units differ by 1e8 or more can defeat doubles in the small solves.
            with localcontext(Context(prec=300, traps=[])):
                approach = wolfe_steps(x, sign, pivots=100 + 5 * p, precise=True)
    return approach


def is_separable(x: Array, sign: Array) -> bool:
    """Whether some hyperplane has every point strictly on its own side."""
    return approach_hulls(x, sign).outcome is not Outcome.not_separable


def blur(points: Array) -> Array:
    """(p,) how far rounding may have moved these points, in each column's own units."""
    ordered = np.sort(points, axis=0)
    ranges = zip(ordered[0].tolist(), ordered[-1].tolist(), strict=True)
    return np.array(
        [ROUNDING * (high - low) + 2 * EPS * max(high, -low) + 1 / LARGEST for low, high in ranges]
    )


def wolfe_steps(x: Array, sign: Array, pivots: int, precise: bool) -> Approach:
    """Lay the band between the hull points, admit the point furthest inside it, and repeat until none is."""
    centre = middle(x)
    signed = signed_points(x, sign, centre)
    first = [int(sign.argmax()), int(sign.argmin())]
    corrals = [Corral(first, [1.0, 1.0], x[first[0]] - x[first[1]])]
    seen = set[frozenset[int]]()
    for _ in range(pivots):
        rows, _, gap = corral = corrals[-1]
        across = gap.tolist()
        half_square = sum(map(mul, across, across, strict=True)) / 2
        if len(rows) > x.shape[1] + 1 or half_square < LARGEST**-2:
            break
        # The band between the hull points, and the point that lies furthest inside it.
        beta = [part / half_square for part in across]
        side, *on_edge = signed[:, rows[0]].tolist()
        line = np.array([side * (1 - sum(map(mul, beta, on_edge, strict=True))), *beta])
        margins = line.dot(signed)
        worst = int(margins.argmin())
        if margins.item(worst) > 1 - 1e-10 or worst in rows or (key := frozenset(rows)) in seen:
            return Approach(_verdict(x, sign, corral, line[1:], margins), corrals)
        seen.add(key)
        corrals.append(admit_point(x, sign, corral, worst, precise))
    met = _hull_points_meet(x, sign, corrals[-1])
    return Approach(Outcome.not_separable if met else Outcome.step_limit, corrals)


def admit_point(x: Array, sign: Array, corral: Corral, row: int, precise: bool) -> Corral:
    """Add a row, then move towards the nearest pair, dropping each row whose weight reaches zero."""
    rows, weights = [*corral.rows, row], [*corral.weights, 0.0]
    while True:
        points, sides = x.take(rows, axis=0), [sign.item(row) for row in rows]
        quick = None if precise or x.shape[1] != 2 else _nearest_in_plane(points, sides)
        gap, target = quick or _nearest_on_flats(points, sides, precise)
        blocked = [
            (now / (now - then) if now > 0 else 0.0, i)
            for i, (now, then) in enumerate(zip(weights, target, strict=True))
            if then <= 0
        ]
        if not blocked:
            return Corral(rows, target, gap)
        share, leaving = min(blocked)
        weights = [now + share * (then - now) for now, then in zip(weights, target, strict=True)]
        del rows[leaving], weights[leaving]


def _arrows(sign: list[float]) -> list[tuple[int, int]]:
    """Head and tail of each edge from a class's first point to its others, then of one gap between them."""
    plus, minus = sign.index(1.0), sign.index(-1.0)
    edges = [(i, plus if side > 0 else minus) for i, side in enumerate(sign) if i != plus and i != minus]
    return [*edges, (plus, minus)]


def _nearest_in_plane(points: Array, sign: list[float]) -> tuple[Array, list[float]] | None:
    """`_nearest_on_flats` in closed form, for a corral with one edge or two that cross. Otherwise None."""
    at, arrows = points.tolist(), _arrows(sign)
    *edges, (gx, gy) = [(at[head][0] - at[tail][0], at[head][1] - at[tail][1]) for head, tail in arrows]
    if not edges:
        return None
    # Write the first gap as a·u + b·v, where u is an edge and v is the other edge, or else square to u.
    ux, uy = edges[0]
    vx, vy = edges[1] if len(edges) == 2 else (-uy, ux)
    area = ux * vy - uy * vx
    if not abs(area) > 1e-3 * abs(ux * vy):
        return None
    a, b = (gx * vy - gy * vx) / area, (ux * gy - uy * gx) / area
    gap, shares = ([0.0, 0.0], [-a, -b, 1.0]) if len(edges) == 2 else ([b * vx, b * vy], [-a, 1.0])
    weights = [0.0] * len(sign)
    for (head, tail), share in zip(arrows, shares, strict=True):
        weights[head] += sign[head] * share
        weights[tail] -= sign[tail] * share
    return np.array(gap), weights


def _nearest_on_flats(points: Array, sign: list[float], precise: bool) -> tuple[Array, list[float]]:
    """The shortest gap between the flats through each class's points, and its weights, of any sign.

    Gram-Schmidt takes from one gap its part along each edge within a class. Every vector carries the
    weights that made it, after its p coordinates.
    """
    k, p = points.shape
    vectors: Array = np.eye(k, p + k, p)
    vectors[:, :p] = points
    if precise:
        vectors = np.vectorize(Decimal, otypes=[object])(vectors)
    heads, tails = zip(*_arrows(sign), strict=True)
    vectors = vectors.take(heads, axis=0) - vectors.take(tails, axis=0)
    duals = np.zeros((k - 1, p), vectors.dtype)
    for i in range(1, k - 1):
        edge = vectors[i - 1, :p]
        if square := edge.dot(edge):
            duals[i - 1] = edge / square
        vector, along, edges = vectors[i], duals[:i], vectors[:i]
        for _ in range(2):  # the second round removes what rounding left of the first
            vector -= along.dot(vector[:p]).dot(edges)
    gap = vectors[-1].astype(float)
    return gap[:p], [s * weight for s, weight in zip(sign, gap[p:].tolist(), strict=True)]


def _verdict(x: Array, sign: Array, corral: Corral, beta: Array, margins: Array) -> Outcome:
    """Check the last iterate against the data, so that no rounding inside the solver can decide."""
    doubt = float(np.abs(beta).dot(blur(x.take(corral.rows, axis=0))))
    if doubt >= 1:
        # The band is no wider than the rounding of the points that hold it.
        touch = margins.min() > 1 - doubt or _hull_points_meet(x, sign, corral)
        return Outcome.not_separable if touch and _on_edges(corral, margins, doubt) else Outcome.step_limit
    slack = 1e-9 + doubt / 100
    solved = smallest(margins) > 1 - slack and _on_edges(corral, margins, slack)
    return Outcome.converged if solved else Outcome.step_limit


def _on_edges(corral: Corral, margins: Array, slack: float) -> bool:
    return all(abs(margins.item(row) - 1) <= slack for row in corral.rows)


def _hull_points_meet(x: Array, sign: Array, corral: Corral) -> bool:
    points = x.take(corral.rows, axis=0)
    gap = (sign.take(corral.rows) * corral.weights) @ (points - points[0])
    return bool((np.abs(gap) <= blur(points)).all())
