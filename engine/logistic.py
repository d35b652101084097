"""Logistic regression by Newton's method (ESL 4.4). The derivatives are in `newton`."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .affine import Affine, one_hot
from .budget import step_budget
from .conditioning import EPS, Whitened, bounded, whiten
from .densities import softmax
from .inputs import as_finite, as_labelled, lacks_classes
from .newton import Direction, Iterate, Problem, likelihood
from .rules import Classifier
from .run import Array, LazySteps, Outcome, Run
from .separation import separation

MOST_HALVINGS = 80
# Once Newton promises less than this, the likelihood has levelled off: at a maximum, or on the way to none.
LEVEL = 1e-8


class Logistic(Affine, Classifier):
    """Row k of `coef`, (K−1, p+1), gives the log-odds of class k against the last class."""

    def scores(self, x: ArrayLike) -> Array:
        """(n, K) log-odds against the last class, whose own are 0."""
        logits = self.values(x).T
        return np.vstack([logits, np.zeros(logits.shape[1])]).T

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


def newton_update(
    problem: Problem, old: Iterate, direction: Direction, halving: bool
) -> tuple[Iterate, int] | None:
    """β ← β − H⁻¹∇, with the step halved until log L does not fall. None if it always does."""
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
    unknowns = (k - 1) * (p + 1)
    step_cost = n * (10 * k + unknowns**2 / 8) + unknowns**3 / 4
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
    beta = np.zeros((k - 1, p + 1)) if first is None else first.to_whitened(data)
    referee = _Referee(problem, points, codes, data.noise)
    outcome, path, halvings = _climb(problem, problem.at(beta), referee, step_halving, budget, spare)
    return _as_run(outcome, path, halvings, data, first)


def _as_start(start: ArrayLike, shape: tuple[int, int]) -> Array:
    coef = bounded(as_finite(start, "start"), "start")
    if coef.shape not in (shape, (math.prod(shape),)):
        raise ValueError(f"start must have shape {shape}, not {coef.shape}")
    return coef.reshape(shape).copy()


def _fell(problem: Problem, old: Iterate, new: Iterate, direction: Direction) -> bool:
    """Whether log L fell by more than rounding, which grows with the scores that it is made of."""
    drop = old.log_likelihood - new.log_likelihood
    if direction.saturated:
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

    def outcome(self, at: Iterate, direction: Direction) -> Outcome | None:
        """How the run ends after this step, or None if it goes on."""
        # Beyond this level Newton would start to fit the rounding of the data.
        if direction.gain > max(LEVEL, min(self.noise, 1e-4)):
            return None
        move = self.problem.largest_move(direction.step)
        self.verdict = self.verdict or self._decide(at, direction, move)
        if self.verdict is Outcome.separable:
            return self.verdict if at.log_likelihood > -10 * LEVEL else None
        if self.verdict is Outcome.quasi_separable:
            return self.verdict
        rounding = len(self.codes) * (10 * EPS * np.abs(at.beta).max()) ** 2
        return Outcome.converged if move < 1e-5 or direction.gain < rounding else None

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


def _climb(
    problem: Problem, start: Iterate, referee: _Referee, halving: bool, budget: int, most_halvings: int
) -> tuple[Outcome, list[tuple[Array, float]], list[int]]:
    """The outcome, each iterate's β and log L, and each step's halvings."""
    at, path, halvings = start, [(start.beta, start.log_likelihood)], list[int]()
    # A gradient that the data's rounding explains (as on XOR) is no reason to leave the start.
    direction = problem.direction(at, referee.noise)
    while True:
        outcome = referee.outcome(at, direction)
        if not direction.step.any():
            return outcome or referee.verdict_or(Outcome.stalled), path, halvings
        if direction.shortened and not halving and not outcome:
            return Outcome.diverged, path, halvings
        if len(halvings) == budget or sum(halvings) > most_halvings:
            if not halving and at.log_likelihood < start.log_likelihood:
                return outcome or Outcome.diverged, path, halvings
            unfinished = Outcome.separable if referee.proves_separation(at) else Outcome.step_limit
            return outcome or referee.verdict_or(unfinished), path, halvings
        update = newton_update(problem, at, direction, halving or outcome is not None)
        if update is None:
            return outcome or referee.verdict_or(Outcome.stalled), path, halvings
        at, halved = update
        if outcome and halved:  # the last step only polishes, and here it would not
            return outcome, path, halvings
        path.append((at.beta, at.log_likelihood))
        halvings.append(halved)
        if outcome:
            return outcome, path, halvings
        direction = problem.direction(at)


def _as_run(
    outcome: Outcome,
    path: list[tuple[Array, float]],
    halvings: list[int],
    data: Whitened,
    first: Logistic | None,
) -> LogisticRun:
    betas, log_likelihoods = (np.array(column) for column in zip(*path, strict=True))
    slopes = data.to_raw(betas)[..., 1:].reshape(len(betas), -1)

    def model(step: int) -> Logistic:
        # The start is shown as it was typed, not as it returns from a round trip.
        return first if first and step == 0 else Logistic.from_whitened(betas[step], data)

    steps = LazySteps(len(betas), model)
    norms = np.hypot.reduce(slopes, axis=1, initial=0)
    return LogisticRun(outcome, steps, log_likelihoods, np.array(halvings, dtype=int), norms)
