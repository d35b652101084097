import numpy as np
import pytest

from engine.analysis.angles import swept_bands


def test_a_sweep_ends_on_the_widest_band_and_its_angles_pass_180_degrees_without_a_jump():
    x, y = np.array([[-2.0, 1], [-2, -1], [1, 1], [1, -1]]), np.array([0, 0, 1, 1])
    directions, angles, low, high = swept_bands(x, y, np.array([-5.0, 0.0]), 10)
    assert (np.diff(angles[:-1]) > 0).all() and angles[0] < angles[-1] == 180 < angles[-2]
    cosines, sines = np.cos(np.radians(angles)), np.sin(np.radians(angles))
    assert directions == pytest.approx(np.column_stack([cosines, sines]))
    assert high - low == pytest.approx(-3 * cosines - 2 * np.abs(sines))
