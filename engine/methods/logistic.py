"""Logistic regression by Newton's method (ESL 4.4).

In the rule points are columns. `x` is the design, (p+1, n); `y` holds the indicators and `prob` the fitted
Pₖ(xᵢ), both (K, n); `beta` has a row for each class but the last, (K−1, p+1).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Classifier
from ..numerics.affine import Affine, one_hot
from ..numerics.budget import newton_cost, step_budget
from ..numerics.conditioning import Whitened, blocks, outer_sum, whiten
from ..numerics.densities import softmax
from ..numerics.inputs import LARGEST, as_finite, as_labelled, lacks_classes
from ..numerics.linalg import solve
from ..numerics.tolerances import (
    COARSEST_LEVEL,
    DECIMAL_ERROR,
    EPS,
    EQUAL,
    LAST_STEP,
    LEVEL,
    ROUNDING,
    SINGULAR,
)
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.newton import RESIDUE, Axes, Direction, needs_no_guard, principal_curvatures
from ..solvers.separation import separation

MOST_HALVINGS = 80
# With −log L above this for each point, β is so far out that Newton's steps only zigzag along ridges.
LOST = 100


def likelihood(scores: Array, y: Array) -> tuple[float, Array]:
    """log L = Σᵢ log P(yᵢ | xᵢ), and Pₖ = exp(sₖ) / Σₗ exp(sₗ), from (K, n) scores sₖ = βₖᵀx."""
    prob, log_total = softmax(scores)
    return float(np.vdot(y, scores - log_total)), prob


def gradient(x: Array, y: Array, prob: Array) -> Array:
    """∇ = Σ xᵢ(yᵢ − Pᵢ), for one class after another."""
    return outer_sum(y[:-1] - prob[:-1], x).ravel()


def hessian(x: Array, prob: Array) -> Array:
    """H = −Σ xᵢxᵢᵀPᵢ(1 − Pᵢ). With more classes each has such a block, and each two have Σ xᵢxᵢᵀPⱼPₖ."""
    own = [outer_sum(x * (p * (p - 1)), x) for p in prob[:-1]]
    if len(own) == 1:
        return own[0]
    weighted = (prob[:-1, None] * x).reshape(-1, x.shape[1])
    result: Array = weighted.dot(weighted.T)
    for k, block in enumerate(blocks(len(result), len(x))):
        result[block, block] = own[k]
    return result


def newton_step(gradient: Array, hessian: Array) -> Array:
    """−H⁻¹∇."""
    return -solve(hessian, gradient)


def update(problem: Problem, old: Iterate, direction: Direction, halving: bool) -> tuple[Iterate, int] | None:
    """β ← β − H⁻¹∇, with the step halved until log L does not fall. None if it always does."""
    for halvings in range(MOST_HALVINGS):
        step = direction.halved(halvings) if halving else direction.step
        new = problem.at(old.beta + step.reshape(old.beta.shape))
        if not (halving and _fell(old, new, direction, problem.n)):
            return new, halvings
    return None


class Iterate(NamedTuple):
    beta: Array
    log_likelihood: float
    gradient: Array
    hessian: Array


class Problem:
    """The rule, applied to one set of labelled points a block at a time."""

    def __init__(self, x: Array, y: Array) -> None:
        self.classes, self.n = y.shape
        self._blocks = [(x[:, block], y[:, block]) for block in blocks(self.n)]

    def at(self, beta: Array) -> Iterate:
        sums: list[tuple[float, Array, Array]] = []
        for x, y in self._blocks:
            log_likelihood, prob = likelihood(_scores(beta, x), y)
            sums.append((log_likelihood, gradient(x, y, prob), hessian(x, prob)))
        return Iterate(beta, *(reduce(add, terms) for terms in zip(*sums, strict=True)))

    def direction(self, at: Iterate, noise: float = DECIMAL_ERROR) -> Direction:
        """Newton's step. `noise` is how far rounding may have moved the points."""
        room = -at.log_likelihood
        rounding = noise * min(self.n, room)  # the residuals in ∇ total no more than either
        if needs_no_guard(at.gradient, at.hessian, room, rounding):
            step = newton_step(at.gradient, at.hessian)
            return Direction(step, float(at.gradient.dot(step)))
        axes = Axes.of(at.gradient, *self.curvatures(at), np.abs(at.beta).max(), room, rounding)
        return Direction.along(axes, newton_step(axes.slopes, axes.hessian))

    def curvatures(self, at: Iterate) -> tuple[Array, Array]:
        """The eigenvalues of −H in rising order, and its eigenvectors as columns."""

        def root() -> Iterator[Array]:
            for x, y in self._blocks:
                _, prob = likelihood(_scores(at.beta, x), y)
                for unit, own in zip(np.eye(len(prob), len(at.beta)), prob, strict=True):
                    counted = own > SINGULAR * ROUNDING  # all the rest cannot add up to any curvature
                    deviations = np.sqrt(own[counted]) * (unit[:, None] - prob[:-1, counted])
                    yield (deviations[:, None] * x[:, counted]).reshape(at.beta.size, -1).T

        return principal_curvatures(at.hessian, root)

    def largest_move(self, step: Array) -> float:
        """The most that a step changes any point's log-odds between any two classes."""
        moves = (_scores(step.reshape(self.classes - 1, -1), x) for x, _ in self._blocks)
        return max(float((each.max(axis=0) - each.min(axis=0)).max()) for each in moves)


