"""One class's score less another's, for a model that is linear in its features."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..classifier import Classifier
from ..features import Features
from ..plane.geometry import Box
from ..plane.regions import line_between
from ..run import Array
from .evaluate import angle_deviation


def log_odds(model: Any, features: Features, first: int, second: int, box: Box) -> Array:
    """Its coefficients of (1, x₁, x₂), as read off in the box, or of the features if they are quadratic."""
    if not features.quadratic:
        return line_between(lambda spots: model.scores(features(spots)), first, second, box)
    rows = np.atleast_2d(model.coef)
    # A model with a row too few scores its last class 0.
    rows = np.vstack([rows, np.zeros_like(rows[0])])
    return np.asarray(rows[first] - rows[second])


def boundary_turn(models: Iterable[Classifier], box: Box, units: tuple[float, float]) -> float:
    """The standard deviation of the angles of two-class lines, in degrees, with the axes in these units."""
    normals = [line_between(model.scores, 0, 1, box)[1:] for model in models]
    return angle_deviation(np.multiply(normals, units))
