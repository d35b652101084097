import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LogisticRegression

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.logistic import (
    along_direction,
    correct_digits,
    newton_direction,
    newton_step,
    standard_errors,
)
from engine.methods import logistic
from engine.methods.logistic import Logistic, fit_logistic
from engine.methods.losses import Loss
from engine.run import Outcome
from tests.engine.fit_samples import blobs

# A 2×2 table: the odds of class 0 are 1:2 at x = 0 and 3:1 at x = 1.
X, Y = [[0]] * 3 + [[1]] * 4, [0, 1, 1, 0, 0, 0, 1]


def test_a_two_by_two_table_by_hand():
    run = fit_logistic(X, Y)
    assert_allclose(run.model.coef, [[np.log(1 / 2), np.log(6)]])
    assert_allclose(standard_errors(run.model, X, Y), np.sqrt([[1 + 1 / 2, 1 + 1 / 2 + 1 / 3 + 1]]))
    assert_allclose(run.norms[[0, 1, -1]], [0, 5 / 3, np.log(6)])


def test_the_first_step_by_hand():
    step = newton_step(Logistic([0, 0]), X, Y)
    assert_allclose(step.gradient, [[0.5, 1]])
    assert_allclose(step.hessian, [[-1.75, -1], [-1, -1]])
    assert_allclose(newton_direction(Logistic([0, 0]), X, Y), [[-2 / 3, 5 / 3]])
    assert_allclose(step.expected_counts, [3.5, 3.5])


@pytest.mark.parametrize(("n", "k", "p"), [(200, 2, 2), (20_000, 3, 2), (600, 5, 4)])
def test_agrees_with_scikit_learn_without_the_linear_program(n, k, p, monkeypatch):
    monkeypatch.setattr(logistic, "separation", lambda *_: pytest.fail("the slow path was taken"))
    x, y = blobs(n, k, p, apart=0.7)
    run = fit_logistic(x, y)
    oracle = LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12).fit(x, y)
    assert run.outcome is Outcome.converged
    assert_allclose(run.model.posterior(x), oracle.predict_proba(x), atol=1e-8)


def test_each_iterate_is_the_reported_newton_step():
    x, y = blobs(80, 3)
    run = fit_logistic(x, y, start=[0.5, 1, -1, 0, 1, 1])
    assert run.steps[0].coef.tolist() == [[0.5, 1, -1], [0, 1, 1]]
    assert run.halvings.any()
    for t, halvings in enumerate(run.halvings):
        step, direction = newton_step(run.steps[t], x, y), newton_direction(run.steps[t], x, y)
        assert_allclose(step.hessian @ direction.ravel(), -step.gradient.ravel(), atol=1e-9)
        assert_allclose(run.steps[t + 1].coef, run.steps[t].coef + direction / 2**halvings, atol=1e-9)
        assert run.steps[t].log_likelihood(x, y) == pytest.approx(run.log_likelihoods[t])


def test_the_parabola_touches_the_curve_and_peaks_at_the_full_step():
    x, y = blobs(9000, 3)
    model = fit_logistic(x, y).steps[1]
    direction = newton_direction(model, x, y)
    t = np.array([0, 1e-3, 0.9, 1, 1.1])
    curve, parabola = along_direction(model, direction, x, y, t)
    assert_allclose(curve, [Logistic(model.coef + s * direction).log_likelihood(x, y) for s in t])
    assert_allclose(parabola[:2], curve[:2], rtol=1e-9)
    assert parabola[3] > parabola[2] == pytest.approx(parabola[4])


def test_a_singular_hessian_has_no_direction_or_errors():
    saturated = Logistic([5000, 0])
    assert newton_direction(saturated, X, Y) is None
    assert standard_errors(saturated, X, Y) is None


def test_correct_digits_double():
    digits = correct_digits(fit_logistic(*blobs(200, 2)))
    assert (digits[0], digits[-1]) == (0, 16)
    assert digits[-2] > 1.8 * digits[-3] > 3


def test_the_norm_runs_away_on_separated_data():
    run = fit_logistic([[0], [1], [2], [3]], [0, 0, 1, 1])
    assert run.outcome is Outcome.separable
    assert (np.diff(run.norms) > 0).all()
    assert run.norms[-1] > 30


