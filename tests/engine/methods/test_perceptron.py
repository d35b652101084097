from fractions import Fraction
from itertools import cycle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Perceptron

from engine.analysis.perceptron import fan_of_starts, mistake_trace, novikoff_bound
from engine.classifier import signs
from engine.methods.perceptron import fit_perceptron, is_mistake
from engine.numerics.two_class import signed_points
from engine.simulate import simulate
from tests.engine.hard_cases import assert_expected, cases, load
from tests.engine.two_class_data import XOR, blobs, signed_rows, small_set

PAIR = np.array([[3.0, 4], [0, 0]]), np.array([0, 1])


@pytest.mark.parametrize("case", cases("perceptron"), ids=lambda case: case["id"])
def test_hard_case(case):
    options, batch = case["options"], case["options"]["mode"] == "batch"
    run = fit_perceptron(
        *load(case),
        start=options["start"],
        rate=options["rate"],
        batch=batch,
        max_steps=options["max_updates"],
    )
    assert run.outcome == case["outcome"]

    def passes(first, last):
        return last - first if batch else (last > first) + (np.diff(run.rows[first:last]) <= 0).sum()

    updates = len(run.coefs) - 1
    got = {"first_iterates": run.coefs[:6], "coef": run.model.coef, "updates": updates}
    got["passes_with_updates"] = passes(0, updates)
    if run.cycle:
        first, period = run.cycle
        got["cycle_starts_after_passes"], got["period_passes"] = (
            passes(0, first),
            passes(first, first + period),
        )
        got["period_updates"], got["coef_on_cycle"] = period, run.coefs[first]
    for key in case["expected"]:
        assert_expected(case, key, got[key])


def test_worked_by_hand():
    run = fit_perceptron(*PAIR, rate=0.5)
    assert run.coefs.tolist() == [[0, 0, 0], [0.5, 1.5, 2], [0, 1.5, 2], [-0.5, 1.5, 2]]
    assert run.rows.tolist() == [0, 1, 1]
    counts, criterion = mistake_trace(run.coefs, *PAIR)
    assert (counts.tolist(), criterion.tolist()) == ([2, 1, 1, 0], [0, 0.5, 0, 0])


def test_novikoff_by_hand():
    # The widest band is f = −1 + 0.24x₁ + 0.32x₂, and R² = 26.
    assert_allclose(novikoff_bound(*PAIR), [26**0.5, 1.16**0.5, 26 * 1.16])
    assert novikoff_bound(*PAIR, batch=True).bound == pytest.approx(2 * 26 * 1.16)
    assert novikoff_bound(*PAIR, start=[0, 0, 2], rate=2).bound == pytest.approx(
        (26**2 + 6.24**2 + 7.32**2) / 26
    )
    assert novikoff_bound(*XOR) is None


def test_a_budget_that_just_suffices_converges():
    assert [fit_perceptron(*PAIR, max_steps=budget).outcome for budget in (0, 2, 3)] == [
        "step_limit",
        "step_limit",
        "converged",
    ]


def test_default_budgets():
    run = fit_perceptron(*blobs(0))
    assert (run.outcome, len(run.rows), run.separable) == ("not_separable", 2000, False)
    slow = next(case for case in cases("perceptron") if case["file"] == "perceptron_slow.csv")
    assert fit_perceptron(*load(slow)).outcome == "converged"


@pytest.mark.parametrize(("n", "distance"), [(50, 1), (3000, 2), (3000, 3.5)])
def test_matches_scikit_learn_pass_for_pass(n, distance):
    x, y = blobs(1, n, distance)
    run = fit_perceptron(x, y, rate=0.3)
    pass_ends = [*(np.flatnonzero(np.diff(run.rows) <= 0) + 1)][:3] or [len(run.rows)]
    oracle = Perceptron(eta0=0.3, shuffle=False, max_iter=len(pass_ends), tol=None).fit(x, 1 - 2 * y)
    assert_allclose(run.coefs[pass_ends[-1]], [*oracle.intercept_, *oracle.coef_[0]], atol=1e-9)


