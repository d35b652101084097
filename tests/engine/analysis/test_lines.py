"""A line drawn by hand is scored at its best, against a search over sides and scales."""

import numpy as np
import pytest

from engine import Loss
from engine.analysis import lines
from engine.simulate import simulate

X, Y = simulate("blobs", 40, 1)
LINE = np.array([0.3, 1.0, -0.4])
MARGINS = (1 - 2 * Y) * (LINE[0] + X @ LINE[1:])
SCALES = np.linspace(-6, 6, 24_001)
SCALED = SCALES[:, None] * MARGINS


@pytest.mark.parametrize("coef", [LINE, -7 * LINE], ids=["as it is", "turned over and steeper"])
def test_a_score_is_the_best_over_sides_and_scales(coef):
    hinge = np.maximum(1 - SCALED, 0).sum(axis=1)
    soft = (SCALES**2 * (LINE[1:] @ LINE[1:]) / 2 + 3 * hinge).min()
    assert lines.errors_of_line(coef, X, Y) == (MARGINS < 0).sum() > 0
    assert lines.risk_of_line(Loss.hinge, coef, X, Y) == pytest.approx(hinge.min(), rel=1e-3)
    assert lines.soft_objective_of_line(coef, X, Y, 3) == pytest.approx(soft, rel=1e-3)
    assert lines.log_likelihood_of_line(coef, X, Y) == pytest.approx(-np.logaddexp(0, -SCALED).sum(1).min())
    assert lines.squared_error_of_line(coef, X, Y) == pytest.approx(
        2 * ((0.5 - SCALED) ** 2).sum(1).min(), 1e-5
    )


@pytest.mark.parametrize(("coef", "width"), [([-1, 1, 0], 2), ([4, -2, 0], 4), ([-6, 1, 0], -2)])
def test_a_band_reaches_the_nearest_point_and_is_negative_past_it(coef, width):
    x, y = np.array([[0.0, 0], [5, 1]]), np.array([0, 1])
    assert lines.width_of_line(np.array(coef, dtype=float), x, y) == pytest.approx(width)
