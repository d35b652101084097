"""Numbers and equations read as people write them."""

import numpy as np
import pytest

from engine.plane.geometry import Box
from ui.views.kit.numbers import equation, num


@pytest.mark.parametrize(
    ("coef", "text"),
    [
        ([1e-16, -10, 3], "x₂ = 3.333·x₁"),
        ([2, 1e-17, -1], "x₂ = 2"),
        ([1e-17, 1, 0], "x₁ = 0"),
        ([1, 2, 4], "x₂ = −0.25 − 0.5·x₁"),
        ([1, 0, 0], "no line"),
    ],
)
def test_equations_leave_out_rounding(coef, text):
    assert equation(np.array(coef), Box(-5, 5, -5, 5)) == text


def test_small_numbers_keep_their_digits():
    assert [num(value) for value in (1.5e-9, -0.0, 12345.6, -2e10)] == ["1.5×10⁻⁹", "0", "12346", "−2×10¹⁰"]
