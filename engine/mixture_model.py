"""A mixture of Gaussians, and a good one to start EM from."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .budget import as_count
from .conditioning import bounded, centre_columns, flat_ones, rounding_of, scatter
from .densities import as_gaussians, as_shares, finite_exp
from .em import Parameters, e_step, log_joint
from .inputs import as_finite, as_points
from .run import Array

MOST_COMPONENTS = 1000
# Each starting mean is the best placed of this many candidates. More would favour outliers.
CANDIDATES = 4


@dataclass(frozen=True, eq=False, init=False)
class Mixture:
    """The density Σ πⱼgⱼ(x). The weights are scaled to sum to 1."""

    weights: Array  # (k,)
    means: Array  # (k, p)
    covariances: Array  # (k, p, p)

    def __init__(self, weights: ArrayLike, means: ArrayLike, covariances: ArrayLike) -> None:
        shares = as_shares(weights, "weights")
        centres, matrices = as_gaussians(means, covariances, len(shares))
        vars(self).update(weights=shares, means=centres, covariances=matrices)

    @classmethod
    def fitted(cls, weights: Array, means: Array, covariances: Array) -> Self:
        """For an iterate of EM, which the fit has checked already."""
        model, symmetric = cls.__new__(cls), (covariances + covariances.swapaxes(1, 2)) / 2
        vars(model).update(weights=weights / weights.sum(), means=means, covariances=symmetric)
        return model

    def log_weighted_densities(self, x: ArrayLike) -> Array:
        """(n, k) values of log πⱼgⱼ(x)."""
        return log_joint(*self._operands(x)).T

    def weighted_densities(self, x: ArrayLike) -> Array:
        """(n, k) values of πⱼgⱼ(x). They sum to the mixture's density."""
        return finite_exp(self.log_weighted_densities(x))

    def responsibilities(self, x: ArrayLike) -> Array:
        """γ, (n, k)."""
        return e_step(*self._operands(x))[0].T

    def log_likelihood(self, x: ArrayLike) -> float:
        """The total over the points."""
        return e_step(*self._operands(x))[1]

    def predict(self, x: ArrayLike) -> Array:
        """(n,) the most responsible component."""
        return np.asarray(self.log_weighted_densities(x).argmax(axis=1))

    def _operands(self, x: ArrayLike) -> tuple[Array, Parameters]:
        points = bounded(as_points(x, columns=self.means.shape[1]))
        return points.T.copy(), Parameters(self.weights, self.means, self.covariances)


@dataclass(frozen=True, eq=False)
class Centred:
    """Unlabelled points about their mean."""

    points: Array  # (p, n), centred
    centre: Array
    covariance: Array  # with divisor N

    @classmethod
    def of(cls, x: Array) -> Centred:
        points = np.empty(x.shape[::-1])
        centre = centre_columns(x, out=points) if len(x) else np.zeros(len(points))
        return cls(points, centre, scatter(points) / max(len(x), 1))

    @property
    def spread(self) -> Array:
        return np.sqrt(self.covariance.diagonal())

    @property
    def size(self) -> Array:
        """How large the raw values of each column are."""
        return np.asarray(np.abs(self.centre) + self.spread)

    @property
    def is_flat(self) -> bool:
        return bool(flat_ones(self.covariance[None], self.size))


def starting_mixture(
    x: ArrayLike, k: int, *, seed: int = 0, means: ArrayLike | None = None, variances: ArrayLike | None = None
) -> Mixture:
    """Equal weights, `means` or k data points well apart, and `variances`·I or the overall covariance.

    Data that no mixture fits (none, stacked, or on a line) still gets a start: `fit_mixture` reports on it.
    """
    points = bounded(as_points(x))
    k, p = as_count(k, "k", 1, MOST_COMPONENTS), points.shape[1]
    random = np.random.RandomState(as_count(seed, "seed", 0, 2**32 - 1))
    cloud = Centred.of(points)
    covariance = cloud.covariance
    if cloud.is_flat:
        covariance = np.diag(np.where(cloud.spread > rounding_of(cloud.size), cloud.spread**2, 1.0))
    if means is None:
        means = points[_well_apart(cloud.points, covariance, k, random)] if len(points) else np.zeros((k, p))
    covariances = np.broadcast_to(covariance, (k, p, p))
    if variances is not None:
        covariances = as_finite(variances, "variances", (k,))[:, None, None] * np.eye(p)
    return Mixture(np.ones(k), as_finite(means, "means", (k, p)), covariances)


def _well_apart(points: Array, covariance: Array, k: int, random: np.random.RandomState) -> list[int]:
    """k of the centred (p, n) points, each the one farthest from those before it among a few candidates.

    The seed draws places, not row numbers, and a candidate is the point nearest to its place. So the choice
    does not depend on the order of the rows, and seldom changes when one point is added or moved.
    """
    spread = np.sqrt(covariance.diagonal())[:, None]
    z = points / spread
    places = random.uniform(-1.3, 1.3, (k, CANDIDATES, len(z))) @ (np.linalg.cholesky(covariance) / spread).T
    half_squares = (z**2).sum(axis=0) / 2
    room = np.full(z.shape[1], np.inf)  # each point's squared distance from the nearest one chosen
    chosen = []
    for group in places:
        nearness = group @ z - np.where(room > 0, half_squares, np.inf)
        # Rounded, so that on a grid the first of equally good points wins in any units.
        candidates = nearness.round(6).argmax(axis=1)
        chosen.append(int(candidates[room[candidates].round(6).argmax()]))
        room = np.minimum(room, ((z - z[:, chosen[-1:]]) ** 2).sum(axis=0))
    return chosen
