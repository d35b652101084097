"""What holds on any data for least squares, the discriminants, logistic regression and EM."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from engine.analysis.logistic import newton_step
from engine.methods.discriminant import fit_lda, fit_qda
from engine.methods.least_squares import fit_least_squares
from engine.methods.logistic import fit_logistic
from engine.methods.mixture import Mixture, fit_mixture
from engine.run import Outcome
from engine.solvers.separation import separation
from tests.engine.fit_samples import blobs, clicks

CLASSIFIERS = [fit_least_squares, fit_lda, fit_qda, fit_logistic]
EVERY_FIT = [*CLASSIFIERS, pytest.param(lambda x, _: fit_mixture(x, 2), id="fit_mixture")]
SEEDS = range(150)


def rotation(p):
    return np.linalg.qr(np.random.RandomState(p).randn(p, p))[0]


# Each gives the matrix A and the shift b of x → xA + b.
CHANGES = {
    "decimals": lambda p: (0.1 * np.eye(p), 0.7),
    "timestamps": lambda p: (60 * np.eye(p), 1.7e9),
    "tiny units": lambda p: (1e-9 * np.eye(p), 0),
    "huge units": lambda p: (1e50 * np.eye(p), 0),
    "mixed scales": lambda p: (np.diag([1e8, 1e-8, 1][:p]), 0),
    "rotation": lambda p: (3 * rotation(p), 5),
}


def shares(model, x):
    return model.posterior(x) if hasattr(model, "posterior") else model.scores(x)


@pytest.mark.parametrize("fit", CLASSIFIERS)
@pytest.mark.parametrize("change", CHANGES)
def test_classifiers_ignore_units_row_order_and_class_names(fit, change):
    for seed in SEEDS[:50]:
        x, y = clicks(seed)
        matrix, shift = CHANGES[change](x.shape[1])
        moved, random = x @ matrix + shift, np.random.RandomState(seed)
        order, names = random.permutation(len(x)), random.permutation(y.max() + 1)
        before, after = fit(x, y), fit(moved[order], names[y][order])
        assert after.outcome is before.outcome, seed
        if before.model:
            expected = shares(before.model, x)
            assert_allclose(expected.sum(axis=1), 1)
            assert_allclose(shares(after.model, moved)[:, names], expected, atol=1e-5, err_msg=str(seed))


@pytest.mark.parametrize("change", CHANGES)
def test_em_ignores_units_and_row_order(change):
    for seed in SEEDS[:40]:
        x, _ = clicks(seed)
        before = fit_mixture(x, 2, max_steps=50)
        if not before.steps:
            continue
        matrix, shift = CHANGES[change](x.shape[1])
        moved, first = x @ matrix + shift, before.steps[0]
        start = Mixture(first.weights, first.means @ matrix + shift, matrix.T @ first.covariances @ matrix)
        after = fit_mixture(moved[::-1], 2, start=start, max_steps=50)
        assert after.outcome is before.outcome, seed
        # Coarser values run out of digits, and so show a collapse, a step sooner.
        last = min(len(before.steps), len(after.steps)) - 1
        expected = before.steps[last].responsibilities(x)
        assert_allclose(after.steps[last].responsibilities(moved), expected, atol=1e-4)


def test_em_never_falls():
    for seed in SEEDS:
        x, _ = clicks(seed)
        run = fit_mixture(x, 1 + seed % 3, seed=seed)
        assert (np.diff(run.log_likelihoods) > -1e-9).all(), seed
        assert (run.collapsed_component is not None) == (run.outcome is Outcome.collapsed)
        if run.model:
            assert_allclose(run.model.responsibilities(x).sum(axis=1), 1)
            assert run.model.log_likelihood(x) == pytest.approx(run.log_likelihoods[-1], abs=1e-2)


def separation_oracle(x, y):
    """Counts the margins that can be made positive while none is negative, in one plain program."""
    units = np.eye(y.max() + 1)
    rows = [
        np.kron(units[c] - rival, np.r_[1, point]) for point, c in zip(x, y, strict=True) for rival in units
    ]
    margins = np.array([row for row in rows if row.any()])
    m, free = margins.shape
    bounds = [(None, None)] * free + [(0, 1)] * m
    best = linprog(np.r_[np.zeros(free), -np.ones(m)], np.c_[-margins, np.eye(m)], np.zeros(m), bounds=bounds)
    return {0: Outcome.not_separable, m: Outcome.separable}.get(round(-best.fun), Outcome.quasi_separable)


def test_newton_never_falls_and_ends_as_the_data_dictates():
    seen = set()
    for seed in SEEDS:
        x, y = clicks(seed)
        if not (from_zero := fit_logistic(x, y)).steps:
            continue
        seen.add(verdict := separation_oracle(x, y))
        assert separation(x, y, y.max() + 1) is verdict, seed
        start = 3 * np.random.RandomState(seed).randn(*from_zero.model.coef.shape)
        for run in from_zero, fit_logistic(x, y, start=start):
            assert run.outcome is (Outcome.converged if verdict is Outcome.not_separable else verdict), seed
            assert (np.diff(run.log_likelihoods) > -1e-10).all(), seed
            assert run.log_likelihoods[-1] == pytest.approx(from_zero.log_likelihoods[-1], abs=1e-6)
            if run.outcome is Outcome.converged:
                assert_allclose(newton_step(run.model, x, y).gradient, 0, atol=1e-8)
    assert len(seen) == 3


@pytest.mark.parametrize("fit", [fit_least_squares, fit_lda, fit_logistic])
@pytest.mark.parametrize("change", CHANGES)
def test_rounding_draws_no_boundary_on_xor(fit, change):
    matrix, shift = CHANGES[change](2)
    x = np.array([[0.1, 0.2], [0.7, 1.1], [0.1, 1.1], [0.7, 0.2]]) @ matrix + shift
    assert not np.diff(fit(x, [0, 0, 1, 1]).model.scores(x)).any()


@pytest.mark.parametrize("fit", EVERY_FIT)
@pytest.mark.parametrize("p", [1, 2])
def test_input_is_left_alone(fit, p):
    x, y = blobs(30, 2, p)
    x.flags.writeable = y.flags.writeable = False
    assert fit(x, y).model is not None


@pytest.mark.parametrize("fit", EVERY_FIT)
def test_no_points_are_too_few(fit):
    run = fit(np.zeros((0, 2)), np.zeros(0, dtype=int))
    assert (run.outcome, run.model) == (Outcome.too_few_points, None)


@pytest.mark.parametrize("fit", EVERY_FIT)
def test_values_too_small_to_square_count_as_no_spread(fit):
    x, y = blobs(30, 2)
    assert fit(x * 1e-160, y).outcome is Outcome.singular


@pytest.mark.parametrize("fit", EVERY_FIT)
@pytest.mark.parametrize("x", [[[0], [np.nan]], [[0], [np.inf]], [[0], [-1e200]], [0, 1], [["a"], ["b"]]])
def test_bad_points_are_refused(fit, x):
    with pytest.raises(ValueError, match=r"^x "):
        fit(x, [0, 1])


@pytest.mark.parametrize("fit", EVERY_FIT)
def test_models_refuse_the_wrong_number_of_columns(fit):
    with pytest.raises(ValueError, match="columns"):
        fit(*blobs(30, 2)).model.predict([[1, 2, 3]])
