"""The tabs: the risk surface, the five losses, the risk by step, and the start."""

import numpy as np

from engine.analysis.best_scale import best_scale_risk
from engine.analysis.descent import risks
from engine.analysis.lines import risk_of_line
from engine.classifier import signs
from engine.methods.losses import Loss, loss_values
from engine.run import Array

from ...kit.cards import card, formula
from ...kit.classifier.iterative import OFF_SCREEN, charted, start_handles
from ...kit.classifier.own_line import Score, own_tab
from ...kit.classifier.probe import probe_tab, sign_of_f
from ...kit.memo import per_fit
from ...kit.numbers import vec
from ...kit.panels import Axis, Chart, Panel, jagged_series
from ...kit.traces import ACCENT, ALERT, GOOD, INK, MUTED, Trace, dots, line, path
from ...view import Tab
from .fit import START, TITLES, DescentView, loss_of, risk_by_step
from .frames import in_use
from .surface import surface_panel

STYLES = {
    "zero_one": (INK, "dot"),
    "perceptron": (ALERT, "dash"),
    "hinge": (GOOD, "dashdot"),
    "logistic": (ACCENT, "dash"),
    "squared": (MUTED, "solid"),
}
CURVE = np.linspace(-3, 3, 121)
MOST_ON_CURVE = 100


def _losses(view: DescentView) -> Panel:
    data, chosen = view.data, loss_of(view)
    sample = data.some_rows(MOST_ON_CURVE)
    x, y = data.x[sample], data.y[sample]

    def on_curve(step: int) -> list[Trace]:
        margins = signs(y) * view.iterate(step).value(x)
        spots = path(-margins, loss_values(chosen, margins))
        return [dots(spots[:, y == code], "", colour, 8) for code, colour in enumerate(data.colours)]

    def curve(loss: Loss) -> Trace:
        xy, (colour, dash) = path(CURVE, loss_values(loss, -CURVE)), STYLES[loss]
        return (
            line(xy, TITLES[loss], colour, 3) if loss is chosen else line(xy, TITLES[loss], colour, 1.2, dash)
        )

    axes = Axis("−y·wᵀx (mistakes lie right of 0)", -3, 3), Axis("Loss", -0.2, 4)
    curves = [curve(loss) for loss in Loss if loss is chosen or loss in view.values["curves"]]
    caption = "The dots are the points, on the loss in use. Pick the curves in the sidebar."
    return Panel(Chart(*axes, curves, on_curve), caption=caption)


@per_fit
def _charted_risks(view: DescentView) -> Array:
    if charted(view) == view.steps:
        return np.array(list(risk_by_step(view).values()))
    return risks(loss_of(view), view.run.coefs[charted(view)], view.data.x, view.data.y)


def _start(view: DescentView) -> Panel:
    coef = view.run.coefs[0]
    handles = start_handles(view, START, coef, 1.0, intercept=view.values["intercept"])
    advice = "Drag the green line in the plane to start elsewhere." if handles else OFF_SCREEN
    start = formula("w = @0", vec(in_use(view, coef)))
    return Panel(card=card("Where descent starts", start, advice), handles=handles, sets_up=True)


def objective(view: DescentView, coef: Array) -> Score:
    x, y, loss = view.data.x, view.data.y, loss_of(view)
    rescaled = loss is Loss.perceptron
    fit = best_scale_risk(loss, view.model.coef, x, y) if rescaled else risk_by_step(view)[view.taken]
    return Score("Risk", risk_of_line(loss, coef, x, y), fit)


TABS = (
    Tab("surface", "Risk surface", surface_panel),
    Tab("losses", "Losses", _losses),
    Tab("risk", "Risk", lambda view: Panel(jagged_series("Risk L(w)", charted(view), _charted_risks(view)))),
    own_tab(objective, "A line does not fix ‖w‖, so yours is scored at its best one."),
    Tab("start", "Start", _start, needs_server=True),
    probe_tab(lambda view, features: sign_of_f(view, features, r"\hat f(x) = \hat w_0 + \hat w^T x")),
)
