"""Not the solver: the search as one would do it by hand, which ends on the solver's answer."""

import numpy as np

from engine.analysis.angles import Sweep, swept_bands
from engine.analysis.margin import band_contacts
from engine.plane.geometry import NOTHING
from engine.run import Array

from ...kit.beats import Beat
from ...kit.cards import Card, card, formula, symbol
from ...kit.memo import per_fit
from ...kit.numbers import num, vec
from ...kit.panels import Axis, Chart, Panel, now
from ...kit.traces import ACCENT, ALERT, INK, Trace, area, line, path, rings, through
from ...view import Columns
from .bands import WIDTH, Film, answer_card, band, extent, growing, midway, support_rings
from .fit import MarginView, is_answer

ANGLES = 22
STOPS = rings(NOTHING, "Stops the band", ACCENT, 20, "square").labelled().part("stops")
X_I = symbol("x_i^T", "stops")


@per_fit
def _tried(view: MarginView) -> Sweep:
    return swept_bands(view.data.x, view.data.y, view.model.coef[1:], ANGLES)


def _line(view: MarginView, step: int) -> Array:
    directions, _, low, high = _tried(view)
    return midway(directions[step], low[step], high[step])


def _plane(view: MarginView, step: int) -> list[Trace]:
    data, (directions, _, low, high) = view.data, _tried(view)
    stops = NOTHING if is_answer(view, step) else data.raw[band_contacts(directions[step], data.x, data.y)].T
    return [
        *band(view, _line(view, step), (high[step] - low[step]) / 2),
        STOPS.at(stops),
        *support_rings(view, step),
    ]


def _beats(view: MarginView, step: int) -> list[Beat]:
    _, _, low, high = _tried(view)
    turn = Beat(
        "Take the best direction" if is_answer(view, step) else "Try another direction",
        via=[STOPS],
        seconds=0.7,
    )
    played = growing(view, step, _line(view, step), (high[step] - low[step]) / 2, turn)
    return played if is_answer(view, step) else [*played, Beat("These points stop it", seconds=0.5)]


def _card(view: MarginView, step: int) -> Card:
    if is_answer(view, step):
        return answer_card(view)
    direction, degrees, low, high = (each[step] for each in _tried(view))
    angle = num(degrees, beside=1)
    return card(
        t"By hand: try the normal u at {angle}°",
        formula(rf"{WIDTH} = \min_{{y_i = +1}} {X_I} u - \max_{{y_i = -1}} {X_I} u"),
        formula("= @0 - (@1) = @2", *(num(each, beside=extent(view)) for each in (high, low, high - low))),
        formula("u = @0", vec(direction, 3, view.extent / max(view.points.frame.size))),
        "Negative: seen along u, the classes overlap."
        if high <= low
        else "Now turn a little, and measure again.",
    )


def _panel(view: MarginView) -> Panel:
    _, angles, low, high = _tried(view)
    widths, order = high - low, np.argsort(angles)
    across, up = Axis.holding("Angle of the normal (°)", angles), Axis.holding("Width", widths, [0])
    below_zero = path([across.low, across.low, across.high, across.high], [up.low, 0, 0, up.low])
    curve = line(path(angles[order], widths[order]), "", INK, 2).dotted(4).unfolding(order)
    still = [area(below_zero, "Overlap: no empty band", ALERT, 0.15), curve]
    chart = Chart(across, up, still, lambda step: [now(through((angles[step], widths[step])))])
    return Panel(chart, caption="Play shows the search by hand. The solver goes straight to the peak.")


def _table(view: MarginView) -> Columns:
    _, angles, low, high = _tried(view)
    return {"step": view.steps, "angle (°)": angles, "width": high - low}


FILM = Film(lambda view: list(range(ANGLES + 1)), _line, _plane, _beats, _card, _panel, _table)
