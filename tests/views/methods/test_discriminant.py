"""The page's numbers against calculations by hand, and its words against its run."""

import math

import numpy as np
import pytest

from tests.views.scenes import (
    SQUARES,
    card_at,
    numbers_in,
    own_points,
    panel_of,
    slots,
    view_of,
)
from ui.scene.sources import load
from ui.views.methods.discriminant.frames import Stage, stages


def test_bayes_theorem_at_the_probe():
    view = view_of("discriminant", SQUARES, probe="2,0")
    assert numbers_in(" ".join(slots(card_at(view, 2))[0])) == [1.333, 0, 1.333]
    density = np.exp(-np.array([1, 4]) * 3 / 8) * 3 / (8 * math.pi)
    deltas = np.array([4.5 - 3.375, 0]) + math.log(0.5)
    grid = panel_of(view, "probe").card.rows[1]
    shown = np.array([numbers_in(" ".join(row[1:])) for row in grid.rows])
    assert (
        pytest.approx(np.array([density, [0.5, 0.5], density / density.sum(), deltas]), rel=1e-3) == shown.T
    )
    assert view.facts()["boundary"] == "x₁ = 1.5"


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_scikit_learns_line_has_the_chosen_priors(model):
    view = view_of("discriminant", load("blobs"), model=model, priors="1,3")
    assert view.call.peer.estimator.endswith("DiscriminantAnalysis(priors=[0.25, 0.75])")
    assert view_of("discriminant", load("blobs"), model=model).call.peer.estimator.endswith("Analysis()")


def test_a_class_of_one_point_shows_no_spread():
    view = view_of("discriminant", own_points([[0, 0], [1, 0], [0, 1], [5, 5]], [0, 0, 0, 1]))
    grid = card_at(view, stages(view).index(Stage.covariances)).rows[-1]
    assert [row[1] for row in grid.rows] == ["0.3333, −0.1667, 0.3333", "none: one point"]