def test_shuffling_happens_once_and_rows_refer_to_the_data():
    x, y = blobs(2)
    order = np.random.RandomState(5).permutation(len(x))
    run, plain = fit_perceptron(x, y, shuffle_seed=5), fit_perceptron(x[order], y[order])
    assert_array_equal(run.coefs, plain.coefs)
    assert_allclose(np.diff(run.coefs, axis=0), signed_rows(x, y)[run.rows], atol=1e-12)


@pytest.mark.parametrize("seed", [seed for seed in range(40) if seed % 4])
def test_decimals_follow_exact_arithmetic_through_ties(seed):
    grid, y = small_set(seed)
    run = fit_perceptron(grid * 0.1, y, rate=0.1, max_steps=60)
    exact = signed_rows(grid, y).astype(int) * np.array([1] + [Fraction(1, 10)] * grid.shape[1])
    w, last = exact[0] * 0, -1
    for coef, row in zip(run.coefs, run.rows, strict=False):
        wrong = exact @ w <= 0
        assert_array_equal(is_mistake(np.asarray(coef), signed_points(grid * 0.1, signs(y))), wrong)
        assert row == min(np.flatnonzero(wrong), key=lambda i, last=last: (i - last - 1) % len(y))
        w, last = w + exact[row] * Fraction(1, 10), row


@pytest.mark.parametrize("batch", [False, True])
@pytest.mark.parametrize("seed", range(60))
def test_stops_within_novikoffs_bound_or_really_cycles(seed, batch):
    x, y = small_set(seed)
    options = {"batch": batch, "rate": 0.5, "start": np.arange(x.shape[1] + 1) * (seed % 2)}
    run, bound = fit_perceptron(x, y, **options), novikoff_bound(x, y, **options)
    if bound:
        assert run.outcome == "converged"
        assert len(run.steps) - 1 <= bound.bound
        assert_array_equal(run.model.predict(x), y)
    elif run.outcome == "cycle":
        first, period = run.cycle
        again = fit_perceptron(x, y, **options | {"start": run.model.coef})
        assert again.cycle == (0, period)
        assert_allclose(again.coefs, run.coefs[first:], atol=1e-9)
    else:
        assert run.outcome == "not_separable"


@pytest.mark.parametrize("seed", range(12))
def test_rate_rotation_and_class_names_leave_the_path_alone(seed):
    x, y = small_set(seed)
    turn = np.linalg.qr(np.random.RandomState(seed).randn(x.shape[1], x.shape[1]))[0]
    run, moved = fit_perceptron(x, y, max_steps=40), fit_perceptron(x @ turn, 1 - y, rate=0.3, max_steps=40)
    assert_array_equal(moved.rows, run.rows)
    assert_allclose(moved.coefs[:, 1:], -0.3 * run.coefs[:, 1:] @ turn, atol=1e-9)


def test_starts_pass_through_the_centre_in_different_directions():
    x, _ = simulate("gap", 30, 1)
    starts = fan_of_starts(x, 4)
    assert starts @ [1, *x.mean(axis=0)] == pytest.approx(0)
    assert (starts[:-1, 1:] * starts[1:, 1:]).sum(axis=1) == pytest.approx(0)


@pytest.mark.parametrize(("n", "distance"), [(7, 0.4), (40, 0.4), (700, 2.5)])
def test_the_block_scan_finds_what_going_round_the_points_would(n, distance):
    x, y = blobs(n, n, distance)
    run = fit_perceptron(x, y, max_steps=100)
    w, rows, points = np.zeros(3), [], signed_rows(x, y)
    for row in cycle(range(n)):
        if len(rows) == len(run.rows) > 0:
            break
        if points[row] @ w <= 0:
            w = w + points[row]
            rows.append(row)
    assert run.rows.tolist() == rows
    assert_allclose(run.model.coef, w, atol=1e-12)


def test_a_run_ends_after_its_passes():
    x, y = blobs(0, 200)
    whole, cut = (fit_perceptron(x, y, max_steps=500, max_passes=most) for most in (None, 3))
    assert len(cut.rows) == np.flatnonzero(np.diff(whole.rows) <= 0)[2] + 1
    assert_array_equal(cut.coefs, whole.coefs[: len(cut.coefs)])
    assert cut.outcome == "not_separable"
    assert fit_perceptron(*PAIR, max_steps=9, max_passes=2).outcome == "converged"
