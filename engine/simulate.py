"""Seeded data sets with dials.

A link names a simulator, its dials and a seed, and must give the same points in every release. So the
noise comes from `RandomState`, whose stream numpy has frozen, and the numbers here do not change.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .populations import (
    Cloud,
    Clouds,
    Gap,
    Moons,
    Noise,
    Outliers,
    Population,
    Rings,
    SizedClouds,
    Skewed,
    Xor,
)
from .populations import Truth as Truth
from .run import Array
from .typed_gaussians import typed_gaussians

MOST_POINTS = 200_000
LARGEST_SEED = 2**32 - 1
# The simulator that takes lists and not dials: see `typed_gaussians`.
GAUSSIANS = "gaussians"


class Dial(NamedTuple):
    default: float
    low: float
    high: float


class Simulator(NamedTuple):
    population: Callable[..., Population]  # takes each dial's value by its key
    dials: dict[str, Dial]


def _blobs(distance: float, correlation: float, share: float) -> Population:
    return Clouds(tuple(Cloud((side * distance / 2, 0), (1, 1), correlation) for side in (1, -1)), share)


def _course() -> Population:
    return Clouds(tuple(Cloud(mean, (math.sqrt(3), math.sqrt(3)), 2 / 3) for mean in ((-1, 3), (1, -5))))


def _row(spacing: float) -> Population:
    return Clouds(tuple(Cloud((0.8 * spacing * place, 0.6 * spacing * place)) for place in (-1, 0, 1)))


def _unequal(distance: float, ratio: float) -> Population:
    tight = Cloud((distance / 2, 0), (1.7 / ratio, 1.9 / ratio), 0.4)
    return Clouds((tight, Cloud((-distance / 2, 0), (1.7, 1.9), -0.3)))


def _outliers(across: float, up: float) -> Population:
    return Outliers(Cloud((across, up), (0.4, 0.4)))


def _line(distance: float, ratio: float) -> Population:
    return Clouds((Cloud((distance / 2, 0)), Cloud((-distance / 2, 0), (1 / ratio, 1))), share=0.6)


_CLUSTERS = (
    Cloud((-2.6, -1.2), (1.1, 0.9), 0.7),
    Cloud((2.4, -1.4), (0.7, 1.1), -0.5),
    Cloud((0.0, 2.2), (1.2, 0.55), 0.0),
    Cloud((4.3, 2.6), (0.6, 0.6), 0.0),
    Cloud((-4.4, 2.8), (0.55, 1.0), 0.3),
    Cloud((-0.6, -4.6), (1.1, 0.6), -0.6),
    Cloud((5.2, -4.2), (0.7, 0.8), 0.6),
    Cloud((0.8, 5.2), (0.9, 0.5), 0.4),
)


def _clusters(groups: float, spread: float) -> Population:
    chosen = _CLUSTERS[: round(groups)]
    return Clouds(tuple(Cloud(mean, (spread * a, spread * b), r) for mean, (a, b), r in chosen))


SIMULATORS = {
    "blobs": Simulator(
        _blobs,
        {
            "distance": Dial(2.4, 0.0, 8.0),
            "correlation": Dial(0.3, -0.95, 0.95),
            "share": Dial(0.5, 0.05, 0.95),
        },
    ),
    "gap": Simulator(
        lambda gap, shift: Gap(gap, shift), {"gap": Dial(1.5, 0.05, 4.0), "shift": Dial(2.3, -6.0, 6.0)}
    ),
    "course": Simulator(_course, {}),
    "row": Simulator(_row, {"spacing": Dial(4.5, 1.0, 6.0)}),
    "unequal": Simulator(_unequal, {"distance": Dial(2.5, 0.0, 8.0), "ratio": Dial(2.5, 1.0, 4.0)}),
    "outliers": Simulator(_outliers, {"across": Dial(10.0, -12.0, 12.0), "up": Dial(10.0, -12.0, 12.0)}),
    "skewed": Simulator(Skewed, {"skew": Dial(0.7, 0.1, 1.2)}),
    "xor": Simulator(lambda noise: Xor(noise), {"noise": Dial(0.8, 0.0, 2.0)}),
    "rings": Simulator(lambda noise: Rings(noise), {"noise": Dial(0.14, 0.02, 0.4)}),
    "moons": Simulator(lambda noise: Moons(noise), {"noise": Dial(0.12, 0.02, 0.4)}),
    "line": Simulator(_line, {"distance": Dial(3.5, 0.0, 8.0), "ratio": Dial(1.4, 1.0, 4.0)}),
    "clusters": Simulator(_clusters, {"groups": Dial(3.0, 2.0, 8.0), "spread": Dial(1.0, 0.5, 2.0)}),
}


def simulate(slug: str, n: int, seed: int, **dials: Any) -> tuple[Array, Array]:
    """(n, 2) points and their classes. Two decimals keep links short and hand calculation possible."""
    population = _population(slug, dials)
    x, y = population.draw(_noise(n, seed, stream=0))
    return np.round(x, _decimals(population)) + 0.0, y  # adding 0.0 turns −0.0 into 0.0


def _decimals(population: Population) -> int:
    """More than two where a typed class is so narrow that rounding would change its shape."""
    return (
        max(2, math.ceil(math.log10(30 / population.narrowest))) if isinstance(population, SizedClouds) else 2
    )


def fresh_points(slug: str, n: int, seed: int, **dials: Any) -> tuple[Array, Array]:
    """Test points from the same distribution: unrounded, and independent of every `simulate` sample."""
    return _population(slug, dials).draw(_noise(n, seed, stream=1))


@lru_cache(maxsize=256)
def truth(slug: str, **dials: Any) -> Truth:
    """The Bayes rule and the Bayes error."""
    return _population(slug, dials).truth()


def _population(slug: str, dials: dict[str, Any]) -> Population:
    if slug == GAUSSIANS:
        return typed_gaussians(**dials)
    if slug not in SIMULATORS:
        raise ValueError(f"there is no simulator called {slug!r}")
    simulator = SIMULATORS[slug]
    values = {key: dials.get(key, dial.default) for key, dial in simulator.dials.items()}
    if unknown := dials.keys() - values.keys():
        raise ValueError(f"{slug} has no dial called {min(unknown)!r}")
    for key, dial in simulator.dials.items():
        if not dial.low <= values[key] <= dial.high:
            raise ValueError(f"{key} must be from {dial.low:g} to {dial.high:g}")
    return simulator.population(**values)


def _noise(n: int, seed: int, stream: int) -> Noise:
    """Each kind of noise has a generator of its own, so a larger n keeps the points of a smaller one."""
    if not 1 <= n <= MOST_POINTS:
        raise ValueError(f"n must be from 1 to {MOST_POINTS:,}")
    if not 0 <= seed <= LARGEST_SEED:
        raise ValueError(f"seed must be from 0 to {LARGEST_SEED}")
    normal, uniform = (np.random.RandomState([seed, stream, kind]) for kind in range(2))
    return Noise(normal.standard_normal((n, 2)), uniform.random_sample((n, 2)))
