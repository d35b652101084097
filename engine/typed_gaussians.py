"""Gaussian classes from lists of numbers. Each refusal is a sentence for the person who typed them."""

import math
from collections.abc import Sequence
from itertools import batched

from .numerics.tolerances import LEAST_VARIANCE
from .populations import Cloud, SizedClouds

MOST_CLASSES = 8
# Within these, a float still resolves the narrowest class at the furthest mean.
LARGEST_MEAN = 1e6
LARGEST_VARIANCE = 1e12
LARGEST_CORRELATION = 0.99999


def typed_gaussians(mu: Sequence[float], sigma: Sequence[float], sizes: Sequence[float]) -> SizedClouds:
    """`mu` has 2 numbers a class, `sigma` 4 (Σ by rows) and `sizes` 1. One Σ or one size serves all."""
    k, odd = divmod(len(mu), 2)
    if odd or not 2 <= k <= MOST_CLASSES:
        raise ValueError(
            f"The means need 2 numbers for each of 2 to {MOST_CLASSES} classes, not {len(mu)} in all."
        )
    if not all(abs(value) <= LARGEST_MEAN for value in mu):
        raise ValueError(f"The means must lie within ±{LARGEST_MEAN:,.0f}.")
    if len(sigma) not in (4, 4 * k):
        raise ValueError(
            f"With {k} means, the covariances need 4 numbers for one shared Σ or {4 * k} for one each, "
            f"not {len(sigma)}."
        )
    if len(sizes) not in (1, k):
        raise ValueError(f"With {k} means, the class sizes need 1 number for all or {k}, not {len(sizes)}.")
    if not all(size >= 1 and size % 1 == 0 for size in sizes):
        raise ValueError("The class sizes must be whole numbers from 1.")
    shapes = [
        _shape("The covariance" if len(sigma) == 4 else f"Covariance {number}", *entries)
        for number, entries in enumerate(batched(sigma, 4, strict=True), 1)
    ]
    means = zip(mu[::2], mu[1::2], strict=True)
    clouds = (Cloud(mean, *shapes[j % len(shapes)]) for j, mean in enumerate(means))
    return SizedClouds(tuple(clouds), tuple(int(sizes[j % len(sizes)]) for j in range(k)))


def _shape(name: str, *entries: float) -> tuple[tuple[float, float], float]:
    """The standard deviations and the correlation."""
    first, above, below, second = entries
    if above != below:
        raise ValueError(f"{name} is not symmetric: σ₁₂ is {above:.12g} and σ₂₁ is {below:.12g}.")
    if not min(first, second) > 0:
        raise ValueError(f"{name} is not positive definite: the variances on its diagonal must be above 0.")
    deviations = math.sqrt(first), math.sqrt(second)
    limit = math.prod(deviations)
    if not above * above < first * second:
        raise ValueError(f"{name} is not positive definite: |σ₁₂| must be below σ₁σ₂ = {limit:.6g}.")
    if abs(above) > LARGEST_CORRELATION * limit:
        raise ValueError(
            f"{name} is nearly singular: its correlation must lie within ±{LARGEST_CORRELATION}."
        )
    if min(first, second) < LEAST_VARIANCE or max(first, second) > LARGEST_VARIANCE:
        raise ValueError(f"{name} must have variances from 10⁻⁸ to 10¹². Use other units.")
    return deviations, above / limit
