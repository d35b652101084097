"""Logistic regression by Newton's method (ESL 4.4). The derivatives are in `newton`."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Classifier
from ..numerics.affine import Affine, one_hot
from ..numerics.budget import newton_cost, step_budget
from ..numerics.conditioning import EPS, Whitened, bounded, whiten
from ..numerics.densities import softmax
from ..numerics.inputs import as_finite, as_labelled, lacks_classes
from ..run import Array, LazySteps, Outcome, Run
from ..solvers.newton import Direction, Iterate, Problem, likelihood
from ..solvers.separation import separation

MOST_HALVINGS = 80
# Once Newton promises less than this, the likelihood has levelled off: at a maximum, or on the way to none.
LEVEL = 1e-8
# A step that moves no log-odds by more than this is the last: the next would move them by its square.
NEGLIGIBLE = 1e-5
# With −log L above this for each point, β is so far out that Newton's steps only zigzag along ridges.
LOST = 100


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


def newton_update(
    problem: Problem, old: Iterate, direction: Direction, halving: bool
) -> tuple[Iterate, int] | None:
    """β ← β − H⁻¹∇, with the step halved until log L does not fall. None if it always does.

    `direction.step` is −H⁻¹∇, from `newton.full_step`.
    """
    if not halving:
        return problem.at(old.beta + direction.step), 0
    for halvings in range(MOST_HALVINGS):
        new = problem.at(old.beta + direction.halved(halvings))
        if not _fell(problem, old, new, direction):
            return new, halvings
    return None


def fit_logistic(
    x: ArrayLike,
    y: ArrayLike,
    *,
    start: ArrayLike | None = None,
    step_halving: bool = True,
    max_steps: int | None = None,
) -> LogisticRun:
    """Maximises the likelihood, with no penalty, from `start` (shaped like `coef`) or from zero.

    Where no maximum exists, the run follows ‖β‖ outwards until log L is within 1e-6 of its supremum.
    `max_steps` defaults to 100, or fewer on very large data.
    """
    points, codes, counts = as_labelled(x, y)
    (n, p), k = bounded(points).shape, len(counts)
    step_cost = newton_cost(n, p, k)
    budget = step_budget(max_steps, 100, step_cost)
    # A halving costs as much as a step, so they have a budget too.
    spare = max(budget, step_budget(None, 5000, step_cost))
    if lacks_classes(counts) or n <= p:
        return LogisticRun(Outcome.too_few_points)
    first = None if start is None else Logistic(_as_start(start, (k - 1, p + 1)))
    data = whiten(points)
    if data is None:
        return LogisticRun(Outcome.singular)

    problem = Problem(data.design, one_hot(codes, k))
    at = problem.at_zero() if first is None else problem.at(first.to_whitened(data))
    referee = _Referee(problem, points, codes, data.noise)
    outcome, path = _climb(problem, at, referee, step_halving, budget, spare)
    return _as_run(outcome, path, data, first)


def _as_start(start: ArrayLike, shape: tuple[int, int]) -> Array:
    coef = bounded(as_finite(start, "start"), "start")
    if coef.shape not in (shape, (math.prod(shape),)):
        raise ValueError(f"start must have shape {shape}, not {coef.shape}")
    return coef.reshape(shape).copy()


def _scaled_down(problem: Problem, old: Iterate) -> Iterate | None:
    """Far out, where H is singular and Newton has no step, a smaller β with the same boundaries.

    log L is concave, and higher at 0, so it rises.
    """
    loss = -old.log_likelihood / problem.x.shape[1]
    return problem.at(old.beta / loss) if loss > LOST else None


def _fell(problem: Problem, old: Iterate, new: Iterate, direction: Direction) -> bool:
    """Whether log L fell by more than rounding, which grows with the scores that it is made of."""
    drop = old.log_likelihood - new.log_likelihood
    if direction.ridge:
        # Here log L is a ridge with straight sides, which a step could cross back and forth for ever
        # without falling. So it must also gain a share of what the gradient promises.
        drop += 0.3 * float(np.vdot(old.gradient, new.beta - old.beta))
    if drop <= 0:
        return False
    relative = min(4 * EPS * (1 + np.abs(old.beta).sum()), 1e-9)
    return bool(drop > relative * abs(old.log_likelihood) + 16 * EPS * problem.x.shape[1])


@dataclass
class _Referee:
    """Says when a climb is over. A level likelihood is not enough: it also levels off with no maximum."""

    problem: Problem
    points: Array
    codes: Array
    noise: float
    verdict: Outcome | None = None  # on the data: separable, quasi_separable or not_separable
    move: float = math.inf  # the most that the step last judged changes any log-odds

    def outcome(self, at: Iterate, direction: Direction) -> Outcome | None:
        """How the run ends after this step, or None if it goes on."""
        # Beyond this level Newton would start to fit the rounding of the data.
        if direction.gain > max(LEVEL, min(self.noise, 1e-4)):
            return None
        move = self.move = self.problem.largest_move(direction.step)
        self.verdict = self.verdict or self._decide(at, direction, move)
        if self.verdict is Outcome.separable:
            return self.verdict if at.log_likelihood > -10 * LEVEL else None
        if self.verdict is Outcome.quasi_separable:
            return self.verdict
        if move < NEGLIGIBLE or direction.gain < len(self.codes) * (10 * EPS * np.abs(at.beta).max()) ** 2:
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
        return separation(self.points, self.codes, len(self.problem.y))


class _Visit(NamedTuple):
    """An iterate, and how the step that led to it was taken."""

    beta: Array
    log_likelihood: float
    halvings: int = 0
    scaled_down: bool = False
    along_ridge: bool = False


def _climb(
    problem: Problem, start: Iterate, referee: _Referee, halving: bool, budget: int, spare_halvings: int
) -> tuple[Outcome, list[_Visit]]:
    at, path = start, [_Visit(start.beta, start.log_likelihood)]
    # A gradient that the data's rounding explains (as on XOR) is no reason to leave the start.
    direction = problem.direction(at, referee.noise)
    while True:
        outcome = referee.outcome(at, direction)
        if not np.count_nonzero(direction.step):
            return outcome or referee.verdict_or(Outcome.stalled), path
        if direction.shortened and not halving and not outcome:
            return Outcome.diverged, path
        if len(path) > budget or spare_halvings < 0:
            if not halving and at.log_likelihood < start.log_likelihood:
                return outcome or Outcome.diverged, path
            unfinished = Outcome.separable if referee.proves_separation(at) else Outcome.step_limit
            return outcome or referee.verdict_or(unfinished), path
        if outcome is Outcome.converged and direction.gain < LEVEL and referee.move < NEGLIGIBLE:
            # Over so short a step Newton's parabola is log L to the last digit: no need to visit the points.
            return outcome, [*path, _Visit(at.beta + direction.step, at.log_likelihood + direction.gain / 2)]
        scaled = _scaled_down(problem, at) if direction.shortened else None
        guarded = halving or bool(outcome)
        update = (scaled, 0) if scaled else newton_update(problem, at, direction, guarded)
        if update is None:
            return outcome or referee.verdict_or(Outcome.stalled), path
        at, halved = update
        if outcome and halved:  # the last step only polishes, and here it would not
            return outcome, path
        along_ridge = guarded and not scaled and direction.is_bent(halved)
        path.append(_Visit(at.beta, at.log_likelihood, halved, scaled is not None, along_ridge))
        if outcome:
            return outcome, path
        spare_halvings -= halved
        direction = problem.direction(at)


def _as_run(outcome: Outcome, path: list[_Visit], data: Whitened, first: Logistic | None) -> LogisticRun:
    betas, log_likelihoods, halvings, scaled_down, along_ridge = map(np.array, zip(*path, strict=True))
    slopes = data.to_raw(betas)[..., 1:].reshape(len(betas), -1)

    def model(step: int) -> Logistic:
        # The start is shown as it was typed, not as it returns from a round trip.
        return first if first and step == 0 else Logistic.from_whitened(betas[step], data)

    norms = np.hypot.reduce(slopes, axis=1, initial=0)
    steps = LazySteps(len(betas), model)
    return LogisticRun(outcome, steps, log_likelihoods, halvings[1:], norms, scaled_down[1:], along_ridge[1:])
