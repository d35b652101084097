import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from engine.analysis.discriminant import axis_of_means
from engine.methods.discriminant import Gaussians, fit_lda, fit_qda
from engine.run import Outcome
from tests.engine.fit_samples import blobs

X, Y = [[0], [2], [4], [8]], [0, 0, 1, 1]  # means 1 and 6, variances 2 and 8, pooled 5


def test_lda_by_hand():
    model = fit_lda(X, Y, priors=[1, 3]).model
    coef = np.array([[-0.1 + np.log(0.25), 0.2], [-3.6 + np.log(0.75), 1.2]])
    assert_allclose(model.coef, coef)
    assert_allclose(model.discriminants([[2]]), [coef @ [1, 2]])
    assert_allclose(model.posterior([[3.5]]), [[0.25, 0.75]])


def test_qda_by_hand():
    model = fit_qda(X, Y).model
    assert model.coef is None
    assert_allclose(model.discriminants([[2]]), [np.log(0.5) - np.log([2, 8]) / 2 - [1 / 4, 1]])


def test_qda_has_no_coef_even_with_equal_covariances():
    assert fit_qda([[0], [2], [4], [6]], Y).model.coef is None


@pytest.mark.parametrize(("k", "p"), [(2, 1), (3, 2), (5, 6)])
def test_agrees_with_scikit_learn(k, p):
    """scikit-learn divides by N and nₖ, so our covariances are rescaled to match."""
    x, y = blobs(300, k, p)
    counts = np.bincount(y)[:, None, None]
    for fit, oracle, shrink in [
        (fit_lda, LinearDiscriminantAnalysis(solver="lsqr"), 1 - k / len(x)),
        (fit_qda, QuadraticDiscriminantAnalysis(), 1 - 1 / counts),
    ]:
        model = fit(x, y).model
        rescaled = Gaussians(model.priors, model.means, model.covariances * shrink, model.quadratic)
        assert_allclose(rescaled.posterior(x), oracle.fit(x, y).predict_proba(x), atol=1e-10)


@pytest.mark.parametrize("fit", [fit_lda, fit_qda])
def test_densities_scores_and_discriminants_tell_one_story(fit):
    x, y = blobs(60, 3)
    model = fit(x, y).model
    pairs = zip(model.means, model.covariances, strict=True)
    densities = np.column_stack([multivariate_normal(*pair).pdf(x) for pair in pairs])
    assert_allclose(np.exp(model.log_densities(x)), densities)
    for values in model.scores(x), model.discriminants(x):
        assert_allclose(np.diff(values), np.diff(np.log(densities * model.priors)), atol=1e-10)


def test_known_parameters_give_the_bayes_line_of_the_course_example():
    model = Gaussians(np.ones(2) / 2, np.array([[-1, 3], [1, -5]]), np.array([[[3, 2], [2, 3]]] * 2), False)
    line = model.coef[0] - model.coef[1]
    assert_allclose(-line[:2] / line[2], [-1, 11 / 14])


def test_a_failed_run_still_describes_the_classes():
    run = fit_qda([[0, 0], [2, 0], [0, 2], [5, 5]], [0, 0, 0, 1])
    assert (run.outcome, run.model, run.singular_classes) == (Outcome.too_few_points, None, (1,))
    assert run.counts.tolist() == [3, 1]
    assert_allclose(run.means, [[2 / 3, 2 / 3], [5, 5]])
    assert_allclose(run.class_covariances, [np.array([[4, -2], [-2, 4]]) / 3, np.zeros((2, 2))])


@pytest.mark.parametrize("priors", [[1], [1, 0], [2, -1], [1, np.nan], [[1, 1]], "ab"])
def test_bad_priors(priors):
    with pytest.raises(ValueError, match="priors"):
        fit_lda(X, Y, priors=priors)


def test_the_cut_runs_through_the_furthest_means():
    ends = axis_of_means(np.array([[0.0, 0], [1, 1], [10, 10]]), np.arange(3))
    assert ends.tolist() == [[-6, -6], [16, 16]]
