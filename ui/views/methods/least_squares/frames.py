"""Step 0 shows Y, step k the fit to its column k, and the last step the regions."""

import numpy as np

from engine.classifier import Hyperplane
from engine.plane.geometry import NOTHING, Box
from engine.plane.regions import Regions

from ...kit.beats import CARD, Beat
from ...kit.cards import Card, CardTable, card, formula, symbol
from ...kit.classifier.boundaries import MOST_IN_CARD, score_rows
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.plane import BOUNDARY, REGIONS, painted, regions_of, ringed_by
from ...kit.inset import sheet, within
from ...kit.numbers import num, polynomial, vec
from ...kit.traces import INK, MUTED, Marks, Trace, area, dots, line, path

LEVELS = {"Ŷₖ = 0": 0.0, "Ŷₖ = ½": 0.5, "Ŷₖ = 1": 1.0}
ABSENT = [Regions([NOTHING], NOTHING)] * len(LEVELS)
SHADES, CONTOURS, TARGETS, SIDE = "shades", "contours", "targets", "side"
MOST_IN_INSET = 90


def steps(view: ClassifierView) -> list[int]:
    return list(range(view.data.classes + 2)) if view.model else []


def plane(view: ClassifierView, step: int) -> list[Trace]:
    done = step == view.steps[-1]
    column = step - 1 if step and not done else None
    return [
        *_heights(view, column),
        *painted(view, view.model if done else None),
        *sheet(column is not None),
        *_from_the_side(view, column),
    ]


def _heights(view: ClassifierView, column: int | None, risen: float = 1.0) -> list[Trace]:
    """The plane of a column from above, at a share of its height: stronger where it is higher."""
    levels = ABSENT
    if column is not None:
        intercept, *slopes = risen * view.model.coef[column]
        levels = [
            regions_of(view, Hyperplane(np.array([intercept - at, *slopes])))[0] for at in LEVELS.values()
        ]
    traces = [
        area(level.areas[0] if code == column else NOTHING, "", colour, 0.11).part(SHADES)
        for code, colour in enumerate(view.data.colours)
        for level in levels
    ]
    traces += [
        line(level.boundary, name, INK, 1.3, "dash").labelled().part(CONTOURS)
        for name, level in zip(LEVELS, levels, strict=True)
    ]
    return traces if view.data.quadratic else [trace.eased() for trace in traces]


def _from_the_side(view: ClassifierView, column: int | None, risen: float = 1.0) -> list[Trace]:
    """The points at their 1 or 0, each class by itself, and then the plane, seen along its level lines."""
    data, targets, side = view.data, [NOTHING] * view.data.classes, NOTHING
    one = NOTHING
    if column is not None:
        rows = data.some_rows(MOST_IN_INSET)
        fitted, y = view.model.scores(data.x[rows])[:, column], data.y[rows]
        ends = np.array([fitted.min() - 0.05, fitted.max() + 0.05])
        box = Box(ends[0], ends[1], min(ends[0], -0.1), max(ends[1], 1.3))
        one = within(box, path(ends, [1, 1]))
        spots = within(box, path(fitted, risen * (y == column)))
        targets, side = (
            [spots[:, y == code] for code in range(data.classes)],
            within(box, path(ends, risen * ends)),
        )
    traces = [
        dots(xy, "", colour, 6, rim=0).part(TARGETS) for xy, colour in zip(targets, data.colours, strict=True)
    ]
    traces.append(line(one, "1", MUTED, 1, "dot").labelled().part(TARGETS))
    traces.append(line(side, "Ŷₖ from the side", INK).labelled().part(SIDE))
    return [trace.eased().inset() for trace in traces]


def beats(view: ClassifierView, step: int) -> list[Beat]:
    if step == view.steps[-1]:
        return [
            Beat(
                "Each spot goes to the highest plane",
                [CARD, REGIONS, SHADES, CONTOURS, TARGETS, SIDE, "sheet"],
                seconds=1.1,
            ),
            Beat("Two planes cross on the boundary", [BOUNDARY]),
            Beat("Points on the wrong side are mistakes", seconds=0.6),
        ]
    name, (*on_the_floor, flat) = view.data.names[step - 1], _from_the_side(view, step - 1, 0.0)
    cleared = [*_heights(view, None), flat.at(NOTHING)]
    return [
        Beat(
            t"The points of {name} go to 1, and the rest stay at 0",
            [CARD, TARGETS, "sheet"],
            cleared,
            on_the_floor,
            seconds=1.1,
        ),
        Beat("A plane rises to fit them", start=[*_heights(view, step - 1, 0.1), flat], seconds=1.6),
    ]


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
            formula(
                rf"{symbol(r'\hat\beta_k', CONTOURS, SIDE)} = (X^T X)^{{-1}} X^T {symbol('Y_k', TARGETS)}"
            ),
            f"Ŷ = {polynomial(coef, data.features.names, view.spot_digits)}",
            t"Ŷ aims at 1 on the points of {name}, and at 0 on all others. Stronger is higher.",
        )
    error = num(view.model.squared_error(data.x, data.y))
    return card(
        "The largest Ŷ wins",
        formula(
            rf"{symbol(r'\hat\beta', BOUNDARY)} = (X^T X)^{{-1}} X^T Y, \quad \|Y - X\hat\beta\|^2 = @0",
            error,
        ),
        *score_rows(view, "Ŷ"),
    )
