import ast
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.files.export_cases import AWKWARD_NAMES, own_points, view_of
from ui.files.script import write_script
from ui.scene.sources import load
from ui.views.catalogue import CONTENDERS, PAGES

ROOT = Path(__file__).parents[2]
EVERY_METHOD = "methods=" + ",".join(CONTENDERS)
SCENES = [
    *((page, "") for page in PAGES),
    ("least_squares", "data=iris&quadratic=1"),
    ("discriminant", "data=penguins&priors=0.2,0.3,0.5"),
    ("discriminant", "data=blobs&prior=0.8&quadratic=1"),
    ("logistic", "data=blobs&seed=7&distance=1.5&start=1,2,-3&halving=0&steps=4"),
    ("logistic", "data=iris&quadratic=1"),
    ("logistic", "data=gap"),
    ("descent", "data=penguins&plus=2&minus=0&standardise=1&loss=logistic&steps=50"),
    ("descent", "data=blobs&loss=hinge&search=1&intercept=0&quadratic=1"),
    ("descent", "data=blobs&single=1&rate=0.01&start=1,0,1&steps=80"),
    ("perceptron", "data=iris&plus=1&minus=rest&steps=200&shuffle=3"),
    ("perceptron", "data=gap&batch=1&rate=0.5&start=1,1,1&quadratic=1&standardise=1"),
    ("margin", "data=blobs"),
    ("margin", "data=blobs&soft=1&cost=10"),
    ("margin", "data=iris&plus=2&minus=1&soft=1&quadratic=1&standardise=1"),
    ("mixture", "data=faithful&on=x2&k=3&means=50,70,90&variances=9,9,9"),
    ("mixture", "data=blobs&k=7&init=5&steps=30"),
    ("compare", f"data=blobs&n=60&{EVERY_METHOD}&quadratic=1"),
    ("compare", f"data=penguins&{EVERY_METHOD}&plus=1&minus=rest"),
]


def executed(script):
    names = {}
    exec(compile(script, "exported.py", "exec"), names)
    return names


def numbers_of(model):
    parts = [getattr(model, name, None) for name in ("coef", "priors", "weights", "means", "covariances")]
    return np.concatenate([np.ravel(part) for part in parts if part is not None])


def assert_repeats(view):
    names = executed(write_script(view, "A method"))
    runs = {"run": view.run}
    if view.method.slug == "compare":
        runs = {entry.contender.slug: entry.fitted().run for entry in view.run.entries}
    for name, shown in runs.items():
        assert (names[name].outcome, len(names[name].steps)) == (shown.outcome, len(shown.steps))
        if shown.steps:
            np.testing.assert_allclose(numbers_of(names[name].model), numbers_of(shown.model), rtol=1e-12)
    return names


@pytest.mark.parametrize(("page", "query"), SCENES)
def test_the_script_repeats_the_pages_run(page, query):
    view = view_of(page, query)
    asked = {part.partition("=")[0] for part in query.split("&") if part}
    assert asked <= {"data", *view.points.source.settings, *view.values}
    assert_repeats(view)


@pytest.mark.parametrize("n", [7, 60, 61, 3000])
@pytest.mark.parametrize("page", ["logistic", "mixture", "compare"])
def test_listed_points_keep_every_digit(page, n):
    points = own_points(n)
    names = assert_repeats(view_of(page, points=points))
    assert np.array_equal(names["x"], points.x)
    assert np.array_equal(names["y"], points.y)


@pytest.mark.parametrize("n", [10, 100])
def test_extreme_values_and_gaps_in_the_codes_survive(n):
    points = own_points(n)
    x = points.x * [1e-30, 1e30]
    assert_repeats(view_of("discriminant", points=replace(points, x=x, y=points.y * 9 + 1)))


def test_one_column_is_fitted_on_a_line():
    points = own_points(80, columns=["height"])
    names = assert_repeats(view_of("mixture", points=replace(points, x=points.x * [1, 0])))
    assert names["run"].model.means.shape == (2, 1)


def test_an_untouched_sample_is_simulated_and_an_edited_one_listed():
    sample = load("blobs", n=20_000)
    assert len(write_script(view_of("logistic", points=sample), "")) < 1500
    assert_repeats(view_of("logistic", points=replace(sample, x=sample.x + 1, edited=True)))


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("n", [0, 1, 3, 100])
def test_a_scene_without_a_result_still_gives_a_script_that_runs(page, n):
    stacked = replace(own_points(100), x=np.ones((n, 2)), y=np.zeros(n, dtype=int))
    assert executed(write_script(view_of(page, points=stacked), ""))["x"].shape == (n, 2)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("page", "query"), [*((page, "") for page in PAGES), ("compare", EVERY_METHOD)])
def test_the_scikit_learn_lines_run_and_mostly_agree(page, query):
    np.random.seed(0)  # scikit-learn shuffles with the global generator
    view = view_of(page, query or "intercept=1" * (page == "descent"), load("gap"))
    script = re.sub(r"(?m)^#   ", "", write_script(view, ""))
    assert script.count("\npeer = ") == len(view.calls())
    names = executed(script)
    ours = names[list(view.calls())[-1]].model.predict(names["x"])
    theirs = names["peer"].predict(names["x"])
    assert page == "mixture" or np.mean(ours == theirs) > 0.9


@pytest.mark.parametrize("n", [10, 100])
@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_names_stay_text(name, n):
    def shape(script):
        return [type(node) for node in ast.walk(ast.parse(script))]

    script = write_script(view_of("logistic", points=own_points(n, (name, "y"), ("A", name))), "")
    names = executed(script)
    assert (names["columns"], names["classes"]) == ([name, "y"], ["A", name])
    assert shape(script) == shape(write_script(view_of("logistic", points=own_points(n)), ""))


def test_a_script_cut_for_reading_refuses_to_fit_part_of_the_data():
    script = write_script(view_of("logistic", points=own_points(500)), "", most_rows=100)
    assert "and 400 more" in script
    with pytest.raises(ValueError, match=r"400 more|number of columns"):
        executed(script)


@pytest.mark.parametrize(("link", "target"), [("engine", ROOT / "engine"), ("separatrix", ROOT)])
def test_it_runs_in_a_checkout_and_installed(tmp_path, link, target):
    view = view_of("logistic")
    (tmp_path / link).symlink_to(target)
    (tmp_path / "run.py").write_text(write_script(view, "Logistic regression"), encoding="utf-8")
    done = subprocess.run([sys.executable, "run.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    assert (
        done.stdout == f"outcome: converged\niterates: {len(view.run.steps)}\ncoef:\n{view.run.model.coef}\n"
    )
