"""Simulators keep their points for ever, show what they are for, and know their own Bayes error."""

import itertools
import zlib

import numpy as np
import pytest
from sklearn.svm import SVC

from engine.methods.discriminant import fit_lda
from engine.methods.least_squares import fit_least_squares
from engine.methods.perceptron import fit_perceptron
from engine.plane.geometry import slope_intercept
from engine.simulate import SIMULATORS, fresh_points, simulate, truth
from ui.scene.simulators import LISTINGS

# Shared links depend on these. If one fails, restore the simulator: do not update the number.
PINNED = {
    "blobs": 887026690,
    "gap": 3601634157,
    "course": 3885297943,
    "row": 2593161470,
    "unequal": 2888658617,
    "outliers": 3663191506,
    "skewed": 1852724560,
    "xor": 3608906367,
    "rings": 1488412078,
    "moons": 1677444364,
    "line": 1455240919,
    "clusters": 230316437,
}

LINK_KEYS = """data n seed step points x y k rate start cost loss batch model line probe panel hide lesson
present plus minus quadratic standardise priors means variances methods samples steps"""


def extremes(slug):
    dials = SIMULATORS[slug].dials
    for values in itertools.product(*[(dial.low, dial.high) for dial in dials.values()]):
        yield dict(zip(dials, values, strict=True))


def updates(x, y):
    return len(fit_perceptron(x, y).steps) - 1


@pytest.mark.parametrize("slug", SIMULATORS)
def test_a_link_gives_the_same_points_in_every_release(slug):
    x, y = simulate(slug, LISTINGS[slug].n, 1)
    assert zlib.crc32(repr((x.tolist(), y.tolist())).encode()) == PINNED[slug]


@pytest.mark.parametrize("slug", SIMULATORS)
def test_a_larger_sample_extends_a_smaller_one(slug):
    x, y = simulate(slug, 50, 3)
    for n in (1, 7):
        few, labels = simulate(slug, n, 3)
        assert np.array_equal(few, x[:n]) and np.array_equal(labels, y[:n])
    assert set(y[:3]) == set(y)
    assert np.array_equal(x, x.round(2))


@pytest.mark.parametrize("slug", SIMULATORS)
def test_the_bayes_error_is_the_rules_error_on_fresh_points(slug):
    for dials in [{}, *extremes(slug)]:
        x, y = fresh_points(slug, 42_000, 0, **dials)
        known = truth(slug, **dials)
        tolerance = 4 * np.sqrt(known.error / len(y)) + 1e-4
        assert (known.rule.predict(x) != y).mean() == pytest.approx(known.error, abs=tolerance), dials


@pytest.mark.parametrize("slug", SIMULATORS)
def test_a_small_turn_of_a_dial_moves_the_same_points_a_little(slug):
    x, _ = simulate(slug, 60, 2)
    assert LISTINGS[slug].controls.keys() == SIMULATORS[slug].dials.keys()
    for key, dial in SIMULATORS[slug].dials.items():
        assert key not in LINK_KEYS.split()
        if key not in ("share", "groups"):  # these move points from one class to another
            turned, _ = simulate(slug, 60, 2, **{key: dial.default + LISTINGS[slug].controls[key].step})
            assert 0 < np.abs(turned - x).mean() < 0.2


def test_fresh_points_are_independent_of_the_sample():
    sample, fresh = simulate("blobs", 2000, 1)[0], fresh_points("blobs", 2000, 1)[0]
    assert abs(np.corrcoef(sample[:, 1], fresh[:, 1])[0, 1]) < 0.1


def test_the_course_example_has_the_books_line_and_error():
    known = truth("course")
    assert known.error == pytest.approx(1.258e-4, rel=1e-3)
    assert slope_intercept(known.rule.coef[0] - known.rule.coef[1]) == pytest.approx((-1, 11 / 14))


def test_the_integrated_error_matches_a_closed_form():
    assert truth("row", spacing=2.0).error == pytest.approx(4 / 3 * 0.158655, abs=1e-4)


def test_the_narrowest_gap_survives_rounding():
    x, y = simulate("gap", 200_000, 5, gap=0.05, shift=-6.0)
    assert np.array_equal(truth("gap", gap=0.05, shift=-6.0).rule.predict(x), y)


def test_the_default_gap_makes_a_short_run_and_three_support_points():
    x, y = simulate("gap", 40, 1)
    assert 8 <= updates(x, y) <= 25
    assert len(SVC(kernel="linear", C=1e4).fit(x, y).support_) == 3


def test_narrower_gaps_take_more_updates():
    wide, middle, narrow = (
        np.median([updates(*simulate("gap", 40, seed, gap=gap)) for seed in range(20)]) for gap in (2, 1, 0.2)
    )
    assert wide < middle < narrow


def test_least_squares_masks_the_middle_of_the_row():
    x, y = simulate("row", 150, 1)
    assert (fit_least_squares(x, y).model.predict(x[y == 1]) == 1).mean() < 0.5
    assert (fit_lda(x, y).model.predict(x[y == 1]) == 1).mean() > 0.9


def test_class_sizes_are_exact():
    assert np.bincount(simulate("blobs", 200, 1, share=0.15)[1]).tolist() == [30, 170]
    x, y = simulate("outliers", 105, 1)
    assert y[x[:, 0] > 8].tolist() == [0] * 5 and y.sum() == 50


def test_xor_without_noise_is_four_corners():
    x, y = simulate("xor", 4, 9, noise=0)
    assert x.tolist() == [[2, 2], [-2, 2], [-2, -2], [2, -2]] and y.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("arguments", "dials", "message"),
    [
        (("spiral", 10, 1), {}, "no simulator"),
        (("gap", 0, 1), {}, "n must"),
        (("gap", 200_001, 1), {}, "n must"),
        (("gap", 10, -1), {}, "seed must"),
        (("gap", 10, 1), {"gap": float("nan")}, "gap must"),
        (("gap", 10, 1), {"noise": 1}, "no dial"),
    ],
)
def test_a_bad_request_names_its_fault(arguments, dials, message):
    with pytest.raises(ValueError, match=message):
        simulate(*arguments, **dials)
