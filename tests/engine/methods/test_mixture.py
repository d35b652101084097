import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.mixture import GaussianMixture

from engine.analysis.mixture import bound_along, distinct_optima, lower_bound, share_out
from engine.methods.mixture import Mixture, fit_mixture, starting_mixture
from engine.run import Outcome
from tests.engine.fit_samples import blobs


def test_one_step_by_hand():
    x = np.array([0.0, 1, 3, 4])
    start = Mixture(weights=[1, 3], means=[[0], [4]], covariances=[[[4]], [[1]]])
    first, second = 0.25 * norm(0, 2).pdf(x), 0.75 * norm(4, 1).pdf(x)
    gamma = first / (first + second)
    mean = gamma @ x / gamma.sum()
    assert_allclose(start.weighted_densities(x[:, None]), np.c_[first, second])
    assert_allclose(start.responsibilities(x[:, None])[:, 0], gamma)
    assert start.predict(x[:, None]).tolist() == [0, 0, 1, 1]

    run = fit_mixture(x[:, None], 2, start=start, max_steps=1)
    assert run.outcome is Outcome.step_limit
    assert run.log_likelihoods[0] == pytest.approx(np.log(first + second).sum())
    got = run.model.weights[0], run.model.means[0, 0], run.model.covariances[0, 0, 0]
    assert_allclose(got, [gamma.mean(), mean, gamma @ (x - mean) ** 2 / gamma.sum()])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("n", "p", "squeeze"), [(200, 1, 1), (20_000, 2, 1), (200, 2, 1e-4), (400, 8, 1)])
def test_agrees_with_scikit_learn(n, p, squeeze):
    x, y = blobs(n, 3, p, apart=3)
    x[y == 0] = x[0] + squeeze * (x[y == 0] - x[0])
    start = starting_mixture(x, 3, means=x[:3])
    run = fit_mixture(x, 3, start=start, max_steps=15, tolerance=0)
    oracle = GaussianMixture(3, reg_covar=0, tol=0, max_iter=15, init_params="random")
    oracle.set_params(weights_init=start.weights, means_init=start.means)
    oracle.set_params(precisions_init=np.linalg.inv(start.covariances)).fit(x)
    assert len(run.steps) == 16
    assert_allclose(run.model.weights, oracle.weights_, rtol=1e-7)
    assert_allclose(run.model.means, oracle.means_, rtol=1e-7)
    assert_allclose(run.model.covariances, oracle.covariances_, rtol=1e-6)
    assert run.log_likelihoods[-1] == pytest.approx(oracle.score(x) * n)


def test_identical_components_never_part():
    x, _ = blobs(90, 3, apart=4)
    start = Mixture([1, 2, 3], x[[0, 1, 0]], [np.eye(2)] * 3)
    run = fit_mixture(x, 3, start=start, max_steps=300, tolerance=0)
    assert run.identical_start
    assert (run.model.means[0] == run.model.means[2]).all()
    assert run.model.weights[2] == pytest.approx(3 * run.model.weights[0])
    assert run.model.log_likelihood(x) == pytest.approx(run.log_likelihoods[-1])


def test_a_nearly_weightless_component_is_given_time_to_grow():
    x = np.random.RandomState(0).randn(60, 1) + np.repeat([[0], [8]], 30, axis=0)
    start = Mixture([1, 1e-20], [x.mean(axis=0), [8]], [[[x.var()]], [[1]]])
    run = fit_mixture(x, 2, start=start)
    assert run.log_likelihoods[2] == pytest.approx(run.log_likelihoods[0], abs=1e-12)
    assert run.model.weights[1] > 0.01


def test_the_default_start():
    x, _ = blobs(200, 3, apart=4)
    start = starting_mixture(x, 3)
    assert len({tuple(mean) for mean in start.means} & {tuple(point) for point in x}) == 3
    assert_allclose(start.covariances, [np.cov(x.T, ddof=0)] * 3)
    assert_allclose(fit_mixture(x, 3).steps[0].means, start.means)
    assert_allclose(starting_mixture(x[::-1] * [1e-9, 1e6], 3).means, start.means * [1e-9, 1e6])
    assert_allclose(starting_mixture(np.vstack([x[5] + 0.1, x]), 3).means, start.means)
    assert not np.allclose(starting_mixture(x, 3, seed=1).means, start.means)
    assert_allclose(starting_mixture(x, 2, variances=[1, 4]).covariances, [np.eye(2), 4 * np.eye(2)])


