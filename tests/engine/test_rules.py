"""What `RULES` shows is the code that runs."""

import inspect
import sys
from collections import Counter

import pytest

import engine
from engine import RULES
from engine.simulate import simulate

EVERY_RULE = [
    pytest.param(name, rule, id=f"{name}-{rule.__name__}") for name in RULES for rule in RULES[name]
]


def fit(name, slug):
    x, y = simulate(slug, 60, 1)
    return engine.fit_mixture(x, 2) if name == "fit_mixture" else getattr(engine, name)(x, y)


def test_every_fit_has_its_rule():
    assert set(RULES) == {name for name in engine.__all__ if name.startswith("fit_")}


@pytest.mark.parametrize(("name", "rule"), EVERY_RULE)
def test_a_rule_is_short_and_explained(name, rule):
    assert rule.__doc__
    assert len(inspect.getsource(rule).splitlines()) <= 25


@pytest.mark.parametrize("slug", ["blobs", "gap"], ids=["overlapping", "separable"])
@pytest.mark.parametrize("name", RULES)
def test_with_default_settings_each_rule_is_called_at_every_step(name, slug):
    calls = Counter()
    sys.setprofile(lambda frame, event, _: event == "call" and calls.update([frame.f_code]))
    try:
        run = fit(name, slug)
    finally:
        sys.setprofile(None)
    steps = len(run.approach if name == "fit_max_margin" else run.steps) - 1
    assert [rule.__name__ for rule in RULES[name] if calls[rule.__code__] < max(steps, 1)] == []
