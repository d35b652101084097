import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

from engine.analysis.best_scale import squared_error_at_best_scale
from engine.analysis.least_squares import masked_classes
from engine.methods.least_squares import fit_least_squares
from tests.engine.fit_samples import blobs
from tests.engine.hard_cases import cases, load


def test_by_hand():
    x, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
    model = fit_least_squares(x, y).model
    assert_allclose(model.coef, [[1.1, -0.4], [-0.1, 0.4]])
    assert model.squared_error(x, y) == pytest.approx(0.4)
    assert model.predict([[1.4], [1.6]]).tolist() == [0, 1]


@pytest.mark.parametrize(("k", "p"), [(2, 1), (3, 2), (12, 7)])
def test_agrees_with_scikit_learn(k, p):
    x, y = blobs(20_000, k, p)
    oracle = LinearRegression().fit(x, np.eye(k)[y])
    assert_allclose(fit_least_squares(x, y).model.coef, np.c_[oracle.intercept_, oracle.coef_], atol=1e-12)


def test_thin_data_is_not_flat():
    x, y = blobs(50, 2)
    thin = np.c_[x[:, 0], x[:, 0] + 1e-9 * x[:, 1]]
    expected = fit_least_squares(x, y).model.scores(x)
    assert_allclose(fit_least_squares(thin, y).model.scores(thin), expected, atol=1e-5)


def test_masking_names_the_middle_class():
    x, y = load(next(case for case in cases("indicator") if case["id"].startswith("masking")))
    assert masked_classes(fit_least_squares(x, y).model, x, y) == [1]


def test_a_class_that_lda_loses_too_is_not_masked():
    x = np.random.RandomState(0).randn(210, 2)
    y = np.repeat([0, 1, 2], [100, 100, 10])
    model = fit_least_squares(x, y).model
    assert 2 not in model.predict(x)
    assert masked_classes(model, x, y) == []


def test_the_squared_error_is_the_least_over_all_scales():
    values, y = np.array([2.0, 0.5, -1, 0.3]), np.array([0, 0, 1, 1])
    by_scale = 2 * (((y == 0) - 0.5 - np.linspace(-1, 1, 20_001)[:, None] * values) ** 2).sum(axis=1)
    assert squared_error_at_best_scale(values, y) == pytest.approx(by_scale.min())
    assert squared_error_at_best_scale(0 * values, y) == 2
