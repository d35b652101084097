"""Where a method ends when it starts elsewhere. Only the ends are kept, since whole runs can be large."""

from typing import Any, NamedTuple, Self

from ..methods.mixture import fit_mixture
from ..methods.perceptron import PerceptronRun, fit_perceptron
from ..run import Array, Outcome
from .mixture import distinct_optima
from .perceptron import fan_of_starts


class End(NamedTuple):
    coef: Array
    updates: int
    outcome: Outcome

    @classmethod
    def of(cls, run: PerceptronRun) -> Self:
        return cls(run.coefs[-1].copy(), len(run.coefs) - 1, run.outcome)


def perceptron_ends(x: Array, y: Array, count: int, **settings: Any) -> list[End]:
    """From `count` lines that are turned evenly. `settings` are those of `fit_perceptron`, but its start."""
    return [End.of(fit_perceptron(x, y, **settings | {"start": each})) for each in fan_of_starts(x, count)]


def mixture_optima(x: Array, k: int, count: int, max_steps: int) -> list[tuple[float, int]]:
    """(log L, how many of the first `count` seeds reach it), best first."""
    return distinct_optima(fit_mixture(x, k, seed=seed, max_steps=max_steps) for seed in range(count))
