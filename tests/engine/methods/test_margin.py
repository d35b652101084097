import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from engine.analysis.margin import (
    INSIDE,
    ON_EDGE,
    band_about,
    band_contacts,
    empty_bands,
    hulls_only_touch,
    kuhn_tucker,
    sweep,
)
from engine.methods.margin import fit_max_margin
from tests.engine.hard_cases import assert_expected, cases, load
from tests.engine.two_class_data import UNITS, XOR, blobs, in_units, program_separates, small_set

TRIANGLE = np.array([[-1.0, 2], [3, 2], [0, 5], [0, 0]]), np.array([0, 0, 0, 1])
SEPARABLE = [seed for seed in range(80) if program_separates(*small_set(seed))]


@pytest.mark.parametrize("case", cases("margin"), ids=lambda case: case["id"])
def test_hard_case(case):
    x, y = load(case)
    run, expected = fit_max_margin(x, y), case["expected"]
    assert run.outcome == case["outcome"]
    if "hulls_only_touch" in expected:
        assert run.model is None
        assert_expected(case, "hulls_only_touch", hulls_only_touch(x, y))
    if "coef" in expected:
        band, check = run.model, kuhn_tucker(run.model, x, y)
        assert_expected(case, "coef", band.coef)
        assert_expected(case, "half_width", band.width / 2)
        assert_expected(case, "rows_on_edge", np.flatnonzero(check.kinds == ON_EDGE))
        assert_expected(case, "lambda_sum", band.multipliers.sum())
        allowed = band.multipliers.clip(expected["lambda_min"], expected["lambda_max"])
        assert_allclose(band.multipliers, allowed, rtol=0, atol=1e-6 * expected["lambda_sum"])
        assert check.dual == pytest.approx(check.primal)


def test_worked_by_hand():
    run = fit_max_margin(*TRIANGLE)
    assert_allclose(run.approach, [[[-1, 2], [0, 0]], [[0, 2], [0, 0]]], atol=1e-15)
    assert_allclose(run.model.coef, [-1, 0, 1], atol=1e-15)
    assert_allclose(run.model.multipliers, [3 / 8, 1 / 8, 0, 1 / 2])
    assert run.model.width == pytest.approx(2)
    # The first band, f = −1 − 0.4x₁ + 0.8x₂, has (3, 2) on the wrong side.
    first = kuhn_tucker(run.steps[0], *TRIANGLE)
    assert_allclose(first.slack, [0, 1.6, 0, 0])
    assert first.kinds.tolist() == [1, 2, 0, 1]


def test_overlapping_hulls_meet_in_a_common_point():
    assert_allclose(fit_max_margin(*XOR).approach[-1], np.full((2, 2), 0.5))


@pytest.mark.parametrize("p", [1, 2, 10, 30])
def test_matches_scikit_learn(p):
    x = np.random.RandomState(p).randn(300, p)
    y = (x.sum(axis=1) > 0).astype(int)
    x += 0.3 * (2 * y - 1)[:, None] / p**0.5
    oracle = SVC(kernel="linear", C=1e5, tol=1e-9).fit(x, 1 - 2 * y)
    assert_allclose(fit_max_margin(x, y).model.coef, [*oracle.intercept_, *oracle.coef_[0]], atol=1e-4)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("seed", SEPARABLE)
def test_kuhn_tucker_holds_and_every_iterate_bounds_the_width(seed, units):
    x, y = small_set(seed)
    x = in_units(x, units)
    run = fit_max_margin(x, y)
    band, check = run.model, kuhn_tucker(run.model, x, y)
    assert (check.kinds != INSIDE).all()
    assert (check.kinds[band.multipliers != 0] == ON_EDGE).all()
    assert band.multipliers.min() >= 0
    assert abs(check.balance) <= 1e-9 * band.multipliers.sum()
    assert check.stationarity <= 1e-9 * band.multipliers.sum() * np.ptp(x, axis=0).max()
    assert check.dual == pytest.approx(check.primal, rel=1e-7, abs=0)
    widths = np.array([step.width for step in run.steps])
    assert (widths[1:] <= widths[:-1] * (1 + 1e-9)).all()


