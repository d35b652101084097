"""The soft margin's solver: Mehrotra's interior-point method, and an exact finish.

With A = `signed` and P = diag(`penalty`), it minimises ½wᵀPw + Σξᵢ subject to Aᵀw + ξ − s = `target`
and s, ξ ≥ 0. The multipliers α = λ/cost lie in [0, 1]. At the optimum Pw = Aα and αᵢsᵢ = (1 − αᵢ)ξᵢ = 0.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..numerics.conditioning import outer_sum
from ..numerics.inputs import largest, smallest
from ..run import Array
from .small import factorise

# How far from the band's edge a point may lie and still count as on it.
TOLERANCE = 1e-9


class Programme(NamedTuple):
    signed: Array
    penalty: Array
    target: Array
    heaviest: float  # see `weight_caps`


class PrimalDual(NamedTuple):
    w: Array
    state: Array  # (4, n), all positive: α, 1 − α, s and ξ
    gap: float  # Σαᵢsᵢ + (1 − αᵢ)ξᵢ
    shortfall: Array  # target − Aᵀw
    pull: Array  # Aα
    total: float  # Σαᵢ


def iterates(problem: Programme) -> Iterator[PrimalDual]:
    """The start and every step after it, until rounding allows no more."""
    signed, _, target, _ = problem
    n = signed.shape[1]
    plus = signed[0] > 0
    pluses = np.count_nonzero(plus)
    smaller = min(pluses, n - pluses)
    # Slacks this large halve the steps on nearly separable data, and cost little on other data.
    w, state = np.zeros(len(signed)), np.empty((4, n))
    # Σαᵢyᵢ = 0 from the start, so that every dual value is a bound.
    alpha = np.where(plus, smaller / pluses / 2, smaller / (n - pluses) / 2)
    state[0], state[1], state[2], state[3] = alpha, 1 - alpha, 4, 5
    while 0 < (gap := float(np.vdot(state[:2], state[2:]))) < np.inf:
        now = PrimalDual(w, state, gap, target - w.dot(signed), signed.dot(state[0]), np.add.reduce(state[0]))
        yield now
        try:
            w, state = predict_and_correct(problem, now)
        except np.linalg.LinAlgError:
            return


def predict_and_correct(problem: Programme, now: PrimalDual) -> tuple[Array, Array]:
    """Predict with a Newton step towards gap 0, then aim for as much of that as proved possible."""
    signed, penalty, _, heaviest = problem
    w, state, gap, shortfall, pull, _ = now
    duals, slacks = state[:2], state[2:]
    ratios = slacks / duals
    weight = np.reciprocal(ratios[0] + ratios[1] + 1 / heaviest)
    weighted = signed * weight
    normal = outer_sum(weighted, signed).tolist()
    for j, extra in enumerate(penalty.tolist()):
        normal[j][j] += (
            extra + 1e-15 * normal[j][j]
        )  # keeps collinear columns solvable if the penalty is tiny
    factors = factorise(normal)
    imbalance = pull - penalty * w
    change = np.empty(state.shape)
    dual_change, slack_change = change[:2], change[2:]

    def newton(right: Array, drift: Array) -> Array:
        """Fills `change` so that each dual × slack becomes dual × (slack + drift), and returns dw."""
        misses = imbalance + weighted.dot(right)
        dw = np.array(factors.solve(misses.tolist())) if factors else np.linalg.solve(normal, misses)
        np.negative(np.multiply(weight, right - dw.dot(signed), out=change[0]), out=change[1])
        np.subtract(drift, ratios * dual_change, out=slack_change)
        return dw

    newton(shortfall, -slacks)
    reach = _reach(state, change, 1.0)
    predicted = (1 - reach) + reach**2 * float(np.vdot(dual_change, slack_change)) / gap
    aim = (min(1, abs(predicted)) ** 3 * gap / duals.size - dual_change * slack_change) / duals
    dw = newton(shortfall + aim[0] - aim[1], aim - slacks)
    reach = _reach(state, change, 0.99)
    change *= reach
    change += state
    return w + reach * dw, change


def weight_caps(penalty: Array) -> list[float]:
    """Caps on the weights, which grow without bound on the edge until their rounding hides the penalty.

    The first resolves the column with the heaviest penalty. Should that hide the others, try the rest.
    """
    penalties = penalty[1:].tolist()
    cap = min(1e6, max(1e3, 1e13 * min(penalties)))
    return list(dict.fromkeys([cap * max(1, *penalties), cap * max(1, min(penalties)), 1e2]))


def _reach(state: Array, change: Array, share: float) -> float:
    """The step length, at most 1, that goes this share of the way to the first zero."""
    return share / max(share, -smallest(change / state))


def finish(problem: Programme, before: PrimalDual, now: PrimalDual) -> tuple[Array, Array] | None:
    """The exact w and α, if the last step shows rightly which points are outside, inside and on the edge."""
    signed, _, target, _ = problem
    # Of each dual and its slack, the one that shrinks faster is the one heading for 0.
    shrink = now.state / before.state
    outside = (shrink[0] < shrink[2]) & (shrink[0] < shrink[1])
    inside = (shrink[1] < shrink[3]) & ~outside
    edge = ~(outside | inside)
    alpha = inside.astype(float)
    if not edge.any():
        return _if_optimal(problem, _solve_without_edge(problem, inside), alpha)
    on_edge = problem._replace(signed=signed[:, edge], target=target[edge])
    w, alpha[edge] = _solve_on_edge(on_edge, signed @ alpha, now.state[:2, edge])
    return _if_optimal(problem, w, alpha)


def round_off(problem: Programme, now: PrimalDual) -> tuple[Array, Array] | None:
    """The iterate itself with α rounded off the edge, if that is optimal to eight digits.

    For ties that only a vanishing penalty breaks, where `finish` cannot tell the edge points.
    """
    alpha, _, surplus, slack = now.state
    alpha = np.where(surplus > TOLERANCE / 2, 0, np.where(slack > TOLERANCE / 2, 1, alpha))
    signed, balanced = problem.signed, alpha.copy()
    for _ in range(3):  # the points still on the edge take up what rounding left of Pw − Aα
        room = np.sqrt(balanced * (1 - balanced))
        shares = np.linalg.lstsq(signed * room, problem.penalty * now.w - signed @ balanced, rcond=1e-11)[0]
        balanced = (balanced + room * shares).clip(0, 1)
    return _if_optimal(problem, now.w.copy(), balanced) or _if_optimal(problem, now.w.copy(), alpha, 1e-8)


def _if_optimal(
    problem: Programme, w: Array, alpha: Array, imbalance: float = 1e-11
) -> tuple[Array, Array] | None:
    """Makes exact what is 0 or 1 within rounding, then checks the Kuhn-Tucker conditions."""
    signed, penalty, target, _ = problem
    alpha[alpha < 1e-13 * largest(alpha)] = 0
    alpha[alpha > 1 - 1e-13] = 1
    terms = np.abs(signed) @ alpha
    # Under a heavy penalty w is tiny, and so are the differences between margins that decide α.
    sizes = np.minimum(1, terms / penalty)
    sizes[0] = sizes[1:].max()
    w[np.abs(w) < 1e-13 * sizes] = 0
    excess = w @ signed - target
    doubt = TOLERANCE * sizes[0] + 1e-14 * np.abs(w).sum()
    optimal = (
        alpha.any()
        and (np.abs(signed @ alpha - penalty * w) <= imbalance * terms + 1e-13 * terms[0]).all()
        and excess.min(where=alpha < 1, initial=0) >= -doubt
        and excess.max(where=alpha > 0, initial=0) <= doubt
        # Columns many powers of ten apart can pass each test above and still leave a duality gap.
        and abs(penalty @ w**2 - excess.sum(where=alpha == 1) - alpha.sum()) <= 1e-7 * alpha.sum()
    )
    return (w, alpha) if optimal else None


def _solve_on_edge(problem: Programme, pull: Array, duals: Array) -> tuple[Array, Array]:
    """Solve Pw = pull + Aα and Aᵀw = target for the edge points A.

    Stacked or collinear points leave α free. It then stays near the iterate's, which is within bounds.
    """
    edge, penalty, target, _ = problem
    room = np.sqrt(duals[0] * duals[1])
    room /= largest(room)
    left, sizes, right = np.linalg.svd(edge * room, full_matrices=False)
    rank = int((sizes > 1e-11 * sizes[0]).sum())
    left, right = left[:, :rank], right[:rank] * room / sizes[:rank, None]
    q = len(penalty)
    system = np.zeros((q + rank, q + rank))
    system[:q, :q], system[:q, q:], system[q:, :q] = np.diag(penalty), -left, left.T
    w, alpha = np.zeros(q), duals[0]
    for _ in range(2):  # the second round corrects the rounding of the first
        misses = np.concatenate([pull + edge @ alpha - penalty * w, right @ (target - w @ edge)])
        change = np.linalg.solve(system, misses)
        w, alpha = w + change[:q], alpha + change[q:] @ right
    return w, alpha


def _solve_without_edge(problem: Programme, inside: Array) -> Array:
    """With no point on an edge, β₀ can lie anywhere in an interval: take its middle."""
    signed, penalty, target, _ = problem
    w = np.zeros(len(penalty))
    w[1:] = signed[1:] @ inside / penalty[1:]
    on_edge_at = signed[0] * (target - w @ signed)
    from_above = inside == (signed[0] > 0)
    w[0] = (on_edge_at[from_above].min(initial=np.inf) + on_edge_at[~from_above].max(initial=-np.inf)) / 2
    return w
