"""Scoring a line that was drawn by hand. It says neither which side is whose nor how steep f is.

So each score is the best over both sides and all scales. `coef` is (β₀, β).
"""

from ..classifier import Hyperplane
from ..methods.losses import Loss
from ..run import Array
from .best_scale import best_scale_risk, soft_objective_at_best_scale, squared_error_at_best_scale
from .evaluate import split_errors
from .margin import band_about


def errors_of_line(coef: Array, x: Array, y: Array) -> int:
    return split_errors(Hyperplane(coef).value(x), y)


def squared_error_of_line(coef: Array, x: Array, y: Array) -> float:
    return squared_error_at_best_scale(Hyperplane(coef).value(x), y)


def risk_of_line(loss: Loss, coef: Array, x: Array, y: Array) -> float:
    """The perceptron loss, which would be least at scale 0, is taken at ‖β‖ = 1."""
    return min(best_scale_risk(loss, side, x, y) for side in (coef, -coef))


def log_likelihood_of_line(coef: Array, x: Array, y: Array) -> float:
    return 0.0 - risk_of_line(Loss.logistic, coef, x, y)


def width_of_line(coef: Array, x: Array, y: Array) -> float:
    """Of the widest empty band about it. It is negative if the line makes a mistake."""
    return max(band_about(side, x, y) for side in (coef, -coef))


def soft_objective_of_line(coef: Array, x: Array, y: Array, cost: float) -> float:
    return min(soft_objective_at_best_scale(side, x, y, cost) for side in (coef, -coef))