@pytest.mark.parametrize("gap", [1e-3, 1e-6, 1e-8])
def test_a_thin_gap_is_told_from_a_thin_overlap(gap):
    for shift, outcome in (gap, Outcome.separable), (0, Outcome.quasi_separable), (-gap, Outcome.converged):
        x = [[0, 0], [4, 4], [1, 3], [-1, 2], [2, 2 - shift], [3, 1], [1, -2], [5, 2]]
        run = fit_logistic(x, [0] * 4 + [1] * 4)
        assert run.outcome is outcome
        assert shift <= 0 or run.log_likelihoods[-1] > -1e-7


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9])
def test_an_outlier_on_its_own_side_changes_nothing(far):
    x, y = blobs(40, 2)
    coef = fit_logistic(x, y).model.coef
    run = fit_logistic(np.vstack([far * coef[:, 1:], x]), np.r_[0, y])
    assert run.outcome is Outcome.converged
    assert_allclose(run.model.coef, coef, rtol=1e-4)


@pytest.mark.parametrize("size", [10, 100])
def test_halving_recovers_from_a_start_that_saturates_every_probability(size):
    x, y = blobs(40, 3)
    run = fit_logistic(x, y, start=size * np.array([[9, 1, -2], [-3, 4, 1]]))
    assert run.outcome is Outcome.converged
    assert_allclose(run.model.coef, fit_logistic(x, y).model.coef, atol=1e-7)


def test_halving_does_not_cross_a_ridge_back_and_forth():
    """Far out, both sides of the ridge are straight, and a step can land as high as it left."""
    x, y = [[0], [0], [1], [2]], [0, 1, 1, 1]
    for intercept in range(50, 2000, 50):
        run = fit_logistic(x, y, start=[intercept, -3000])
        assert run.outcome is Outcome.quasi_separable
        assert run.log_likelihoods[-1] == pytest.approx(-2 * np.log(2))


def test_a_saturated_class_does_not_stall_the_others():
    x = [
        [131.26214389299645, 88.40186156081637],
        [-0.38249535685723335, 0.52431686320183],
        [-1.2181476443802632, 0.024239105003872413],
        [-0.8643236304890908, -1.091013081747009],
        [0.3275409927769947, 0.2757901012996506],
        [-0.5129241899515989, -0.1095232564053325],
    ]
    run = fit_logistic(x, [2, 1, 3, 0, 2, 0])
    assert run.outcome is Outcome.separable
    assert run.log_likelihoods[-1] > -1e-6


@pytest.mark.parametrize("steps", [0, 2])
def test_step_limit(steps):
    run = fit_logistic(X, Y, max_steps=steps)
    assert (run.outcome, len(run.steps), len(run.halvings)) == (Outcome.step_limit, steps + 1, steps)


@pytest.mark.parametrize(
    "options",
    [
        {"start": [0, 0, 0]},
        {"start": [0, np.inf]},
        {"start": [0, 1e99]},
        {"max_steps": -1},
        {"max_steps": 1.5},
    ],
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        fit_logistic(X, Y, **options)


def test_best_scale():
    def best_scale_log_likelihood(values, y):
        return -best_scale_risk(Loss.logistic, [0, 1], np.reshape(values, (-1, 1)), y)

    x, y = blobs(50, 2, p=1, apart=2)
    margins = np.where(y == 0, 1, -1) * (values := x[:, 0] - x.mean())
    values, margins = values * np.sign(margins.sum()), margins * np.sign(margins.sum())
    oracle = -minimize_scalar(lambda s: np.logaddexp(0, -s * margins).sum()).fun
    for unit in 1e-9, 1, 1e9:
        assert best_scale_log_likelihood(unit * values, y) == pytest.approx(oracle)
    assert best_scale_log_likelihood(-values, y) == pytest.approx(-50 * np.log(2))
    assert best_scale_log_likelihood([2, -1], [0, 1]) == 0
    assert best_scale_log_likelihood([2, 0, -1], [0, 0, 1]) == pytest.approx(-np.log(2))


@pytest.mark.parametrize("seed", range(5))
def test_the_last_log_likelihood_is_the_models_own(seed):
    x, y = blobs(300, 2, seed=seed)
    run = fit_logistic(x, y)
    assert run.log_likelihoods[-1] == pytest.approx(run.model.log_likelihood(x, y), rel=1e-14)


@pytest.mark.parametrize("size", [1e4, 1e6, 1e50])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_a_start_however_far_reaches_the_maximum(k, size):
    x, y = blobs(200, k)
    run = fit_logistic(x, y, start=size * np.random.RandomState(k).randn(k - 1, 3))
    assert run.outcome is Outcome.converged
    assert_allclose(run.model.coef, fit_logistic(x, y).model.coef, atol=1e-7)
    assert np.diff(run.log_likelihoods).min() > -1e-9
    assert run.scaled_down.any()
    for t in np.flatnonzero(run.scaled_down):
        assert_array_equal(run.steps[t + 1].predict(x), run.steps[t].predict(x))
