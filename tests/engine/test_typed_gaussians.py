"""Typed Gaussians have the sizes, moments and Bayes rule that were asked for."""

import zlib

import numpy as np
import pytest

from engine.plane.geometry import slope_intercept
from engine.simulate import fresh_points, simulate, truth

COURSE = {"mu": (-1, 3, 1, -5), "sigma": (3, 2, 2, 3), "sizes": (1000,)}
THREE = {
    "mu": (500, 0, 520, 10, 500, 1),
    "sigma": (90, 20, 20, 40, 900, 0, 0, 50, 1, 0, 0, 2),
    "sizes": (7, 2, 11),
}


def test_the_course_example_typed_in_is_the_course_example():
    assert all(
        map(
            np.array_equal, simulate("gaussians", 2000, 1, **COURSE), simulate("course", 2000, 1), strict=True
        )
    )
    known = truth("gaussians", **COURSE)
    assert known.error == pytest.approx(1.258e-4, rel=5e-3)
    assert slope_intercept(known.rule.coef[0] - known.rule.coef[1]) == pytest.approx((-1, 11 / 14))


def test_sizes_are_exact_and_a_link_keeps_its_points():
    x, y = simulate("gaussians", 20, 1, **THREE)
    assert np.bincount(y).tolist() == [7, 2, 11]
    assert zlib.crc32(repr((x.tolist(), y.tolist())).encode()) == 4012011177


def test_the_bayes_error_holds_far_from_the_origin_and_at_unlike_scales():
    x, y = fresh_points("gaussians", 200_000, 0, **THREE)
    known = truth("gaussians", **THREE)
    assert known.rule.priors == pytest.approx([0.35, 0.1, 0.55])
    assert (known.rule.predict(x) != y).mean() == pytest.approx(known.error, abs=0.002)


def test_rounding_leaves_a_narrow_class_its_shape():
    x, y = simulate("gaussians", 20_000, 1, mu=(0, 0, 1, 1), sigma=(4e-6, 1e-6, 1e-6, 2e-6), sizes=(1,))
    assert np.cov(x[y == 1].T).ravel() == pytest.approx([4e-6, 1e-6, 1e-6, 2e-6], rel=0.1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mu": (1, 2, 3)}, "2 numbers for each of 2 to 8 classes, not 3"),
        ({"mu": (1, 2, 3, 1e9)}, "within ±1,000,000"),
        ({"sigma": (3, 2, 3)}, "4 numbers for one shared Σ or 8 for one each, not 3"),
        ({"sigma": (3, 2, 1, 3)}, "not symmetric"),
        ({"sigma": (1, 0, 0, 1, 1, 2, 2, 4)}, "Covariance 2 is not positive definite: .* σ₁σ₂ = 2"),
        ({"sigma": (-1, 0, 0, -1)}, "not positive definite: the variances"),
        ({"sigma": (1, 0.9999999, 0.9999999, 1)}, "nearly singular"),
        ({"sigma": (1e-20, 0, 0, 1)}, "Use other units"),
        ({"sizes": (1, 2, 3)}, "1 number for all or 2, not 3"),
        ({"sizes": (2.5,)}, "whole numbers"),
    ],
)
def test_a_refusal_names_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        simulate("gaussians", 10, 1, **COURSE | change)
