"""The soft margin's solver: Mehrotra's interior-point method, and an exact finish.

With A = `signed` and P = diag(`penalty`), it minimises ½wᵀPw + Σξᵢ subject to Aᵀw + ξ − s = `target`
and s, ξ ≥ 0. The multipliers α = λ/cost lie in [0, 1]. At the optimum Pw = Aα and αᵢsᵢ = (1 − αᵢ)ξᵢ = 0.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ..numerics.conditioning import outer_sum
from ..numerics.linalg import solve
from ..numerics.tolerances import DECIMAL_ERROR, DRIFT, EQUAL, NOISE, ROUGHLY_EQUAL, SAME_OPTIMUM, SOLVE_ERROR
from ..run import Array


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


def kuhn_tucker_terms(problem: Programme, w: Array, state: Array) -> PrimalDual:
    """Both sides of the conditions: w and α are optimal when Pw = Aα and the duality gap is 0."""
    alpha, duals, slacks = state[0], state[:2], state[2:]
    gap = float(np.vdot(duals, slacks))
    shortfall = problem.target - w.dot(problem.signed)
    return PrimalDual(w, state, gap, shortfall, problem.signed.dot(alpha), alpha.sum())


def newton_step(problem: Programme, now: PrimalDual, system: Normal, aim: Array) -> tuple[Array, Array]:
    """The changes in w and in the state that, to first order, bring Pw to Aα and the slacks to `aim`.

    That is, each product αᵢsᵢ and (1 − αᵢ)ξᵢ becomes its dual times its entry of `aim`.
    """
    right = now.shortfall + aim[0] - aim[1]
    dw = solve(system.matrix, now.pull - problem.penalty * now.w + system.weighted.dot(right))
    change = np.empty(now.state.shape)
    change[0] = system.weight * (right - dw.dot(problem.signed))
    change[1] = -change[0]
    change[2:] = aim - now.state[2:] - system.ratios * change[:2]
    return dw, change


def step_length(state: Array, change: Array, share: float) -> float:
    """At most 1, and this share of the way to the first zero: the iterates stay in the interior."""
    return share / max(share, -float((change / state).min()))


class Normal(NamedTuple):
    """The (p+1)×(p+1) normal equations that are left of Newton's when α, s and ξ are eliminated."""

    matrix: Array
    ratios: Array  # s/α and ξ/(1 − α)
    weight: Array
    weighted: Array


def _normal_equations(problem: Programme, state: Array) -> Normal:
    ratios = state[2:] / state[:2]
    weight = np.reciprocal(ratios[0] + ratios[1] + 1 / problem.heaviest)
    weighted = problem.signed * weight
    matrix = outer_sum(weighted, problem.signed)
    diagonal = matrix.ravel()[:: len(matrix) + 1]
    diagonal += problem.penalty + DECIMAL_ERROR * diagonal  # keeps collinear columns solvable
    return Normal(matrix, ratios, weight, weighted)


def _predict_and_correct(problem: Programme, now: PrimalDual) -> PrimalDual:
    """Predict with a Newton step towards gap 0, then aim for as much of that as proved possible."""
    system, duals = _normal_equations(problem, now.state), now.state[:2]
    _, change = newton_step(problem, now, system, np.zeros((2, 1)))
    length, second_order = step_length(now.state, change, 1.0), change[:2] * change[2:]
    predicted = (1 - length) + length**2 * float(second_order.sum()) / now.gap
    aim = (min(1, abs(predicted)) ** 3 * now.gap / duals.size - second_order) / duals
    dw, change = newton_step(problem, now, system, aim)
    length = step_length(now.state, change, 0.99)
    return kuhn_tucker_terms(problem, now.w + length * dw, now.state + length * change)


