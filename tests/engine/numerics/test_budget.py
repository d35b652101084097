import pytest

from engine import fit_mixture
from engine.numerics import budget
from engine.simulate import simulate


@pytest.mark.parametrize(
    ("cost", "usual", "steps"),
    [
        (budget.em_cost(200, 2, 3), 1000, 1000),
        (budget.em_cost(20_000, 2, 3), 1000, 1000),
        (budget.em_cost(200_000, 2, 2), 1000, 147),
        (budget.newton_cost(200_000, 5, 8), 100, 16),
        (budget.descent_cost(200_000, 2, "logistic", True, False), 300, 277),
        (budget.interior_point_cost(200_000, 5), 200, 41),
    ],
)
def test_a_link_without_a_budget_takes_the_steps_that_it_took_in_version_1(cost, usual, steps):
    assert budget.step_budget(None, usual, cost) == steps


def test_a_fit_keeps_to_its_default_budget_unless_it_is_given_another(monkeypatch):
    x, _ = simulate("blobs", 200, 1)
    monkeypatch.setattr(budget, "USUAL_SECONDS", 12.5 * budget.em_cost(200, 2, 2))
    assert [len(fit_mixture(x, 2, max_steps=given).steps) - 1 for given in (None, 20)] == [12, 20]


def test_the_longest_run_has_twice_the_usual_steps_and_never_none():
    assert [budget.affordable_steps(cost) for cost in (0.125, 60, 0)] == [16, 5, budget.MOST_STEPS]
