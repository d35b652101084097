"""What a view shows of a logistic fit, derived on demand and in the data's own units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..methods.logistic import Iterate, Logistic, LogisticRun, Problem, gradient, hessian, likelihood
from ..numerics.affine import one_hot
from ..numerics.conditioning import Whitened, batches, whiten
from ..numerics.densities import softmax
from ..numerics.inputs import LARGEST, as_finite, as_labelled
from ..numerics.tolerances import SINGULAR
from ..run import Array

MOST_DIGITS = 16


@dataclass(frozen=True, eq=False)
class NewtonStep:
    """Each term is summed when it is asked for: with many classes, H costs far more than the rest."""

    design: Array
    targets: Array
    prob: Array

    @property
    def gradient(self) -> Array:
        """Like `coef`."""
        return gradient(self.design, self.targets, self.prob).reshape(-1, len(self.design))

    @property
    def hessian(self) -> Array:
        """(m, m), in the order of `coef.ravel()`."""
        return hessian(self.design, self.prob)

    @property
    def expected_counts(self) -> Array:
        """(K,) ΣPᵢ, which at the maximum equals Σyᵢ."""
        return np.asarray(self.prob.sum(axis=1))


def newton_step(model: Logistic, x: ArrayLike, y: ArrayLike) -> NewtonStep:
    """The terms of the full Newton step from `model`."""
    points, targets = _checked(model, x, y)
    design = np.empty((points.shape[1] + 1, len(points)))
    design[0], design[1:] = 1, points.T
    return NewtonStep(design, targets, model.posterior(points).T)


def newton_direction(model: Logistic, x: ArrayLike, y: ArrayLike) -> Array | None:
    """−H⁻¹∇, like `coef`; None if H is singular."""
    # H in raw units is for reading. On timestamps it cannot be solved, so the step comes from whitened ones.
    whitened = _whitened(model, *_checked(model, x, y))
    if whitened is None:
        return None
    data, problem, at = whitened
    direction = problem.direction(at)
    if direction.shortened or not at.hessian.any():
        return None
    return data.to_raw(direction.step.reshape(model.coef.shape))


def along_direction(
    model: Logistic, direction: ArrayLike, x: ArrayLike, y: ArrayLike, t: ArrayLike
) -> tuple[Array, Array]:
    """log L at β + t·direction for each t, and the parabola that Newton takes it to be."""
    points, targets = _checked(model, x, y)
    times = as_finite(t, "t", (np.size(t),), LARGEST)
    scores = model.scores(points).T
    moves = Logistic(as_finite(direction, "direction", model.coef.shape)).scores(points).T

    curve = np.zeros(len(times))
    for block in batches(len(points), len(times) * len(scores)):
        trial = scores[:, None, block] + times[:, None] * moves[:, None, block]  # (K, t, points)
        curve += np.vecdot(targets[:, None, block], trial - softmax(trial)[1]).sum(axis=0)

    value, prob = likelihood(scores, targets)
    deviations = moves - (prob * moves).sum(axis=0)
    slope, curvature = (targets * deviations).sum(), (prob * deviations**2).sum()
    return curve, value + slope * times - curvature * times**2 / 2


def standard_errors(model: Logistic, x: ArrayLike, y: ArrayLike) -> Array | None:
    """Square roots of the diagonal of (−H)⁻¹, shaped like `coef`; None if H is singular."""
    whitened = _whitened(model, *_checked(model, x, y))
    if whitened is None:
        return None
    data, problem, at = whitened
    curvatures, axes = problem.curvatures(at)
    if curvatures[0] <= SINGULAR * max(curvatures[-1], 1):
        return None
    # Each axis of H adds an independent error to β.
    errors = data.to_raw((axes / np.sqrt(curvatures)).T.reshape(-1, *model.coef.shape))
    return np.asarray(np.sqrt((errors**2).sum(axis=0)))


def correct_digits(run: LogisticRun) -> Array:
    """(T+1,) values of −log₁₀ of each iterate's relative distance from the last, from 0 to 16."""
    if not run.steps:
        return np.zeros(0)
    coefs = np.array([model.coef.ravel() for model in run.steps])
    errors = np.abs(coefs - coefs[-1]).max(axis=1)
    size = np.abs(coefs[-1]).max() or 1.0
    return np.asarray(np.abs(np.log10(np.clip(errors, size * 10.0**-MOST_DIGITS, size) / size)))


def _checked(model: Logistic, x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    k = len(model.coef) + 1
    points, codes, _ = as_labelled(x, y, most_classes=k)
    if points.shape[1] != model.coef.shape[1] - 1 or not len(points):
        raise ValueError(f"x must have points in {model.coef.shape[1] - 1} columns, not {points.shape}")
    return points, one_hot(codes, k)


def _whitened(model: Logistic, points: Array, targets: Array) -> tuple[Whitened, Problem, Iterate] | None:
    data = whiten(points) if len(points) > points.shape[1] else None
    if data is None:
        return None
    problem = Problem(data.design, targets)
    return data, problem, problem.at(model.to_whitened(data))