def _scores(beta: Array, x: Array) -> Array:
    """(K, n), with the last class's fixed at 0."""
    scores = np.zeros((len(beta) + 1, x.shape[1]))
    np.matmul(beta, x, out=scores[:-1])
    return scores


class Logistic(Affine, Classifier):
    """Row k of `coef`, (K−1, p+1), gives the log-odds of class k against the last class."""

    def scores(self, x: ArrayLike) -> Array:
        """(n, K) log-odds against the last class, whose own are 0."""
        logits = self.values(x).T
        return np.concatenate([logits, np.zeros((1, logits.shape[1]))]).T

    def posterior(self, x: ArrayLike) -> Array:
        """(n, K) probabilities of the classes."""
        return softmax(self.scores(x).T)[0].T

    def log_likelihood(self, x: ArrayLike, y: ArrayLike) -> float:
        k = len(self.coef) + 1
        points, codes, _ = as_labelled(x, y, most_classes=k)
        return likelihood(self.scores(points).T, one_hot(codes, k))[0]


@dataclass(frozen=True, eq=False)
class LogisticRun(Run[Logistic]):
    log_likelihoods: Array = field(default_factory=lambda: np.zeros(0))  # (T+1,)
    halvings: Array = field(default_factory=lambda: np.zeros(0, dtype=int))  # (T,)
    norms: Array = field(default_factory=lambda: np.zeros(0))  # (T+1,) ‖β‖ without the intercepts
    # (T,) steps that were not Newton's: H was singular and β huge, so β was scaled down instead.
    scaled_down: Array = field(default_factory=lambda: np.zeros(0, dtype=bool))
    # (T,) nor were these: H was nearly singular, so the step was cut along its flat axes alone.
    along_ridge: Array = field(default_factory=lambda: np.zeros(0, dtype=bool))


def fit_logistic(
    x: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    step_halving: bool = True,
    max_steps: int | None = None,
) -> LogisticRun:
    """Maximises the likelihood, with no penalty, from `start` (shaped like `coef`) or from zero.

    Where no maximum exists, the run follows ‖β‖ outwards until log L has all but reached its supremum.
    `max_steps` defaults to 100, or fewer on very large data.
    """
    points, codes, counts = as_labelled(x, y)
    (n, p), k = points.shape, len(counts)
    cost = newton_cost(n, p, k)
    budget = step_budget(max_steps, 100, cost)
    # A halving costs about as much as a step, so they have a budget too.
    spare_halvings = max(budget, step_budget(None, 5000, cost))
    if lacks_classes(counts) or n <= p:
        return LogisticRun(Outcome.too_few_points)
    first = None if start is None else Logistic(_as_start(start, (k - 1, p + 1)))
    data = whiten(points)
    if data is None:
        return LogisticRun(Outcome.singular)

    problem = Problem(data.design, one_hot(codes, k))
    at = problem.at(np.zeros((k - 1, p + 1)) if first is None else first.to_whitened(data))
    stopping = _Stopping(problem, points, codes, data.noise)
    outcome, path = _climb(problem, at, stopping, step_halving, budget, spare_halvings)
    return _as_run(outcome, path, data, first)


def _as_start(start: ArrayLike, shape: tuple[int, int]) -> Array:
    coef = as_finite(start, "start", limit=LARGEST)
    if coef.shape not in (shape, (math.prod(shape),)):
        raise ValueError(f"start must have shape {shape}, not {coef.shape}")
    return coef.reshape(shape).copy()


class _Visit(NamedTuple):
    """An iterate, and how the step that led to it was taken."""

    beta: Array
    log_likelihood: float
    halvings: int = 0
    scaled_down: bool = False
    along_ridge: bool = False


