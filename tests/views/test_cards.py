"""The numbers on screen, against calculations by hand."""

import math

import numpy as np
import pytest

from engine.plane.geometry import Box
from tests.views.scenes import numbers_in, own_points, sent, view_of, words_of
from ui.scene.sources import load
from ui.views.words import Formula, equation, num

FOUR = own_points([[2, 1], [3, 3], [-1, 0], [0, -2]], [0, 0, 1, 1])
SQUARES = own_points(
    [[x + shift, y] for shift in (3, 0) for x in (-1, 1) for y in (-1, 1)], [0] * 4 + [1] * 4
)


def slots(card):
    return [list(row.slots) for row in card.rows if isinstance(row, Formula) and row.slots]


def test_a_perceptron_update():
    view = view_of("perceptron", FOUR, start="0,-1,1", rate=0.5)
    assert view.card(0).title == "Next: update 1, point 1 is a mistake"
    assert slots(view.card(0)) == [["+1", "−1"], ["(0, −1, 1)", "0.5", "+1", "(1, 2, 1)"], ["(0.5, 0, 1.5)"]]
    assert "was a mistake" in view.card(view.steps[-1]).rows[0]


def test_a_batch_update_adds_every_mistake():
    assert slots(view_of("perceptron", FOUR, batch=True).card(0))[0] == ["(0, 0, 0)", "1", "(0, 6, 6)"]


def test_the_perceptrons_arrows_stay_in_the_picture():
    view = view_of("perceptron")
    arrows = [trace for step in view.steps for trace in view.plane(step) if "β" in trace.style["name"]]
    ends = np.hstack([trace.xy[:, :2] for trace in arrows]).T
    assert len(ends) > 40 and Box(*np.add(view.home, [-1e-9, 1e-9, -1e-9, 1e-9])).contains(ends).all()


def test_a_descent_step():
    # The margins are 1, 0, 1 and −2. So the hinge risk is 0 + 1 + 0 + 3, and ∇L = −(3, 3) − (0, 2).
    view = view_of("descent", FOUR, loss="hinge", rate=0.1)
    assert slots(view.card(0)) == [["4"], ["(1, −1)", "0.1", "(−3, −5)"], ["(1.3, −0.5)"]]


def test_the_first_newton_step():
    # At β = 0 every P is ½, so ∇ = ½Σ±(1, x) and H = −¼XᵀX.
    likelihood, terms, result, sums = slots(view_of("logistic", SQUARES).card(0))
    assert numbers_in(likelihood[0]) == pytest.approx([-8 * math.log(2)])
    assert numbers_in(" ".join(terms)) == [0, 0, 0, -2, -3, 0, -3, -11, 0, 0, 0, -2, 0, 6, 0]
    assert numbers_in(result[0]) == pytest.approx([-18 / 13, 12 / 13, 0], abs=1e-3)
    assert sums == ["4", "4"]


def test_bayes_theorem_at_the_probe():
    view = view_of("discriminant", SQUARES, probe="2,0")
    assert numbers_in(" ".join(slots(view.card(2))[0])) == [1.333, 0, 1.333]
    density = np.exp(-np.array([1, 4]) * 3 / 8) * 3 / (8 * math.pi)
    deltas = np.array([4.5 - 3.375, 0]) + math.log(0.5)
    grid = view.probe_panel().card.rows[1]
    shown = np.array([numbers_in(" ".join(row[1:])) for row in grid.rows])
    assert (
        pytest.approx(np.array([density, [0.5, 0.5], density / density.sum(), deltas]), rel=1e-3) == shown.T
    )
    assert view.boundary_equation() == "x₁ = 1.5"


def test_least_squares_at_the_probe():
    # The slope is cov(x₁, Y) / var(x₁) = 0.75 / 3.25.
    rows = view_of("least_squares", SQUARES, probe="2.8,0").probe_panel().card.rows[0].rows
    assert [row[2] for row in rows] == ["0.8", "0.2", "1"]


def test_the_margins_answer():
    view = view_of("margin", SQUARES)
    assert slots(view.card(view.steps[-1])) == [["−3", "(2, 0)"], ["1"], ["2", "2"]]


def test_every_soft_margin_step_adds_up():
    view = view_of("margin", load("blobs", n=40), soft=True, cost=3)
    for step in view.steps:
        half_square, cost, slack, total = numbers_in(" ".join(slots(view.card(step))[0]))
        assert half_square + cost * slack == pytest.approx(total, rel=1e-3)
    assert view.film.panel().chart.y.low > -0.1 * view.run.primals.max()


def test_an_e_step_and_an_m_step():
    x = np.array([0.0, 1, 3, 4])
    view = view_of("mixture", own_points(x[:, None]), means="0,3", variances="1,1")
    weighted = np.exp(-((x[:, None] - [0, 3]) ** 2) / 2) / math.sqrt(8 * math.pi)
    gamma = weighted / weighted.sum(axis=1, keepdims=True)
    means = x @ gamma / gamma.sum(axis=0)
    variances = ((x[:, None] - means) ** 2 * gamma).sum(axis=0) / gamma.sum(axis=0)
    e_grid, m_grid = view.card(1).rows[1], view.card(2).rows[2]
    assert e_grid.head[0] == "Point 2"
    for grid, wanted in [(e_grid, [weighted[1], gamma[1]]), (m_grid, [gamma.mean(axis=0), means, variances])]:
        shown = np.array([numbers_in(" ".join(row[1:])) for row in grid.rows])
        assert pytest.approx(np.array(wanted), rel=5e-3) == shown.T


