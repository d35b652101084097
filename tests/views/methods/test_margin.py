"""The page's numbers against calculations by hand, and its words against its run."""

import numpy as np
import pytest

from tests.views.scenes import SIX, SQUARES, card_at, numbers_in, panel_of, plane_at, slots, view_of
from ui.scene.sources import load
from ui.views.methods.margin.fit import support


def test_the_margins_answer():
    view = view_of("margin", SQUARES)
    assert slots(card_at(view, view.steps[-1])) == [["−3", "(2, 0)"], ["1"], ["2", "2"]]


def test_every_soft_margin_step_adds_up():
    view = view_of("margin", load("blobs", n=40), soft=True, cost=3)
    for step in view.steps:
        half_square, cost, slack, total = numbers_in(" ".join(slots(card_at(view, step))[0]))
        assert half_square + cost * slack == pytest.approx(total, rel=1e-3)
    assert panel_of(view, "search").chart.y.low > -0.1 * view.run.primals.max()


def test_a_handful_of_points_is_listed_whole_with_coordinates():
    rows = panel_of(view_of("margin", SIX), "conditions").card.rows[0].rows
    assert {int(row[0]) - 1: numbers_in(row[1]) for row in rows} == dict(enumerate(SIX.x.tolist()))


def test_every_support_point_of_a_soft_margin_is_ringed():
    view = view_of("margin", load("blobs", n=60), soft=True)
    ringed = [trace.xy for trace in plane_at(view, view.steps[-1]) if "marker" in trace.style]
    assert sorted(np.hstack(ringed).T.tolist()) == sorted(view.data.raw[support(view)].tolist())


def test_a_margin_with_no_band_counts_the_solvers_steps():
    view = view_of("margin", load("blobs"))
    assert int(view.facts()["steps"]) == len(view.run.approach) - 1 > 0
