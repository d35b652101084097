"""The page's numbers against calculations by hand, and its words against its run."""

import math

import numpy as np
import pytest

from tests.views.scenes import (
    card_at,
    in_legend,
    numbers_in,
    own_points,
    plane_at,
    sent,
    view_of,
    words_of,
)
from ui.scene.sources import load
from ui.views.kit.traces import CLASS_GLYPHS, CLASS_SYMBOLS


def test_an_e_step_and_an_m_step():
    x = np.array([0.0, 1, 3, 4])
    view = view_of("mixture", own_points(x[:, None]), means="0,3", variances="1,1")
    weighted = np.exp(-((x[:, None] - [0, 3]) ** 2) / 2) / math.sqrt(8 * math.pi)
    gamma = weighted / weighted.sum(axis=1, keepdims=True)
    means = x @ gamma / gamma.sum(axis=0)
    variances = ((x[:, None] - means) ** 2 * gamma).sum(axis=0) / gamma.sum(axis=0)
    e_grid, m_grid = card_at(view, 1).rows[1], card_at(view, 2).rows[2]
    assert e_grid.head[0] == "Point 2"
    for grid, wanted in [(e_grid, [weighted[1], gamma[1]]), (m_grid, [gamma.mean(axis=0), means, variances])]:
        shown = np.array([numbers_in(" ".join(row[1:])) for row in grid.rows])
        assert pytest.approx(np.array(wanted), rel=5e-3) == shown.T


def test_a_collapsed_component_is_drawn_as_a_thin_spike():
    view = view_of("mixture", on="x2", means="70,96", variances="100,1")
    (total,) = (trace.xy for trace in plane_at(view, view.steps[-1]) if trace.style["name"] == "Their sum")
    above = np.flatnonzero(total[1] > view.home.top)
    assert view.outcome == "collapsed" and total[0, above[-1] + 1] - total[0, above[0] - 1] < 1e-6


@pytest.mark.parametrize("data", ["clusters", "line"])
def test_eight_components_have_a_short_legend_and_their_own_shapes(data):
    shown = sent(view_of("mixture", load(data), k=8, steps=3))
    plane = shown["plane"]
    assert len({each["name"] for each in in_legend(plane["moving"] + plane["handles"])}) <= 5
    symbols = [style["marker"]["symbol"] for style in plane["moving"] if "marker" in style]
    assert symbols[1:9] == list(CLASS_SYMBOLS[:8])
    for frame in shown["frames"]:
        (rows,) = (row["rows"] for row in frame["card"]["rows"] if "head" in row)
        assert len(rows) == 4 and set(CLASS_GLYPHS) <= set("".join(words_of(rows)))


@pytest.mark.parametrize("direction", [(1, 0), (0, 1), (1, 1)])
def test_the_offer_to_fit_on_a_line_leads_to_a_fit(direction):
    points = own_points(np.outer([0, 1, 2, 3, 10, 11, 12, 14], direction))
    (offer,) = view_of("mixture", points).verdict().offers
    assert view_of("mixture", points, **offer.options).outcome == "converged"


PAIRS = own_points([[0], [1], [3], [4]])


@pytest.mark.parametrize("weights", ["0.25", "0.25,0.75", "1,3"])
def test_the_table_of_responsibilities_from_a_typed_pi(weights):
    view = view_of("mixture", PAIRS, means="1,3", variances="4,4", weights=weights, panel="responsibilities")
    # g₂/g₁ = exp((x − 2)/2), and π₂/π₁ = 3.
    first = [f"{1 / (1 + 3 * math.exp((x - 2) / 2)):.3f}" for x in (0, 1, 3, 4)]
    column = {step: [row[2] for row in card_at(view, step).rows[0].rows] for step in (1, 2, 3)}
    assert column[1] == column[2] == first != column[3]


@pytest.mark.parametrize("weights", ["1.5", "0.2,0.3,0.5"])
def test_a_starting_pi_that_does_not_fit_is_named(weights):
    assert "the starting π needs 2 weights" in view_of("mixture", PAIRS, weights=weights).verdict().text


def test_the_table_of_responsibilities_says_where_it_stops():
    view = view_of("mixture", load("line", n=1000), panel="responsibilities")
    assert len(card_at(view, 1).rows[0].rows) == 300
    assert "the first 300 of 1,000 points" in card_at(view, 1).title


def test_a_subscript_numbers_the_component_and_not_the_column():
    table = view_of("mixture", load("faithful"), on="x2").step_table()
    assert list(table)[2:] == ["π̂₁", "μ̂₁[x₂]", "Σ̂₁[x₂, x₂]", "π̂₂", "μ̂₂[x₂]", "Σ̂₂[x₂, x₂]"]
