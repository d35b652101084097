"""The logistic log-likelihood, its derivatives and Newton's direction (ESL 4.4.1).

Notation: `x` is the design with points as columns, (p+1, n); `y` the indicators, (K, n); `beta` has a row
for each class but the last, (K−1, p+1); `prob` holds the fitted Pₖ(xᵢ), (K, n); m = (K−1)(p+1).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .conditioning import EPS, blocks
from .densities import softmax
from .run import Array

# Up to this condition number, the Hessian as summed has digits to spare.
WELL_CONDITIONED = 1e8
# A step this many times longer than β comes of a Hessian that is singular in all but name.
REACH = 1e11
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
    if logits.max() > MILD:
        return likelihood(scores_of(beta, x), y)
    prob = np.empty(y.shape)
    odds = np.exp(logits, out=prob[:-1])
    total = sum(odds, start=1.0)
    np.divide(1, total, out=prob[-1])
    odds *= prob[-1]
    return float(np.vdot(y[:-1], logits) - np.log(total).sum()), prob


def gradient(x: Array, y: Array, prob: Array) -> Array:
    """∇ = Σ xᵢ(yᵢ − Pᵢ), shaped like `beta`."""
    return np.asarray((y[:-1] - prob[:-1]) @ x.T)


def hessian(x: Array, prob: Array) -> Array:
    """H, (m, m). Block (k, k) is −Σ xᵢxᵢᵀPₖ(1 − Pₖ) and block (k, l) is Σ xᵢxᵢᵀPₖPₗ."""
    free, size = prob[:-1], len(x)
    if len(free) == 1:
        return np.asarray((x * (free * -prob[-1])) @ x.T)
    weighted = (free[:, None] * x).reshape(len(free) * size, -1)
    result = weighted @ weighted.T
    for k, own in enumerate(free):
        block = slice(k * size, (k + 1) * size)
        result[block, block] = (x * (own * (own - 1))) @ x.T
    return np.asarray(result)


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


class Direction(NamedTuple):
    step: Array  # −H⁻¹∇, shaped like `beta`
    gain: float  # −∇ᵀH⁻¹∇: twice the rise that Newton's parabola promises
    axes: Array  # the eigenvectors of H, as columns
    slopes: Array  # ∇ along each axis
    curvatures: Array  # −H along each axis, rising
    room: float  # the most that log L could still rise
    shortened: bool  # H is as good as singular, and the true step absurdly long

    @property
    def well_conditioned(self) -> bool:
        return bool(self.curvatures[-1] < WELL_CONDITIONED * self.curvatures[0])

    @property
    def saturated(self) -> bool:
        """Whether probabilities have rounded to 0 or 1, and left H nil along some axes."""
        return bool(self.curvatures[0] <= NEARLY_SINGULAR * max(self.curvatures[-1], self.room))

    def halved(self, times: int) -> Array:
        """The step, halved so many times."""
        if not self.saturated:
            return np.asarray(self.step / 2**times)
        # Along the nil axes the step is wild. Halving it as a whole would shrink the sound part to
        # nothing, so only the longest parts are cut.
        lengths = self.slopes / np.maximum(self.curvatures, self.slopes**2 / (4 * self.room + EPS) + TINY)
        limit = np.abs(lengths).max() / 2**times
        return np.asarray(self.axes @ lengths.clip(-limit, limit)).reshape(self.step.shape)


@dataclass(frozen=True, eq=False)
class Problem:
    """Labelled points, visited in blocks."""

    x: Array
    y: Array

    def at(self, beta: Array) -> Iterate:
        parts = []
        for block in blocks(self.x.shape[1]):
            x, y = self.x[:, block], self.y[:, block]
            value, prob = likelihood_at(beta, x, y)
            parts.append((value, gradient(x, y, prob), hessian(x, prob)))
        if len(parts) == 1:
            return Iterate(beta, *parts[0])
        values, gradients, hessians = zip(*parts, strict=True)
        return Iterate(beta, sum(values), np.sum(gradients, axis=0), np.sum(hessians, axis=0))

    def curvatures(self, at: Iterate) -> tuple[Array, Array]:
        """The eigenvalues of −H in rising order, and its eigenvectors as columns."""
        values, vectors = np.linalg.eigh(-at.hessian)
        if values[0] > NEARLY_SINGULAR * values[-1]:
            return values, vectors
        # Rounding has swallowed the smallest. They survive in A, where −H = AᵀA has not yet been squared.
        root = np.zeros_like(vectors)
        free = len(at.beta)
        for block in blocks(self.x.shape[1]):
            x = self.x[:, block]
            prob, _ = softmax(scores_of(at.beta, x))
            for unit, own in zip(np.eye(free + 1, free), prob, strict=True):
                counted = own > 1e-40
                deviations = np.sqrt(own[counted]) * (unit[:, None] - prob[:-1, counted])
                rows = (deviations[:, None] * x[:, counted]).reshape(len(root), -1).T
                root = np.asarray(np.linalg.qr(np.vstack([root, rows]), mode="r"))
        _, roots, transposed = np.linalg.svd(root)
        return roots[::-1] ** 2, transposed[::-1].T

    def direction(self, at: Iterate, noise: float = 4 * EPS) -> Direction:
        """Newton's step −H⁻¹∇, taken along each axis of H as slope / curvature."""
        curvatures, axes = self.curvatures(at)
        slopes = at.gradient.ravel() @ axes
        # A slope that is only rounding must not be divided by a curvature that is too. The residuals that
        # it sums total at most n, and at most −log L.
        sizes = np.abs(slopes)
        slopes[sizes <= noise * min(self.x.shape[1], -at.log_likelihood)] = 0
        doubling = sizes / (1 + np.abs(at.beta).max())  # below this curvature a step outgrows β
        if sizes.min() <= 16 * EPS:  # what is left of 1 − P when P rounds to 1
            slopes[(sizes <= 16 * EPS) & (curvatures < doubling)] = 0
        least = doubling / REACH + TINY
        lengths = slopes / np.maximum(curvatures, least)
        return Direction(
            (axes @ lengths).reshape(at.beta.shape),
            float(slopes @ lengths),
            axes,
            slopes,
            curvatures,
            -at.log_likelihood,
            bool(np.count_nonzero(slopes[curvatures < least])),
        )

    def largest_move(self, step: Array) -> float:
        """The most that a step changes any point's log-odds between any two classes."""
        moves = (scores_of(step, self.x[:, block]) for block in blocks(self.x.shape[1]))
        return float(max((move.max(axis=0) - move.min(axis=0)).max() for move in moves))
