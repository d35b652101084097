"""The tab "Try it": the user's own line, scored beside the fit."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from engine.analysis.lines import errors_of_line
from engine.plane.geometry import grips, line_path, line_through
from engine.run import Array

from ...view import OWN_ATTEMPT, Tab
from ..cards import CardTable, card
from ..numbers import equation, num
from ..panels import Panel
from ..traces import ACCENT, Trace, line
from .labelled import ClassifierView
from .options import OWN_LINE
from .spots import at_fractions, chosen_spots, handle_for, typed_coef
from .verdicts import errors_of

ADVICE = (
    "Drag your line by its ends or its middle, or type it in the sidebar. "
    "Hide, at the top, covers the fit while you try."
)


class Score(NamedTuple):
    measure: str
    yours: float
    fit: float | None


# A method's own measure of a line between two classes, which is given in the features.
type Objective = Callable[[ClassifierView, Array], Score]


def own_spots(view: ClassifierView) -> Array | None:
    """The two spots to drag the line by. A typed line that misses the picture has none."""
    if (typed := typed_coef(view)) is not None:
        return grips(typed, view.on_screen)
    return _dragged_spots(view)


def _dragged_spots(view: ClassifierView) -> Array:
    return chosen_spots(view, OWN_LINE, at_fractions(view, (0.25, 0.45), (0.75, 0.55)))


def own_line(view: ClassifierView) -> Array:
    """In the plane, as it was last typed or dragged."""
    typed = typed_coef(view)
    return line_through(_dragged_spots(view)) if typed is None else typed


def own_coef(view: ClassifierView) -> Array:
    return view.data.in_features(own_line(view))


def own_scores(view: ClassifierView, objective: Objective | None) -> list[Score]:
    """The objective where it applies, and then the errors."""
    data, coef, fitted = view.data, own_coef(view), view.model is not None
    errors = Score("Errors", errors_of_line(coef, data.x, data.y), errors_of(view) if fitted else None)
    return [objective(view, coef), errors] if objective and fitted and data.classes == 2 else [errors]


def own_panel(view: ClassifierView, objective: Objective | None, remark: str, *extras: Trace) -> Panel:
    spots, hidden = own_spots(view), view.values["hide"]
    rows = [
        [measure, num(yours), "hidden" if hidden else "none" if fit is None else num(fit)]
        for measure, yours, fit in own_scores(view, objective)
    ]
    if view.data.classes > 2:
        remark = "One line tells only two classes apart. Each side gets the class that suits it best."
    coef = own_line(view)
    written = equation(coef, view.home, 3)
    return Panel(
        card=card(t"Your line: {written}", CardTable(["", "Yours", "The fit"], rows), remark),
        caption="Your line lies outside the picture." if spots is None else ADVICE,
        plane=[*extras, line(line_path(coef, view.cut), "", ACCENT, 2, "dash").keepable()],
        handles=[] if spots is None else [handle_for(OWN_LINE, "Your line", spots)],
    )


def own_tab(objective: Objective | None = None, remark: str = "") -> Tab:
    panel = partial(own_panel, objective=objective, remark=remark)
    return Tab(OWN_ATTEMPT, "Try it", panel, needs_server=True)
