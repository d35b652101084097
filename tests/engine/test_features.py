import numpy as np
import pytest

from engine.features import Features

X = np.array([[1.0, 10], [2, 30], [3, 50]])


def test_raw_products_match_a_hand_calculation():
    features = Features.of(X, quadratic=True)
    assert features([[2, -3]]).tolist() == [[2, -3, 4, -6, 9]]
    assert features.names == ("x₁", "x₂", "x₁²", "x₁x₂", "x₂²")


def test_standardising_comes_before_the_products():
    features = Features.of(X, quadratic=True, standardise=True)
    assert features([[4, 10]]).tolist() == [[2, -1, 4, -2, 1]]
    assert features.names[2] == "z₁²"


@pytest.mark.parametrize("n", [0, 1, 3])
def test_a_constant_column_keeps_its_scale(n):
    assert Features.of(np.full((n, 2), 0.1), standardise=True).scale == (1, 1)


def test_products_of_timestamps_keep_their_curvature():
    x = X + np.array([1.7e9, -250_000])
    features = Features.of(x, quadratic=True)
    assert features.names[2:] == ("(x₁ − 1.7e9)²", "(x₁ − 1.7e9)(x₂ + 250000)", "(x₂ + 250000)²")
    assert features(x)[:, 2].tolist() == [1, 4, 9]


def test_a_line_is_the_same_function_in_both_units():
    features, coef = Features.of(X, standardise=True), np.array([[1.0, 2, 3], [0, -1, 4]])
    plane = features.to_plane(coef)
    assert X @ plane[:, 1:].T + plane[:, 0] == pytest.approx(features(X) @ coef[:, 1:].T + coef[:, 0])
    assert features.from_plane(plane[0]) == pytest.approx(coef[0])
    with pytest.raises(ValueError, match="linear"):
        Features.of(X, quadratic=True).to_plane(coef)
