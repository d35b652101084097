"""The page's numbers against calculations by hand, and its words against its run."""

import math

import numpy as np
import pytest

from engine.classifier import signs
from engine.methods.margin import is_separable
from engine.simulate import simulate
from tests.views.scenes import SQUARES, card_at, numbers_in, panel_of, sent, slots, view_of, words_of
from ui.scene.sources import load
from ui.views.methods.logistic.fit import terms_at
from ui.views.methods.logistic.report import COURSE_SEPARABLE_PERCENT, COURSE_SIZE


def test_the_first_newton_step():
    # At β = 0 every P is ½, so ∇ = ½Σ±(1, x) and H = −¼XᵀX.
    likelihood, terms, result, sums = slots(card_at(view_of("logistic", SQUARES), 0))
    assert numbers_in(likelihood[0]) == pytest.approx([-8 * math.log(2)])
    assert numbers_in(" ".join(terms)) == [0, 0, 0, -2, -3, 0, -3, -11, 0, 0, 0, -2, 0, 6, 0]
    assert numbers_in(result[0]) == pytest.approx([-18 / 13, 12 / 13, 0], abs=1e-3)
    assert sums == ["4", "4"]


def test_a_step_that_scales_beta_down_is_not_shown_as_newtons():
    view = view_of("logistic", start="5000,3000,-9000")
    assert view.run.scaled_down[:2].tolist() == [True, False]
    scaled, newtons = sent(view)["frames"][:2]
    assert scaled["card"]["title"] == "H is singular: β is scaled down"
    assert "H^{-1}" not in str(scaled["card"]) and "H^{-1}" in str(newtons["card"])
    assert all(xy == [[], []] for xy in scaled["panels"]["parabola"])


def test_the_logistic_page_explains_the_course_example():
    view = view_of("logistic", load("course"))
    assert "separable" in view.verdict().text and "no estimate" in view.verdict().text
    assert len(view.steps) > 5 and view.method.backdrop(view)[0].style["name"] == "Bayes boundary"


def test_the_last_newton_card_is_a_summary():
    for data, said in [("blobs", r"\nabla = 0"), ("gap", "keeps growing")]:
        text = " ".join(words_of(sent(view_of("logistic", load(data)), film=False)["frames"][0]["card"]))
        assert said in text and "matrix" not in text


def test_tiny_newton_terms_share_a_factor_and_still_give_the_step():
    view = view_of("logistic", load("gap"))
    _, matrices, result, _ = card_at(view, 14).rows
    shown, terms = np.array(numbers_in(" ".join(matrices.slots))), terms_at(view, 14)
    true = np.concatenate([terms.hessian, terms.gradient], axis=None)
    assert shown[3:] == pytest.approx(true * 10.0 ** int(result.slots[1]), rel=0.05)
    assert "e" not in "".join(matrices.slots)


@pytest.mark.parametrize("start", ["40,0,0", "0,5,-5", "0,60,-60", "5000,3000,-9000"])
def test_every_card_with_newtons_rule_shows_the_step_that_was_taken(start):
    view = view_of("logistic", start=start)
    run = view.run
    for step, halvings in enumerate(run.halvings):
        if "H^{-1}" in str(card_at(view, step)):
            terms, taken = terms_at(view, step), (run.steps[step + 1].coef - run.steps[step].coef)[0]
            by_hand = -np.linalg.solve(terms.hessian, terms.gradient[0]) / 2.0**halvings
            assert taken == pytest.approx(by_hand, rel=1e-3, abs=1e-9)


def test_a_step_along_a_ridge_has_its_own_card_and_no_parabola():
    view = view_of("logistic", start="40,0,0")
    first, *_, last_step, _ = sent(view)["frames"]
    assert view.run.along_ridge[0] and first["card"]["title"] == "H is nearly singular: the step is cut"
    assert all(xy == [[], []] for xy in first["panels"]["parabola"])
    assert last_step["card"]["title"].startswith("Next: Newton step")


def test_the_share_of_separable_course_samples_is_quoted_only_where_it_holds():
    samples = (simulate("course", COURSE_SIZE, seed) for seed in range(500))
    share = np.mean([is_separable(x, signs(y)) for x, y in samples])
    assert share == pytest.approx(COURSE_SEPARABLE_PERCENT / 100, abs=0.015)
    assert "97%" in view_of("logistic", load("course")).verdict().text
    small = view_of("logistic", load("course", n=50)).verdict().text
    assert "separable" in small and "%" not in small


def test_scikit_learns_line_says_what_replaces_c():
    assert "alpha=0" in view_of("logistic").call.peer.estimator


def test_the_s_curve_has_each_point_at_its_score_in_each_iterate():
    view = view_of("logistic", load("blobs", n=40, distance=1.5))
    chart, (x, y) = panel_of(view, "curve").chart, (view.points.x, view.points.y)
    scores, heights = chart.still[0].xy
    assert heights == pytest.approx(1 / (1 + np.exp(-scores)))
    for step in view.steps:
        intercept, *slopes = view.run.steps[step].coef[0]
        for code, trace in enumerate(chart.moving(step)):
            assert trace.xy[0] == pytest.approx(intercept + x[y == code] @ slopes)
            assert set(trace.xy[1]) == {1 - code}


def test_the_predicted_and_the_real_gain_are_told_apart():
    view = view_of("logistic")
    terms, (before, after) = terms_at(view, 0), view.run.log_likelihoods[:2]
    predicted = -terms.gradient[0] @ np.linalg.solve(terms.hessian, terms.gradient[0]) / 2
    panel = panel_of(view, "parabola")
    assert numbers_in(panel.caption) == pytest.approx([predicted, after - before], rel=5e-3)
    assert panel.chart.y.title == "Gain ÷ predicted"
