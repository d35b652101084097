"""The hard cases of least squares, LDA, QDA, logistic regression and EM."""

import numpy as np
import pytest

from engine.methods.discriminant import fit_lda, fit_qda
from engine.methods.least_squares import fit_least_squares
from engine.methods.logistic import fit_logistic
from engine.methods.mixture import Mixture, fit_mixture
from engine.run import Outcome
from tests.engine.hard_cases import assert_expected, cases, load


def each(*methods):
    chosen = [case for method in methods for case in cases(method)]
    return pytest.mark.parametrize("case", chosen, ids=lambda case: case["id"])


def assert_all(case, got, ignoring=()):
    """Every expected value is compared, so that a key cannot be passed over unnoticed."""
    for key in case["expected"].keys() - set(ignoring):
        value = got[key]
        assert_expected(case, key, value[: len(case["expected"][key])] if key.endswith("trace") else value)


@each("indicator")
def test_least_squares(case):
    x, y = load(case)
    run = fit_least_squares(x, y)
    assert run.outcome == case["outcome"]
    if run.outcome is Outcome.singular:
        assert run.model is None
        return
    model = run.model
    assert_all(case, {"coef": model.coef, "fitted": model.scores(x), "predicted": model.predict(x) + 1})


@each("lda", "qda")
def test_discriminants(case):
    x, y = load(case)
    pooled = case["method"] == "lda"
    run = (fit_lda if pooled else fit_qda)(x, y)
    assert run.outcome == case["outcome"]
    got = {"means": run.means, "singular_classes": np.add(run.singular_classes, 1)}
    if run.outcome is Outcome.converged:
        got["cov_unbiased"] = run.model.covariances[0] if pooled else run.model.covariances
        got["posterior_unbiased"] = run.model.posterior(x)
    assert_all(case, got, ignoring=["rank", "cov_mle", "posterior_mle"])


@each("logistic")
def test_logistic(case):
    x, y = load(case)
    run = fit_logistic(x, y, **case["options"])
    assert run.outcome == case["outcome"]
    if run.outcome in (Outcome.singular, Outcome.too_few_points):
        assert run.model is None
        return
    plain = fit_logistic(x, y, start=case["options"]["start"], step_halving=False)
    posterior = run.model.posterior(x)
    got = {
        "coef": run.model.coef,
        "prob": posterior,
        "loglik": run.model.log_likelihood(x, y),
        "loglik_supremum": run.log_likelihoods[-1],
        "rows_on_line": np.flatnonzero(posterior.max(axis=1) < 1 - 1e-6),
        "halvings_trace": run.halvings,
        "halving_loglik_trace": run.log_likelihoods,
        "plain_loglik_trace": plain.log_likelihoods,
        "plain_first_drop_step": np.argmax(np.diff(plain.log_likelihoods, prepend=-np.inf) < 0),
        "plain_diverges": plain.outcome is Outcome.diverged,
    }
    assert_all(case, got)
    assert plain.outcome is (Outcome.diverged if case["expected"].get("plain_diverges") else run.outcome)


@each("em")
def test_mixtures(case):
    x, _ = load(case)
    start = case["options"]["start"]
    run = fit_mixture(x, case["options"]["k"], start=Mixture(start["weights"], start["means"], start["covs"]))
    assert run.outcome == case["outcome"]
    assert run.identical_start == case["id"].endswith("identical_start")
    got = {"component": run.collapsed_component, "loglik_trace": run.log_likelihoods}
    if model := run.model:
        got |= {"weights": model.weights, "means": model.means, "covs": model.covariances}
        got["loglik"] = model.log_likelihood(x)
    assert_all(case, got)
