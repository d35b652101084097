"""What all pages do alike: tabs, hiding and scales."""

import pytest

from tests.views.scenes import sent, view_of
from ui.scene.sources import load
from ui.stage.payload import picture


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
