import numpy as np
import pytest

from engine.plane.histogram import histogram


@pytest.mark.parametrize(("origin", "step"), [(0, 1), (0, 0.1), (1.7e9, 60), (0, 1e-9)])
@pytest.mark.parametrize("count", [11, 53, 1000])
def test_rounded_values_do_not_comb(origin, step, count):
    values = origin + step * np.tile(np.arange(count), 40)
    low, high = origin - 2.2 * step, origin + (count + 1.3) * step
    edges, density = histogram(values, low, high)
    assert edges[0] <= low and edges[-1] >= high and len(density) <= 62
    assert density @ np.diff(edges) == pytest.approx(1)
    full = density[density > 0][:-1]
    assert full.min() == full.max()


@pytest.mark.parametrize(("values", "mass"), [([], 0), ([0.5] * 3, 1), ([0.1, 0.2, 0.21, 9], 0.75)])
def test_a_histogram_holds_the_share_of_values_in_view(values, mass):
    edges, density = histogram(values, 0, 1)
    assert density @ np.diff(edges) == pytest.approx(mass)
