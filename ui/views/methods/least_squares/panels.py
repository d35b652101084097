"""The tabs: a cross-section of the Ŷₖ, the matrices, the probe, and the user's line."""

from collections.abc import Sequence

import numpy as np

from engine.analysis.lines import squared_error_of_line
from engine.run import Array

from ...kit.cards import CardTable, Row, card
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.own_line import Score, own_tab
from ...kit.classifier.probe import probe_of, probe_tab, section_panel, substituted
from ...kit.numbers import num, vec
from ...kit.panels import Panel
from ...kit.text import shown
from ...view import Tab

ROWS_SHOWN = 2


def _section(view: ClassifierView) -> Panel:
    return section_panel(view, "Ŷₖ", view.model.scores, "The Ŷₖ sum to 1 everywhere, but they leave [0, 1].")


def _rows_of(view: ClassifierView, rows: Sequence[int], title: str) -> CardTable:
    data = view.data
    cells = [
        [shown(data.number(i)), vec([1, *data.x[i]], view.spot_digits), vec(np.eye(data.classes)[data.y[i]])]
        for i in rows
    ]
    return CardTable([title, "Row of X", "Row of Y"], cells, [data.colours[data.y[i]] for i in rows])


def _matrices(view: ClassifierView) -> Panel:
    first = _rows_of(view, range(min(ROWS_SHOWN, view.data.used)), "Point")
    beta = view.data.by_class(["Class", "Column of β̂"], list(map(vec, view.data.tidy(view.model.coef))))
    caption = "All rows are under “The numbers”, below."
    return Panel(card=card("The first rows, and the fit", first, beta), caption=caption)


def _at_probe(view: ClassifierView, features: Array) -> list[Row]:
    data, model = view.data, view.model
    # The Ŷₖ sum to 1, so anything past these decimals is rounding.
    fitted = model.scores(features)[0].round(12)
    sums = ["" if data.quadratic else substituted(view, coef, features) for coef in model.coef]
    winner = int(model.predict(features)[0])
    table = data.by_class(["", "(1, x)·β̂ₖ", "Ŷₖ"], sums, list(map(num, fitted)), marked=winner)
    nearest = int((((data.raw - probe_of(view)) / view.points.frame.size) ** 2).sum(axis=1).argmin())
    total = ["Sum", "", num(fitted.sum())]
    return [table._replace(rows=[*table.rows, total]), _rows_of(view, [nearest], "Nearest point")]


def objective(view: ClassifierView, coef: Array) -> Score:
    x, y = view.data.x, view.data.y
    return Score("‖Y − Ŷ‖²", squared_error_of_line(coef, x, y), view.model.squared_error(x, y))


TABS = (
    Tab("section", "Cross-section", _section),
    Tab("matrices", "X, Y and β̂", _matrices),
    probe_tab(_at_probe),
    own_tab(objective),
)
