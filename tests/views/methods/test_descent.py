"""The page's numbers against calculations by hand, and its words against its run."""

import numpy as np
import pytest

from tests.views.scenes import FOUR, card_at, numbers_in, own_points, panel_of, sent, slots, view_of
from ui.scene.sources import load
from ui.views.methods.descent.fit import risk_by_step
from ui.views.methods.descent.panels import STYLES


def test_a_descent_step():
    # The margins are 1, 0, 1 and −2. So the hinge risk is 0 + 1 + 0 + 3, and ∇L = −(3, 3) − (0, 2).
    view = view_of("descent", FOUR, loss="hinge", rate=0.1)
    assert slots(card_at(view, 0)) == [["4"], ["(1, −1)", "0.1", "(−3, −5)"], ["(1.3, −0.5)"]]


def test_a_step_size_below_the_engines_least_is_raised_with_a_note():
    view = view_of("descent", rate=1e-300)
    assert sent(view)["notes"] == ["The step size is raised to 1×10⁻⁶⁰, the least there can be."]
    assert view.call.keywords["rate"] == pytest.approx(1e-60, abs=0, rel=1e-12)


def test_descent_on_the_perceptron_loss_is_the_perceptron():
    points, shared = load("gap"), {"start": "0,1,-1", "rate": 0.5}
    descent = view_of("descent", points, loss="perceptron", single=True, intercept=True, **shared)
    perceptron = view_of("perceptron", points, **shared)
    assert len(descent.run.coefs) > 3 and np.array_equal(descent.run.coefs, perceptron.run.coefs)


def test_descent_opens_on_a_short_run_that_only_falls():
    view = view_of("descent")
    assert view.outcome == "converged" and len(view.run.steps) < 60
    assert (np.diff(list(risk_by_step(view).values())) <= 0).all()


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


def test_both_classes_sit_on_the_loss_curve():
    (frame,) = sent(view_of("descent"), film=False)["frames"]
    assert [len(x) for x, _ in frame["panels"]["losses"]] == [50, 50]


def test_no_two_losses_share_a_pen():
    assert len(set(STYLES.values())) == len(STYLES)


@pytest.mark.parametrize(
    "options", [{"rate": 5}, {"rate": 50, "loss": "hinge"}, {"rate": 1e3, "single": True}], ids=str
)
def test_a_risk_that_rose_is_said_to_and_the_smaller_step_lowers_it(options):
    view = view_of("descent", intercept=True, **options)
    first, *_, last = risk_by_step(view).values()
    verdict = view.verdict()
    assert view.outcome == "step_limit" and "has risen" in verdict.text and last > first
    assert numbers_in(verdict.text.replace(",", ""))[1:] == pytest.approx([first, last], rel=1e-3)
    *_, cured = risk_by_step(
        view_of("descent", intercept=True, **options | verdict.offers[0].options)
    ).values()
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


@pytest.mark.parametrize(
    ("intercept", "quadratic", "held"),
    [(True, False, "w₀."), (False, True, "w₃ to w₅."), (True, True, "w₀ and w₃ to w₅.")],
)
def test_the_risk_surface_names_the_weights_that_it_holds(intercept, quadratic, held):
    view = view_of("descent", intercept=intercept, quadratic=quadratic, steps=5)
    assert view.open_panel()[1].caption.endswith(f"the current {held}")


def test_the_losses_drawn_are_those_chosen_and_the_one_in_use():
    chart = panel_of(view_of("descent", FOUR, loss="hinge", curves="zero_one"), "losses").chart
    assert [trace.style["name"] for trace in chart.still] == ["0-1", "Hinge"]
