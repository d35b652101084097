import numpy as np
import pytest

from engine import lines
from engine.descent import fit_descent, safe_rate
from engine.discriminant import fit_lda
from engine.geometry import Box
from engine.losses import Loss
from engine.simulate import SIMULATORS, simulate
from engine.step_size import brisk_rate


def test_a_line_is_scored_with_its_best_pair_of_classes():
    values = np.array([1, 1, 1, -1, -1, -1])
    assert lines.split_errors(values, np.array([1, 1, 0, 0, 0, 0])) == 1
    assert lines.split_errors(values, np.array([0, 0, 2, 1, 1, 2])) == 2
    assert lines.split_errors(values, np.zeros(6, dtype=int)) == 3


def test_the_squared_error_is_the_least_over_all_scales():
    values, y = np.array([2.0, 0.5, -1, 0.3]), np.array([0, 0, 1, 1])
    by_scale = 2 * (((y == 0) - 0.5 - np.linspace(-1, 1, 20_001)[:, None] * values) ** 2).sum(axis=1)
    assert lines.squared_error_at_best_scale(values, y) == pytest.approx(by_scale.min())
    assert lines.squared_error_at_best_scale(0 * values, y) == 2


def test_starts_pass_through_the_centre_in_different_directions():
    x, _ = simulate("gap", 30, 1)
    starts = lines.fan_of_starts(x, 4)
    assert starts @ [1, *x.mean(axis=0)] == pytest.approx(0)
    assert (starts[:-1, 1:] * starts[1:, 1:]).sum(axis=1) == pytest.approx(0)


def test_the_cut_runs_through_the_furthest_means():
    ends = lines.axis_of_means(np.array([[0.0, 0], [1, 1], [10, 10]]), np.arange(3))
    assert ends.tolist() == [[-6, -6], [16, 16]]


def test_the_band_is_stopped_by_the_nearest_point_of_each_class():
    x = np.array([[5.0, 0], [2, 9], [-4, 0], [1, -9]])
    assert lines.band_contacts(np.array([1.0, 0]), x, np.array([0, 0, 1, 1])).tolist() == [1, 3]


def test_the_line_between_two_classes_keeps_its_digits_on_timestamps():
    x, y = simulate("blobs", 50, 1)
    near = np.subtract(*fit_lda(x, y).model.coef)
    far = lines.line_between(
        fit_lda(x + np.array([1e9, 0]), y).model.scores, 0, 1, Box(1e9 - 5, 1e9 + 5, -5, 5)
    )
    assert [far[0] + 1e9 * far[1], *far[1:]] == pytest.approx(near, abs=1e-4)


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
