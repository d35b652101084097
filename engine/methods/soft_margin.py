"""The soft margin: minimise ½‖β‖² + cost·Σξᵢ subject to yᵢ(xᵢᵀβ + β₀) ≥ 1 − ξᵢ and ξᵢ ≥ 0.

The rule, Newton's method on the Kuhn-Tucker conditions, is at the top of `solvers.interior_point`.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.budget import interior_point_cost, step_budget
from ..numerics.inputs import LARGEST
from ..numerics.tolerances import CLOSED_GAP, HOPELESS_GAP
from ..numerics.two_class import as_positive, as_two_classes, has_both_classes, middle, signed_points
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.interior_point import PrimalDual, Programme, finish, iterates, round_off, weight_caps
from .margin import Band

# Past this many stored numbers, an iterate's multipliers are found again by replaying the solver.
MULTIPLIERS_KEPT = 2_000_000
# A run that spends this many steps with no gap left, and still cannot finish, is held up by rounding.
PATIENCE = 40


@dataclass(frozen=True, eq=False)
class SoftMarginRun(Run[Band]):
    """The optimum lies between `duals[t]` and `primals[t]` at every step, and they meet at the last."""

    primals: Array = field(default_factory=lambda: np.empty(0))
    duals: Array = field(default_factory=lambda: np.empty(0))


def fit_soft_margin(
    x: ArrayLike, y: ArrayLike, *, cost: float = 1.0, max_steps: int | None = None
) -> SoftMarginRun:
    """The steps are interior-point iterates, then the exact solution. `stalled`: rounding hid that."""
    points, sign = as_two_classes(x, y)
    cost = as_positive(cost, "cost")
    budget = step_budget(max_steps, 200, interior_point_cost(*points.shape))
    if not has_both_classes(sign):
        return SoftMarginRun(Outcome.too_few_points)
    path = _Path(points, sign, cost)
    with np.errstate(all="ignore"):
        for heaviest in weight_caps(path.penalty):
            path.restart(heaviest)
            outcome = _solve(path, budget)
            if outcome is not Outcome.stalled:
                break
        return SoftMarginRun(outcome, LazySteps(len(path.weights), path.band), *path.objectives())


class _Path:
    """The problem in standard units, and the iterates so far, which it maps back to the data's."""

    def __init__(self, x: Array, sign: Array, cost: float) -> None:
        self.cost = cost
        self.centre = middle(x)
        self.signed = signed_points(x, sign, self.centre)
        spread = np.abs(self.signed[1:]).mean(axis=1)
        self.scale = np.where(spread > 1 / LARGEST, spread, 1 / math.sqrt(cost))
        self.signed[1:] /= self.scale[:, None]
        self.penalty = np.concatenate([[0], 1 / (cost * self.scale**2)])
        # As the cost falls, β₀ tends to the larger class's ±1. Measuring it from there keeps its digits.
        self.offset = np.sign(sign.sum())

    def restart(self, heaviest: float) -> None:
        self.problem = Programme(self.signed, self.penalty, 1 - self.offset * self.signed[0], heaviest)
        self.weights: list[Array] = []
        self.alphas: dict[int, Array] = {}
        self._sums: list[list[float]] = []  # Σξᵢ, Σαᵢ and Σαᵢyᵢxᵢ

    def record(self, now: PrimalDual) -> None:
        step, alpha = len(self.weights), now.state[0]
        if step * len(alpha) < MULTIPLIERS_KEPT:
            self.alphas[step] = alpha.copy()
        self.weights.append(now.w)
        self._sums.append([np.maximum(now.shortfall, 0.0).sum(), now.total, *now.pull.tolist()[1:]])

    def record_exact(self, w: Array, alpha: Array) -> None:
        """Here ξ and Σλyx are known better than they can be computed."""
        self.alphas[len(self.weights)] = alpha
        self.weights.append(w)
        slack = np.maximum(self.problem.target - w.dot(self.signed), 0.0)[alpha == 1]
        self._sums.append([slack.sum(), alpha.sum(), *(self.penalty * w).tolist()[1:]])

    def objectives(self) -> tuple[Array, Array]:
        """The primal and the dual objective at every step."""
        sums = np.array(self._sums)
        slack, alpha, pull = sums[:, 0], sums[:, 1], sums[:, 2:]
        primals = np.square(self.weights).dot(self.penalty) / 2 + slack
        duals = alpha - np.vecdot(pull, pull / self.penalty[1:]) / 2
        return self.cost * primals, self.cost * duals

    def band(self, step: int) -> Band:
        w = self.weights[step]
        beta = w[1:] / self.scale
        coef = np.concatenate([[self.offset + w[0] - beta @ self.centre], beta])
        return Band(coef, lambda: self.cost * self._alpha(step))

    def _alpha(self, step: int) -> Array:
        if step in self.alphas:
            return self.alphas[step]
        with np.errstate(all="ignore"):
            return np.asarray(next(islice(iterates(self.problem), step, None)).state[0])


def _solve(path: _Path, budget: int) -> Outcome:
    before: PrimalDual | None = None
    closed = 0  # steps at which only rounding was left of the gap
    finest = HOPELESS_GAP / max(1, *path.penalty.tolist())
    for step, now in enumerate(iterates(path.problem)):
        path.record(now)
        relative_gap = now.gap / now.total
        if step == budget:
            return Outcome.stalled if closed > PATIENCE else Outcome.step_limit
        closed += relative_gap < CLOSED_GAP
        # Each try at finishing costs about a step, so wait until only a few points can be in doubt.
        if before is not None and relative_gap < 0.02 / now.state.shape[1]:
            exact = None
            with suppress(np.linalg.LinAlgError):
                exact = finish(path.problem, before, now)
            if exact := exact or (round_off(path.problem, now) if relative_gap < CLOSED_GAP else None):
                path.record_exact(*exact)
                return Outcome.converged
        if relative_gap < finest:
            break
        before = now
    return Outcome.stalled
