"""The distributions behind the simulators: how each turns noise into points, and its Bayes rule.

A population holds no randomness. It is handed the noise, so the same seed under a turned dial moves the
same points. Classes take turns down the rows, since the perceptron visits them in that order.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from .classifier import Classifier, Hyperplane, signs
from .methods.discriminant import Gaussians
from .numerics.inputs import as_points
from .numerics.tolerances import EQUAL, ROUNDING
from .run import Array

GRID_STEP = 0.11


@dataclass(frozen=True, eq=False)
class Truth:
    """The Bayes rule and its error. `degree` is that of the rule's scores in x, if they are polynomial."""

    rule: Classifier
    degree: int | None
    error: float


class Noise(NamedTuple):
    normal: Array  # (n, 2)
    uniform: Array  # (n, 2), on [0, 1)


class Population(Protocol):
    def draw(self, noise: Noise) -> tuple[Array, Array]: ...
    def truth(self) -> Truth: ...


@dataclass(frozen=True, eq=False)
class Formula(Classifier):
    """A rule in the plane, given as a function from (n, 2) points to one (n,) score for each class."""

    function: Callable[[Array], list[Array]]

    def scores(self, x: ArrayLike) -> Array:
        return np.array(self.function(as_points(x, columns=2))).T


def _turns(noise: Noise, period: int = 2) -> Array:
    return np.arange(len(noise.normal)) % period


def _grid() -> Array:
    """(n, 2) nodes, out to nearly 9 in each direction."""
    axis = np.arange(-80, 80) * GRID_STEP + GRID_STEP / 3
    grid = np.column_stack([np.repeat(axis, len(axis)), np.tile(axis, len(axis))])
    # Sheared, so that an upright boundary does not cut every row of cells at the same place.
    grid[:, 0] += grid[:, 1] / 37
    return grid


def _integrated_error(log_joint: Callable[[Array], list[Array]]) -> float:
    """The mass of every class but the likeliest, summed over a grid that holds all the overlap."""
    # The floor spares exp its slow path for numbers that underflow.
    joint = np.exp(np.maximum(log_joint(_grid()), -300))
    return float((joint.sum(axis=0) - joint.max(axis=0)).sum() * GRID_STEP**2)


class Cloud(NamedTuple):
    """A Gaussian, by its mean, its two standard deviations and their correlation."""

    mean: tuple[float, float]
    deviations: tuple[float, float] = (1.0, 1.0)
    correlation: float = 0.0

    @property
    def factor(self) -> Array:
        """The Cholesky factor L of Σ = LLᵀ."""
        (first, second), r = self.deviations, self.correlation
        return np.array([[first, 0.0], [second * r, second * math.sqrt(1 - r * r)]])


def _gaussians(clouds: tuple[Cloud, ...], priors: list[float]) -> Gaussians:
    means = np.array([cloud.mean for cloud in clouds], dtype=float)
    covariances = np.array([cloud.factor @ cloud.factor.T for cloud in clouds])
    return Gaussians(np.array(priors), means, covariances, bool((covariances != covariances[0]).any()))


def _log_joint(rule: Gaussians, x: Array) -> list[Array]:
    return list((rule.log_densities(x) + np.log(rule.priors)).T)


def _scatter(clouds: tuple[Cloud, ...], source: Array, noise: Noise) -> Array:
    """(n, 2) points, with row i from the cloud `source[i]`."""
    means, factors = np.array([cloud.mean for cloud in clouds]), np.array([cloud.factor for cloud in clouds])
    return np.asarray(means[source] + np.einsum("nij,nj->ni", factors[source], noise.normal))


@dataclass(frozen=True)
class Clouds:
    """One Gaussian for each class. Classes are equally likely, unless `share` gives the first of two."""

    clouds: tuple[Cloud, ...]
    share: float | None = None

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        y = _turns(noise, len(self.clouds))
        if self.share is not None:
            owed = np.ceil(np.arange(len(y) + 1) * self.share - EQUAL)
            y = 1 - np.diff(owed).astype(np.intp)
        return _scatter(self.clouds, y, noise), y

    def truth(self) -> Truth:
        k, first = len(self.clouds), self.clouds[0]
        priors = [1 / k] * k if self.share is None else [self.share, 1 - self.share]
        rule = _gaussians(self.clouds, priors)
        if rule.quadratic or k > 2:
            return Truth(rule, 2 if rule.quadratic else 1, _integrated_error(partial(_log_joint, rule)))
        apart = math.hypot(*np.linalg.solve(first.factor, np.subtract(first.mean, self.clouds[1].mean)))
        if not apart:
            return Truth(rule, 1, min(priors))
        tilt = math.log(priors[0] / priors[1]) / apart
        return Truth(rule, 1, priors[0] * ndtr(-apart / 2 - tilt) + priors[1] * ndtr(-apart / 2 + tilt))


@dataclass(frozen=True)
class SizedClouds:
    """One Gaussian for each class, anywhere and of any size. sum(sizes) points have exactly these sizes."""

    clouds: tuple[Cloud, ...]
    sizes: tuple[int, ...]

    @property
    def narrowest(self) -> float:
        """About the least standard deviation of any class in any direction."""
        return min(min(cloud.deviations) * math.sqrt(1 - cloud.correlation**2) for cloud in self.clouds)

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        # Each class is spread evenly down the rows, so any number of rows keeps the proportions.
        due = np.concatenate([(np.arange(size) + 0.5) / size for size in self.sizes])
        turns = np.repeat(np.arange(len(self.sizes)), self.sizes)[np.argsort(due, kind="stable")]
        y = np.resize(turns, len(noise.normal))
        return _scatter(self.clouds, y, noise), y

    def truth(self) -> Truth:
        """Σf − max f = Σₖ min(fₖ, the largest f of a wider class). Term k is an expectation under class k."""
        rule = _gaussians(self.clouds, [size / sum(self.sizes) for size in self.sizes])
        order, nodes = np.argsort(np.linalg.det(rule.covariances), kind="stable"), _grid()
        weights = np.exp(-(nodes**2).sum(axis=1) / 2) * GRID_STEP**2 / math.tau
        error = 0.0
        for place, k in enumerate(order[:-1], 1):
            joint = np.array(_log_joint(rule, self.clouds[k].mean + nodes @ self.clouds[k].factor.T))
            lead = joint[order[place:]].max(axis=0) - joint[k]
            error += rule.priors[k] * weights @ np.exp(np.clip(lead, -300, 0))
        return Truth(rule, 2 if rule.quadratic else 1, float(error))


