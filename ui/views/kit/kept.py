"""Keeping the lines of a step for before and after, and drawing those that are kept."""

from collections.abc import Sequence
from itertools import cycle

from engine.plane.geometry import simplified

from ...scene.kept import MOST_KEPT, MOST_VERTICES, KeptLine
from ...scene.points import SceneError
from ..view import View
from .text import say
from .traces import MUTED, Trace, line

# As a share of the picture: under a pixel, and few enough vertices for a link.
TOLERANCE = 1 / 1500
DASHES = ("dashdot", "dash", "dot")


def with_lines_of(kept: tuple[KeptLine, ...], view: View, step: int | None) -> tuple[KeptLine, ...]:
    """Adds the user's own line while it is on screen, or else the boundaries at that step."""
    lines = _lines_on_screen(view, step)
    if not lines:
        raise SceneError("There is no line on screen to keep.")
    for name, trace in lines.items():
        xy = simplified(trace.xy, view.on_screen, TOLERANCE)[:, :MOST_VERTICES]
        new = KeptLine.along(f"{len(kept) + 1}: {name}", xy)
        kept += (new,) * all(new.shape != old.shape for old in kept)
    if len(kept) > MOST_KEPT:
        raise SceneError(f"A scene keeps at most {MOST_KEPT} lines. Drop one first.")
    return kept


def _lines_on_screen(view: View, step: int | None) -> dict[str, Trace]:
    if not view.steps or not view.data.labelled:
        return {}
    if own := _keepable(view.open_panel()[1].plane):
        return {"Your line": own[0]}
    if view.values["hide"]:
        return {}
    is_earlier = step in view.steps[:-1]
    traces = view.method.plane(view, step if step is not None and is_earlier else view.steps[-1])
    if not view.method.contenders:
        return {trace.style["name"]: trace for trace in _keepable(traces)}
    # LDA or QDA, the hard margin or the soft: the name of the classifier, where the page has several.
    names = (each.name for each in view.method.contenders if each.call.function is view.call.function)
    name = next(names, view.method.title) if len(view.method.contenders) > 1 else view.method.title
    return {say(t"{name}, step {step}") if is_earlier else name: trace for trace in _keepable(traces)}


def _keepable(traces: Sequence[Trace]) -> list[Trace]:
    return [trace for trace in traces if trace.style.get("meta", {}).get("keep") and trace.xy.size]


def kept_traces(kept: Sequence[KeptLine], view: View) -> list[Trace]:
    shown = () if view.data.on_line else kept
    return [line(each.xy, each.label, MUTED, 2, dash).labelled() for each, dash in zip(shown, cycle(DASHES))]
