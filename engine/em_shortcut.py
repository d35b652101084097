"""The steps of `em`, several times faster, for as long as no component is narrow.

With u = (1, x), a component is summed up by its moments S = Σγᵢuᵢuᵢᵀ / n, and its log-density is linear in
uuᵀ. So once the products uuᵀ are tabulated, E and M are one matrix product each. The price is that a
variance becomes a difference of large numbers, which a narrow component cannot afford.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from .conditioning import blocks, outer_sum, sum_of_logs
from .densities import LOG_2PI, softmax
from .em import Parameters
from .inputs import largest, smallest
from .run import Array

# Inverse moments up to this size cost four of the sixteen digits.
NARROW = 1e4
LIGHT = 1e-12
# The table of products grows as p².
MOST_COLUMNS = 6
# A density below this, in standard units, is an outlier's, and must be summed in logs.
FAINT = 1e-35


def _e_step(coef: Array, table: Array) -> tuple[Array, float]:
    """γ and log L. No component is narrow, so the densities cannot overflow."""
    joint = coef @ table
    density = np.add.reduce(np.exp(joint, out=joint))
    if smallest(density) < FAINT:
        gamma, log_density = softmax(coef @ table)
        return gamma, float(log_density.sum())
    log_likelihood = sum_of_logs(density)
    joint *= np.reciprocal(density, out=density)
    return joint, log_likelihood


@cache
def _products(p: int) -> tuple[list[tuple[int, int]], Array]:
    """Each distinct product uᵢuⱼ, and the matrix that copies them to their places in a symmetric matrix."""
    pairs = [(i, j) for i in range(p + 1) for j in range(i + 1)]
    return pairs, np.array([[{i, j} == {*at} for at in np.ndindex(p + 1, p + 1)] for i, j in pairs], float)


class Shortcut:
    def __init__(self, x: Array, spread: Array) -> None:
        """`x` is (p, n) and centred; `spread` is the deviation of each of its rows."""
        p, n = x.shape
        self._units = np.array([1.0, *spread.tolist()])
        self._to_data_units = -n * sum(map(math.log, spread.tolist()))
        self._constant = (1 - p * LOG_2PI) / 2
        self._tables: list[Array] = []
        if p > MOST_COLUMNS:
            return
        pairs, places = _products(p)
        self._to_moments, self._to_coef = places / n, places.T / -2
        u = np.ones((p + 1, n))
        np.divide(x, spread[:, None], out=u[1:])
        rows, columns = np.array(pairs).T
        self._tables = [u[rows, block] * u[columns, block] for block in blocks(n)]

    def steps(self, theta: Parameters) -> Iterator[tuple[float, Callable[[], Parameters]]]:
        """For each step: log L before it, and a function that gives the parameters after it."""
        coef = self._log_joint_coef(self._moments(theta)) if self._tables else None
        while coef is not None:
            log_likelihood, sums = self._to_data_units, np.zeros(coef.shape)
            for table in self._tables:
                gamma, part = _e_step(coef, table)  # E
                sums += outer_sum(gamma, table)  # M
                log_likelihood += part
            moments = sums.dot(self._to_moments).reshape(len(coef), len(self._units), -1)
            coef = self._log_joint_coef(moments)
            if coef is not None:
                yield log_likelihood, partial(self._parameters, moments)

    def _log_joint_coef(self, moments: Array) -> Array | None:
        """log πg as coefficients of the products; None if a component is too narrow or too light.

        For A = S/π, det A = det Σ and uᵀA⁻¹u = 1 + (x−μ)ᵀΣ⁻¹(x−μ).
        """
        if moments.shape[1] == 3:
            rows = [self._coef_in_plane(component) for component in moments.tolist()]
            return None if None in rows else np.array(rows)
        weights = moments[:, 0, 0].tolist()
        averages = moments / moments[:, :1, :1] if min(weights) > LIGHT else None
        if averages is None or largest(averages) > NARROW:
            return None
        volumes = np.linalg.det(averages).tolist()
        if not min(volumes) > 0:
            return None
        inverses = np.linalg.inv(averages).reshape(len(weights), -1)
        if not largest(np.abs(inverses)) < NARROW:
            return None
        coef: Array = inverses.dot(self._to_coef)
        for j, (weight, volume) in enumerate(zip(weights, volumes, strict=True)):
            coef[j, 0] += math.log(weight / math.sqrt(volume)) + self._constant
        return coef

    def _coef_in_plane(self, moments: list[list[float]]) -> list[float] | None:
        """A row of `_log_joint_coef` with the 2×2 inverse written out, which is five times faster."""
        (weight, s1, s2), (_, s11, s12), (_, _, s22) = moments
        if not weight > LIGHT or max(s11, s22) > NARROW * weight:
            return None
        m1, m2 = s1 / weight, s2 / weight
        v11, v12, v22 = s11 / weight - m1 * m1, s12 / weight - m1 * m2, s22 / weight - m2 * m2
        volume = v11 * v22 - v12 * v12
        if not (min(v11, v22) > 0 and max(v11, v22) < NARROW * volume):
            return None
        a11, a12, a22 = v22 / volume, -v12 / volume, v11 / volume
        b1, b2 = a11 * m1 + a12 * m2, a12 * m1 + a22 * m2
        corner = 1 + b1 * m1 + b2 * m2
        constant = math.log(weight / math.sqrt(volume)) + self._constant - corner / 2
        return [constant, b1, -a11 / 2, b2, -a12, -a22 / 2] if corner < NARROW else None

    def _moments(self, theta: Parameters) -> Array:
        u = np.column_stack([np.ones(len(theta.means)), theta.means])
        averages = u[:, :, None] * u[:, None, :]
        averages[:, 1:, 1:] += theta.covariances
        return np.asarray(theta.weights[:, None, None] * averages / self._units / self._units[:, None])

    def _parameters(self, moments: Array) -> Parameters:
        averages = moments / moments[:, :1, :1] * self._units * self._units[:, None]
        means = averages[:, 0, 1:]
        return Parameters(moments[:, 0, 0], means, averages[:, 1:, 1:] - means[:, :, None] * means[:, None])
