"""Step 0 shows Y, step k the fit to its column k, and the last step the regions."""

import numpy as np

from engine.classifier import Hyperplane
from engine.plane.geometry import NOTHING, join

from ...kit.cards import Card, CardTable, card, formula
from ...kit.classifier.boundaries import MOST_IN_CARD, score_rows
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.plane import painted, regions_of, ringed_by
from ...kit.numbers import num, polynomial, vec
from ...kit.traces import INK, Marks, Trace, area, line

LEVELS = (0.0, 0.5, 1.0)


def steps(view: ClassifierView) -> list[int]:
    return list(range(view.data.classes + 2)) if view.model else []


def plane(view: ClassifierView, step: int) -> list[Trace]:
    done, levels = step == view.steps[-1], []
    if step and not done:
        intercept, *slopes = view.model.coef[step - 1]
        levels = [regions_of(view, Hyperplane(np.array([intercept - at, *slopes])))[0] for at in LEVELS]
    shades = [
        area(levels[rung].areas[0] if code == step - 1 else NOTHING, "", colour, 0.11)
        for code, colour in enumerate(view.data.colours)
        for rung in range(len(LEVELS))
    ]
    contours = line(join(level.boundary for level in levels), "Ŷₖ = 0, ½ and 1", INK, 1.3, "dash")
    return [*shades, *painted(view, view.model if done else None), contours]


def marks(view: ClassifierView, step: int) -> Marks:
    return ringed_by(view, view.model if step == view.steps[-1] else None)


def step_card(view: ClassifierView, step: int) -> Card:
    data = view.data
    if step == 0:
        head, rows, colours, _ = data.by_class(["Class", "Row of Y"], list(map(vec, np.eye(data.classes))))
        return card(
            "Turn each class into a row of Y",
            CardTable(head, rows[:MOST_IN_CARD], colours),
            "Each column of Y then gets a regression of its own.",
        )
    if step < view.steps[-1]:
        name, coef = data.names[step - 1], data.tidy(view.model.coef[step - 1])
        return card(
            t"Regress the column of {name}",
            formula(r"\hat\beta_k = (X^T X)^{-1} X^T Y_k"),
            f"Ŷ = {polynomial(coef, data.features.names, view.spot_digits)}",
            t"Ŷ aims at 1 on the points of {name}, and at 0 on all others. Stronger is higher.",
        )
    error = num(view.model.squared_error(data.x, data.y))
    return card(
        "The largest Ŷ wins",
        formula(r"\hat\beta = (X^T X)^{-1} X^T Y, \quad \|Y - X\hat\beta\|^2 = @0", error),
        *score_rows(view, "Ŷ"),
    )
