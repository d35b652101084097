"""The page's numbers against calculations by hand, and its words against its run."""

from tests.views.scenes import SQUARES, panel_of, view_of
from ui.scene.sources import load


def test_least_squares_at_the_probe():
    # The slope is cov(x₁, Y) / var(x₁) = 0.75 / 3.25.
    rows = panel_of(view_of("least_squares", SQUARES, probe="2.8,0"), "probe").card.rows[0].rows
    assert [row[2] for row in rows] == ["0.8", "0.2", "1"]


def test_masking_is_named_and_the_offer_cures_it():
    (offer,) = (verdict := view_of("least_squares", load("row")).verdict()).offers
    assert verdict.text.startswith("Masking") and "most of B" in verdict.text
    assert view_of("least_squares", load("row"), **offer.options).verdict().tone == "good"
