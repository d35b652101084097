"""What holds for every two-class fit."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from engine.methods.descent import fit_descent
from engine.methods.logistic import fit_logistic
from engine.methods.losses import Loss
from engine.methods.margin import fit_max_margin
from engine.methods.perceptron import fit_perceptron
from engine.methods.soft_margin import fit_soft_margin
from tests.engine.two_class_data import UNITS, XOR, blobs, in_units, program_separates, small_set

FITS = [
    fit_max_margin,
    fit_soft_margin,
    partial(fit_perceptron, max_steps=50),
    partial(fit_perceptron, batch=True, max_steps=50),
    *(partial(fit_descent, loss=loss, rate=rate, max_steps=20) for loss in Loss for rate in (0.1, None)),
]


@pytest.mark.parametrize("fit", FITS[:3] + FITS[-1:])
@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        ([[0, np.nan], [1, 1]], [0, 1], "not finite"),
        ([0, 1], [0, 1], "shape"),
        ([[0], [1]], [0, 1, 1], "shape"),
        ([[0], [1], [2]], [0, 1, 2], "class codes"),
        ([[0], [-1e61]], [0, 1], "beyond"),
    ],
)
def test_bad_data_is_refused(fit, x, y, cause):
    with pytest.raises(ValueError, match=cause):
        fit(x, y)


@pytest.mark.parametrize(
    ("fit", "option", "value"),
    [
        (fit_perceptron, "rate", 0),
        (fit_perceptron, "start", [0, 0]),
        (fit_perceptron, "start", [0, 0, 1e99]),
        (fit_perceptron, "max_steps", -1),
        (fit_perceptron, "max_passes", 0),
        (fit_perceptron, "shuffle_seed", 0.5),
        (fit_soft_margin, "cost", np.inf),
        (fit_soft_margin, "max_steps", 2.5),
        (fit_descent, "rate", -1),
        (fit_descent, "loss", "absolute"),
    ],
)
def test_bad_options_are_refused(fit, option, value):
    with pytest.raises(ValueError, match=f"(?i){option}"):
        fit(*XOR, **{option: value})


@pytest.mark.parametrize("fit", FITS[:3] + FITS[-1:])
@pytest.mark.parametrize("y", [[], [0, 0], [1, 1]])
def test_a_missing_class_is_too_few_points(fit, y):
    run = fit(np.ones((len(y), 2)), y)
    assert (run.outcome, run.model) == ("too_few_points", None)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("scale", [0, 1e-300, 1e-55, 1, [1e-50, 1e50], 1e59])
@pytest.mark.parametrize("distance", [0.5, 4])
def test_extreme_scales_give_finite_steps_and_leave_the_input_alone(fit, scale, distance):
    x, y = blobs(0, 12, distance)
    x = x * scale
    x.flags.writeable = y.flags.writeable = False
    assert all(np.isfinite(step.coef).all() for step in fit(x, y).steps)


@pytest.mark.parametrize("seed", range(90))
def test_every_method_agrees_on_separability_in_any_units(seed):
    x, y = small_set(seed)
    separable = program_separates(x, y)
    if np.linalg.matrix_rank(x - x[0]) == x.shape[1]:
        assert (fit_logistic(x, y).outcome == "separable") == separable
    for units in UNITS:
        points = in_units(x, units)
        assert fit_max_margin(points, y).outcome == ("converged" if separable else "not_separable"), units
        assert fit_perceptron(points, y, max_steps=30).separable == separable, units


def test_overlapping_data_does_not_load_the_optimiser():
    script = (
        "import sys; from engine.methods import margin, perceptron, soft_margin;"
        "from engine.analysis.margin import hulls_only_touch;"
        "data = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1];"
        "margin.fit_max_margin(*data), hulls_only_touch(*data);"
        "perceptron.fit_perceptron(*data), soft_margin.fit_soft_margin(*data);"
        "assert 'scipy.optimize' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[3])
