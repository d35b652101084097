"""What a view shows of EM beyond its iterates: the lower bound, and the optima of several starts."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..methods.mixture import Mixture, MixtureRun, Parameters, log_joint
from ..numerics.densities import finite_exp, softmax
from ..numerics.inputs import as_finite
from ..numerics.tolerances import SAME_LOG_LIKELIHOOD, SAME_OPTIMUM
from ..run import Array, Outcome


class Doubtful(NamedTuple):
    """The point whose component is least clear, with its πⱼgⱼ(x) and its γ."""

    row: int
    densities: list[float]
    gamma: list[float]


def share_out(mixtures: Sequence[Mixture], x: Array) -> tuple[Array, list[Doubtful]]:
    """The E steps of m iterates at once: γ as (k, m, n), and for each a point to show its arithmetic on."""
    parts = zip(*((each.weights, each.means, each.covariances) for each in mixtures), strict=True)
    logs = log_joint(x.T.copy(), Parameters(*map(np.concatenate, parts)))
    logs = logs.reshape(len(mixtures), -1, len(x)).swapaxes(0, 1)
    gamma = softmax(logs)[0]
    rows = gamma.max(axis=0).argmin(axis=1)
    at = slice(None), np.arange(len(rows)), rows
    return gamma, list(
        map(Doubtful, rows.tolist(), finite_exp(logs[at]).T.tolist(), gamma[at].T.tolist(), strict=True)
    )


def lower_bound(old: Mixture, new: Mixture, x: ArrayLike) -> tuple[float, float]:
    """Q at `new` under the responsibilities of `old`, and their entropy.

    The sum of the two is at most log L(new), and equals it when `new` is `old`.
    """
    gamma, entropy = _responsibilities(old, new, x)
    return float((gamma * new.log_weighted_densities(x).T).sum()), entropy


def bound_along(old: Mixture, new: Mixture, x: ArrayLike, t: ArrayLike) -> tuple[Array, Array, Array]:
    """(t, log L, Q + entropy) on the straight line from the parameters of `old` (t = 0) to `new` (t = 1).

    Outside [0, 1] a weight or a variance can turn negative. Such t are left out of the result.
    """
    gamma, entropy = _responsibilities(old, new, x)
    ends = (old.weights, new.weights), (old.means, new.means), (old.covariances, new.covariances)
    rows = []
    for time in as_finite(t, "t", (np.size(t),)):
        try:
            between = Mixture(*((1 - time) * first + time * last for first, last in ends))
        except ValueError:
            continue
        logs = between.log_weighted_densities(x).T
        rows.append((time, softmax(logs)[1].sum(), (gamma * logs).sum() + entropy))
    times, log_likelihoods, bounds = np.reshape(rows, (-1, 3)).T
    return times, log_likelihoods, bounds


def distinct_optima(runs: Iterable[MixtureRun]) -> list[tuple[float, int]]:
    """(log L, how many runs reached it) for the converged runs, best first."""
    finals = [float(run.log_likelihoods[-1]) for run in runs if run.outcome is Outcome.converged]
    optima: list[tuple[float, int]] = []
    for value in sorted(finals, reverse=True):
        # Runs stop short of their optimum by an amount that grows with n, as log L does.
        if optima and math.isclose(optima[-1][0], value, rel_tol=SAME_OPTIMUM, abs_tol=SAME_LOG_LIKELIHOOD):
            optima[-1] = optima[-1][0], optima[-1][1] + 1
        else:
            optima.append((value, 1))
    return optima


def _responsibilities(old: Mixture, new: Mixture, x: ArrayLike) -> tuple[Array, float]:
    """γ as (k, n), and its entropy −Σγ log γ."""
    if old.means.shape != new.means.shape:
        raise ValueError("old and new must have the same components and columns")
    gamma = old.responsibilities(x).T
    held = gamma[gamma > 0]
    return gamma, 0.0 - float(held @ np.log(held))
