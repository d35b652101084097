"""The tabs that read the final fit: at one spot, and along a cut through the plane."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.analysis.discriminant import axis_of_means
from engine.run import Array

from ...view import Tab
from ..cards import Row, card, formula
from ..numbers import num, polynomial, vec
from ..panels import Axis, Chart, Panel
from ..text import Name, say, shown
from ..traces import line, path
from .labelled import ClassifierView
from .options import PROBE, SECTION
from .spots import at_fractions, chosen_spots, handle_for

# The arithmetic by which the final fit classifies one point, given as (1, p) features.
type Arithmetic = Callable[[ClassifierView, Array], Sequence[Row]]


def has_model(view: ClassifierView) -> bool:
    return view.model is not None


def probe_of(view: ClassifierView) -> Array:
    """(1, 2)."""
    return chosen_spots(view, PROBE, at_fractions(view, (0.56, 0.58)))


def list_scores(view: ClassifierView, features: Array) -> list[Row]:
    scores = view.model.scores(features)[0]
    return [view.data.by_class(["", "Score"], list(map(num, scores)), marked=int(scores.argmax()))]


def probe_tab(arithmetic: Arithmetic = list_scores) -> Tab:
    def panel(view: ClassifierView) -> Panel:
        probe = probe_of(view)
        features = view.data.features(probe)
        spot, winner = vec(probe[0], view.spot_digits + 2), view.data.names[view.model.predict(features)[0]]
        return Panel(
            card=card(t"The probe at {spot} goes to {winner}", *arithmetic(view, features)),
            caption="Drag the probe in the plane. It reads the final fit.",
            handles=[handle_for(PROBE, "Probe", probe)],
        )

    return Tab("probe", "Probe", panel, has_model)


def substituted(view: ClassifierView, coef: Array, features: Array) -> str:
    values = [f"({num(value, view.spot_digits)})" for value in features[0]]
    return polynomial(view.data.tidy(coef), values, view.spot_digits)


def rise(view: ClassifierView, coef: Array) -> float:
    """About how much a function of the features changes across the picture."""
    return float(np.abs(coef[1:3]) @ np.divide(view.points.frame.size, view.data.features.scale))


def sign_of_f(
    view: ClassifierView, features: Array, tex: str = r"\hat f(x) = \hat\beta_0 + x^T\hat\beta"
) -> list[Row]:
    coef, (plus, minus) = view.model.coef, view.data.names
    return [
        formula(tex),
        f"= {substituted(view, coef, features)}",
        formula("= @0", num(view.model.value(features)[0], beside=rise(view, coef))),
        t"Its sign decides: positive is {plus}, and negative is {minus}.",
    ]


def section_panel(view: ClassifierView, title: str, heights: Callable[[Array], Array], caption: str) -> Panel:
    """A curve for each class, along a segment that the user drags."""
    data = view.data
    suggested = np.clip(axis_of_means(data.raw, data.y), *at_fractions(view, (0.06, 0.06), (0.94, 0.94)))
    if (suggested[0] == suggested[1]).all():
        suggested = at_fractions(view, (0.1, 0.5), (0.9, 0.5))
    ends = chosen_spots(view, SECTION, suggested)
    spots = np.linspace(ends[0], ends[1], 81)
    steepest = int(np.argmax(np.abs(ends[1] - ends[0]) / view.points.frame.size))
    along, curves = spots[:, steepest], heights(data.features(spots)).T
    column, named = Name(view.points.columns[steepest]), zip(curves, data.names, data.colours, strict=True)
    chart = Chart(
        Axis(say(t"{column} along the cut"), along.min(), along.max()),
        Axis.holding(title, curves, [0]),
        [line(path(along, curve), shown(name), colour) for curve, name, colour in named],
    )
    cut = handle_for(SECTION, "Cut for the chart", ends)
    return Panel(chart, caption=say(caption, "Drag the cut in the plane."), handles=[cut])
