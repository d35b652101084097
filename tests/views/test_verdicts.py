"""What a page says of a run is true of that run."""

import numpy as np
import pytest

from engine.classifier import signs
from engine.methods.margin import is_separable
from engine.simulate import simulate
from tests.views.scenes import numbers_in, own_points, sent, view_of
from ui.scene.sources import load
from ui.stage.payload import picture
from ui.views import compare
from ui.views.logistic import COURSE_SEPARABLE, COURSE_SIZE


@pytest.mark.parametrize(
    "options", [{"rate": 5}, {"rate": 50, "loss": "hinge"}, {"rate": 1e3, "single": True}], ids=str
)
def test_a_risk_that_rose_is_said_to_and_the_smaller_step_lowers_it(options):
    view = view_of("descent", intercept=True, **options)
    first, *_, last = view.risk.values()
    verdict = view.verdict()
    assert view.outcome == "step_limit" and "has risen" in verdict.text and last > first
    assert numbers_in(verdict.text.replace(",", ""))[1:] == pytest.approx([first, last], rel=1e-3)
    *_, cured = view_of("descent", intercept=True, **options | verdict.offers[0].options).risk.values()
    assert cured < first


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"loss": "hinge", "rate": 1e-6}, "still falling"),
        ({"loss": "hinge", "rate": 1e-6, "single": True}, "still falling"),
        ({"rate": 1e-6, "single": True}, "still falling"),
        ({"search": True, "steps": 1}, "still falling"),
        ({"loss": "hinge", "rate": 0.05}, "hopping"),
        ({"rate": 1e-30, "intercept": True, "loss": "hinge", "single": True, "start": "0,0,0"}, "hardly"),
    ],
    ids=str,
)
def test_an_unfinished_descent_is_described_by_its_last_risks(options, said):
    verdict = view_of("descent", **options).verdict()
    assert said in verdict.text and verdict.offers[0].label == "Run longer"


@pytest.mark.parametrize("start", ["40,0,0", "0,5,-5", "0,60,-60", "5000,3000,-9000"])
def test_every_card_with_newtons_rule_shows_the_step_that_was_taken(start):
    view = view_of("logistic", start=start)
    run = view.run
    for step, halvings in enumerate(run.halvings):
        if "H^{-1}" in str(view.card(step)):
            terms, taken = view.terms(step), (run.steps[step + 1].coef - run.steps[step].coef)[0]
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
    assert share == pytest.approx(COURSE_SEPARABLE, abs=0.015)
    assert "97%" in view_of("logistic", load("course")).verdict().text
    small = view_of("logistic", load("course", n=50)).verdict().text
    assert "separable" in small and "%" not in small


def test_compare_keeps_a_classifier_that_has_no_pen_of_its_own(monkeypatch):
    monkeypatch.setattr(compare, "PENS", compare.PENS[:2])
    assert len(view_of("compare", methods="lda,qda,logistic").entries) == 3


@pytest.mark.parametrize("page", ["perceptron", "descent", "margin"])
@pytest.mark.parametrize(
    ("chosen", "pair"), [({}, "01"), ({"plus": "1"}, "10"), ({"plus": "2"}, "20"), ({"minus": "0"}, "10")]
)
def test_the_class_not_chosen_is_the_first_other_one(page, chosen, pair):
    view = view_of(page, load("iris"), **chosen)
    assert view.values["plus"] + view.values["minus"] == pair and not view.blocked


def test_choosing_one_class_twice_is_still_refused():
    assert "the same class" in view_of("margin", load("iris"), plus="1", minus="1").blocked.text


def test_a_margin_with_no_band_counts_the_solvers_steps():
    view = view_of("margin", load("blobs"))
    assert int(view.facts()["steps"]) == len(view.run.approach) - 1 > 0


def test_scikit_learns_line_says_what_replaces_c():
    assert "alpha=0" in view_of("logistic").call().differs


@pytest.mark.parametrize(("panel", "kept"), [("probe", False), ("own", True)])
def test_a_tab_that_needs_the_server_is_left_out_unless_open_and_the_view_keeps_it(panel, kept):
    view = view_of("logistic", panel=panel)
    shown = picture(view, film=False, every_panel=True, without=view.SERVER_TABS)
    assert ("own" in shown["panels"]) == ("own" in [tab["slug"] for tab in shown["tabs"]]) == kept
    assert "own" in sent(view)["panels"]


def test_one_class_apart_from_three_with_the_same_mean_has_a_boundary():
    square = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    points = own_points(
        np.vstack([square, square, square + np.array([2, 0]), square]), np.repeat(range(4), 4)
    )
    assert "same mean" not in view_of("discriminant", points).verdict().text


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (1, 1)])
def test_the_offer_to_fit_on_a_line_leads_to_a_fit(direction):
    points = own_points(np.outer([0, 1, 2, 3, 10, 11, 12, 14], direction))
    (offer,) = view_of("mixture", points).verdict().offers
    assert view_of("mixture", points, **offer.options).outcome == "converged"


def test_the_note_on_a_drawn_sample_counts_the_points_that_the_fit_uses():
    view = view_of("perceptron", load("row", n=6000))
    assert any(note.endswith("The fit uses 4,000.") for note in picture(view, film=False)["notes"])


@pytest.mark.parametrize(("page", "options"), [("perceptron", {}), ("descent", {"single": True})])
def test_every_point_that_a_step_follows_is_drawn(page, options):
    view = view_of(page, load("blobs", n=20_000), steps=30, **options)
    assert set(view.run.rows.tolist()) <= set(view.drawn.tolist())


@pytest.mark.parametrize(
    ("intercept", "quadratic", "held"),
    [(True, False, "w₀."), (False, True, "w₃ to w₅."), (True, True, "w₀ and w₃ to w₅.")],
)
def test_the_risk_surface_names_the_weights_that_it_holds(intercept, quadratic, held):
    view = view_of("descent", intercept=intercept, quadratic=quadratic, steps=5)
    assert view.open_panel[1].caption.endswith(f"the current {held}")


def test_hide_can_be_taken_back_before_there_is_a_result():
    shown = picture(view_of("perceptron", load("empty"), hide=True), film=False)
    assert shown["hidden"] and "hidden" not in shown["verdict"]["text"]


def test_the_spread_of_angles_does_not_depend_on_a_columns_unit():
    x, y = simulate("blobs", 100, 1)

    def spread(points):
        view = view_of("compare", points, methods="lda", samples=20)
        return view.angle_spread(view.entries[0])

    stretched = own_points(x * [1e4, 1], y)
    assert spread(stretched) == spread(own_points(stretched.x / stretched.frame.size, y)) != "0.0°"


def test_methods_with_no_answer_on_any_fold_are_not_said_to_lack_some():
    x, y = simulate("blobs", 200, 1)
    view = view_of("compare", own_points(x, y), methods="lda,perceptron,margin")
    assert view.verdict().text.endswith("Perceptron and Max margin have no answer.")


def test_compare_names_the_pair_that_a_two_class_method_leaves():
    view = view_of("compare", load("iris"), methods="least_squares,lda,logistic,soft")
    assert view.notes()[0].startswith("setosa against versicolor, on 100 of 150 points.")
    assert set(view.step_table()["classes"]) == {"setosa against versicolor"}
    assert len({entry.pen[0] for entry in view.entries}) == 4
