"""The hard margin's iterates: a point in each convex hull, walking towards each other."""

import numpy as np

from engine.analysis.margin import Walk, walk_of
from engine.run import Array

from ...kit.beats import Beat
from ...kit.cards import Card, card, formula, symbol
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.panels import Panel, series
from ...kit.steps import thinned
from ...kit.traces import ACCENT, GOOD, Trace, dots, line, path
from ...view import Columns
from .bands import WIDTH, Film, answer_card, band, extent, growing, midway, support_rings
from .fit import MarginView, is_answer

PAIR = "pair"
U_V = symbol("u - v", PAIR)


@per_fit
def _walk(view: MarginView) -> Walk:
    return walk_of(view.run, view.data.x, view.data.y)


def _line(view: MarginView, step: int) -> Array:
    walk = _walk(view)
    return midway(walk.directions[step], walk.low[step], walk.high[step])


def _plane(view: MarginView, step: int) -> list[Trace]:
    walk, features, traces = _walk(view), view.data.features, []
    if not features.quadratic:
        spots = (walk.pairs[step] * features.scale + features.centre).T
        ends = [dots(spots[:, [at]], name, ACCENT, 14, "diamond").labelled() for at, name in enumerate("uv")]
        traces += [trace.eased().part(PAIR) for trace in (line(spots, "", ACCENT), *ends)]
    if view.model is None:
        return traces
    half = (walk.high[step] - walk.low[step]) / 2
    return [*band(view, _line(view, step), half), *traces, *support_rings(view, step)]


def _beats(view: MarginView, step: int) -> list[Beat]:
    walk, closer = _walk(view), Beat("u and v move closer, each in its hull", [PAIR])
    if view.model is None:
        return [closer]
    turn = Beat("The line goes across u − v", seconds=0.7)
    return [closer, *growing(view, step, _line(view, step), (walk.high[step] - walk.low[step]) / 2, turn)]


def _card(view: MarginView, step: int) -> Card:
    if is_answer(view, step):
        return answer_card(view)
    pair, distance, _, low, high = (each[step] for each in _walk(view))
    if step == view.steps[-1]:
        return card(
            "The hull points meet: that is the proof",
            formula("u = v = @0", vec(pair[0], beside=extent(view))),
            "This spot lies in both hulls. A separating line would have it on both of its sides.",
        )
    return card(
        t"Solver step {step}: a point in each hull",
        formula(rf"{WIDTH} \le \|{U_V}\| = @0", num(distance, beside=extent(view))),
        formula(rf"{WIDTH} \ge \text{{band along }} {U_V} = @0", num(high - low, beside=extent(view))),
        "The worst point pulls u or v closer, until the bounds meet.",
    )


def _panel(view: MarginView) -> Panel:
    walk, steps = _walk(view), view.steps
    if view.model is None:
        return Panel(series("‖u − v‖", steps, walk.distances[steps], include=[0]))
    below = line(path(steps, (walk.high - walk.low)[steps]), "Empty band", GOOD, 2)
    chart = series("Width", steps, walk.distances[steps], below, name="‖u − v‖", include=below.xy[1])
    return Panel(chart, caption="The best width lies between the two. Below 0 is an overlap.")


def _table(view: MarginView) -> Columns:
    _, distances, _, low, high = _walk(view)
    return {"step": np.arange(len(low)), "distance of the hull points": distances, "empty band": high - low}


FILM = Film(lambda view: thinned(len(_walk(view).pairs)), _line, _plane, _beats, _card, _panel, _table)
