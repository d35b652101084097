"""A line does not fix ‖β‖, so each method's objective is taken at the line's best scale."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..classifier import signs
from ..methods.losses import Loss, line_search, loss_values
from ..methods.perceptron import is_mistake
from ..numerics.inputs import LARGEST, as_finite
from ..numerics.two_class import (
    as_positive,
    as_two_classes,
    signed_points,
)
from ..run import Array


def squared_error_at_best_scale(values: Array, y: Array) -> float:
    """The least ‖Y − Ŷ‖² for two classes among the fits Ŷ = ½ ± s·f, which all have the boundary f = 0."""
    size = np.abs(values).max()
    if size == 0:
        return len(y) / 2
    unit = values / size
    return float(len(y) - (unit @ signs(y)) ** 2 / (unit @ unit)) / 2


def best_scale_risk(loss: Loss, coef: ArrayLike, x: ArrayLike, y: ArrayLike) -> float:
    """The risk of a line at its best positive scale, or its limit. The perceptron loss takes ‖β‖ = 1."""
    loss = Loss(loss)
    signed = signed_points(*as_two_classes(x, y))
    line = as_finite(coef, "coef", (len(signed),))
    line = line / (math.hypot(*line[1:]) or 1)
    margins = line @ signed
    margins[is_mistake(line, signed) & is_mistake(-line, signed)] = 0
    if loss is Loss.logistic and (margins >= 0).all():
        return math.log(2) * int((margins == 0).sum())
    if loss not in (Loss.zero_one, Loss.perceptron):
        margins *= line_search(loss, np.zeros_like(margins), margins)
    return float(loss_values(loss, margins).sum())


def soft_objective_at_best_scale(coef: ArrayLike, x: ArrayLike, y: ArrayLike, cost: float) -> float:
    """The least of ½‖sβ‖² + cost·Σ max(0, 1 − s·yᵢf(xᵢ)) over scales s > 0."""
    signed = signed_points(*as_two_classes(x, y))
    line = as_finite(coef, "coef", (len(signed),))
    cost = as_positive(cost, "cost")
    if line.any():
        line = line / np.abs(line).max()
    margins, square = line @ signed, line[1:] @ line[1:]
    # As s grows, the points leave the band in order of margin. In between, the objective is a parabola.
    leaving = np.sort(margins[margins > LARGEST**-2])
    pull = margins[margins <= 0].sum() + np.concatenate([[0], leaving.cumsum()])
    inside = len(margins) - len(leaving) + np.arange(len(leaving) + 1)
    kinks = np.concatenate([[LARGEST**2], 1 / leaving, [0]])
    scales = np.clip(cost * pull / max(square, LARGEST**-3), kinks[1:], kinks[:-1])
    return float((square * scales**2 / 2 + cost * np.maximum(inside - scales * pull, 0)).min())