def iterates(problem: Programme) -> Iterator[PrimalDual]:
    """The start and every step after it, until rounding allows no more."""
    signed = problem.signed
    n = signed.shape[1]
    plus = signed[0] > 0
    pluses = np.count_nonzero(plus)
    smaller = min(pluses, n - pluses)
    # Slacks this large halve the steps on nearly separable data, and cost little on other data.
    w, state = np.zeros(len(signed)), np.empty((4, n))
    # Σαᵢyᵢ = 0 from the start, so that every dual value is a bound.
    alpha = np.where(plus, smaller / pluses / 2, smaller / (n - pluses) / 2)
    state[0], state[1], state[2], state[3] = alpha, 1 - alpha, 4, 5
    now = kuhn_tucker_terms(problem, w, state)
    with suppress(np.linalg.LinAlgError):
        while 0 < now.gap < np.inf:
            yield now
            now = _predict_and_correct(problem, now)


def weight_caps(penalty: Array) -> list[float]:
    """Caps on the weights, which grow without bound on the edge until their rounding hides the penalty.

    The first resolves the column with the heaviest penalty. Should that hide the others, try the rest.
    """
    penalties = penalty[1:].tolist()
    cap = min(1e6, max(1e3, min(penalties) / DRIFT))
    return list(dict.fromkeys([cap * max(1, *penalties), cap * max(1, min(penalties)), 1e2]))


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
    alpha = np.where(surplus > EQUAL / 2, 0, np.where(slack > EQUAL / 2, 1, alpha))
    signed, balanced = problem.signed, alpha.copy()
    for _ in range(3):  # the points still on the edge take up what rounding left of Pw − Aα
        room = np.sqrt(balanced * (1 - balanced))
        shares = np.linalg.lstsq(
            signed * room, problem.penalty * now.w - signed @ balanced, rcond=SOLVE_ERROR
        )[0]
        balanced = (balanced + room * shares).clip(0, 1)
    return _if_optimal(problem, now.w.copy(), balanced) or _if_optimal(
        problem, now.w.copy(), alpha, ROUGHLY_EQUAL
    )


def _if_optimal(
    problem: Programme, w: Array, alpha: Array, imbalance: float = SOLVE_ERROR
) -> tuple[Array, Array] | None:
    """Makes exact what is 0 or 1 within rounding, then checks the Kuhn-Tucker conditions."""
    signed, penalty, target, _ = problem
    alpha[alpha < DRIFT * alpha.max()] = 0
    alpha[alpha > 1 - DRIFT] = 1
    terms = np.abs(signed) @ alpha
    # Under a heavy penalty w is tiny, and so are the differences between margins that decide α.
    sizes = np.minimum(1, terms / penalty)
    sizes[0] = sizes[1:].max()
    w[np.abs(w) < DRIFT * sizes] = 0
    excess = w @ signed - target
    doubt = EQUAL * sizes[0] + NOISE * np.abs(w).sum()
    optimal = (
        alpha.any()
        and (np.abs(signed @ alpha - penalty * w) <= imbalance * terms + DRIFT * terms[0]).all()
        and excess.min(where=alpha < 1, initial=0) >= -doubt
        and excess.max(where=alpha > 0, initial=0) <= doubt
        # Columns many powers of ten apart can pass each test above and still leave a duality gap.
        and abs(penalty @ w**2 - excess.sum(where=alpha == 1) - alpha.sum()) <= SAME_OPTIMUM * alpha.sum()
    )
    return (w, alpha) if optimal else None


def _solve_on_edge(problem: Programme, pull: Array, duals: Array) -> tuple[Array, Array]:
    """Solve Pw = pull + Aα and Aᵀw = target for the edge points A.

    Stacked or collinear points leave α free. It then stays near the iterate's, which is within bounds.
    """
    edge, penalty, target, _ = problem
    room = np.sqrt(duals[0] * duals[1])
    room /= room.max()
    left, sizes, right = np.linalg.svd(edge * room, full_matrices=False)
    rank = int((sizes > SOLVE_ERROR * sizes[0]).sum())
    left, right = left[:, :rank], right[:rank] * room / sizes[:rank, None]
    q = len(penalty)
    system = np.zeros((q + rank, q + rank))
    system[:q, :q], system[:q, q:], system[q:, :q] = np.diag(penalty), -left, left.T
    w, alpha = np.zeros(q), duals[0]
    for _ in range(2):  # the second round corrects the rounding of the first
        misses = np.concatenate([pull + edge @ alpha - penalty * w, right @ (target - w @ edge)])
        change = solve(system, misses)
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
