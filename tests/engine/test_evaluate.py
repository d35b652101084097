import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from engine import evaluate
from engine.discriminant import fit_lda
from engine.rules import Hyperplane
from engine.simulate import simulate

RIGHT_HALF = Hyperplane(np.array([0.0, 1, 0]))


def cross_validated(*arguments):
    return list(evaluate.cross_validate(*arguments))[-1]


def test_errors_are_counted_by_true_class_then_prediction():
    assert evaluate.confusion([0, 0, 0, 1], [0, 1, 1, 1], 3).tolist() == [[1, 2, 0], [0, 1, 0], [0, 0, 0]]
    assert evaluate.error_rate(RIGHT_HALF, [[1, 0], [2, 0], [-1, 0], [3, 0]], [0, 0, 1, 1]) == 0.25


def test_folds_share_out_every_class_evenly():
    y = np.repeat([0, 1, 2], [23, 2, 1])
    folds = evaluate.stratified_folds(y)
    table = evaluate.confusion(y, folds, 5)
    assert np.ptp(table, axis=1).max() == 1 and np.ptp(table.sum(axis=0)) == 1
    assert not np.array_equal(folds, evaluate.stratified_folds(y, seed=1))


def test_cross_validation_agrees_with_scikit_learn():
    x, y = simulate("blobs", 100, 1, distance=1.0)
    split = PredefinedSplit(evaluate.stratified_folds(y, seed=3))
    expected = (cross_val_predict(LinearDiscriminantAnalysis(), x, y, cv=split) != y).mean()
    assert cross_validated(lambda x, y: fit_lda(x, y).model, x, y, 3) == (expected, 5, 0)


def test_folds_without_an_answer_are_counted():
    x, y = [[1, 0], [2, 0], [-3, 0], [-1, 0]], [0, 0, 0, 1]
    assert cross_validated(lambda x, y: RIGHT_HALF, x, y) == (1 / 3, 4, 1)
    assert cross_validated(lambda x, y: None, x, y) == (None, 4, 4)


def test_a_bootstrap_keeps_the_classes_and_knows_what_it_left_out():
    y = np.arange(1000) % 3
    rows, left_out = evaluate.bootstrap_rows(y, 1)
    assert np.array_equal(y[rows], y)
    assert set(np.flatnonzero(left_out)) == set(range(1000)) - set(rows)
    assert left_out.mean() == pytest.approx(1 / np.e, abs=0.04)


def test_spread():
    assert evaluate.spread(range(101)) == pytest.approx((50, np.sqrt(858.5), 5, 95))
    assert evaluate.spread([2]) == (2, 0, 2, 2)


def test_angles_wrap_round_and_ignore_length():
    angles = np.radians([177, 180, -177])
    normals = np.column_stack([np.cos(angles), np.sin(angles)]) * [[1], [50], [1e-3]]
    assert evaluate.angle_deviation([*normals, [0, 0]]) == pytest.approx(3)


@pytest.mark.parametrize(("origin", "step"), [(0, 1), (0, 0.1), (1.7e9, 60), (0, 1e-9)])
@pytest.mark.parametrize("count", [11, 53, 1000])
def test_rounded_values_do_not_comb(origin, step, count):
    values = origin + step * np.tile(np.arange(count), 40)
    low, high = origin - 2.2 * step, origin + (count + 1.3) * step
    edges, density = evaluate.histogram(values, low, high)
    assert edges[0] <= low and edges[-1] >= high and len(density) <= 62
    assert density @ np.diff(edges) == pytest.approx(1)
    full = density[density > 0][:-1]
    assert full.min() == full.max()


@pytest.mark.parametrize(("values", "mass"), [([], 0), ([0.5] * 3, 1), ([0.1, 0.2, 0.21, 9], 0.75)])
def test_a_histogram_holds_the_share_of_values_in_view(values, mass):
    edges, density = evaluate.histogram(values, 0, 1)
    assert density @ np.diff(edges) == pytest.approx(mass)
