"""Printed boundaries and coefficients are the fitted ones, free of rounding."""

import re

import numpy as np
import pytest

from tests.views.scenes import (
    SIX,
    cards_of,
    numbers_in,
    own_points,
    sent,
    view_of,
    words_of,
)
from ui.scene.sources import load
from ui.views.kit.classifier.boundaries import equation_between

ROUNDING = re.compile(r"e−(1[3-9]|[2-9]\d)")


@pytest.mark.parametrize("page", ["least_squares", "discriminant", "logistic"])
def test_the_printed_line_is_the_drawn_one_on_timestamps(page):
    blobs = load("blobs")
    near = view_of(page, blobs)
    a, b = numbers_in(equation_between(near, near.model, 0, 1, 8)[4:].replace("·x₁", ""))
    far = view_of(page, own_points(blobs.x + np.array([1.7e9, 0]), blobs.y))
    far_a, far_b = numbers_in(equation_between(far, far.model, 0, 1, 4)[4:].replace("·x₁", ""))
    assert (far_a + 1.7e9 * far_b, far_b) == pytest.approx((a, b), abs=0.02)


@pytest.mark.parametrize("page", ["least_squares", "discriminant", "logistic", "compare"])
def test_a_coefficient_that_symmetry_makes_zero_is_shown_as_zero(page):
    x = [
        [0.3 * across + shift, 0.7 * up]
        for shift in (0.1, 0.4)
        for across in (-1, 1)
        for up in (-1, 0.3, 0.7)
    ]
    probe = {} if page == "compare" else {"probe": "1,1"}
    shown = sent(view_of(page, own_points(x, [0] * 6 + [1] * 6), **probe))
    cards = [panel["card"] for panel in shown["panels"].values()]
    # Newton's card also shows the last gradient, which really is tiny.
    cards += [shown["frames"][-1]["card"]] * (page != "logistic")
    assert not [text for text in words_of(cards) if "e−1" in text or "e−2" in text]


@pytest.mark.parametrize(
    ("page", "options"),
    [
        ("margin", {}),
        ("margin", {"animation": "solver"}),
        ("margin", {"soft": True, "cost": 100}),
        ("perceptron", {"rate": 0.1}),
        ("discriminant", {}),
        ("logistic", {"steps": 3}),
        ("descent", {"start": "0,1,0"}),
    ],
    ids=str,
)
def test_rounding_reads_zero(page, options):
    assert not list(filter(ROUNDING.search, words_of(cards_of(sent(view_of(page, SIX, **options))))))


def test_one_class_apart_from_three_with_the_same_mean_has_a_boundary():
    square = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    points = own_points(
        np.vstack([square, square, square + np.array([2, 0]), square]), np.repeat(range(4), 4)
    )
    assert "same mean" not in view_of("discriminant", points).verdict().text
