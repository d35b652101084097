"""The tabs: a cross-section of the Ŷₖ, the matrices, the probe, and the user's line."""

import numpy as np

from engine.analysis.lines import squared_error_of_line
from engine.run import Array

from ...kit.cards import CardTable, Row, card
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.own_line import Score, own_tab
from ...kit.classifier.probe import probe_of, probe_tab, section_panel, substituted
from ...kit.matrices import matrices
from ...kit.numbers import num, vec
from ...kit.panels import Panel
from ...kit.text import shown
from ...view import Tab


def _section(view: ClassifierView) -> Panel:
    return section_panel(view, "Ŷₖ", view.model.scores, "The Ŷₖ sum to 1 everywhere, but they leave [0, 1].")


def design(view: ClassifierView) -> Array:
    """X, whose row i is (1, xᵢ)."""
    return np.column_stack([np.ones(view.data.used), view.data.x])


def _matrices(view: ClassifierView) -> Panel:
    data, x = view.data, design(view)
    given = matrices({"X": x, "Y": data.y[:, None] == np.arange(data.classes)}, view.spot_digits)
    gram = matrices({r"X^T\!X": x.T @ x}, view.spot_digits)
    estimate = matrices({r"\hat\beta": data.tidy(view.model.coef).T}, view.spot_digits)
    return Panel(
        card=card(t"For {data.used:point|points} in {data.classes} classes", given, gram, estimate),
        caption="The whole matrices are under “The numbers”, below.",
    )


def _rows_of_point(view: ClassifierView, row: int) -> CardTable:
    data, code = view.data, view.data.y[row]
    cells = [
        shown(data.number(row)),
        vec([1, *data.x[row]], view.spot_digits),
        vec(np.eye(data.classes)[code]),
    ]
    return CardTable(["Nearest point", "Row of X", "Row of Y"], [cells], [data.colours[code]])


def _at_probe(view: ClassifierView, features: Array) -> list[Row]:
    data, model = view.data, view.model
    # The Ŷₖ sum to 1, so anything past these decimals is rounding.
    fitted = model.scores(features)[0].round(12)
    sums = ["" if data.quadratic else substituted(view, coef, features) for coef in model.coef]
    winner = int(model.predict(features)[0])
    table = data.by_class(["", "(1, x)·β̂ₖ", "Ŷₖ"], sums, list(map(num, fitted)), marked=winner)
    nearest = int((((data.raw - probe_of(view)) / view.points.frame.size) ** 2).sum(axis=1).argmin())
    total = ["Sum", "", num(fitted.sum())]
    return [table._replace(rows=[*table.rows, total]), _rows_of_point(view, nearest)]


def objective(view: ClassifierView, coef: Array) -> Score:
    x, y = view.data.x, view.data.y
    return Score("‖Y − Ŷ‖²", squared_error_of_line(coef, x, y), view.model.squared_error(x, y))


TABS = (
    Tab("section", "Cross-section", _section),
    Tab("matrices", "X, Y and β̂", _matrices),
    probe_tab(_at_probe),
    own_tab(objective),
)
