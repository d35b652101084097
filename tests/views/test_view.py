"""What all pages do alike: tabs, hiding, scales, exports by step, and input of the wrong length."""

import numpy as np
import pytest

from tests.views.scenes import notes_of, plane_at, sent, view_of
from ui.scene.sources import load
from ui.stage.payload import picture
from ui.views.catalogue import PAGES


@pytest.mark.parametrize(("options", "lines"), [({}, 0), ({"panel": "own"}, 1), ({"line": "0,0,1,1"}, 1)])
def test_hiding_shows_no_line_that_the_user_did_not_ask_for(options, lines):
    shown = sent(view_of("logistic", hide=True, **options))
    assert len(shown["panels"][shown["tab"]]["handles"]) == lines
    assert [tab["slug"] for tab in shown["tabs"]] == ["own"]


def test_iris_fills_the_plane_unless_right_angles_matter():
    assert not view_of("discriminant", load("iris")).equal_scale
    assert view_of("margin", load("iris")).equal_scale and view_of("logistic", load("skewed")).equal_scale


@pytest.mark.parametrize(("panel", "kept"), [("probe", False), ("own", True)])
def test_a_tab_that_needs_the_server_is_left_out_unless_open_and_the_view_keeps_it(panel, kept):
    view = view_of("logistic", panel=panel)
    shown = picture(view, film=False, every_panel=True, offline=True)
    assert ("own" in shown["panels"]) == ("own" in [tab["slug"] for tab in shown["tabs"]]) == kept
    assert "own" in sent(view)["panels"]


def test_hide_can_be_taken_back_before_there_is_a_result():
    shown = picture(view_of("perceptron", load("empty"), hide=True), film=False)
    assert shown["hidden"] and "hidden" not in shown["verdict"]["text"]


@pytest.mark.parametrize(
    ("page", "options"), [("logistic", {}), ("descent", {}), ("perceptron", {}), ("margin", {"soft": True})]
)
def test_the_points_columns_follow_the_step(page, options):
    view = view_of(page, load("blobs", distance=1), **options)
    by_step = [view.point_columns(step)["predicted"].tolist() for step in (0, 3)]
    assert by_step[1] == ["AB"[code] for code in view.run.steps[3].predict(view.points.x)] != by_step[0]


@pytest.mark.parametrize("page", PAGES)
def test_the_points_columns_without_a_step_or_past_the_end_are_the_final_ones(page):
    view = view_of(page)
    assert view.point_columns()
    for step in (view.steps[-1], 10**9):
        np.testing.assert_equal(view.point_columns(step), view.point_columns())


def test_the_points_columns_hold_the_shares_of_the_e_step_shown():
    view = view_of("mixture")
    for step, iterate in [(1, 0), (2, 0), (3, 1), (4, 1), (None, -1)]:
        gamma = view.run.steps[iterate].responsibilities(view.points.x)
        assert view.point_columns(step)["responsibility 2"] == pytest.approx(gamma[:, 1])


@pytest.mark.parametrize("animation", ["sweep", "solver"])
def test_the_points_columns_follow_the_band_on_screen(animation):
    view = view_of("margin", animation=animation)
    (((x0, x1), (y0, y1)),) = (each.xy for each in plane_at(view, 0) if each.style["name"] == "Boundary")
    on_left = (x1 - x0) * (view.points.x[:, 1] - y0) > (y1 - y0) * (view.points.x[:, 0] - x0)
    columns = view.point_columns(0)
    assert (columns["predicted"] == "A").tolist() == on_left.tolist()
    assert "λ" not in columns and "λ" in view.point_columns()


@pytest.mark.parametrize(
    ("page", "options", "cause"),
    [
        ("discriminant", {"priors": "1,2,3"}, "2 classes and 3 priors"),
        ("discriminant", {"priors": "1"}, "2 classes and 1 prior."),
        ("logistic", {"start": "1,2"}, "needs 3 numbers, one for each coefficient, not 2"),
        ("descent", {"start": "1,2,3,4"}, "needs 3 numbers, one for each coefficient, not 4"),
        ("perceptron", {"start": "1,2,3", "quadratic": True}, "needs 6 numbers"),
        (
            "mixture",
            {"means": "1,2,3"},
            "2 components in the plane, the starting means need 4 numbers, not 3",
        ),
        ("mixture", {"variances": "1"}, "the starting variances need 2 numbers, not 1"),
    ],
)
def test_a_typed_vector_of_the_wrong_length_is_the_verdict_and_can_be_cleared(page, options, cause):
    verdict = view_of(page, **options).verdict()
    assert cause in verdict.text and verdict.tone == "trouble"
    (offer,) = verdict.offers
    assert view_of(page, **options | offer.options).verdict().tone == "good"


def test_a_links_spots_of_the_wrong_length_are_put_back_with_a_note():
    view = view_of("least_squares", probe="1", line="1,2")
    assert notes_of(view) == [
        "The probe needs 2 numbers, not 1, so it was put back.",
        "Your line needs 4 numbers, not 2, so it was put back.",
    ]
