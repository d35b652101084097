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


def likelihood(scores: Array, y: Array) -> tuple[float, Array]:
    """log L = Σᵢ log P(yᵢ | xᵢ), and `prob`, from (K, n) scores."""
    prob, log_total = softmax(scores)
    return float((np.einsum("kn,kn->n", y, scores) - log_total).sum()), prob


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
    well_conditioned: bool
    shortened: bool  # H is as good as singular, and the true step absurdly long


@dataclass(frozen=True, eq=False)
class Problem:
    """Labelled points, visited in blocks."""

    x: Array
    y: Array

    def at(self, beta: Array) -> Iterate:
        parts = []
        for block in blocks(self.x.shape[1]):
            x, y = self.x[:, block], self.y[:, block]
            value, prob = likelihood(scores_of(beta, x), y)
            parts.append((value, gradient(x, y, prob), hessian(x, prob)))
        if len(parts) == 1:
            return Iterate(beta, *parts[0])
        values, gradients, hessians = zip(*parts, strict=True)
        return Iterate(beta, sum(values), np.sum(gradients, axis=0), np.sum(hessians, axis=0))

    def curvatures(self, at: Iterate) -> tuple[Array, Array]:
        """The eigenvalues of −H in rising order, and its eigenvectors as columns."""
        values, vectors = np.linalg.eigh(-at.hessian)
        if values[0] > 1e-13 * values[-1]:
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
        slopes[np.abs(slopes) <= noise * min(self.x.shape[1], -at.log_likelihood)] = 0
        least = np.abs(slopes) / (REACH * (1 + np.abs(at.beta).max())) + 1e-300
        lengths = slopes / np.maximum(curvatures, least)
        return Direction(
            (axes @ lengths).reshape(at.beta.shape),
            float(slopes @ lengths),
            bool(curvatures[-1] < WELL_CONDITIONED * curvatures[0]),
            bool(slopes[curvatures < least].any()),
        )

    def largest_move(self, step: Array) -> float:
        """The most that a step changes any point's log-odds between any two classes."""
        return float(np.ptp(scores_of(step, self.x), axis=0).max())