@pytest.mark.parametrize(
    ("x", "outcome"),
    [
        (np.zeros((0, 2)), Outcome.too_few_points),
        (np.ones((20, 2)), Outcome.too_few_points),
        (np.r_[np.ones((20, 2)), [[2, 2]]], Outcome.singular),
    ],
)
def test_hopeless_data_still_gets_a_start(x, outcome):
    assert fit_mixture(x, 2, start=starting_mixture(x, 2)).outcome is outcome


def test_e_closes_the_gap_and_m_raises_the_bound():
    x, _ = blobs(80, 2, apart=3)
    run = fit_mixture(x, 2)
    old, new = run.steps[1:3]
    assert sum(lower_bound(old, old, x)) == pytest.approx(run.log_likelihoods[1])
    assert run.log_likelihoods[1] < sum(lower_bound(old, new, x)) < run.log_likelihoods[2]

    t, curve, bound = bound_along(old, new, x, [-1e6, 0, 0.9, 1, 1.1, 1e6])
    assert t.tolist() == [0, 0.9, 1, 1.1]
    assert_allclose(curve[[0, 2]], run.log_likelihoods[1:3])
    assert bound[0] == pytest.approx(curve[0])
    assert (bound[1:] < curve[1:]).all()
    assert t[bound.argmax()] == 1


def test_distinct_optima():
    x = (np.random.RandomState(0).randn(180) + np.repeat([-6, 0, 6], [80, 60, 40]))[:, None]
    starts = [
        starting_mixture(x, 2, means=[[a], [b]], variances=[1, 1]) for a, b in [(-3, 6), (-6, 3), (3, -6)]
    ]
    runs = [fit_mixture(x, 2, start=start) for start in starts]
    optima = distinct_optima([*runs, fit_mixture(x, 2, max_steps=1)])
    assert_allclose(optima, [(runs[1].log_likelihoods[-1], 2), (runs[0].log_likelihoods[-1], 1)])


@pytest.mark.parametrize(
    "change",
    [
        {"weights": [0]},
        {"means": [[0, np.nan]]},
        {"means": [0, 0]},
        {"covariances": [[[1, 2], [2, 1]]]},
        {"covariances": [[[1, 0.5], [0, 1]]]},
        {"covariances": [[[1]]]},
    ],
)
def test_bad_mixtures(change):
    with pytest.raises(ValueError, match=next(iter(change))):
        Mixture(**{"weights": [1], "means": [[0, 0]], "covariances": [np.eye(2)]} | change)


@pytest.mark.parametrize(
    "options",
    [{"k": 0}, {"k": 1.5}, {"seed": -1}, {"tolerance": -1}, {"start": Mixture([1], [[0]], [[[1]]])}],
)
def test_bad_options(options):
    with pytest.raises(ValueError, match=f"^{next(iter(options))} must"):
        fit_mixture(blobs(20, 2)[0], **{"k": 2} | options)


def test_sharing_out_many_iterates_at_once_is_each_ones_e_step():
    x = np.random.RandomState(0).normal(size=(50, 2))
    mixtures = fit_mixture(x, 3, max_steps=4).steps[:]
    gammas, examples = share_out(mixtures, x)
    for mixture, gamma, example in zip(mixtures, gammas.transpose(1, 2, 0), examples, strict=True):
        assert_allclose(gamma, mixture.responsibilities(x))
        assert gamma[example.row].max() == gamma.max(axis=1).min()
        assert_allclose(example.gamma, gamma[example.row])
        assert_allclose(example.densities, mixture.weighted_densities(x)[example.row])


@pytest.mark.parametrize(("mean", "variance", "deserted"), [(1e4, 1, True), (9, 1e-4, False)])
def test_a_collapse_says_whether_the_component_had_no_points(mean, variance, deserted):
    start = Mixture(weights=[0.5, 0.5], means=[[1], [mean]], covariances=[[[4]], [[variance]]])
    run = fit_mixture([[0], [1], [2], [9]], 2, start=start)
    assert (run.outcome, run.collapsed_component, run.deserted) == ("collapsed", 1, deserted)
