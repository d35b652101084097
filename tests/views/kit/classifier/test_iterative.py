"""Starts and charts on the pages whose fits take steps."""

import numpy as np
import pytest

from tests.views.scenes import panel_of, view_of
from ui.scene.sources import load
from ui.views.kit.classifier.verdicts import errors_of

HEAVY = load("penguins", x="bill_depth", y="body_mass")


@pytest.mark.parametrize(("page", "tab"), [("descent", "risk"), ("perceptron", "mistakes")])
@pytest.mark.parametrize("steps", [300, 5000])
def test_a_jumping_value_is_joined_only_from_one_step_to_the_next(page, tab, steps):
    options = {"loss": "perceptron"} if page == "descent" else {}
    view = view_of(page, load("blobs"), steps=steps, **options)
    joined, *apart = panel_of(view, tab).chart.still
    last = len(view.run.steps) - 1
    assert last > 100 and (np.diff(joined.xy[0]) == 1).all()
    assert [trace.style["mode"] for trace in apart] == ["markers"] * (last > 400)
    assert (apart or [joined])[-1].xy[0, -1] == last


@pytest.mark.parametrize("page", ["descent", "perceptron"])
def test_awkward_columns_are_named_and_the_first_offer_cures_them(page):
    verdict = view_of(page, HEAVY, minus="2", steps=300).verdict()
    assert "differ widely in scale and lie far from the origin" in verdict.text
    assert errors_of(view_of(page, HEAVY, minus="2", steps=300, **verdict.offers[0].options)) == 0
    assert "columns" not in view_of(page, steps=2).verdict().text


@pytest.mark.parametrize(("page", "tab"), [("descent", "start"), ("perceptron", "starts")])
def test_the_starting_line_is_only_in_its_tab_and_only_where_it_is(page, tab):
    free = {"intercept": True} if page == "descent" else {}
    assert not view_of(page, start="0,1,-1", panel="own", **free).every_handle()[1:]
    (handle,) = view_of(page, start="0,1,-1", panel=tab, **free).every_handle()
    assert handle.spots[:, 0] == pytest.approx(handle.spots[:, 1])
    assert not view_of(page, start="500,1,-1", panel=tab, **free).every_handle()


@pytest.mark.parametrize(("page", "options"), [("perceptron", {}), ("descent", {"single": True})])
def test_every_point_that_a_step_follows_is_drawn(page, options):
    view = view_of(page, load("blobs", n=20_000), steps=30, **options)
    assert set(view.run.rows.tolist()) <= set(view.drawn.tolist())
