"""The tabs beside the search: the Kuhn-Tucker conditions, the probe, and the user's own band."""

from dataclasses import replace

import numpy as np

from engine.analysis.lines import soft_objective_of_line, width_of_line
from engine.analysis.margin import INSIDE, ON_EDGE, OUTSIDE
from engine.run import Array

from ...kit.cards import CardTable, card, formula
from ...kit.classifier.own_line import Score, own_coef, own_panel, own_tab
from ...kit.classifier.probe import has_model, probe_tab, sign_of_f
from ...kit.numbers import num, vec
from ...kit.panels import Panel
from ...kit.text import shown
from ...kit.traces import ACCENT, area
from ...view import Tab
from .bands import band_area
from .fit import MarginView, conditions

LISTED, HANDFUL = 5, 8
PLACES = {OUTSIDE: "outside", ON_EDGE: "on the edge", INSIDE: "inside"}


def _conditions(view: MarginView) -> Panel:
    data, terms, multipliers = view.data, conditions(view), view.model.multipliers
    listed = data.used if data.used <= HANDFUL else LISTED
    nearest = np.argsort(np.abs(terms.margins - 1), kind="stable")[:listed]
    largest, total = multipliers.max(), multipliers.sum()
    rows = [
        [
            shown(data.number(i)),
            vec(data.raw[i], view.spot_digits - 1),
            num(terms.margins[i], beside=1),
            num(multipliers[i], beside=largest),
            "wrong side" if terms.margins[i] < 0 else PLACES[terms.kinds[i]],
        ]
        for i in nearest
    ]
    colours = [data.colours[code] for code in data.y[nearest]]
    return Panel(
        card=card(
            t"All {listed} points" if listed == data.used else t"The {listed} points nearest the edge",
            CardTable(["i", "xᵢ", "yᵢf(xᵢ)", "λᵢ", "Lies"], rows, colours),
            formula(
                r"\|\hat\beta - \sum \lambda_i y_i x_i\| = @0,\ \allowbreak \sum \lambda_i y_i = @1",
                num(terms.stationarity, 1, total * max(np.ptp(column) for column in data.x.T)),
                num(terms.balance, 1, total),
            ),
        ),
        caption="Outside the band, λᵢ is always 0. On the edge it may be.",
    )


def objective(view: MarginView, coef: Array) -> Score:
    x, y, cost = view.data.x, view.data.y, view.values["cost"]
    if view.values["soft"]:
        return Score("Objective", soft_objective_of_line(coef, x, y, cost), conditions(view).primal)
    return Score("Width", width_of_line(coef, x, y), view.model.width)


def _own_band(view: MarginView) -> Panel:
    if view.values["soft"]:
        return own_panel(view, objective, "Your line is scored with the band that suits it best.")
    coef = own_coef(view)
    half = max(width_of_line(coef, view.data.x, view.data.y), 0) / 2
    own = area(band_area(view, coef / np.linalg.norm(coef[1:]), half), "Your band", ACCENT, 0.2)
    remark = "Your band grows from your line until it meets a point. A mistake makes its width negative."
    return own_panel(view, objective, remark, own)


TABS = (
    replace(own_tab(), panel=_own_band),
    Tab("conditions", "Kuhn-Tucker", _conditions, has_model),
    probe_tab(sign_of_f),
)
