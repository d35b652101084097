"""Each fast path gives what the plain rule gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import Outcome, fit_logistic, fit_max_margin, fit_mixture, fit_perceptron, fit_soft_margin
from engine.analysis.margin import kuhn_tucker
from engine.classifier import signs
from engine.methods.mixture import Parameters, e_step, m_step
from engine.methods.perceptron import is_mistake, update
from engine.numerics.affine import one_hot
from engine.numerics.conditioning import outer_sum, sum_of_logs
from engine.numerics.two_class import signed_points
from engine.solvers.newton import Problem, full_step
from engine.solvers.small import factorise
from tests.engine import fit_samples
from tests.engine.two_class_data import blobs, in_units, small_set


def with_empty_column(x):
    """The same problem, out of reach of the shortcuts for the plane."""
    return np.column_stack([x, np.zeros(len(x))])


def test_a_three_by_three_system():
    root = np.random.RandomState(0).randn(3, 3)
    matrix = root @ root.T
    factors = factorise(matrix.tolist())
    assert_allclose(matrix @ factors.solve([1, 2, 3]), [1, 2, 3])
    assert factors.determinant == pytest.approx(np.linalg.det(matrix))
    for diagonal in [0, 1, 1], [1, -1, 1], [1, 1, 0], [1, 1, np.nan], [1, 1]:
        assert factorise(np.diag(diagonal).tolist()) is None


@pytest.mark.parametrize("n", [5, 1000, 1003])
def test_sums(n):
    random = np.random.RandomState(n)
    a, b = random.randn(2, n), random.randn(3, n)
    assert_allclose(outer_sum(a, b), a @ b.T)
    for values in random.rand(n), np.full(n, 1e35), np.full(n, 1e-35):
        assert sum_of_logs(values) == pytest.approx(np.log(values).sum(), rel=1e-13)


@pytest.mark.parametrize("k", [2, 4])
def test_newton_at_zero(k):
    x, y = fit_samples.blobs(51, k)
    problem = Problem(np.vstack([np.ones(len(x)), x.T]), one_hot(y, k))
    for quick, plain in zip(problem.at_zero(), problem.at(np.zeros((k - 1, 3))), strict=True):
        assert_allclose(quick, plain, atol=1e-12)


@pytest.mark.parametrize("k", [2, 3])
def test_newtons_direction(k):
    x, y = fit_samples.blobs(51, k)
    problem = Problem(np.vstack([np.ones(len(x)), x.T]), one_hot(y, k))
    at = problem.at(np.random.RandomState(k).randn(k - 1, 3) / 4)
    plain = full_step(at.gradient, at.hessian)
    assert_allclose(at.hessian @ plain.ravel(), -at.gradient.ravel())
    for direction in problem.direction(at), problem._guarded_direction(at, 0):
        assert_allclose(direction.step, plain)
        assert direction.gain == pytest.approx(np.vdot(at.gradient, plain))


@pytest.mark.parametrize("seed", range(5))
def test_the_last_log_likelihood_is_the_models_own(seed):
    x, y = blobs(seed, 300)
    run = fit_logistic(x, y)
    assert run.log_likelihoods[-1] == pytest.approx(run.model.log_likelihood(x, y), rel=1e-14)


@pytest.mark.parametrize("size", [1e4, 1e6, 1e50])
@pytest.mark.parametrize("k", [2, 3, 4])
def test_a_start_however_far_reaches_the_maximum(k, size):
    x, y = fit_samples.blobs(200, k)
    run = fit_logistic(x, y, start=size * np.random.RandomState(k).randn(k - 1, 3))
    assert run.outcome is Outcome.converged
    assert_allclose(run.model.coef, fit_logistic(x, y).model.coef, atol=1e-7)
    assert np.diff(run.log_likelihoods).min() > -1e-9
    assert run.scaled_down.any()
    for t in np.flatnonzero(run.scaled_down):
        assert_array_equal(run.steps[t + 1].predict(x), run.steps[t].predict(x))


@pytest.mark.parametrize("n", [7, 256, 700])
@pytest.mark.parametrize("decimals", [0, 1, 15])
def test_the_perceptron_in_the_plane(n, decimals):
    x, y = blobs(n, n, 0.4)
    x = x.round(decimals)
    quick, plain = (fit_perceptron(points, y, rate=0.1) for points in (x, with_empty_column(x)))
    assert (quick.outcome, quick.cycle) == (plain.outcome, plain.cycle)
    assert_array_equal(quick.rows, plain.rows)
    assert_array_equal(quick.coefs, plain.coefs[:, :3])


def test_the_perceptron_goes_round_the_points():
    x, y = blobs(3, 40, 0.4)
    run = fit_perceptron(x, y, max_steps=300)
    signed, w, coefs = signed_points(x, signs(y)), [0.0] * 3, []
    while len(coefs) < 300:
        for point in signed.T:
            if is_mistake(np.array(w), point):
                coefs.append(w := update(w, point.tolist(), 1.0))
    assert_array_equal(run.coefs[1:], coefs[:300])


@pytest.mark.parametrize("seed", range(10))
def test_the_margins_in_the_plane(seed):
    x, y = blobs(seed, 60, 3)
    for fit in fit_max_margin, fit_soft_margin:
        assert_allclose(fit(x, y).model.coef, fit(with_empty_column(x), y).model.coef[:3], atol=1e-9)


@pytest.mark.parametrize(
    ("seed", "units", "cost"), [(22, "tiny", 1), (246, "far apart", 0.01), (1218, "tiny", 1)]
)
def test_the_soft_margin_when_one_columns_penalty_hides_the_others(seed, units, cost):
    x, y = small_set(seed)
    x = in_units(x, units)
    run = fit_soft_margin(x, y, cost=cost)
    check = kuhn_tucker(run.model, x, y, cost)
    assert run.outcome is Outcome.converged
    assert check.dual == pytest.approx(check.primal)


@pytest.mark.parametrize("outlier", [0, 40])
@pytest.mark.parametrize("p", [1, 2, 3])
def test_em(p, outlier):
    x, _ = fit_samples.blobs(1500, 3, p)
    x[0] += outlier
    run = fit_mixture(x, 3, max_steps=4, tolerance=0)
    theta = Parameters(run.steps[0].weights, run.steps[0].means, run.steps[0].covariances)
    for model, traced in zip(run.steps, run.log_likelihoods, strict=True):
        gamma, log_likelihood = e_step(x.T, theta)
        assert traced == pytest.approx(log_likelihood, rel=1e-10)
        assert_allclose(model.covariances, theta.covariances, rtol=1e-8)
        theta = m_step(x.T, gamma)
