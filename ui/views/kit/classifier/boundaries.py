"""A fit's scores and boundaries, written out."""

from engine.analysis.log_odds import log_odds
from engine.classifier import Classifier
from engine.run import Array

from ..cards import CardTable, Row
from ..numbers import equation, polynomial
from ..text import say
from .labelled import ClassifierView

MOST_IN_CARD = 3


def is_linear(model: Classifier | None) -> bool:
    """Whether its scores are linear in the features."""
    return getattr(model, "coef", None) is not None


def odds_of(view: ClassifierView, model: Classifier, first: int, second: int) -> Array:
    return log_odds(model, view.data.features, first, second, view.home)


def equation_between(view: ClassifierView, model: Classifier, first: int, second: int, digits: int) -> str:
    """Where a linear model scores two classes the same."""
    data, coef = view.data, odds_of(view, model, first, second)
    if data.quadratic:
        return f"{polynomial(data.tidy(coef), data.features.names, digits)} = 0"
    return equation(coef, view.home, digits)


def is_flat(view: ClassifierView) -> bool:
    """Whether the fit's boundaries would be straight, but its scores do not depend on x."""
    if view.data.quadratic or not is_linear(view.model):
        return False
    return not any(odds_of(view, view.model, 0, code)[1:].any() for code in range(1, view.data.classes))


def score_rows(view: ClassifierView, letter: str) -> list[Row]:
    """For a final card: each class's score with today's numbers, as far as they fit, and the boundary."""
    data = view.data
    scores = [
        [say(t"{letter} of {name}"), polynomial(coef, data.features.names, view.spot_digits)]
        for name, coef in zip(data.names[:MOST_IN_CARD], data.tidy(view.model.coef), strict=False)
    ]
    table = None if data.quadratic else CardTable([], scores, data.colours)
    if data.classes > MOST_IN_CARD and table:
        return [table, "The other classes are under “The numbers”, below."]
    if data.classes > MOST_IN_CARD:
        return ["The scores are under “The numbers”, below."]
    if data.classes > 2:
        return [table, "A boundary lies where the two largest are equal."]
    boundary = equation_between(view, view.model, 0, 1, 4)
    return [table, "Neither depends on x." if is_flat(view) else t"The two are equal on {boundary}."]
