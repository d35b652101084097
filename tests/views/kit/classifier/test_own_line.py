"""A line that is typed is the one that "Try it" scores."""

import pytest

from tests.session.tab import Tab
from tests.views.scenes import FOUR, notes_of, panel_of, view_of
from ui.scene.points import SceneError
from ui.views.kit.classifier.options import EQUATION


@pytest.mark.parametrize(
    ("text", "coef"),
    [
        ("x₂ = −1 + 11/14·x₁", (-1, 11 / 14, -1)),
        ("x2=1-2*x1", (1, -2, -1)),
        ("Y = -x + 0,5", (0.5, -1, -1)),
        ("x2 = 1e-3 + (-2) x1", (0.001, -2, -1)),
        ("x₂ = 4.6×10⁻⁵ + -2·x₁", (4.6e-5, -2, -1)),
        ("x1 = 3", (3, -1, 0)),
        ("0 = 1 + 2x1 + 3x2", (1, 2, 3)),
        ("β = (1, 2, 3)", (1, 2, 3)),
        ("1,5; 2; 3", (1.5, 2, 3)),
        (" ", ()),
    ],
)
def test_what_can_be_typed(text, coef):
    assert EQUATION.from_typed(text) == coef
    assert EQUATION.from_typed(EQUATION.as_typed(coef)) == EQUATION.clean(EQUATION.text(coef)) == coef


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x2 = 1 +", "a term of the equation is missing"),
        ("x2 = a + b*x1", "“a” is not a number"),
        ("x2 = x1^2", "is not a number"),
        ("x2 = x1*x2", "is not a number"),
        ("x2 = 1,500", "reads two ways"),
        ("1 + 2x1", "needs both sides"),
        ("1, 2", "the 3 numbers"),
        ("x2 = x2 + 1", "a line, with x₁ or x₂ in it"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(SceneError, match=cause):
        EQUATION.from_typed(text)


@pytest.mark.parametrize(
    ("coef", "title", "errors"), [("1,-1,-1", "x₂ = 1 − 1·x₁", "0"), ("2,0,-1", "x₂ = 2", "1")]
)
def test_the_typed_line_is_scored(coef, title, errors):
    card = panel_of(view_of("perceptron", FOUR, equation=coef, standardise=True), "own").card
    assert (card.title, card.rows[0].rows[-1][:2]) == (f"Your line: {title}", ["Errors", errors])


def test_a_line_that_cannot_be_seen_says_so():
    assert "outside the picture" in panel_of(view_of("logistic", equation="100,0,-1"), "own").caption
    assert "too far from the points" in notes_of(view_of("logistic", equation="1e40,0,-1"))[0]


def test_the_last_of_typing_and_dragging_counts():
    tab = Tab("logistic", panel="own")
    typed = {"type": "control", "key": tab.control("Type your line")["key"], "value": "x2 = 2"}
    dragged = {"type": "handle", "id": "line", "spots": [[1, 0], [1, 1]]}
    for edit, shown, field in [(typed, "x₂ = 2", "x₂ = 2 + 0·x₁"), (dragged, "x₁ = 1", "")] * 2:
        assert tab.send(dict(edit))["panels"]["own"]["card"]["title"] == f"Your line: {shown}"
        assert tab.control("Type your line")["value"] == field
