"""The soft margin's solver: Mehrotra's interior-point method, and an exact finish.

With A = `signed` and P = diag(`penalty`), it minimises ½wᵀPw + Σξᵢ subject to Aᵀw + ξ − s = 1 and
s, ξ ≥ 0. The multipliers α = λ/cost lie in [0, 1]. At the optimum Pw = Aα and αᵢsᵢ = (1 − αᵢ)ξᵢ = 0.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .run import Array

# How far the finished solution may miss a Kuhn-Tucker condition, relative to its terms.
TOLERANCE = 1e-9


class Iterate(NamedTuple):
    w: Array
    state: Array  # (4, n), all positive: α, 1 − α, s and ξ
    gap: float  # Σαᵢsᵢ + (1 − αᵢ)ξᵢ


def iterates(signed: Array, penalty: Array) -> Iterator[Iterate]:
    """The start and every step after it, until rounding allows no more."""
    n = signed.shape[1]
    plus = signed[0] > 0
    sizes = np.where(plus, plus.sum(), n - plus.sum())
    alpha = sizes.min() / sizes / 2  # Σαᵢyᵢ = 0 from the start, so that every dual value is a bound
    w, state = np.zeros(len(signed)), np.array([alpha, 1 - alpha, np.ones(n), np.full(n, 2.0)])
    while 0 < (gap := float(np.vdot(state[:2], state[2:]))) < np.inf:
        yield Iterate(w, state, gap)
        try:
            w, state = _step(signed, penalty, w, state, gap)
        except np.linalg.LinAlgError:
            return


def _step(signed: Array, penalty: Array, w: Array, state: Array, gap: float) -> tuple[Array, Array]:
    """Predict with a Newton step towards gap 0, then aim for as much of that as proved possible."""
    duals, slacks = state[:2], state[2:]
    ratios = slacks / duals
    weight = 1 / (ratios[0] + ratios[1])
    weighted = signed * weight
    normal = weighted @ signed.T
    diagonal = normal.reshape(-1)[:: len(w) + 1]
    diagonal += penalty + 1e-15 * diagonal  # keeps collinear columns solvable when the penalty is tiny
    inverse = np.linalg.inv(normal)
    shortfall = 1 - w @ signed
    imbalance = signed @ duals[0] - penalty * w
    change = np.empty_like(state)

    def newton(right: Array, aim: Array | float) -> Array:
        """Fills `change` so that each dual × slack becomes dual × aim, and returns the change in w."""
        dw = inverse @ (imbalance + weighted @ right)
        np.multiply(weight, right - dw @ signed, out=change[0])
        np.negative(change[0], out=change[1])
        np.subtract(aim - slacks, ratios * change[:2], out=change[2:])
        return np.asarray(dw)

    newton(shortfall, 0.0)
    reach = _reach(state, change, 1.0)
    second_order = change[:2] * change[2:]
    predicted = (1 - reach) + reach**2 * float(second_order.sum()) / gap
    aim = (min(1, abs(predicted)) ** 3 * gap / duals.size - reach * second_order) / duals
    dw = newton(shortfall + aim[0] - aim[1], aim)
    reach = _reach(state, change, 0.99)
    change *= reach
    change += state
    return w + reach * dw, change


def _reach(state: Array, change: Array, share: float) -> float:
    """The step length, at most 1, that goes this share of the way to the first zero."""
    return share / max(share, -float((change / state).min()))


def finish(signed: Array, penalty: Array, before: Iterate, now: Iterate) -> tuple[Array, Array] | None:
    """The exact w and α, if the last step shows rightly which points are outside, inside and on the edge."""
    # Of each dual and its slack, the one that shrinks faster is the one heading for 0.
    shrink = now.state / before.state
    outside = (shrink[0] < shrink[2]) & (shrink[0] < shrink[1])
    inside = (shrink[1] < shrink[3]) & ~outside
    edge = ~(outside | inside)
    alpha = inside.astype(float)
    if edge.any():
        w, alpha[edge] = _solve_on_edge(signed[:, edge], penalty, signed @ alpha, now.state[:2, edge])
        alpha[alpha < 1e-13 * alpha.max()] = 0
        alpha[alpha > 1 - 1e-13] = 1
    else:
        w = _solve_without_edge(signed, penalty, inside)
    terms = np.abs(signed) @ alpha
    w[np.maximum(np.abs(w), np.abs(penalty * w) / (terms + 1e-300)) < 1e-13] = 0
    excess = w @ signed - 1
    doubt = TOLERANCE + 1e-14 * np.abs(w).sum()
    optimal = (
        (np.abs(signed @ alpha - penalty * w) <= TOLERANCE / 100 * terms).all()
        and excess.min(where=alpha < 1, initial=0) >= -doubt
        and excess.max(where=alpha > 0, initial=0) <= doubt
    )
    return (w, alpha) if optimal else None


def _solve_on_edge(edge: Array, penalty: Array, pull: Array, duals: Array) -> tuple[Array, Array]:
    """Solve Pw = pull + Aα and Aᵀw = 1 for the edge points A.

    Stacked or collinear points leave α free. It then stays near the iterate's, which is within bounds.
    """
    room = np.sqrt(duals[0] * duals[1])
    room /= room.max()
    left, sizes, right = np.linalg.svd(edge * room, full_matrices=False)
    rank = int((sizes > 1e-11 * sizes[0]).sum())
    left, right = left[:, :rank], right[:rank] * room / sizes[:rank, None]
    q = len(penalty)
    system = np.zeros((q + rank, q + rank))
    system[:q, :q], system[:q, q:], system[q:, :q] = np.diag(penalty), -left, left.T
    w, alpha = np.zeros(q), duals[0]
    for _ in range(2):  # the second round corrects the rounding of the first
        misses = np.concatenate([pull + edge @ alpha - penalty * w, right @ (1 - w @ edge)])
        change = np.linalg.solve(system, misses)
        w, alpha = w + change[:q], alpha + change[q:] @ right
    return w, alpha


def _solve_without_edge(signed: Array, penalty: Array, inside: Array) -> Array:
    """With no point on an edge, β₀ can lie anywhere in an interval: take its middle."""
    w = np.zeros(len(penalty))
    w[1:] = signed[1:] @ inside / penalty[1:]
    on_edge_at = signed[0] * (1 - w @ signed)
    from_above = inside == (signed[0] > 0)
    w[0] = (on_edge_at[from_above].min(initial=np.inf) + on_edge_at[~from_above].max(initial=-np.inf)) / 2
    return w
