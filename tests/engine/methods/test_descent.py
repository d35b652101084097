import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression, LogisticRegression

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.descent import gradient, risks
from engine.analysis.step_size import brisk_rate, safe_rate
from engine.methods.descent import fit_descent
from engine.methods.losses import Loss, line_search, loss_values
from engine.methods.perceptron import fit_perceptron
from engine.methods.soft_margin import fit_soft_margin
from engine.simulate import SIMULATORS, simulate
from tests.engine.two_class_data import UNITS, XOR, blobs, in_units, signed_rows, small_set

MOVING = [loss for loss in Loss if loss is not Loss.zero_one]


@pytest.mark.parametrize(
    ("loss", "values"),
    [
        ("zero_one", [1, 1, 0, 0]),
        ("perceptron", [800, 0, 0, 0]),
        ("hinge", [801, 1, 0.5, 0]),
        ("logistic", [800, 0.693147, 0.474077, 0.126928]),
        ("squared", [801**2, 1, 0.25, 1]),
    ],
)
def test_loss_values_by_hand(loss, values):
    assert_allclose(loss_values(Loss(loss), np.array([-800, 0, 0.5, 2])), values, rtol=1e-5)


@pytest.mark.parametrize("loss", Loss)
def test_the_gradient_is_the_slope_of_the_risk(loss):
    x, y = blobs(0)
    w, nudges = np.array([0.2, 0.7, -0.4]), 1e-6 * np.eye(3)
    slope = (risks(loss, w + nudges, x, y) - risks(loss, w - nudges, x, y)) / 2e-6
    assert_allclose(gradient(loss, w, x, y), slope, atol=1e-5)
    assert gradient(loss, w, x, y, intercept=False)[0] == 0


@pytest.mark.parametrize("loss", Loss)
def test_risks_of_many_lines(loss):
    x, y = blobs(0)
    lines = np.random.RandomState(1).randn(1500, 3)
    assert_allclose(risks(loss, lines, x, y), loss_values(loss, lines @ signed_rows(x, y).T).sum(axis=1))


@pytest.mark.parametrize("loss", [Loss.hinge, Loss.logistic, Loss.squared])
@pytest.mark.parametrize("coef", [[0.3, 1, 0.2], [0, -1, 0]])
def test_a_line_is_scored_at_its_best_scale(loss, coef):
    x, y = blobs(0)
    searched = risks(loss, np.outer(np.linspace(0, 6, 10_001), coef), x, y).min()
    assert best_scale_risk(loss, 50 * np.array(coef), x, y) == pytest.approx(searched, rel=1e-4)


def test_scores_with_no_best_scale():
    x, y = [[2.0], [-1], [0]], [0, 1, 1]
    assert best_scale_risk(Loss.perceptron, [0, -5], x, y) == 3
    assert best_scale_risk(Loss.logistic, [0, 5], x, y) == pytest.approx(np.log(2))


@pytest.mark.parametrize(
    ("margins", "change", "eta"),
    [([-1, 3], [1, -1], 2), ([-1, -3], [1, 1], 6), ([-4, 2], [1, -2], 1), ([-1, -1], [1, -2], 0)],
    ids=["flat", "flat for ever", "one kink", "uphill"],
)
def test_the_search_over_kinks(margins, change, eta):
    assert line_search(Loss.perceptron, np.array(margins, float), np.array(change, float)) == eta


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("seed", range(9))
def test_the_perceptron_loss_is_rosenblatts_rule(seed, batch):
    x, y = small_set(seed)
    options = {"start": np.arange(x.shape[1] + 1), "rate": 0.1, "batch": batch, "max_steps": 200}
    descent, perceptron = fit_descent(x, y, **options), fit_perceptron(x, y, **options)
    assert descent.outcome == perceptron.outcome
    assert_array_equal(descent.coefs, perceptron.coefs)
    assert_array_equal(descent.rows, perceptron.rows)


@pytest.mark.parametrize("loss", MOVING)
@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
def test_a_safe_step_follows_the_gradient_down(loss, batch, intercept):
    x, y = blobs(3)
    rate = safe_rate(loss, x, intercept, batch)
    assert f"{rate:e}"[:4] in ("1.00", "2.00", "5.00")
    run = fit_descent(x, y, loss=loss, intercept=intercept, batch=batch, rate=rate, max_steps=40)
    for t, used in enumerate(run.gradients):
        rows = slice(None) if batch else run.rows[t : t + 1]
        assert_allclose(used, gradient(loss, run.coefs[t], x[rows], y[rows], intercept), atol=1e-9)
    first, last = risks(loss, run.coefs[[0, -1]], x, y)
    assert last < 0.7 * first


