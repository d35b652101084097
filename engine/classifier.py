"""What all classifiers share: each scores every class, and the largest score wins."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .numerics.inputs import as_points
from .run import Array


class Classifier(ABC):
    @abstractmethod
    def scores(self, x: ArrayLike) -> Array:
        """(n, K) scores."""

    def predict(self, x: ArrayLike) -> Array:
        """(n,) class codes. A tie goes to the first class."""
        return np.asarray(self.scores(x).argmax(axis=1))


@dataclass(frozen=True, eq=False)
class Hyperplane(Classifier):
    """f(x) = β₀ + xᵀβ, positive for class 0. `coef` is (β₀, β)."""

    coef: Array

    def value(self, x: ArrayLike) -> Array:
        """(n,) values of f."""
        return np.asarray(
            as_points(x, columns=len(self.coef) - 1, limit=math.inf) @ self.coef[1:] + self.coef[0]
        )

    def scores(self, x: ArrayLike) -> Array:
        value = self.value(x)
        return np.array([value, np.zeros(len(value))]).T


def signs(y: Array) -> Array:
    """The book's y = ±1: class 0 is +1."""
    return np.where(y == 0, 1.0, -1.0)
