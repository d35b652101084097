"""Linear and quadratic discriminant analysis (ESL 4.3)."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Classifier
from ..numerics.affine import Affine
from ..numerics.conditioning import centre_columns, flat_ones, outer_sum, rounding_of
from ..numerics.densities import (
    as_shares,
    log_determinants,
    log_gaussians,
    softmax,
    squared_distances,
    whiteners,
)
from ..numerics.inputs import as_labelled, as_points, lacks_classes
from ..numerics.linalg import whitener
from ..run import Array, Outcome, Run


def class_moments(x: Array, y: Array, counts: Array) -> tuple[Array, Array]:
    """Each class's mean μₖ and scatter Sₖ = Σᵢ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ."""
    p = x.shape[1]
    means, scatters = np.zeros((len(counts), p)), np.zeros((len(counts), p, p))
    for k, count in enumerate(counts.tolist()):
        if count:
            deviations = np.empty((p, count))
            means[k] = centre_columns(x.compress(y == k, axis=0), out=deviations)
            scatters[k] = outer_sum(deviations, deviations)
    return means, scatters


def pooled_covariance(scatters: Array, counts: Array) -> Array:
    """Σ = ΣₖSₖ / (N − K)."""
    return np.asarray(scatters.sum(axis=0) / max(sum(counts.tolist()) - len(counts), 1))


def class_covariances(scatters: Array, counts: Array) -> Array:
    """Σₖ = Sₖ / (nₖ − 1)."""
    return np.asarray(scatters / np.maximum(counts - 1, 1)[:, None, None])


def linear_discriminants(priors: Array, means: Array, covariance: Array) -> Array:
    """Rows (intercept, slopes) of δₖ(x) = xᵀΣ⁻¹μₖ − ½μₖᵀΣ⁻¹μₖ + log pₖ."""
    w = whitener(covariance)  # Σ⁻¹ = WᵀW
    slopes = means.dot(w.T).dot(w)
    intercepts = np.log(priors) - np.vecdot(slopes, means) / 2
    return np.concatenate([intercepts[:, None], slopes], axis=1)


def quadratic_discriminants(priors: Array, means: Array, covariances: Array) -> Callable[[Array], Array]:
    """δₖ(x) = −½ log det Σₖ − ½(x−μₖ)ᵀΣₖ⁻¹(x−μₖ) + log pₖ, as a function from (p, n) points to (K, n)."""
    w = whiteners(covariances)  # Σₖ⁻¹ = WₖᵀWₖ
    constants = np.log(priors)[:, None] - log_determinants(w) / 2
    return lambda x: constants - squared_distances(x, means, w) / 2


@dataclass(eq=False)
class Gaussians(Classifier):
    """Bayes' rule for Gaussian classes. Unless it is `quadratic`, they share one covariance."""

    priors: Array  # (K,)
    means: Array  # (K, p)
    covariances: Array  # (K, p, p)
    quadratic: bool
    coef: Array | None = field(default=None, init=False)  # (K, p+1), of the linear δₖ

    def __post_init__(self) -> None:
        if self.quadratic:
            self._quadratic = quadratic_discriminants(self.priors, self.means, self.covariances)
        else:
            self.coef = linear_discriminants(self.priors, self.means, self.covariances[0])

    def log_densities(self, x: ArrayLike) -> Array:
        """(n, K) values of log fₖ(x)."""
        return log_gaussians(self._checked(x).T.copy(), self.means, self.covariances).T

    def discriminants(self, x: ArrayLike) -> Array:
        """(n, K) values of δₖ as the book writes it. Far from the origin, compare `scores` instead."""
        if self.coef is not None:
            return Affine(self.coef).values(x)
        return self._quadratic(self._checked(x).T.copy()).T

    def scores(self, x: ArrayLike) -> Array:
        """(n, K) values of δₖ, less a term common to all classes that would swamp their differences."""
        if self.quadratic:
            return self.discriminants(x)
        return self._centred.values(self._checked(x) - self.means[0])

    def posterior(self, x: ArrayLike) -> Array:
        """(n, K) probabilities of the classes."""
        return softmax(self.scores(x).T)[0].T

    @cached_property
    def _centred(self) -> Affine:
        offsets = self.means - self.means[0]
        # Means that differ only by rounding (as on XOR) would draw a boundary where there is none.
        size = np.abs(self.means[0]) + np.sqrt(self.covariances[0].diagonal())
        offsets[(np.abs(offsets) <= rounding_of(size)).all(axis=1)] = 0
        return Affine(linear_discriminants(self.priors, offsets, self.covariances[0]))

    def _checked(self, x: ArrayLike) -> Array:
        return as_points(x, columns=self.means.shape[1])


@dataclass(frozen=True, eq=False)
class DiscriminantRun(Run[Gaussians]):
    """The class summaries are filled whatever the outcome, with zeros for a class that has no points."""

    counts: Array = field(default_factory=lambda: np.zeros(0, dtype=int))  # (K,)
    means: Array = field(default_factory=lambda: np.zeros((0, 0)))  # (K, p)
    class_covariances: Array = field(default_factory=lambda: np.zeros((0, 0, 0)))  # (K, p, p)
    singular_classes: tuple[int, ...] = ()  # those whose own covariance is flat; LDA can bear them


def fit_lda(x: ArrayLike, y: ArrayLike, *, priors: ArrayLike | None = None) -> DiscriminantRun:
    """One covariance pooled over the classes, with divisor N − K. Priors default to the class shares."""
    return _fit(x, y, priors, pooled=True)


def fit_qda(x: ArrayLike, y: ArrayLike, *, priors: ArrayLike | None = None) -> DiscriminantRun:
    """A covariance for each class, with divisor nₖ − 1. Priors default to the class shares."""
    return _fit(x, y, priors, pooled=False)


def _fit(x: ArrayLike, y: ArrayLike, priors: ArrayLike | None, pooled: bool) -> DiscriminantRun:
    points, codes, counts = as_labelled(x, y)
    (n, p), k = points.shape, len(counts)
    lacking = lacks_classes(counts)
    shares = counts / max(n, 1) if priors is None else as_shares(priors, "priors", None if lacking else k)

    means, scatters = class_moments(points, codes, counts)
    own = class_covariances(scatters, counts)
    shared = pooled_covariance(scatters, counts)[None]
    size = np.abs(means).max(axis=0, initial=0) + np.sqrt(shared[0].diagonal())
    flat = flat_ones(np.concatenate([own, shared]), rounding_of(size))
    singular_classes = tuple(index for index in flat if index < k)

    steps: tuple[Gaussians, ...] = ()
    if lacking or (n - k < p if pooled else counts.min() <= p):
        outcome = Outcome.too_few_points
    elif k in flat if pooled else singular_classes:
        outcome = Outcome.singular
    else:
        outcome = Outcome.converged
        covariances = shared.repeat(k, axis=0) if pooled else own
        steps = (Gaussians(shares, means, covariances, quadratic=not pooled),)
    return DiscriminantRun(outcome, steps, counts, means, own, singular_classes)
