"""What the page's three films share: a band, the hulls, the support points and the answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.analysis.margin import ON_EDGE
from engine.classifier import Hyperplane
from engine.plane.geometry import NOTHING, convex_hull, strip
from engine.run import Array

from ...kit.beats import CARD, CHART, Beat
from ...kit.cards import Card, card, formula, symbol
from ...kit.classifier.plane import BOUNDARY, REGIONS, layered, ringed_by
from ...kit.classifier.truth import true_boundary
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.panels import Panel
from ...kit.traces import ALERT, GOOD, INK, Marks, Trace, area, line, rings
from ...view import Columns
from .fit import MarginView, conditions, is_answer, support

BAND, OVERLAP, SUPPORT = "band", "overlap", "support"
WIDTH, F = symbol(r"\text{width}", BAND), symbol("f", BOUNDARY)
MOST_LABELLED = 4


class Film(NamedTuple):
    """One way to the answer. `line` gives the middle of the band at a step, as (β₀, β)."""

    steps: Callable[[MarginView], list[int]]
    line: Callable[[MarginView, int], Array]
    plane: Callable[[MarginView, int], list[Trace]]
    beats: Callable[[MarginView, int], list[Beat]]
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
    traces = [line(edges, "Band", GOOD, 1.8, "dash").labelled().part(BAND)]
    if view.data.quadratic:
        return regions + traces
    if not view.values["soft"]:
        overlap = band_area(view, coef, -half) if half < 0 else NOTHING
        traces.append(area(overlap, "Overlap", ALERT, 0.25).labelled().part(OVERLAP))
    return regions + [trace.turning() for trace in traces]


def growing(view: MarginView, step: int, coef: Array, half: float, turn: Beat) -> list[Beat]:
    """The band closes while it turns, and then grows until it touches."""
    closed = turn._replace(arrive=[*turn.arrive, CARD], via=[*turn.via, *band(view, coef, half / 1000)])
    grows = "The band grows until it touches" if half > 0 else "No band fits: the classes overlap this way"
    played = [closed, Beat(grows, [REGIONS, BAND, OVERLAP, CHART], seconds=1)]
    return [*played, Beat("The touching points take their λ", seconds=1)] if is_answer(view, step) else played


def midway(direction: Array, low: float, high: float) -> Array:
    return np.array([-(low + high) / 2, *direction])


def support_rings(view: MarginView, step: int) -> list[Trace]:
    """A few support points are each labelled with their λ."""
    rows = support(view)
    spots = view.data.raw[rows].T if is_answer(view, step) else NOTHING
    if len(rows) > MOST_LABELLED:
        return [rings(spots, "Support points, sized by λ", INK, 33).labelled().part(SUPPORT)]
    return [
        rings(spots[:, at : at + 1], "Support point", INK, 33).labelled(f"λ = {num(value, 3)}").part(SUPPORT)
        for at, value in enumerate(view.model.multipliers[rows].tolist())
    ]


def extent(view: MarginView) -> float:
    """The size of the picture in the fit's units, beside which a length can be mere rounding."""
    return 1.0 if view.data.features.standardise else view.extent


def answer_card(view: MarginView) -> Card:
    terms, coef = conditions(view), view.data.tidy(view.model.coef)
    return card(
        "The solver's answer",
        formula(
            rf"\min \tfrac12\|\beta\|^2 \ \text{{ with every }} \ y_i\, {F}({symbol('x_i', SUPPORT)}) \ge 1"
        ),
        formula(r"\hat\beta_0 = @0,\ \allowbreak \hat\beta = @1", num(coef[0]), vec(coef[1:])),
        formula(rf"{WIDTH} = 2 / \|\hat\beta\| = @0", num(view.model.width)),
        formula(r"\text{primal} = @0, \ \text{dual} = @1", num(terms.primal), num(terms.dual)),
    )


@per_fit
def _hulls(view: MarginView) -> list[Array]:
    return [convex_hull(view.data.raw[view.data.y == code]) for code in (0, 1)]


def backdrop(view: MarginView) -> list[Trace]:
    traces = true_boundary(view)
    if view.data.quadratic or view.values["soft"]:
        return traces
    for hull, colour in zip(_hulls(view), view.data.colours, strict=True):
        if view.model is None:
            traces.append(area(hull, "", colour, 0.16))
        traces.append(line(hull, "Convex hull", colour, 1.3, "dot").labelled())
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
