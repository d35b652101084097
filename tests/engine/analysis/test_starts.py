import numpy as np

from engine import Outcome
from engine.analysis.starts import mixture_optima, perceptron_ends
from engine.simulate import simulate


def test_each_start_of_the_perceptron_ends_on_a_separator_of_its_own():
    x, y = simulate("gap", 40, 1)
    ends = perceptron_ends(x, y, 5, start=[0, 1, 1], rate=0.5)
    assert len({tuple(end.coef) for end in ends}) == 5
    for coef, _, outcome in ends:
        assert outcome is Outcome.converged and ((1 - 2 * y) * (coef[0] + x @ coef[1:]) > 0).all()
    assert max(end.updates for end in perceptron_ends(x, y, 5, max_steps=1)) == 1


def test_two_gaussians_on_three_clusters_reach_several_optima():
    x = np.random.RandomState(0).normal(np.repeat([-9, 0, 10], [60, 50, 60]))[:, None]
    values, counts = zip(*mixture_optima(x, 2, 12, 1000), strict=True)
    assert len(values) > 1 and (np.diff(values) < -1).all() and sum(counts) == 12
    assert mixture_optima(x, 2, 12, 1) == []
