"""The page's numbers against calculations by hand, and its words against its run."""

import numpy as np
import pytest

from tests.views.scenes import FOUR, SQUARES, numbers_in, panel_of, slots, view_of
from ui.scene.sources import load


def test_least_squares_at_the_probe():
    # The slope is cov(x₁, Y) / var(x₁) = 0.75 / 3.25.
    rows = panel_of(view_of("least_squares", SQUARES, probe="2.8,0"), "probe").card.rows[0].rows
    assert [row[2] for row in rows] == ["0.8", "0.2", "1"]


def test_masking_is_named_and_the_offer_cures_it():
    (offer,) = (verdict := view_of("least_squares", load("row")).verdict()).offers
    assert verdict.text.startswith("Masking") and "most of B" in verdict.text
    assert view_of("least_squares", load("row"), **offer.options).verdict().tone == "good"


def test_the_matrices():
    # Of FOUR. The normal equations, solved apart from the engine, give β̂.
    given, gram, estimate = slots(panel_of(view_of("least_squares", FOUR), "matrices").card)
    x, y = np.array([[1, 2, 1], [1, 3, 3], [1, -1, 0], [1, 0, -2]]), np.eye(2)[[0, 0, 1, 1]]
    assert numbers_in(" ".join(given)) == [*x.ravel(), *y.ravel()]
    assert gram == ["4", "4", "2", "4", "14", "11", "2", "11", "14"]
    assert numbers_in(" ".join(estimate)) == pytest.approx(
        np.linalg.solve(x.T @ x, x.T @ y).ravel(), rel=5e-3
    )


def test_large_matrices_show_their_first_and_last_rows_and_columns():
    view = view_of("least_squares", load("clusters", groups=8), quadratic=True)
    given, gram, estimate = slots(panel_of(view, "matrices").card)
    assert len(given) == len(gram + estimate) == 32 and {"⋮", "⋯"} <= set(given)
    assert numbers_in(given[13]) == [view.points.x[-1, 0]]
