"""The soft margin's iterates, with each point's slack as a segment to its own edge."""

import numpy as np

from engine.analysis.descent import risks
from engine.analysis.margin import INSIDE, ON_EDGE
from engine.classifier import Hyperplane, signs
from engine.methods.losses import Loss
from engine.plane.geometry import NOTHING, foot, join
from engine.run import Array

from ...kit.beats import CARD, POINTS, Beat
from ...kit.cards import Card, card, formula, symbol
from ...kit.classifier.plane import ITERATE, seen
from ...kit.classifier.report import coefficient_columns
from ...kit.numbers import num
from ...kit.panels import Panel, series
from ...kit.steps import thinned
from ...kit.traces import ACCENT, GOOD, INK, MUTED, Trace, line, path, rings
from ...view import Columns
from .bands import BAND, F, Film, band
from .fit import MarginView, conditions, is_answer

# Thousands of segments or rings would be one blot.
MOST_MARKED = 400
SLACK = line(NOTHING, "Slack ξ", ACCENT, 1.2).labelled().part("slack")
XI = symbol(r"\xi_i", "slack")


def _line(view: MarginView, step: int) -> Array:
    return np.asarray(view.iterate(step).coef)


def _plane(view: MarginView, step: int) -> list[Trace]:
    def of_kind(kind: int) -> Array:
        return _some(view.data.raw[conditions(view).kinds == kind]).T if is_answer(view, step) else NOTHING

    traces = band(view, _line(view, step), 1.0)
    if not view.data.quadratic:
        traces.append(SLACK.at(_slack(view, view.iterate(step))))
    inside = rings(of_kind(INSIDE), "λ = cost", MUTED, 17, width=1.5)
    return [*traces, inside.labelled(), rings(of_kind(ON_EDGE), "On the edge", INK, 22).labelled()]


def _beats(view: MarginView, step: int) -> list[Beat]:
    cleared = [] if view.data.quadratic else [SLACK]
    played = [
        Beat("The band trades width against slack", [*ITERATE, BAND, CARD], cleared, seconds=1),
        Beat("Points short of their edge pay slack", ["slack", POINTS]),
    ]
    return [*played, Beat("Points on and past the edges take their λ")] if is_answer(view, step) else played


def _some(rows: Array) -> Array:
    return rows[:: len(rows) // MOST_MARKED + 1]


def _slack(view: MarginView, model: Hyperplane) -> Array:
    (_, x, y), features = seen(view), view.data.features
    short = _some(np.flatnonzero(signs(y) * model.value(x) < 1))
    pieces = []
    for code, edge in enumerate((1, -1)):
        starts = x[short[y[short] == code]]
        ends = foot(model.coef - np.eye(3)[0] * edge, starts)
        segments = np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(-1, 2)
        pieces.append((segments * features.scale + features.centre).T)
    return join(pieces)


def _card(view: MarginView, step: int) -> Card:
    coef, primal = _line(view, step), view.run.primals[step]
    slack = risks(Loss.hinge, [coef], view.data.x, view.data.y)[0]
    terms = num(coef[1:] @ coef[1:] / 2), num(view.values["cost"]), num(slack, beside=1), num(primal, 6)
    return card(
        "The solver's answer" if is_answer(view, step) else t"Interior-point step {step}",
        formula(rf"\min\ \tfrac12\|\beta\|^2 + \text{{cost}} \cdot \sum {XI}"),
        formula(r"= @0 + @1 \cdot @2 = @3", *terms),
        formula(rf"\text{{slack }} {XI} = \max(0,\, 1 - y_i\, {F}(x_i))"),
        formula(r"\text{dual} = @0", num(view.run.duals[step], 6, primal)),
        None if coef[1:].any() else "With β = 0 there is no band to draw.",
    )


def _panel(view: MarginView) -> Panel:
    run, steps = view.run, view.steps
    duals = line(path(steps, run.duals[steps]), "Dual", GOOD, 2)
    chart = series("Objective", steps, run.primals[steps], duals, name="Primal", include=[0])
    return Panel(chart, caption="The optimum lies between the two. The dual starts far below 0.")


def _table(view: MarginView) -> Columns:
    coefs = np.array([model.coef for model in view.run.steps])
    bounds = {"step": np.arange(len(coefs)), "primal": view.run.primals, "dual": view.run.duals}
    return {**bounds, **coefficient_columns(view.data, coefs)}


FILM = Film(lambda view: thinned(len(view.run.steps), 15, 25), _line, _plane, _beats, _card, _panel, _table)