def _climb(
    problem: Problem, start: Iterate, stopping: _Stopping, halving: bool, budget: int, spare_halvings: int
) -> tuple[Outcome, list[_Visit]]:
    at, path = start, [_Visit(start.beta, start.log_likelihood)]
    # A gradient that the data's rounding explains (as on XOR) is no reason to leave the start.
    direction = problem.direction(at, stopping.noise)
    while True:
        outcome = stopping.outcome(at, direction)
        if not np.count_nonzero(direction.step):
            return outcome or stopping.verdict_or(Outcome.stalled), path
        if direction.shortened and not halving and not outcome:
            return Outcome.diverged, path
        if len(path) > budget or spare_halvings < 0:
            if not halving and at.log_likelihood < start.log_likelihood:
                return outcome or Outcome.diverged, path
            unfinished = Outcome.separable if stopping.proves_separation(at) else Outcome.step_limit
            return outcome or stopping.verdict_or(unfinished), path
        scaled = _scaled_down(problem, at) if direction.shortened else None
        guarded = halving or bool(outcome)
        taken = (scaled, 0) if scaled else update(problem, at, direction, guarded)
        if taken is None:
            return outcome or stopping.verdict_or(Outcome.stalled), path
        at, halved = taken
        if outcome and halved:  # the last step only polishes, and here it would not
            return outcome, path
        along_ridge = guarded and not scaled and direction.is_bent(halved)
        path.append(_Visit(at.beta, at.log_likelihood, halved, scaled is not None, along_ridge))
        if outcome:
            return outcome, path
        spare_halvings -= halved
        direction = problem.direction(at)


def _scaled_down(problem: Problem, old: Iterate) -> Iterate | None:
    """Far out, where H is singular and Newton has no step, a smaller β with the same boundaries.

    log L is concave, and higher at 0, so it rises.
    """
    loss = -old.log_likelihood / problem.n
    return problem.at(old.beta / loss) if loss > LOST else None


def _fell(old: Iterate, new: Iterate, direction: Direction, n: int) -> bool:
    """Whether log L fell by more than rounding, which grows with the scores that it is made of."""
    drop = old.log_likelihood - new.log_likelihood
    if direction.ridge:
        # Here log L is a ridge with straight sides, which a step could cross back and forth for ever
        # without falling. So it must also gain a share of what the gradient promises.
        drop += 0.3 * float(np.vdot(old.gradient, new.beta - old.beta))
    if drop <= 0:
        return False
    relative = min(DECIMAL_ERROR * (1 + np.abs(old.beta).sum()), EQUAL)
    return bool(drop > relative * abs(old.log_likelihood) + RESIDUE * n)


@dataclass
class _Stopping:
    """Says when a climb is over. A level likelihood is not enough: it also levels off with no maximum."""

    problem: Problem
    points: Array
    codes: Array
    noise: float
    verdict: Outcome | None = None  # on the data: separable, quasi_separable or not_separable

    def outcome(self, at: Iterate, direction: Direction) -> Outcome | None:
        """How the run ends after this step, or None if it goes on."""
        # Beyond this level Newton would start to fit the rounding of the data.
        if direction.gain > max(LEVEL, min(self.noise, COARSEST_LEVEL)):
            return None
        move = self.problem.largest_move(direction.step)
        self.verdict = self.verdict or self._decide(at, direction, move)
        if self.verdict is Outcome.separable:
            return self.verdict if at.log_likelihood > -10 * LEVEL else None
        if self.verdict is Outcome.quasi_separable:
            return self.verdict
        if move < LAST_STEP or direction.gain < len(self.codes) * (10 * EPS * np.abs(at.beta).max()) ** 2:
            return Outcome.converged
        return None

    def verdict_or(self, otherwise: Outcome) -> Outcome:
        """For a run cut short: separation if that is known, as it says more than any other outcome."""
        return self.verdict if self.verdict and self.verdict is not Outcome.not_separable else otherwise

    def proves_separation(self, at: Iterate) -> bool:
        """Above −log 2 each point gives its own class over ½; the spare covers the data's rounding."""
        return bool(at.log_likelihood > -math.log(2) / 2 and self.noise * np.abs(at.beta).sum() < 0.1)

    def _decide(self, at: Iterate, direction: Direction, move: float) -> Outcome:
        if self.proves_separation(at):
            return Outcome.separable
        # After so short a step the linearised probabilities are positive and solve the score equations,
        # which no separated data allows.
        if move < 0.5 and direction.well_conditioned and at.log_likelihood < -math.log(2):
            return Outcome.not_separable
        return separation(self.points, self.codes, self.problem.classes)


def _as_run(outcome: Outcome, path: list[_Visit], data: Whitened, first: Logistic | None) -> LogisticRun:
    betas, log_likelihoods, halvings, scaled_down, along_ridge = map(np.array, zip(*path, strict=True))
    slopes = data.to_raw(betas)[..., 1:].reshape(len(betas), -1)

    def model(step: int) -> Logistic:
        # The start is shown as it was typed, not as it returns from a round trip.
        return first if first and step == 0 else Logistic.from_whitened(betas[step], data)

    norms = np.hypot.reduce(slopes, axis=1, initial=0)
    steps = LazySteps(len(betas), model)
    return LogisticRun(outcome, steps, log_likelihoods, halvings[1:], norms, scaled_down[1:], along_ridge[1:])
