import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from engine.analysis import evaluate
from engine.classifier import Hyperplane
from engine.methods.discriminant import fit_lda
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


def test_a_line_is_scored_with_its_best_pair_of_classes():
    values = np.array([1, 1, 1, -1, -1, -1])
    assert evaluate.split_errors(values, np.array([1, 1, 0, 0, 0, 0])) == 1
    assert evaluate.split_errors(values, np.array([0, 0, 2, 1, 1, 2])) == 2
    assert evaluate.split_errors(values, np.zeros(6, dtype=int)) == 3


def test_the_weakest_class_has_the_least_share_right_and_not_the_fewest_points_right():
    y, predicted = np.array([0, 1, 1, 1, 1]), np.array([0, 1, 1, 0, 0])
    assert evaluate.recalls(y, predicted).tolist() == [1, 0.5]
    assert evaluate.weakest_class(y, predicted) == (1, 2, 4)
