"""The logistic log-likelihood, its derivatives and Newton's direction (ESL 4.4.1).

Notation: `x` is the design with points as columns, (p+1, n); `y` the indicators, (K, n); `beta` has a row
for each class but the last, (K−1, p+1); `prob` holds the fitted Pₖ(xᵢ), (K, n); m = (K−1)(p+1).
"""

import math
from dataclasses import dataclass, field
from operator import mul
from typing import NamedTuple

import numpy as np

from ..numerics.conditioning import EPS, blocks, outer_sum, scatter, sum_of_logs
from ..numerics.densities import softmax
from ..numerics.inputs import largest, smallest
from ..run import Array
from .small import factorise

# With its smallest eigenvalue above this share of the total, the Hessian needs no guard.
FAR_FROM_SINGULAR = 1e-5
# Up to this condition number, the Hessian as summed has digits to spare.
WELL_CONDITIONED = 1e8
# A step this many times longer than β comes of a Hessian that is singular in all but name.
ABSURDLY_LONG = 1e11
# Below this share of the largest, an eigenvalue of the Hessian as summed is mostly rounding.
NEARLY_SINGULAR = 1e-13
TINY = 1e-300
# Up to this size, logits neither overflow nor cancel much in log L.
MILD = 20


def likelihood(scores: Array, y: Array) -> tuple[float, Array]:
    """log L = Σᵢ log P(yᵢ | xᵢ), and `prob`, from (K, n) scores."""
    prob, log_total = softmax(scores)
    return float((np.einsum("kn,kn->n", y, scores) - log_total).sum()), prob


def likelihood_at(beta: Array, x: Array, y: Array) -> tuple[float, Array]:
    """`likelihood` at β. Mild logits need no guard against overflow, and go twice as fast without."""
    logits = beta @ x
    if largest(logits) > MILD:
        return likelihood(scores_of(beta, x), y)
    prob = np.empty(y.shape)
    odds = np.exp(logits, out=prob[:-1])
    total = odds[0] + 1
    for more in range(1, len(odds)):
        total += odds[more]
    odds *= np.reciprocal(total, out=prob[-1])
    return float(np.vdot(y[:-1], logits)) - sum_of_logs(total), prob


def gradient(x: Array, y: Array, prob: Array) -> Array:
    """∇ = Σ xᵢ(yᵢ − Pᵢ), shaped like `beta`."""
    return outer_sum(y[:-1] - prob[:-1], x)


def hessian(x: Array, prob: Array) -> Array:
    """H, (m, m). Block (k, k) is −Σ xᵢxᵢᵀPₖ(1 − Pₖ) and block (k, l) is Σ xᵢxᵢᵀPₖPₗ."""
    if len(prob) == 2:
        return -outer_sum(x * (prob[0] * prob[1]), x)
    free, size = prob[:-1], len(x)
    weighted = (free[:, None] * x).reshape(len(free) * size, -1)
    result = outer_sum(weighted, weighted)
    for k, own in enumerate(free):
        block = slice(k * size, (k + 1) * size)
        result[block, block] = outer_sum(x * (own * (own - 1)), x)
    return result


def full_step(gradient: Array, hessian: Array) -> Array:
    """−H⁻¹∇, shaped like `beta`: Newton's method adds this to β."""
    return -np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)


def scores_of(beta: Array, x: Array) -> Array:
    """(K, n) logits, with the last class's fixed at 0."""
    scores = np.zeros((len(beta) + 1, x.shape[1]))
    np.matmul(beta, x, out=scores[:-1])
    return scores


class Iterate(NamedTuple):
    beta: Array
    log_likelihood: float
    gradient: Array
    hessian: Array


class Ridge(NamedTuple):
    """H and ∇ along the axes of H, where probabilities have rounded to 0 or 1 and left H nil along some."""

    axes: Array  # the eigenvectors of H, as columns
    slopes: Array
    curvatures: Array
    room: float  # the most that log L could still rise


class Direction(NamedTuple):
    step: Array  # −H⁻¹∇, shaped like `beta`
    gain: float  # −∇ᵀH⁻¹∇: twice the rise that Newton's parabola promises
    well_conditioned: bool = True
    shortened: bool = False  # H is as good as singular, and the true step absurdly long
    ridge: Ridge | None = None

    def halved(self, times: int) -> Array:
        """The step, halved so many times."""
        if self.ridge is None:
            return self.step * 0.5**times if times else self.step
        # Along the nil axes the step is wild. Halving it as a whole would shrink the sound part to
        # nothing, so only the longest parts are cut.
        axes, slopes, curvatures, room = self.ridge
        lengths = slopes / np.maximum(curvatures, slopes**2 / (4 * room + EPS) + TINY)
        limit = np.abs(lengths).max() / 2**times
        return np.asarray(axes @ lengths.clip(-limit, limit)).reshape(self.step.shape)

    def is_bent(self, times: int) -> bool:
        """Whether `halved` is something other than a multiple of Newton's step."""
        if self.ridge is None:
            return False
        straight = self.step * 0.5**times
        return bool(np.abs(self.halved(times) - straight).max() > 1e-9 * np.abs(straight).max())


def _plain_direction(at: Iterate, rounding: float) -> Direction | None:
    """`full_step`, if H is far from singular and ∇ is more than rounding."""
    slopes = at.gradient.ravel().tolist()
    if max(map(abs, slopes)) <= 2 * max(rounding, 16 * EPS):
        return None
    if len(slopes) == 3:
        return _direction_in_plane(at, slopes)
    curvatures = np.linalg.eigvalsh(-at.hessian).tolist()
    if not curvatures[0] > FAR_FROM_SINGULAR * max(sum(curvatures), -at.log_likelihood, 1):
        return None
    step = full_step(at.gradient, at.hessian)
    return Direction(step, float(np.vdot(at.gradient, step)))


