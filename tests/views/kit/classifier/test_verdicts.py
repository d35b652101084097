"""A method that converges to a line of no use does not get a green verdict."""

import pytest

from tests.views.scenes import view_of
from ui.scene.sources import load

PAGES = [
    ("least_squares", {}),
    ("discriminant", {}),
    ("logistic", {}),
    ("descent", {"intercept": True}),
    ("descent", {"intercept": True, "loss": "hinge", "search": True}),
    ("margin", {"soft": True}),
    ("compare", {}),
]


def test_descent_on_xor():
    verdict = view_of("descent", load("xor"), intercept=True).verdict()
    assert verdict.text == (
        "This line is useless here: it gets 61 of 120 points wrong, and always guessing A gets 60 wrong."
    )


@pytest.mark.parametrize("data", ["xor", "rings"])
@pytest.mark.parametrize(("page", "options"), PAGES)
def test_a_useless_line_is_trouble_and_the_offer_bends_it(page, options, data):
    verdict = view_of(page, load(data), **options).verdict()
    assert verdict.tone == "trouble" and "always guessing A" in verdict.text
    assert verdict.offers[-1].options == {"quadratic": True}


@pytest.mark.parametrize(("page", "options"), PAGES)
def test_few_errors_are_no_success_if_guessing_has_as_few(page, options):
    assert view_of(page, load("blobs", distance=0.3, share=0.9), **options).verdict().tone == "trouble"
    assert view_of(page, load("blobs"), **options).verdict().tone == "good"
