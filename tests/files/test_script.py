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
# As version 1 wrote them, with what they printed. Users still have such files: never edit these.
VERSION_1 = Path(__file__).parent / "version1_scripts"
NUMBER = r"-?\d+\.?\d*(?:e[-+]\d+)?"
EVERY_METHOD = "methods=" + ",".join(CONTENDERS)
SCENES = [
    *((page, "") for page in PAGES),
    ("least_squares", "data=iris&quadratic=1"),
    ("discriminant", "data=gaussians&mu=0,0,3,1,1,4&sigma=2,1,1,2&sizes=9,20,14"),
    ("mixture", "weights=0.2"),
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


def with_peer(page, query):
    """The page's model and scikit-learn's, from the script with its commented lines switched on."""
    np.random.seed(0)  # scikit-learn shuffles with the global generator
    view = view_of(page, query)
    names = executed(re.sub(r"(?m)^#   ", "", write_script(view, "")))
    (result,) = view.calls()
    return names[result].model, names["peer"], names["x"], names["y"]


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("least_squares", "data=row"),
        ("discriminant", "data=blobs&n=2000&priors=1,9"),
        ("discriminant", "data=unequal&n=2000&model=qda&priors=1,9"),
        ("logistic", "data=skewed"),
        ("margin", "data=gap"),
        ("margin", "data=skewed&soft=1&cost=0.01"),
        ("compare", "data=unequal&n=2000&methods=qda"),
        ("compare", "data=skewed&methods=soft"),
    ],
)
def test_scikit_learns_line_draws_the_same_boundary(page, query):
    ours, theirs, x, _ = with_peer(page, query)
    spots = np.random.RandomState(0).uniform(x.min(axis=0), x.max(axis=0), (5000, 2))
    assert np.mean(ours.predict(spots) != theirs.predict(spots)) <= 0.001


def test_scikit_learns_mixture_finds_the_same_means():
    ours, theirs, _, _ = with_peer("mixture", "data=clusters")
    np.testing.assert_allclose(np.sort(ours.means, axis=0), np.sort(theirs.means_, axis=0), rtol=1e-4)


def test_scikit_learns_perceptron_ends_on_the_same_weights():
    ours, theirs, _, _ = with_peer("perceptron", "")
    # Its positive side is class 1.
    np.testing.assert_allclose(-ours.coef, [*theirs.intercept_, *theirs.coef_[0]])


@pytest.mark.parametrize(("loss", "its_name"), [("logistic", "log_loss"), ("squared", "squared_error")])
@pytest.mark.parametrize("intercept", [False, True])
def test_scikit_learns_descent_has_the_same_loss_and_intercept(loss, its_name, intercept):
    _, theirs, _, _ = with_peer("descent", f"loss={loss}&intercept={intercept:d}")
    assert (theirs.loss, theirs.intercept_.any()) == (its_name, intercept)


@pytest.mark.parametrize("script", sorted(VERSION_1.glob("*.py.txt")), ids=lambda path: path.name)
def test_a_script_that_version_1_exported_still_prints_its_result(script, capsys):
    def result(printed):
        """How many iterates a solver needs is no part of it."""
        text = re.sub(r"iterates: \d+", "", printed)
        return re.findall(r"[a-z_]{2,}", text), [float(each) for each in re.findall(NUMBER, text)]

    executed(script.read_text(encoding="utf-8"))
    words, numbers = result(capsys.readouterr().out)
    old_words, old_numbers = result(script.with_suffix("").with_suffix(".out").read_text(encoding="utf-8"))
    assert words == old_words
    assert numbers == pytest.approx(old_numbers, rel=1e-5, abs=1e-7)


def test_version_1_has_a_script_from_each_of_its_eight_pages():
    assert len({path.name.split(".")[0].split("-")[0] for path in VERSION_1.glob("*.py.txt")}) == 8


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
