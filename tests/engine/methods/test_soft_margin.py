import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.svm import SVC

from engine.analysis.best_scale import soft_objective_at_best_scale
from engine.analysis.margin import INSIDE, OUTSIDE, kuhn_tucker
from engine.methods import soft_margin
from engine.methods.margin import fit_max_margin
from engine.methods.soft_margin import fit_soft_margin
from tests.engine.two_class_data import UNITS, XOR, blobs, in_units, small_set


def assert_optimal(x, y, cost):
    run = fit_soft_margin(x, y, cost=cost)
    assert run.outcome == "converged"
    multipliers, check = run.model.multipliers, kuhn_tucker(run.model, x, y, cost)
    assert 0 <= multipliers.min() <= multipliers.max() <= cost
    assert (multipliers[check.kinds == OUTSIDE] == 0).all()
    assert (multipliers[check.kinds == INSIDE] == cost).all()
    assert abs(check.balance) <= 1e-9 * multipliers.sum()
    assert_allclose([check.dual, run.primals[-1], run.duals[-1]], check.primal, rtol=1e-6)
    assert run.duals.max() <= run.primals.min() * (1 + 1e-6)


def test_worked_by_hand():
    # Both points are inside, so λ = cost and β = 2·cost. The objective is ½·0.04 + 0.1·(0.8 + 0.8).
    run = fit_soft_margin([[1], [-1]], [0, 1], cost=0.1)
    assert_allclose(run.model.coef, [0, 0.2], atol=1e-15)
    assert run.model.multipliers.tolist() == [0.1, 0.1]
    assert run.primals[-1] == pytest.approx(0.18)


def test_xor_has_no_direction():
    band = fit_soft_margin(*XOR).model
    assert (band.coef.tolist(), band.width) == ([0, 0, 0], np.inf)


@pytest.mark.parametrize("cost", [1e-3, 0.1, 1, 30])
@pytest.mark.parametrize(("n", "distance"), [(41, 0.5), (300, 1), (300, 2.3)])
def test_matches_scikit_learn(n, distance, cost):
    x, y = blobs(n, n, distance)
    run = fit_soft_margin(x, y, cost=cost)
    oracle = SVC(kernel="linear", C=cost, tol=1e-8).fit(x, 1 - 2 * y)
    beta = oracle.coef_[0]
    assert_allclose(run.model.coef[1:], beta, rtol=1e-3)
    assert run.primals[-1] == pytest.approx(np.abs(oracle.dual_coef_).sum() - beta @ beta / 2, rel=1e-6)


@pytest.mark.parametrize("units", UNITS)
@pytest.mark.parametrize("seed", range(48))
def test_kuhn_tucker_holds_with_no_duality_gap(seed, units):
    x, y = small_set(seed)
    assert_optimal(in_units(x, units), y, cost=10.0 ** (seed // 6 - 3))


def test_nearly_separable_data_at_a_high_cost():
    assert_optimal(*blobs(0, 5000, 3), cost=1e4)


@pytest.mark.parametrize(
    ("seed", "n", "distance", "scale", "cost"),
    [(0, 201, 2.7, [86400, 1], 1e4), (4, 2001, 2.7, [1e4, 0.01], 1), (12, 201, 1, [1e4, 0.01], 1)],
)
def test_ties_on_a_grid_that_only_a_vanishing_penalty_breaks(seed, n, distance, scale, cost):
    x, y = blobs(seed, n, distance)
    assert_optimal(x.round() * scale, y, cost)


def test_a_high_cost_gives_the_hard_margin():
    x, y = blobs(0, 100, 3)
    assert_allclose(fit_soft_margin(x, y, cost=1e4).model.coef, fit_max_margin(x, y).model.coef)


@pytest.mark.parametrize("seed", range(10))
def test_tiny_units_keep_the_digits_of_beta(seed):
    # Under a heavy enough penalty the multipliers stop changing, and β is proportional to the units.
    x, y = blobs(seed, 31)
    small, tiny = (fit_soft_margin(x * unit, y).model.coef[1:] / unit for unit in (1e-2, 1e-9))
    assert_allclose(tiny, small, rtol=1e-6)


@pytest.mark.parametrize("seed", range(20))
def test_the_band_moves_with_the_data(seed):
    x, y = small_set(seed)
    turn = np.linalg.qr(np.random.RandomState(seed).randn(x.shape[1], x.shape[1]))[0]
    run, moved = fit_soft_margin(x, y), fit_soft_margin((10 * x @ turn + 50)[::-1], 1 - y[::-1], cost=0.01)
    assert_allclose(moved.model.coef[1:], -run.model.coef[1:] @ turn / 10, atol=1e-8)


def test_the_budget_is_kept():
    run = fit_soft_margin(*blobs(0), max_steps=3)
    assert (run.outcome, len(run.steps), len(run.primals), len(run.duals)) == ("step_limit", 4, 4, 4)


def test_multipliers_that_were_not_kept_are_found_again(monkeypatch):
    kept = fit_soft_margin(*blobs(0)).steps[4]
    monkeypatch.setattr(soft_margin, "MULTIPLIERS_KEPT", 0)
    replayed = fit_soft_margin(*blobs(0)).steps[4]
    assert_array_equal(replayed.multipliers, kept.multipliers)


@pytest.mark.parametrize("coef", [[0.3, 1, 0.2], [0, -1, 0], [1, 0, 0], [0, 0, 0]])
def test_a_line_is_scored_at_its_best_scale(coef):
    x, y = blobs(0, 31)
    margins, scales = (1 - 2 * y) * (x @ coef[1:] + coef[0]), np.linspace(0, 5, 20_001)
    slack = np.maximum(1 - np.outer(scales, margins), 0).sum(axis=1)
    searched = (scales**2 * np.dot(coef[1:], coef[1:]) / 2 + 2 * slack).min()
    assert soft_objective_at_best_scale(coef, x, y, 2) == pytest.approx(searched, rel=1e-4)


@pytest.mark.parametrize(
    ("seed", "units", "cost"), [(22, "tiny", 1), (246, "far apart", 0.01), (1218, "tiny", 1)]
)
def test_one_columns_penalty_does_not_hide_the_others(seed, units, cost):
    x, y = small_set(seed)
    x = in_units(x, units)
    run = fit_soft_margin(x, y, cost=cost)
    check = kuhn_tucker(run.model, x, y, cost)
    assert run.outcome == "converged"
    assert check.dual == pytest.approx(check.primal)


def test_a_run_is_called_converged_just_when_its_duality_gap_has_closed():
    """Columns this far apart can meet every other condition with the gap still open."""
    seen = set()
    for seed in 104, 253, 374, 802, 971, 983, 1194:
        x = (np.random.RandomState(seed).randint(-3, 4, (10, 2)) + 1000) * [1e9, 1e-9]
        run = fit_soft_margin(np.c_[x, x**2, x.prod(axis=1)], np.arange(10) % 2, cost=10)
        seen.add((run.outcome == "converged", bool(abs(run.duals[-1] / run.primals[-1] - 1) <= 1e-6)))
    assert seen == {(True, True), (False, False)}
