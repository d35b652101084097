"""The steps of `em`, several times faster, for as long as no component is narrow.

With u = (1, x), a component is summed up by its moments S = Σγᵢuᵢuᵢᵀ / n, and its log-density is linear in
uuᵀ. So once the products uuᵀ are tabulated, E and M are one matrix product each. The price is that a
variance becomes a difference of large numbers, which a narrow component cannot afford.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from .conditioning import blocks
from .densities import LOG_2PI, softmax
from .em import Parameters
from .run import Array

# Inverse moments up to this size cost four of the sixteen digits.
NARROW = 1e4
# The table of products grows as p².
MOST_COLUMNS = 6


class Shortcut:
    def __init__(self, x: Array, spread: Array) -> None:
        """`x` is (p, n) and centred; `spread` is the deviation of each of its rows."""
        p, self._n = x.shape
        self._units = np.append(1.0, spread)
        self._constant = (1 - p * LOG_2PI) / 2 - np.log(spread).sum()
        self._tables: list[Array] = []
        if p > MOST_COLUMNS:
            return
        pairs = [(i, j) for i in range(p + 1) for j in range(i + 1)]
        # Each product is tabulated once. This matrix copies it to its places in a symmetric matrix.
        self._places = np.array(
            [[{i, j} == {*at} for at in np.ndindex(p + 1, p + 1)] for i, j in pairs], float
        )
        u = np.vstack([np.ones(self._n), x / spread[:, None]])
        rows, columns = np.transpose(pairs)
        self._tables = [u[rows, block] * u[columns, block] for block in blocks(self._n)]

    def steps(self, theta: Parameters) -> Iterator[tuple[float, Callable[[], Parameters]]]:
        """For each step: log L before it, and a function that gives the parameters after it."""
        coef = self._log_joint_coef(self._moments(theta)) if self._tables else None
        while coef is not None:
            log_likelihood, sums = 0.0, np.zeros(coef.shape)
            for table in self._tables:
                gamma, log_density = softmax(coef @ table)  # E
                sums += gamma @ table.T  # M
                log_likelihood += log_density.sum()
            moments = (sums @ self._places).reshape(len(coef), len(self._units), -1) / self._n
            coef = self._log_joint_coef(moments)
            if coef is not None:
                yield log_likelihood, partial(self._parameters, moments)

    def _log_joint_coef(self, moments: Array) -> Array | None:
        """log πg as coefficients of the products; None if a component is too narrow or too light.

        For A = S/π, det A = det Σ and uᵀA⁻¹u = 1 + (x−μ)ᵀΣ⁻¹(x−μ).
        """
        weights = moments[:, 0, 0]
        averages = moments / moments[:, :1, :1] if weights.min() > 1e-12 else None
        if averages is None or averages.max() > NARROW or (volumes := np.linalg.det(averages)).min() <= 0:
            return None
        inverses = np.linalg.inv(averages).reshape(len(weights), -1)
        if not np.abs(inverses).max() < NARROW:
            return None
        coef = inverses @ self._places.T / -2
        coef[:, 0] += np.log(weights / np.sqrt(volumes)) + self._constant
        return np.asarray(coef)

    def _moments(self, theta: Parameters) -> Array:
        u = np.column_stack([np.ones(len(theta.means)), theta.means])
        averages = u[:, :, None] * u[:, None, :]
        averages[:, 1:, 1:] += theta.covariances
        return np.asarray(theta.weights[:, None, None] * averages / self._units / self._units[:, None])

    def _parameters(self, moments: Array) -> Parameters:
        averages = moments / moments[:, :1, :1] * self._units * self._units[:, None]
        means = averages[:, 0, 1:]
        return Parameters(moments[:, 0, 0], means, averages[:, 1:, 1:] - means[:, :, None] * means[:, None])
