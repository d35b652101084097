"""What the pages must show of the course."""

import numpy as np
import pytest

from engine.plane.geometry import slope_intercept
from tests.views.scenes import numbers_in, own_points, scene_of, sent, view_of
from ui.scene.sources import load
from ui.views.catalogue import PAGES, TABLES

COURSE = load("course")


def test_least_squares_and_lda_share_a_line_beside_the_bayes_line():
    view = view_of("compare", COURSE)
    lines = dict(view.card(view.steps[-1]).rows[0].rows)
    assert lines["Least squares"] == lines["LDA"]
    assert lines["Bayes"] == "x₂ = −1 + 0.7857·x₁"
    assert slope_intercept(view.log_odds(view.entries[0])) == pytest.approx((-1, 11 / 14), abs=0.09)
    assert lines["Logistic"] == "separable: no maximum"


def test_the_logistic_page_explains_the_course_example():
    view = view_of("logistic", COURSE)
    assert "separable" in view.verdict().text and "no estimate" in view.verdict().text
    assert len(view.steps) > 5 and view.backdrop()[0].style["name"] == "Bayes boundary"


def test_descent_on_the_perceptron_loss_is_the_perceptron():
    points, shared = load("gap"), {"start": "0,1,-1", "rate": 0.5}
    descent = view_of("descent", points, loss="perceptron", single=True, intercept=True, **shared)
    perceptron = view_of("perceptron", points, **shared)
    assert len(descent.run.coefs) > 3 and np.array_equal(descent.run.coefs, perceptron.run.coefs)


def test_masking_is_named_and_the_offer_cures_it():
    (offer,) = (verdict := view_of("least_squares", load("row")).verdict()).offers
    assert verdict.text.startswith("Masking") and "most of B" in verdict.text
    assert view_of("least_squares", load("row"), **offer.options).verdict().tone == "good"


def test_descent_opens_on_a_short_run_that_only_falls():
    view = view_of("descent")
    assert view.outcome == "converged" and len(view.run.steps) < 60
    assert (np.diff(list(view.risk.values())) <= 0).all()


@pytest.mark.parametrize(
    ("points", "options", "outcome", "cause"),
    [
        (load("blobs"), {"loss": "zero_one"}, "stalled", "flat"),
        (load("blobs", distance=0.5), {"loss": "perceptron", "search": True}, "stalled", "w = 0"),
        (load("blobs"), {"loss": "squared", "rate": 1}, "diverged", "too large"),
        (load("blobs"), {"loss": "hinge"}, "step_limit", "still falling"),
        (load("blobs"), {"loss": "hinge", "rate": 0.05}, "step_limit", "hopping"),
        (
            load("blobs"),
            {"loss": "perceptron", "single": True},
            "not_separable",
            "No line through the origin",
        ),
        (load("gap"), {"intercept": True}, "separable", "no minimum"),
        (own_points([[1, 0], [0, 1], [0, 1], [-1, 0]], [0, 0, 1, 1]), {}, "quasi_separable", "only meet"),
    ],
)
def test_descent_names_why_it_fails_and_offers_a_way_on(points, options, outcome, cause):
    view = view_of("descent", points, **options)
    assert view.outcome == outcome and cause in view.verdict().text and view.verdict().offers


def test_the_bayes_rule_is_tested_on_the_methods_own_points():
    view = view_of("compare")
    x, y = view.test_set
    # The means are (±1.2, 0) and the correlation is 0.3, so Σ⁻¹(μ₁ − μ₂) points along (1, −0.3).
    wrong = ((x @ [1, -0.3] > 0) != (y == 0)).mean()
    assert numbers_in(view.verdict().text)[-1] == round(100 * wrong, 1)
    assert "endless points the Bayes rule's would be 10.4%." in sent(view)["panels"]["errors"]["caption"]


def test_edited_points_are_cross_validated_and_say_so():
    blobs = load("blobs")
    edited = type(blobs)(blobs.x, blobs.y, blobs.frame, blobs.source, edited=True)
    shown = sent(view_of("compare", edited))
    assert "cross-validation" in shown["verdict"]["text"] and "no longer describes" in shown["notes"][0]
    assert not shown["plane"]["still"]


def test_the_open_tab_follows_the_resampling_and_counts_what_has_no_answer():
    points = load("blobs", n=10)
    values = scene_of("compare", points, samples=20, panel="spread").values(
        "compare", TABLES["compare"], points
    )
    view = PAGES["compare"].view(points, values)
    assert sent(view)["panels"]["spread"]["card"]["title"] == "Over 0 of 20 new samples so far"
    list(view.slow_work())
    card = sent(view)["panels"]["spread"]["card"]
    logistic = view.entries[2]
    assert card["title"] == "Over 20 new samples"
    assert 0 < int(card["rows"][0]["rows"][2][-1]) == 20 - len(logistic.resampled)


def test_both_classes_sit_on_the_loss_curve():
    (frame,) = sent(view_of("descent"), film=False)["frames"]
    assert [len(x) for x, _ in frame["panels"]["losses"]] == [50, 50]


def test_a_collapsed_component_is_drawn_as_a_thin_spike():
    view = view_of("mixture", on="x2", means="70,96", variances="100,1")
    (total,) = (trace.xy for trace in view.plane(view.steps[-1]) if trace.style["name"] == "Their sum")
    above = np.flatnonzero(total[1] > view.home.top)
    assert view.outcome == "collapsed" and total[0, above[-1] + 1] - total[0, above[0] - 1] < 1e-6
