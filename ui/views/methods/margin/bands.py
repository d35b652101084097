"""What the page's three films share: a band, the hulls, the support points and the answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.analysis.margin import ON_EDGE
from engine.classifier import Hyperplane
from engine.plane.geometry import NOTHING, convex_hull, strip
from engine.run import Array

from ...kit.cards import Card, card, formula
from ...kit.classifier.plane import layered, ringed_by
from ...kit.classifier.truth import true_boundary
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.panels import Panel
from ...kit.traces import ALERT, INK, Marks, Trace, area, line, rings
from ...view import Columns
from .fit import MarginView, conditions, is_answer, support


class Film(NamedTuple):
    """One way to the answer. `line` gives the middle of the band at a step, as (β₀, β)."""

    steps: Callable[[MarginView], list[int]]
    line: Callable[[MarginView, int], Array]
    plane: Callable[[MarginView, int], list[Trace]]
    card: Callable[[MarginView, int], Card]
    panel: Callable[[MarginView], Panel]
    table: Callable[[MarginView], Columns]


def band_area(view: MarginView, coef: Array, half: float) -> Array:
    """The strip |f| ≤ half, if it is straight in the plane."""
    return NOTHING if coef[3:].any() else strip(view.data.in_plane(coef), -half, half, view.cut)


def band(view: MarginView, coef: Array, half: float) -> list[Trace]:
    """The regions, paler inside the band |f| ≤ half. A negative `half` is drawn as an overlap."""
    regions, edges = layered(
        view, Hyperplane(coef), (0.0, abs(half)), (("", 0.04), ("Predicted class", 0.13))
    )
    traces = [line(edges, "Band's edge", INK, 1.3, "dash")]
    if view.data.quadratic:
        return regions + traces
    if not view.values["soft"]:
        traces.append(area(band_area(view, coef, -half) if half < 0 else NOTHING, "Overlap", ALERT, 0.25))
    return regions + [trace.eased() for trace in traces]


def midway(direction: Array, low: float, high: float) -> Array:
    return np.array([-(low + high) / 2, *direction])


def support_rings(view: MarginView, step: int) -> Trace:
    spots = view.data.raw[support(view)].T if is_answer(view, step) else NOTHING
    return rings(spots, "Support, sized by λ", INK, 33)


def extent(view: MarginView) -> float:
    """The size of the picture in the fit's units, beside which a length can be mere rounding."""
    return 1.0 if view.data.features.standardise else view.extent


def answer_card(view: MarginView) -> Card:
    terms, coef = conditions(view), view.data.tidy(view.model.coef)
    return card(
        "The solver's answer",
        formula(r"\min \tfrac12\|\beta\|^2 \ \text{ with every } \ y_i\, f(x_i) \ge 1"),
        formula(r"\beta_0 = @0,\ \allowbreak \beta = @1", num(coef[0]), vec(coef[1:])),
        formula(r"\text{width} = 2 / \|\beta\| = @0", num(view.model.width)),
        formula(r"\text{primal} = @0, \ \text{dual} = @1", num(terms.primal), num(terms.dual)),
    )


@per_fit
def _hulls(view: MarginView) -> list[Array]:
    return [convex_hull(view.data.raw[view.data.y == code]) for code in (0, 1)]


def backdrop(view: MarginView) -> list[Trace]:
    traces = true_boundary(view)
    if view.data.quadratic or view.values["soft"]:
        return traces
    for hull, name, colour in zip(_hulls(view), ["Convex hulls", ""], view.data.colours, strict=True):
        if view.model is None:
            traces.append(area(hull, "", colour, 0.16))
        traces.append(line(hull, name, colour, 1.3, "dot"))
    return traces


def multipliers_by_point(view: MarginView) -> Array:
    """λ for each point of the scene."""
    multipliers = np.zeros(len(view.points))
    multipliers[view.data.rows] = view.model.multipliers
    return multipliers


def marks(view: MarginView, step: int) -> Marks:
    if view.values["soft"]:
        return ringed_by(view, view.iterate(step))
    if not (is_answer(view, step) and len(support(view))):
        return Marks()
    return Marks(sizes=220 * np.sqrt(multipliers_by_point(view)[view.drawn] / view.model.multipliers.max()))


def rows_on_edge(view: MarginView) -> Array:
    rows = support(view)
    return np.asarray(view.data.rows[rows[conditions(view).kinds[rows] == ON_EDGE]]) if len(rows) else rows
