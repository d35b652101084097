"""The page's numbers against calculations by hand, and its words against its run."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from engine.plane.geometry import Box
from tests.views.scenes import FOUR, card_at, plane_at, sent, slots, view_of, words_of
from ui.scene.sources import load
from ui.views.methods.perceptron import fit


def test_a_perceptron_update():
    view = view_of("perceptron", FOUR, start="0,-1,1", rate=0.5)
    assert card_at(view, 0).title == "Next: update 1, point 1 is a mistake"
    assert slots(card_at(view, 0)) == [
        ["+1", "−1"],
        ["(0, −1, 1)", "0.5", "+1", "(1, 2, 1)"],
        ["(0.5, 0, 1.5)"],
    ]
    assert "was a mistake" in card_at(view, view.steps[-1]).rows[0]


def test_a_batch_update_adds_every_mistake():
    assert slots(card_at(view_of("perceptron", FOUR, batch=True), 0))[0] == ["(0, 0, 0)", "1", "(0, 6, 6)"]


def test_the_perceptrons_arrows_stay_in_the_picture():
    view = view_of("perceptron")
    traces = [trace for step in view.steps for trace in plane_at(view, step)]
    traces += [view.method.beats(view, step)[-3].via[0] for step in view.steps[1:]]
    arrows = [trace for trace in traces if trace.style["name"] in ("Normal", "Update")]
    ends = np.hstack([trace.xy[:, :2] for trace in arrows]).T
    assert len(ends) > 40 and Box(*np.add(view.home, [-1e-9, 1e-9, -1e-9, 1e-9])).contains(ends).all()


def test_xor_is_not_said_to_overlap():
    text = view_of("perceptron", load("xor", n=4, noise=0)).verdict().text
    assert "overlap" not in text and "β = 0, which has no line" in text


def test_a_long_run_is_cut_by_its_passes_only_where_mistakes_are_rare():
    points = load("gap", n=50_000, gap=0.05)
    dense = view_of("perceptron", replace(points, x=points.x + 100), steps=30_000)
    assert (dense.taken, fit.budget(dense).notes) == (30_000, [])
    order = points.y.argsort(kind="stable")
    in_order = replace(points, x=points.x[order] + 100, y=points.y[order])
    with patch.object(fit, "pass_cost", lambda *_: 0.1):  # twenty passes
        rare = view_of("perceptron", in_order, steps=30_000)
        budget = fit.budget(rare)
    assert 20 < rare.taken < 100
    assert budget.notes == [f"With this much work in a step, the budget stops at {rare.taken} steps."]
    assert budget.run_longer(rare.taken) == []


@pytest.mark.parametrize("data", ["rings", "xor", "moons"])
def test_classes_that_no_line_separates_are_not_said_to_overlap(data):
    points = load(data, n=40, noise=0.05)
    assert view_of("perceptron", points).verdict().text.startswith("No line separates these classes")
    for page, options in [("perceptron", {"quadratic": True}), ("compare", {"methods": "perceptron,margin"})]:
        assert "overlap" not in " ".join(words_of(sent(view_of(page, points, **options), film=False)))