@pytest.mark.parametrize("seed", SEPARABLE)
def test_the_band_moves_with_the_data(seed):
    x, y = small_set(seed)
    random = np.random.RandomState(seed)
    turn, order = np.linalg.qr(random.randn(x.shape[1], x.shape[1]))[0], random.permutation(len(x))
    moved_x = 7 * x @ turn + 100
    band, moved = fit_max_margin(x, y).model, fit_max_margin(moved_x[order], 1 - y[order]).model
    assert_allclose(moved.value(moved_x), -band.value(x), atol=1e-8)
    assert moved.width == pytest.approx(7 * band.width)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize(("height", "touch"), [(0.9, False), (1, True), (1.1, False)])
def test_touching_does_not_depend_on_units(height, touch, units):
    x = np.array([[0, 0], [3, 3], [3, 0], [1, height], [0, 3]])
    assert hulls_only_touch(in_units(x, units), [0, 0, 0, 1, 1]) == touch


def test_a_far_outlier_in_the_first_row_does_not_hide_a_narrow_gap():
    x, y = TRIANGLE
    band = fit_max_margin(np.vstack([[1e13, 1e13], x / 1000]), [0, *y]).model
    assert band.width == pytest.approx(0.002)


def test_steps_do_not_follow_later_changes_to_the_input():
    x = TRIANGLE[0].copy()
    run = fit_max_margin(x, TRIANGLE[1])
    x += 5
    assert run.model.coef[0] == pytest.approx(-1)


def test_bands_by_hand():
    low, high = empty_bands([[0, 1], [1, 0]], *TRIANGLE)
    assert (low.tolist(), high.tolist()) == ([0, 0], [2, -1])
    assert [band_about(coef, *TRIANGLE) for coef in ([-1, 0, 2], [-3, 0, 1], [1, 0, 0])] == [1, -2, 0]


@pytest.mark.parametrize(
    "data",
    [TRIANGLE, blobs(0, 200, 3), ([[0, 0], [1, 2]], [0, 1]), ([[0, 1e-6], [4, 1e-6], [2, 0]], [0, 0, 1])],
)
def test_the_sweep_covers_every_empty_band_and_a_little_more(data):
    band = fit_max_margin(*data).model
    directions = sweep(*data, band.coef[1:], 200)
    assert_allclose(np.hypot(*directions.T), 1)
    low, high = empty_bands(directions, *data)
    widths = high - low
    assert max(widths[0], widths[-1]) < 0
    assert (widths > 0).mean() > 0.8
    assert 0.97 * band.width < widths.max() <= band.width * (1 + 1e-9)


def test_the_sweep_makes_a_whole_turn_on_overlap():
    assert_allclose(sweep(*XOR, [2, 0], 5), [[-1, 0], [0, -1], [1, 0], [0, 1], [-1, 0]], atol=1e-15)


def test_the_band_is_stopped_by_the_nearest_point_of_each_class():
    x = np.array([[5.0, 0], [2, 9], [-4, 0], [1, -9]])
    assert band_contacts(np.array([1.0, 0]), x, np.array([0, 0, 1, 1])).tolist() == [1, 3]


@pytest.mark.parametrize("scales", [(1e-9, 1e9), (1e-50, 1e50)])
@pytest.mark.parametrize("seed", [22, 439, 822, 837])
def test_columns_too_far_apart_for_one_search_are_searched_in_closer_units(seed, scales):
    x, y = small_set(seed)
    x[:, :2] *= scales
    run = fit_max_margin(x, y)
    check = kuhn_tucker(run.model, x, y)
    assert run.outcome == "converged"
    assert check.margins.min() == pytest.approx(1)
    assert check.dual == pytest.approx(check.primal, rel=1e-7, abs=0)
