"""Seeded data sets with dials.

A link names a simulator, its dials and a seed, and must give the same points in every release. So the
noise comes from `RandomState`, whose stream numpy has frozen, and the numbers here do not change.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from .populations import Cloud, Clouds, Gap, Moons, Noise, Outliers, Population, Rings, Skewed, Xor
from .populations import Truth as Truth
from .run import Array

MOST_POINTS = 200_000
LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Dial:
    key: str
    label: str
    help: str
    default: float
    low: float
    high: float
    step: float


@dataclass(frozen=True)
class Simulator:
    title: str
    about: str
    n: int
    dials: tuple[Dial, ...]
    population: Callable[..., Population]  # takes each dial's value by its key


def _blobs(distance: float, correlation: float, share: float) -> Population:
    return Clouds(tuple(Cloud((side * distance / 2, 0), (1, 1), correlation) for side in (1, -1)), share)


def _course() -> Population:
    return Clouds(tuple(Cloud(mean, (math.sqrt(3), math.sqrt(3)), 2 / 3) for mean in ((-1, 3), (1, -5))))


def _row(spacing: float) -> Population:
    return Clouds(tuple(Cloud((0.8 * spacing * place, 0.6 * spacing * place)) for place in (-1, 0, 1)))


def _unequal(distance: float, ratio: float) -> Population:
    tight = Cloud((distance / 2, 0), (1.7 / ratio, 1.9 / ratio), 0.4)
    return Clouds((tight, Cloud((-distance / 2, 0), (1.7, 1.9), -0.3)))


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


def _distance(default: float) -> Dial:
    return Dial("distance", "Distance", "How far apart the two means are.", default, 0.0, 8.0, 0.1)


def _ratio(default: float) -> Dial:
    return Dial("ratio", "Width ratio", "How many times wider the wide class is.", default, 1.0, 4.0, 0.1)


def _blur(default: float) -> Dial:
    return Dial("noise", "Noise", "The thickness, as a share of the radius.", default, 0.02, 0.4, 0.01)


SIMULATORS = {
    "blobs": Simulator(
        "Overlapping Gaussians",
        "Two Gaussian classes with the same covariance.",
        200,
        (
            _distance(2.4),
            Dial("correlation", "Correlation", "Of x₁ and x₂, within each class.", 0.3, -0.95, 0.95, 0.05),
            Dial("share", "First class's share", "Its fraction of the points.", 0.5, 0.05, 0.95, 0.05),
        ),
        _blobs,
    ),
    "gap": Simulator(
        "Separable with a gap",
        "Two classes with an empty band between them, so a line always separates them.",
        40,
        (
            Dial("gap", "Gap", "The width of the empty band.", 1.5, 0.05, 4.0, 0.05),
            Dial("shift", "Shift", "How far the band's middle is from the origin.", 2.3, -6.0, 6.0, 0.1),
        ),
        lambda gap, shift: Gap(gap, shift),
    ),
    "course": Simulator(
        "The course example",
        "Gaussians at (−1, 3) and (1, −5), with variances 3 and covariance 2.",
        2000,
        (),
        _course,
    ),
    "row": Simulator(
        "Three classes in a row",
        "Least squares masks the middle class, and LDA does not.",
        150,
        (Dial("spacing", "Spacing", "How far apart neighbouring means are.", 4.5, 1.0, 6.0, 0.1),),
        _row,
    ),
    "unequal": Simulator(
        "Unequal covariances",
        "A tight class beside a wide one, so the best boundary is curved.",
        200,
        (_distance(2.5), _ratio(2.5)),
        _unequal,
    ),
    "outliers": Simulator(
        "Outliers",
        "Two Gaussian classes, with 1 point in 21 lying far from the rest of the first.",
        105,
        (
            Dial("across", "Outliers' x₁", "Their own class lies to the right.", 10.0, -12.0, 12.0, 0.5),
            Dial("up", "Outliers' x₂", "Both classes are centred on 0.", 10.0, -12.0, 12.0, 0.5),
        ),
        lambda across, up: Outliers(Cloud((across, up), (0.4, 0.4))),
    ),
    "skewed": Simulator(
        "Skewed classes",
        "x₁ is log-normal, with a long tail that breaks LDA's assumption.",
        200,
        (Dial("skew", "Skew", "The standard deviation of log x₁.", 0.7, 0.1, 1.2, 0.05),),
        Skewed,
    ),
    "xor": Simulator(
        "XOR",
        "Opposite corners of a square share a class, so no line separates them.",
        120,
        (Dial("noise", "Noise", "The standard deviation about each corner.", 0.8, 0.0, 2.0, 0.05),),
        lambda noise: Xor(noise),
    ),
    "rings": Simulator(
        "Rings",
        "One class surrounds the other. A line fails, and quadratic features succeed.",
        200,
        (_blur(0.14),),
        lambda noise: Rings(noise),
    ),
    "moons": Simulator(
        "Moons",
        "Two interlocking half rings, which neither a line nor a conic separates.",
        200,
        (_blur(0.12),),
        lambda noise: Moons(noise),
    ),
    "line": Simulator(
        "Two Gaussians on a line",
        "A mixture of two Gaussians along x₁, with weights 0.6 and 0.4. x₂ is plain noise.",
        200,
        (_distance(3.5), _ratio(1.4)),
        _line,
    ),
    "clusters": Simulator(
        "Several clusters",
        "Gaussian clusters, each with a shape of its own.",
        300,
        (
            Dial("groups", "Clusters", "How many clusters there are.", 3.0, 2.0, 8.0, 1.0),
            Dial("spread", "Spread", "Scales every cluster's size.", 1.0, 0.5, 2.0, 0.05),
        ),
        _clusters,
    ),
}


def simulate(slug: str, n: int, seed: int, **dials: float) -> tuple[Array, Array]:
    """(n, 2) points and their classes. Two decimals keep links short and hand calculation possible."""
    x, y = _population(slug, dials).draw(_noise(n, seed, stream=0))
    return np.round(x, 2) + 0.0, y  # adding 0.0 turns −0.0 into 0.0


def fresh_points(slug: str, n: int, seed: int, **dials: float) -> tuple[Array, Array]:
    """Test points from the same distribution: unrounded, and independent of every `simulate` sample."""
    return _population(slug, dials).draw(_noise(n, seed, stream=1))


@lru_cache(maxsize=256)
def truth(slug: str, **dials: float) -> Truth:
    """The Bayes rule and the Bayes error."""
    return _population(slug, dials).truth()


def _population(slug: str, dials: dict[str, float]) -> Population:
    if slug not in SIMULATORS:
        raise ValueError(f"there is no simulator called {slug!r}")
    simulator = SIMULATORS[slug]
    values = {dial.key: dials.get(dial.key, dial.default) for dial in simulator.dials}
    if unknown := dials.keys() - values.keys():
        raise ValueError(f"{slug} has no dial called {min(unknown)!r}")
    for dial in simulator.dials:
        if not dial.low <= values[dial.key] <= dial.high:
            raise ValueError(f"{dial.key} must be from {dial.low:g} to {dial.high:g}")
    return simulator.population(**values)


def _noise(n: int, seed: int, stream: int) -> Noise:
    """Each kind of noise has a generator of its own, so a larger n keeps the points of a smaller one."""
    if not 1 <= n <= MOST_POINTS:
        raise ValueError(f"n must be from 1 to {MOST_POINTS:,}")
    if not 0 <= seed <= LARGEST_SEED:
        raise ValueError(f"seed must be from 0 to {LARGEST_SEED}")
    normal, uniform = (np.random.RandomState([seed, stream, kind]) for kind in range(2))
    return Noise(normal.standard_normal((n, 2)), uniform.random_sample((n, 2)))
