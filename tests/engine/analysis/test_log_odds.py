import numpy as np
import pytest

from engine import Features, fit_lda, fit_logistic, fit_soft_margin
from engine.analysis.log_odds import boundary_turn, log_odds
from engine.classifier import Hyperplane
from engine.plane.geometry import Box
from engine.simulate import simulate

BOX = Box(-5, 5, -5, 5)


@pytest.mark.parametrize("settings", [{}, {"standardise": True}, {"quadratic": True}], ids=str)
@pytest.mark.parametrize(("fit", "classes"), [(fit_lda, 3), (fit_logistic, 3), (fit_soft_margin, 2)])
def test_the_coefficients_give_one_score_less_another(fit, classes, settings):
    x, y = simulate("blobs", 90, 1)[0], np.arange(90) % classes
    features = Features.of(x, **settings)
    model = fit(features(x), y).model
    scores, terms = model.scores(features(x)), features(x) if features.quadratic else x
    for first, second in [(0, classes - 1), (1, 0)]:
        intercept, *slopes = log_odds(model, features, first, second, BOX)
        assert intercept + terms @ slopes == pytest.approx(scores[:, first] - scores[:, second])


def test_lines_turn_by_their_angles_in_the_given_units():
    models = [Hyperplane(np.array([2.0, 1, slope])) for slope in (-0.01, 0, 0.01)]
    assert boundary_turn(models, BOX, (1, 100)) == pytest.approx(45)