@pytest.mark.parametrize(
    ("coef", "text"),
    [
        ([1e-16, -10, 3], "x₂ = 3.333·x₁"),
        ([2, 1e-17, -1], "x₂ = 2"),
        ([1e-17, 1, 0], "x₁ = 0"),
        ([1, 2, 4], "x₂ = −0.25 − 0.5·x₁"),
        ([1, 0, 0], "no line"),
    ],
)
def test_equations_leave_out_rounding(coef, text):
    assert equation(np.array(coef), Box(-5, 5, -5, 5)) == text


@pytest.mark.parametrize("page", ["least_squares", "discriminant", "logistic"])
def test_the_printed_line_is_the_drawn_one_on_timestamps(page):
    blobs = load("blobs")
    a, b = numbers_in(view_of(page, blobs).boundary_equation(8)[4:].replace("·x₁", ""))
    far = view_of(page, own_points(blobs.x + np.array([1.7e9, 0]), blobs.y))
    far_a, far_b = numbers_in(far.boundary_equation()[4:].replace("·x₁", ""))
    assert (far_a + 1.7e9 * far_b, far_b) == pytest.approx((a, b), abs=0.02)


def test_small_numbers_keep_their_digits():
    assert [num(value) for value in (1.5e-9, -0.0, 12345.6, -2e10)] == ["1.5e−9", "0", "12346", "−2e10"]


@pytest.mark.parametrize("page", ["least_squares", "discriminant", "logistic", "compare"])
def test_a_coefficient_that_symmetry_makes_zero_is_shown_as_zero(page):
    x = [
        [0.3 * across + shift, 0.7 * up]
        for shift in (0.1, 0.4)
        for across in (-1, 1)
        for up in (-1, 0.3, 0.7)
    ]
    probe = {} if page == "compare" else {"probe": "1,1"}
    shown = sent(view_of(page, own_points(x, [0] * 6 + [1] * 6), **probe))
    cards = [panel["card"] for panel in shown["panels"].values()]
    # Newton's card also shows the last gradient, which really is tiny.
    cards += [shown["frames"][-1]["card"]] * (page != "logistic")
    assert not [text for text in words_of(cards) if "e−1" in text or "e−2" in text]


def test_a_step_that_scales_beta_down_is_not_shown_as_newtons():
    view = view_of("logistic", start="5000,3000,-9000")
    assert view.run.scaled_down[:2].tolist() == [True, False]
    scaled, newtons = sent(view)["frames"][:2]
    assert scaled["card"]["title"] == "H is singular: β is scaled down"
    assert "H^{-1}" not in str(scaled["card"]) and "H^{-1}" in str(newtons["card"])
    assert all(xy == [[], []] for xy in scaled["panels"]["parabola"])


@pytest.mark.parametrize("model", ["lda", "qda"])
def test_scikit_learns_line_has_the_chosen_priors(model):
    view = view_of("discriminant", load("blobs"), model=model, priors="1,3")
    assert view.call().peer[1].endswith("DiscriminantAnalysis(priors=[0.25, 0.75])")
    assert view_of("discriminant", load("blobs"), model=model).call().peer[1].endswith("Analysis()")


def test_a_step_size_below_the_engines_least_is_raised_with_a_note():
    view = view_of("descent", rate=1e-300)
    assert sent(view)["notes"] == ["The step size is raised to 1e−60, the least there can be."]
    assert view.call().keywords["rate"] == pytest.approx(1e-60, abs=0, rel=1e-12)


def test_a_class_of_one_point_shows_no_spread():
    view = view_of("discriminant", own_points([[0, 0], [1, 0], [0, 1], [5, 5]], [0, 0, 0, 1]))
    grid = view.card(view.stages.index("covariances")).rows[-1]
    assert [row[1] for row in grid.rows] == ["0.3333, −0.1667, 0.3333", "none: one point"]


@pytest.mark.parametrize(("page", "tab"), [("descent", "risk"), ("perceptron", "mistakes")])
@pytest.mark.parametrize("steps", [300, 5000])
def test_a_jumping_value_is_joined_only_from_one_step_to_the_next(page, tab, steps):
    options = {"loss": "perceptron"} if page == "descent" else {}
    view = view_of(page, load("blobs"), steps=steps, **options)
    joined, *apart = view.tabs[tab]().chart.still
    last = len(view.run.steps) - 1
    assert last > 100 and (np.diff(joined.xy[0]) == 1).all()
    assert [trace.style["mode"] for trace in apart] == ["markers"] * (last > 400)
    assert (apart or [joined])[-1].xy[0, -1] == last