def _direction_in_plane(at: Iterate, slopes: list[float]) -> Direction | None:
    """A shortcut for two classes in the plane: the same test and the same step, in plain floats."""
    curvature = (-at.hessian).tolist()
    trace = curvature[0][0] + curvature[1][1] + curvature[2][2]
    factors = factorise(curvature)
    # The smallest eigenvalue is more than determinant / trace².
    least = FAR_FROM_SINGULAR * trace**2 * max(trace, -at.log_likelihood, 1)
    if factors is None or not factors.determinant > least:
        return None
    step = factors.solve(slopes)
    return Direction(np.array(step).reshape(at.beta.shape), sum(map(mul, slopes, step, strict=True)))


@dataclass(frozen=True, eq=False)
class Problem:
    """Labelled points, visited in blocks."""

    x: Array
    y: Array
    _blocks: list[tuple[Array, Array]] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        self._blocks.extend((self.x[:, block], self.y[:, block]) for block in blocks(self.x.shape[1]))

    def at(self, beta: Array) -> Iterate:
        parts = []
        for x, y in self._blocks:
            value, prob = likelihood_at(beta, x, y)
            parts.append((value, gradient(x, y, prob), hessian(x, prob)))
        return Iterate(beta, *(parts[0] if len(parts) == 1 else map(sum, zip(*parts, strict=True))))

    def at_zero(self) -> Iterate:
        """`at` the usual start, where every probability is 1/K."""
        (size, n), k = self.x.shape, len(self.y)
        covariance = np.array([[(i == j) / k - 1 / k**2 for j in range(k - 1)] for i in range(k - 1)])
        curvature = (covariance[:, None, :, None] * scatter(self.x)[:, None]).reshape((k - 1) * size, -1)
        slope = outer_sum(self.y[:-1] - 1 / k, self.x)
        return Iterate(np.zeros(slope.shape), -n * math.log(k), slope, -curvature)

    def curvatures(self, at: Iterate) -> tuple[Array, Array]:
        """The eigenvalues of −H in rising order, and its eigenvectors as columns."""
        values, vectors = np.linalg.eigh(-at.hessian)
        if values[0] > NEARLY_SINGULAR * values[-1]:
            return values, vectors
        # Rounding has swallowed the smallest. They survive in A, where −H = AᵀA has not yet been squared.
        root = np.zeros_like(vectors)
        free = len(at.beta)
        for x, _ in self._blocks:
            prob, _ = softmax(scores_of(at.beta, x))
            for unit, own in zip(np.eye(free + 1, free), prob, strict=True):
                counted = own > 1e-40
                deviations = np.sqrt(own[counted]) * (unit[:, None] - prob[:-1, counted])
                rows = (deviations[:, None] * x[:, counted]).reshape(len(root), -1).T
                root = np.asarray(np.linalg.qr(np.vstack([root, rows]), mode="r"))
        _, roots, transposed = np.linalg.svd(root)
        return roots[::-1] ** 2, transposed[::-1].T

    def direction(self, at: Iterate, noise: float = 4 * EPS) -> Direction:
        """Newton's step −H⁻¹∇."""
        # A slope that is only rounding must not be divided by a curvature that is too. The residuals that
        # it sums total at most n, and at most −log L.
        rounding = noise * min(self.x.shape[1], -at.log_likelihood)
        return _plain_direction(at, rounding) or self._guarded_direction(at, rounding)

    def _guarded_direction(self, at: Iterate, rounding: float) -> Direction:
        """The step along each axis of H is slope / curvature, unless one of them is only rounding."""
        curvatures, axes = self.curvatures(at)
        slopes = at.gradient.ravel().dot(axes)
        reach = 1 + max(map(abs, at.beta.ravel().tolist()))
        lengths, gain, shortened = [], 0.0, False
        for axis, (slope, curvature) in enumerate(zip(slopes.tolist(), curvatures.tolist(), strict=True)):
            doubling = abs(slope) / reach  # below this curvature a step outgrows β
            # 16ε is what is left of 1 − P when P rounds to 1.
            if abs(slope) <= rounding or (abs(slope) <= 16 * EPS and curvature < doubling):
                slopes[axis] = slope = 0.0
            least = doubling / ABSURDLY_LONG + TINY
            shortened |= slope != 0 and curvature < least
            lengths.append(slope / max(curvature, least))
            gain += slope * lengths[-1]
        step = axes.dot(lengths).reshape(at.beta.shape)
        flattest, steepest, room = curvatures.item(0), curvatures.item(-1), -at.log_likelihood
        saturated = flattest <= NEARLY_SINGULAR * max(steepest, room)
        ridge = Ridge(axes, slopes, curvatures, room) if saturated else None
        return Direction(step, gain, steepest < WELL_CONDITIONED * flattest, shortened, ridge)

    def largest_move(self, step: Array) -> float:
        """The most that a step changes any point's log-odds between any two classes."""
        most = 0.0
        for x, _ in self._blocks:
            moves = step @ x
            most = max(most, largest(moves), -smallest(moves))  # against the last class
            if len(moves) > 1:
                most = max(most, largest(np.ptp(moves, axis=0)))
        return most
