"""The page's numbers against calculations by hand, and its words against its run."""

from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from engine.plane.geometry import slope_intercept
from engine.simulate import simulate
from tests.views.scenes import (
    SIX,
    assert_sound,
    card_at,
    notes_of,
    numbers_in,
    own_points,
    sent,
    unfinished_view,
    view_of,
)
from ui.scene.sources import load
from ui.views.catalogue import CONTENDERS
from ui.views.kit.classifier.boundaries import odds_of
from ui.views.kit.classifier.truth import fresh_set
from ui.views.kit.traces import ON_DARK, PAPER
from ui.views.methods.compare import entries
from ui.views.methods.compare.panels import angle_spread


def test_least_squares_and_lda_share_a_line_beside_the_bayes_line():
    view = view_of("compare", load("course"))
    lines = dict(card_at(view, view.steps[-1]).rows[0].rows)
    assert lines["Least squares"] == lines["LDA"]
    assert lines["Bayes"] == "x₂ = −1 + 0.7857·x₁"
    assert slope_intercept(odds_of(view, view.run.entries[0].trial.model, 0, 1)) == pytest.approx(
        (-1, 11 / 14), abs=0.09
    )
    assert lines["Logistic"] == "separable: no maximum"


def test_the_bayes_rule_is_tested_on_the_methods_own_points():
    view = view_of("compare")
    x, y = fresh_set(view)
    # The means are (±1.2, 0) and the correlation is 0.3, so Σ⁻¹(μ₁ − μ₂) points along (1, −0.3).
    wrong = ((x @ [1, -0.3] > 0) != (y == 0)).mean()
    assert numbers_in(view.verdict().text)[-1] == round(100 * wrong, 1)
    assert (
        "The true Bayes error is 10.4%, and its test error has a standard error of 0.2%."
        in sent(view)["panels"]["errors"]["caption"]
    )


def test_edited_points_are_cross_validated_and_say_so():
    blobs = load("blobs")
    edited = type(blobs)(blobs.x, blobs.y, blobs.frame, blobs.source, edited=True)
    shown = sent(view_of("compare", edited))
    assert "cross-validation" in shown["verdict"]["text"] and "no longer describes" in shown["notes"][0]
    assert not shown["plane"]["still"]


def test_the_open_tab_follows_the_resampling_and_counts_what_has_no_answer():
    view = unfinished_view("compare", load("blobs", n=10), samples=20, panel="spread")
    assert sent(view)["panels"]["spread"]["card"]["title"] == "Over 0 of 20 new samples so far"
    list(view.slow_work())
    card = sent(view)["panels"]["spread"]["card"]
    logistic = view.run.entries[2].trial
    assert card["title"] == "Over 20 new samples"
    assert 0 < int(card["rows"][0]["rows"][2][-1]) == 20 - len(logistic.resampled)


def test_a_method_has_the_same_pen_alone_as_among_all():
    pens = [entry.pen for entry in view_of("compare", SIX, methods=list(CONTENDERS)).run.entries]
    assert pens == [view_of("compare", SIX, methods=slug).run.entries[0].pen for slug in CONTENDERS]
    assert len(set(pens)) == len(pens)


def test_a_fold_without_an_answer_is_in_the_verdict_with_its_cause():
    gap = load("gap")
    middle = gap.x[gap.y == 0].mean(axis=0)
    view = view_of("compare", own_points([*gap.x, middle], [*gap.y, 1]))
    assert "Logistic has no answer on 1 of 5 folds (separable: no maximum)." in view.verdict().text


def test_compare_keeps_a_classifier_that_has_no_pen_of_its_own(monkeypatch):
    monkeypatch.setattr(entries, "PENS", entries.PENS[:2])
    assert len(view_of("compare", methods="lda,qda,logistic").run.entries) == 3


def test_the_spread_of_angles_does_not_depend_on_a_columns_unit():
    x, y = simulate("blobs", 100, 1)

    def spread(points):
        view = view_of("compare", points, methods="lda", samples=20)
        return angle_spread(view, view.run.entries[0])

    stretched = own_points(x * [1e4, 1], y)
    assert spread(stretched) == spread(own_points(stretched.x / stretched.frame.size, y)) != "0.0°"


def test_methods_with_no_answer_on_any_fold_are_not_said_to_lack_some():
    x, y = simulate("blobs", 200, 1)
    view = view_of("compare", own_points(x, y), methods="lda,perceptron,margin")
    assert view.verdict().text.endswith("Perceptron and Max margin have no answer.")


def test_compare_names_the_pair_that_a_two_class_method_leaves():
    view = view_of("compare", load("iris"), methods="least_squares,lda,logistic,soft")
    assert notes_of(view)[0].startswith("setosa against versicolor, on 100 of 150 points.")
    assert set(view.step_table()["classes"]) == {"setosa against versicolor"}
    assert len({entry.pen[0] for entry in view.run.entries}) == 4


def test_resampling_many_points_is_cut_and_says_so(monkeypatch):
    monkeypatch.setattr("ui.views.methods.compare.fit.MOST_RESAMPLED_POINTS", 4000)
    view = view_of("compare", methods="lda", samples=200)
    assert len(view.run.entries[0].trial.resampled) == 20 and "stops at 20" in notes_of(view)[0]


def test_many_points_are_fitted_as_slow_work_and_the_picture_says_what_is_left():
    points = load("blobs", n=entries.FITTED_AT_ONCE + 1)
    view = unfinished_view("compare", points, samples=2)
    shown, work = sent(view), view.slow_work()
    assert_sound(shown)
    assert shown["verdict"]["text"] == "Fitting Least squares, LDA and Logistic to 5,001 points…"
    assert shown["outcome"] == "pending" and shown["frames"][-1]["plane"] == [[[], []]] * 3
    shares = [next(work)]
    shown = sent(view)
    assert shown["verdict"]["text"].startswith("Fitting LDA and Logistic")
    assert [bool(x) for x, _ in shown["frames"][-1]["plane"]] == [True, False, False]
    shares += work
    assert shares == pytest.approx(np.arange(1, 12) / 12)
    assert sent(view) == sent(view_of("compare", points, samples=2))


def test_exports_do_not_wait_for_the_slow_work_to_fit():
    view = unfinished_view("compare", load("blobs", n=entries.FITTED_AT_ONCE + 1), methods="lda")
    assert list(view.point_columns()) == ["predicted by LDA"]


@pytest.mark.parametrize("data", ["blobs", "iris"])
@pytest.mark.parametrize("jobs", [1, 6, 16])
def test_slow_work_that_is_begun_again_does_nothing_twice(data, jobs):
    options = {"methods": "lda,qda", "samples": 8}
    view = unfinished_view("compare", load(data), **options)
    assert len(list(islice(view.slow_work(), jobs))) == jobs
    list(view.slow_work())
    assert sent(view) == sent(view_of("compare", load(data), **options))


def test_hinge_descent_finishes_on_samples_that_take_it_many_steps():
    view = view_of("compare", load("blobs", seed=4), methods="descent", samples=20)
    assert view.run.entries[0].trial.unanswered == 0
    assert view.calls()["descent"].keywords["max_steps"] > 5000


@pytest.mark.parametrize("swaps", [{}, ON_DARK])
def test_eight_methods_have_eight_colours_that_are_far_apart(swaps):
    entries = unfinished_view("compare", SIX, methods=list(CONTENDERS)).run.entries
    pens = [entry.pen.colour for entry in entries]
    colours = [list(bytes.fromhex(swaps.get(colour, colour)[1:])) for colour in (*pens, PAPER)]
    assert len(pens) == 8 and pdist(colours).min() > 70