def test_smooth_losses_reach_scikit_learns_minimum():
    x, y = blobs(0)
    oracles = {Loss.squared: LinearRegression(), Loss.logistic: LogisticRegression(alpha=0, tol=1e-10)}
    for loss, oracle in oracles.items():
        run = fit_descent(x, y, loss=loss, rate=None, max_steps=500)
        oracle.fit(x, 1 - 2 * y)
        assert run.outcome == "converged"
        assert_allclose(run.model.coef, np.append(oracle.intercept_, oracle.coef_), atol=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_a_search_on_the_hinge_runs_along_kinks_to_the_minimum(seed):
    x, y = blobs(seed)
    run = fit_descent(x, y, loss=Loss.hinge, rate=None, max_steps=2000)
    assert run.outcome == "converged"
    assert_allclose(*risks(Loss.hinge, [run.model.coef, fit_soft_margin(x, y, cost=1e8).model.coef], x, y))


@pytest.mark.parametrize("loss", MOVING)
@pytest.mark.parametrize("seed", range(24))
def test_a_line_search_never_climbs(seed, loss):
    x, y = small_set(seed)
    x = in_units(x, list(UNITS)[seed // 4])
    run = fit_descent(x, y, loss=loss, rate=None, batch=seed % 2 == 0, max_steps=25)
    trace = risks(loss, run.coefs, x, y)
    assert (np.diff(trace) <= 1e-7 * (1 + trace[0])).all()


@pytest.mark.parametrize("seed", range(20))
def test_a_line_search_separates_separable_data(seed):
    x, y = blobs(seed, 40, 3.5)
    run = fit_descent(x + 2, y, rate=None)
    assert run.outcome == "converged"
    assert_array_equal(run.model.predict(x + 2), y)


ONE_RAY = [[1, 1], [2, 2]], [0, 1]


@pytest.mark.parametrize(
    ("data", "options", "outcome"),
    [
        (blobs(0), {"loss": "zero_one"}, "stalled"),
        (blobs(0), {"loss": "squared", "rate": 1}, "diverged"),
        (blobs(0), {"loss": "squared", "rate": 1, "max_steps": 2}, "diverged"),
        (blobs(0), {"loss": "squared", "rate": 1e-6}, "step_limit"),
        (blobs(0), {"rate": None, "max_steps": 1000}, "stalled"),
        (blobs(0, 40, 4), {"loss": "logistic"}, "separable"),
        (([[0], [0], [1], [-1]], [0, 1, 0, 1]), {"loss": "logistic", "rate": None}, "quasi_separable"),
        (XOR, {"batch": False, "start": [0, 0, 0]}, "cycle"),
        (ONE_RAY, {"batch": False}, "converged"),
        (ONE_RAY, {"batch": False, "intercept": False}, "cycle"),
        (ONE_RAY, {"loss": "logistic", "intercept": False}, "converged"),
        # A flat minimum whose far end is 1e12 times further off than its near end.
        (([[-1e6, -3e6], [3e6, -1e6]], [0, 1]), {"rate": None}, "converged"),
        # At the minimum the subgradient is only rounding, and must not be followed.
        (
            ([[1, 1], [1.1, 1.1], [0.9, 1], [0.9, 1.2]], [1, 0, 0, 0]),
            {"loss": "hinge", "rate": None, "intercept": False, "start": [0, 0, 0]},
            "converged",
        ),
    ],
)
def test_outcomes(data, options, outcome):
    run = fit_descent(*data, **options)
    assert run.outcome == outcome
    assert np.abs(run.coefs).max() < 1e14


def test_timestamps_do_not_pass_for_convergence():
    x, y = blobs(0)
    assert fit_descent(in_units(x, "timestamps"), y, loss=Loss.squared, rate=None).outcome != "converged"


@pytest.mark.parametrize("loss", Loss)
@pytest.mark.parametrize("batch", [True, False])
def test_a_safe_rate_is_one_that_the_fit_takes_in_any_units(loss, batch):
    x, _ = blobs(20)
    for power in np.arange(-60, 59, 0.5):
        assert 1e-60 <= safe_rate(loss, x * 10**power, False, batch) <= 1e59


@pytest.mark.parametrize("slug", sorted(SIMULATORS.keys() - {"row", "clusters"}))
@pytest.mark.parametrize("intercept", [False, True])
def test_a_brisk_rate_is_never_slower_than_the_safe_one(slug, intercept):
    x, y = simulate(slug, 100, 2)
    rates = (
        brisk_rate(Loss.logistic, x, y, np.array([0.0, 1, -1]), intercept, True),
        safe_rate(Loss.logistic, x, intercept),
    )
    brisk, safe = (fit_descent(x, y, loss=Loss.logistic, intercept=intercept, rate=rate) for rate in rates)
    assert len(brisk.steps) <= len(safe.steps)
