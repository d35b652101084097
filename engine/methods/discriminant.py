"""Linear and quadratic discriminant analysis (ESL 4.3)."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import Classifier
from ..numerics.affine import Affine
from ..numerics.conditioning import bounded, centre_columns, flat_ones, rounding_of, scatter
from ..numerics.densities import LOG_2PI, as_gaussians, as_shares, log_gaussians, softmax, whiteners
from ..numerics.inputs import as_labelled, as_points, lacks_classes, smallest
from ..run import Array, Outcome, Run


def pooled_covariance(scatters: Array, counts: Array) -> Array:
    """Σ = ΣₖΣᵢ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ / (N − K), from each class's scatter and size."""
    return np.asarray(scatters.sum(axis=0) / max(sum(counts.tolist()) - len(counts), 1))


def linear_discriminants(priors: Array, means: Array, covariance: Array) -> Array:
    """Rows (intercept, slopes) of δₖ(x) = xᵀΣ⁻¹μₖ − ½μₖᵀΣ⁻¹μₖ + log pₖ."""
    whitener = whiteners(covariance)
    slopes = means @ whitener.T @ whitener
    return np.column_stack([np.log(priors) - 0.5 * (slopes * means).sum(axis=1), slopes])


def quadratic_discriminants(priors: Array, means: Array, covariances: Array, x: Array) -> Array:
    """(n, K) values of δₖ(x) = −½ log det Σₖ − ½(x−μₖ)ᵀΣₖ⁻¹(x−μₖ) + log pₖ."""
    log_densities = log_gaussians(x.T.copy(), means, covariances).T
    # The book drops the densities' common term, −(p/2) log 2π.
    return np.asarray(log_densities + x.shape[1] * LOG_2PI / 2 + np.log(priors))


@dataclass(frozen=True, eq=False, init=False)
class Gaussians(Classifier):
    """Bayes' rule for Gaussian classes: linear if they share one covariance, unless `quadratic` is set."""

    priors: Array  # (K,)
    means: Array  # (K, p)
    covariances: Array  # (K, p, p)
    quadratic: bool

    def __init__(
        self, priors: ArrayLike, means: ArrayLike, covariances: ArrayLike, quadratic: bool = False
    ) -> None:
        shares = as_shares(priors, "priors")
        centres, matrices = as_gaussians(means, covariances, len(shares))
        quadratic = quadratic or bool((matrices != matrices[0]).any())
        vars(self).update(priors=shares, means=centres, covariances=matrices, quadratic=quadratic)

    @classmethod
    def _unchecked(cls, priors: Array, means: Array, covariances: Array, quadratic: bool) -> Self:
        """For the fit, which has checked its estimates already."""
        model = cls.__new__(cls)
        vars(model).update(priors=priors, means=means, covariances=covariances, quadratic=quadratic)
        return model

    @cached_property
    def coef(self) -> Array | None:
        """(K, p+1) coefficients of the linear δₖ; None for QDA."""
        return None if self.quadratic else linear_discriminants(self.priors, self.means, self.covariances[0])

    def log_densities(self, x: ArrayLike) -> Array:
        """(n, K) values of log fₖ(x)."""
        return log_gaussians(self._checked(x).T.copy(), self.means, self.covariances).T

    def discriminants(self, x: ArrayLike) -> Array:
        """(n, K) values of δₖ as the book writes it. Far from the origin, compare `scores` instead."""
        if self.coef is not None:
            return Affine(self.coef).values(x)
        return quadratic_discriminants(self.priors, self.means, self.covariances, self._checked(x))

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
        return bounded(as_points(x, columns=self.means.shape[1]))


@dataclass(frozen=True, eq=False)
class DiscriminantRun(Run[Gaussians]):
    """The class summaries are filled whatever the outcome, with zeros for a class that has no points."""

    counts: Array = field(default_factory=lambda: np.zeros(0, dtype=int))  # (K,)
    means: Array = field(default_factory=lambda: np.zeros((0, 0)))  # (K, p)
    class_covariances: Array = field(default_factory=lambda: np.zeros((0, 0, 0)))  # (K, p, p)
    singular_classes: tuple[int, ...] = ()  # those whose own covariance is flat; LDA can bear them


def class_moments(points: Array, codes: Array, counts: Array) -> tuple[Array, Array]:
    """Each class's mean μₖ and scatter Σᵢ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ."""
    p = points.shape[1]
    means, scatters = np.zeros((len(counts), p)), np.zeros((len(counts), p, p))
    for k, count in enumerate(counts.tolist()):
        if count:
            deviations = np.empty((p, count))
            means[k] = centre_columns(points.compress(codes == k, axis=0), out=deviations)
            scatters[k] = scatter(deviations)
    return means, scatters


def fit_lda(x: ArrayLike, y: ArrayLike, *, priors: ArrayLike | None = None) -> DiscriminantRun:
    """One covariance pooled over the classes, with divisor N − K. Priors default to the class shares."""
    return _fit(x, y, priors, pooled=True)


def fit_qda(x: ArrayLike, y: ArrayLike, *, priors: ArrayLike | None = None) -> DiscriminantRun:
    """A covariance for each class, with divisor nₖ − 1. Priors default to the class shares."""
    return _fit(x, y, priors, pooled=False)


def _fit(x: ArrayLike, y: ArrayLike, priors: ArrayLike | None, pooled: bool) -> DiscriminantRun:
    points, codes, counts = as_labelled(x, y)
    (n, p), k = bounded(points).shape, len(counts)
    lacking = lacks_classes(counts)
    shares = counts / max(n, 1) if priors is None else as_shares(priors, "priors", None if lacking else k)

    means, scatters = class_moments(points, codes, counts)
    own = scatters / np.maximum(counts - 1, 1)[:, None, None]
    shared = pooled_covariance(scatters, counts)[None]
    size = np.abs(means).max(axis=0, initial=0) + np.sqrt(shared[0].diagonal())
    flat = flat_ones(np.concatenate([own, shared]), size)
    singular_classes = tuple(index for index in flat if index < k)

    steps: tuple[Gaussians, ...] = ()
    if lacking or (n - k < p if pooled else smallest(counts) <= p):
        outcome = Outcome.too_few_points
    elif k in flat if pooled else singular_classes:
        outcome = Outcome.singular
    else:
        outcome = Outcome.converged
        covariances = shared.repeat(k, axis=0) if pooled else own
        steps = (Gaussians._unchecked(shares, means, covariances, quadratic=not pooled),)
    return DiscriminantRun(outcome, steps, counts, means, own, singular_classes)