@dataclass(frozen=True)
class Outliers:
    """Two Gaussians, and a knot of class 0 that takes every 21st row."""

    knot: Cloud
    PERIOD = 21
    MAIN = (Cloud((1.0, 0.0)), Cloud((-1.0, 0.0)))

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        turn = _turns(noise, self.PERIOD)
        source = np.where(turn == self.PERIOD - 1, 2, turn % 2)
        return _scatter((*self.MAIN, self.knot), source, noise), source % 2

    def truth(self) -> Truth:
        each = self.PERIOD // 2 / self.PERIOD
        parts = _gaussians((*self.MAIN, self.knot), [each, each, 1 / self.PERIOD])

        def log_joint(x: Array) -> list[Array]:
            plus, minus, knot = _log_joint(parts, x)
            return [np.logaddexp(plus, knot), minus]

        return Truth(Formula(log_joint), None, _integrated_error(log_joint))


@dataclass(frozen=True)
class Gap:
    """Two classes on either side of an empty band, whose middle is `offset` from the origin."""

    width: float
    offset: float
    NORMAL = (0.8, 0.6)
    ALONG = (-0.6, 0.8)

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        y = _turns(noise)
        depth, position = noise.uniform.T
        # Squaring crowds the band's edges, so that a small sample's widest band is near the true one.
        across = self.offset + signs(y) * (self.width / 2 + 3 * depth**2)
        return np.outer(across, self.NORMAL) + np.outer(8 * position - 4, self.ALONG), y

    def truth(self) -> Truth:
        return Truth(Hyperplane(np.array([-self.offset, *self.NORMAL])), 1, 0.0)


@dataclass(frozen=True)
class Skewed:
    """x₁ = exp N(±1, skew²) and x₂ ~ N(0, 1)."""

    skew: float

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        y = _turns(noise)
        return np.column_stack([np.exp(signs(y) + self.skew * noise.normal[:, 0]), noise.normal[:, 1]]), y

    def truth(self) -> Truth:
        return Truth(Hyperplane(np.array([-1.0, 1.0, 0.0])), 1, ndtr(-1 / self.skew))


@dataclass(frozen=True)
class Xor:
    """Round Gaussians at the corners of a square, with class 0 where x₁x₂ > 0."""

    deviation: float
    CORNER = 2.0

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        corners = self.CORNER * np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
        return corners[_turns(noise, 4)] + self.deviation * noise.normal, _turns(noise)

    def truth(self) -> Truth:
        flip = ndtr(-self.CORNER / self.deviation) if self.deviation else 0.0
        return Truth(Formula(lambda x: [x[:, 0] * x[:, 1], np.zeros(len(x))]), 2, 2 * flip * (1 - flip))


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


@dataclass(frozen=True)
class Rings:
    """One ring inside another. The logarithm of a point's radius is normal, with deviation `blur`."""

    blur: float
    RADII = (1.8, 4.2)

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        y = _turns(noise)
        radius = np.take(self.RADII, y) * np.exp(self.blur * noise.normal[:, 0])
        return _polar(radius, math.tau * noise.uniform[:, 0]), y

    def truth(self) -> Truth:
        inner, outer = self.RADII
        rule = Formula(lambda x: [inner * outer - (x**2).sum(axis=1), np.zeros(len(x))])
        return Truth(rule, 2, ndtr(-math.log(outer / inner) / (2 * self.blur)))


@dataclass(frozen=True)
class Moons:
    """A half ring, and the same turned about the origin.

    The radius is log-normal. The angle is uniform plus logistic noise, which softens the tips and leaves
    the density in closed form.
    """

    blur: float
    RADIUS = 3.0
    CENTRE = (-1.5, -0.75)
    SOFTNESS = 0.08

    def draw(self, noise: Noise) -> tuple[Array, Array]:
        y = _turns(noise)
        position, chance = noise.uniform.T
        angle = math.pi * position + self.SOFTNESS * np.log((chance + ROUNDING) / (1 - chance))
        moon = _polar(self.RADIUS * np.exp(self.blur * noise.normal[:, 0]), angle) + self.CENTRE
        return moon * signs(y)[:, None], y

    def _log_density(self, x: Array) -> Array:
        across, up = x[:, 0] - self.CENTRE[0], x[:, 1] - self.CENTRE[1]
        log_radius = np.log(across**2 + up**2 + ROUNDING) / 2
        z = (log_radius - math.log(self.RADIUS)) / self.blur
        radial = -(z**2) / 2 - math.log(self.blur * math.sqrt(math.tau)) - 2 * log_radius
        past_tip = (np.abs(np.arctan2(across, up)) - math.pi / 2) / self.SOFTNESS
        return np.asarray(radial - np.log1p(np.exp(past_tip)) - math.log(math.pi))

    def truth(self) -> Truth:
        rule = Formula(lambda x: [self._log_density(side * x) - math.log(2) for side in (1, -1)])
        return Truth(rule, None, _integrated_error(rule.function))
