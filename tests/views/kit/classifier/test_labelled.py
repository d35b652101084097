"""Which classes and points a classifier is given."""

import pytest

from tests.views.scenes import view_of
from ui.scene.sources import load
from ui.stage.payload import picture


@pytest.mark.parametrize("page", ["perceptron", "descent", "margin"])
@pytest.mark.parametrize(
    ("chosen", "pair"), [({}, "01"), ({"plus": "1"}, "10"), ({"plus": "2"}, "20"), ({"minus": "0"}, "10")]
)
def test_the_class_not_chosen_is_the_first_other_one(page, chosen, pair):
    view = view_of(page, load("iris"), **chosen)
    assert view.values["plus"] + view.values["minus"] == pair and not view.blocked


def test_choosing_one_class_twice_is_still_refused():
    assert "the same class" in view_of("margin", load("iris"), plus="1", minus="1").blocked.text


def test_the_note_on_a_drawn_sample_counts_the_points_that_the_fit_uses():
    view = view_of("perceptron", load("row", n=6000))
    assert any(note.endswith("The fit uses 4,000.") for note in picture(view, film=False)["notes"])
