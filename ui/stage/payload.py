"""A view as the plain data that the stage draws. `js/types.d.ts` describes the same shape."""

import base64
import math
from collections.abc import Mapping, Sequence
from itertools import starmap, zip_longest
from typing import Any

import numpy as np
import orjson

from engine.run import Array

from ..views.kit.beats import Beat
from ..views.kit.cards import Card, CardTable, Formula, Verdict, prompt
from ..views.kit.panels import Axis, Chart, Handle, Panel
from ..views.kit.text import say
from ..views.kit.traces import CLASS_COLOURS, CLASS_SYMBOLS, ON_DARK, Marks, Trace
from ..views.view import View

type Plain = dict[str, Any]
# A path with more vertices than this is rounded. Lines stay exact, so that a kept one survives any zoom.
EXACT_VERTICES = 8
INSET_GRAIN = np.array([[1e3], [1e3]])
RINGS = "Mistake"  # the legend's name for a ringed point
HIDDEN = prompt("The result is hidden. What do you expect to see?")


def picture(
    view: View, *, film: bool, every_panel: bool = False, offline: bool = False, kept: Sequence[Trace] = ()
) -> Plain:
    """With `film` all frames, or else the final one. `offline` leaves out shut tabs that need the server."""
    hidden = view.values["hide"] and bool(view.steps)
    open_slug, open_panel = view.open_panel()
    tabs = [tab for tab in view.tabs.values() if tab.slug == open_slug or not (offline and tab.needs_server)]
    panels = {tab.slug: tab.panel(view) for tab in tabs if every_panel and tab.slug != open_slug}
    panels[open_slug] = open_panel
    steps = [] if hidden else view.steps
    sent = steps if film else steps[-1:]
    planes = [view.method.plane(view, step) for step in sent]
    grain = _grain(*view.cut.size)
    still = [*(view.method.backdrop(view) if planes else ()), *kept]
    return {
        "outcome": view.outcome,
        "used": view.data.used,
        "hidden": view.values["hide"],
        "frameCount": len(steps),
        "verdict": _verdict(HIDDEN if hidden else view.verdict()),
        "notes": _notes(view),
        "dark": ON_DARK,
        "points": _points(view),
        "classes": _classes(view),
        "plane": _plane(view, still, planes[-1] if planes else [], grain),
        "tabs": [{"slug": tab.slug, "title": tab.title} for tab in tabs],
        "tab": open_slug,
        "panels": {slug: _panel(panel, view.steps, grain) for slug, panel in panels.items()},
        "frames": _frames(view, sent, planes, panels) if sent else [],
    }


def encode(payload: Plain) -> bytes:
    return orjson.dumps(payload, default=_contiguous, option=orjson.OPT_SERIALIZE_NUMPY)


def _grain(across: float, up: float) -> Array:
    """(2, 1): for each axis, a power of ten that divides its range into at least 10,000 parts."""
    return np.array([[10.0 ** max(math.ceil(4 - math.log10(size)), 0)] for size in (across, up)])


def _chart_grain(chart: Chart) -> Array:
    return _grain(*(axis.high - axis.low or 1.0 for axis in (chart.x, chart.y)))


def _short(xy: Array, grain: Array) -> Array:
    """Rounded to a fraction of a pixel, which takes a third of the bytes of 17 digits."""
    return xy if xy.shape[1] <= EXACT_VERTICES else np.rint(xy * grain) / grain


def _in_plane(trace: Trace, grain: Array) -> Array:
    return _short(trace.xy, INSET_GRAIN if "inset" in trace.style.get("meta", ()) else grain)


def _contiguous(array: object) -> Array:
    if not isinstance(array, np.ndarray) or array.flags.c_contiguous:
        raise TypeError(f"cannot send {type(array)}")
    return np.ascontiguousarray(array)


def _notes(view: View) -> list[str]:
    notes = [] if view.blocked else [*view.data.notes, *view.method.notes(view)]
    drawn, used, total = len(view.drawn), view.data.used, len(view.points)
    if drawn < total:
        fit = "The fit uses all." if used == total else t"The fit uses {used}."
        notes.append(say(t"{drawn} of {total} points are drawn.", fit))
    if not (view.data.on_line or view.equal_scale):
        notes.append("The axes have different scales, so right angles look skewed.")
    return notes


def _verdict(verdict: Verdict) -> Plain:
    offers = [{"label": offer.label, "options": offer.options} for offer in verdict.offers]
    return {"text": verdict.text, "tone": verdict.tone, "offers": offers}


def _points(view: View) -> Plain:
    x = view.points.x[view.drawn]
    across, up = x.T if view.data.axis is None else (x[:, view.data.axis], None)
    return {"x": across, "y": up, "label": view.points.y[view.drawn]}


def _classes(view: View) -> list[Plain]:
    legend = view.data.legend
    return [
        {"name": name, "colour": colour, "symbol": symbol, "legend": legend.get(code)}
        for code, (name, colour, symbol) in enumerate(
            zip(view.points.names, CLASS_COLOURS, CLASS_SYMBOLS, strict=True)
        )
    ]


def _plane(view: View, still: list[Trace], final: list[Trace], grain: Array) -> Plain:
    columns, axis = view.points.columns, view.data.axis
    return {
        "titles": (columns[0], "".join(columns[1:])) if axis is None else (columns[axis], "Density"),
        "home": tuple(view.home),
        "cut": tuple(view.cut),
        "space": f"{view.points.source.slug} {columns} {axis}",
        "anchor": str(tuple(view.points.frame)),
        "equal": view.equal_scale,
        "axis": axis,
        "labelled": view.data.labelled,
        "rings": RINGS,
        "still": _traces(still, grain),
        "moving": [trace.style for trace in final],
        "handles": [] if view.blocked else _handles(view.method.handles(view)),
    }


def _panel(panel: Panel, steps: Sequence[int], grain: Array) -> Plain:
    return {
        "chart": panel.chart and _chart(panel.chart, steps[-1]),
        "card": panel.card and _card(panel.card),
        "caption": panel.caption,
        "ofResult": panel.is_of_result(steps),
        "plane": _traces(panel.plane, grain),
        "handles": _handles(panel.handles),
    }


def _chart(chart: Chart, last: int) -> Plain:
    return {
        "x": _axis(chart.x),
        "y": _axis(chart.y),
        "still": _traces(chart.still, _chart_grain(chart)),
        "moving": [trace.style for trace in chart.moving(last)],
        "handles": _handles(chart.handles),
        "surface": chart.surface and chart.surface.style | {"z": chart.surface.heights(last)},
    }


def _axis(axis: Axis) -> Plain:
    return {"title": axis.title, "range": (axis.low, axis.high), "whole": axis.whole}


def _traces(traces: Sequence[Trace], grain: Array) -> list[Plain]:
    return [{"style": style, "xy": _short(xy, grain)} for style, xy in traces]


def _handles(handles: Sequence[Handle]) -> list[Plain]:
    return [{"id": h.id, "name": h.name, "spots": h.spots, "colour": h.colour} for h in handles]


def _frames(
    view: View, steps: Sequence[int], planes: Sequence[list[Trace]], panels: Mapping[str, Panel]
) -> list[Plain]:
    grain = _grain(*view.cut.size)
    charts = [(slug, panel.chart, _chart_grain(panel.chart)) for slug, panel in panels.items() if panel.chart]
    surfaces = {slug: chart.surface.heights for slug, chart, _ in charts if chart.surface}
    final_heights = {slug: heights(view.steps[-1]) for slug, heights in surfaces.items()}

    def changed(trace: Trace, old: Trace | None) -> Array | None:
        is_repeat = old is not None and trace.xy is old.xy and trace.xy.shape[1] > EXACT_VERTICES
        return None if is_repeat else _in_plane(trace, grain)

    def frame(step: int, plane: list[Trace], before: list[Trace]) -> Plain:
        if step == steps[-1]:  # it is the same as in an edit's answer
            before = []
        # Where steps are left out, no one step leads here.
        beats = view.method.beats(view, step) if step - 1 in steps else []
        return {
            "step": step,
            "name": say(view.method.step_name(view, step)),
            "plane": list(starmap(changed, zip_longest(plane, before))),
            "panels": {
                slug: [_short(xy, fine) for _, xy in chart.moving(step)] for slug, chart, fine in charts
            },
            "heights": {
                slug: z
                for slug, heights in surfaces.items()
                if (z := heights(step)) is not final_heights[slug]
            },
            "card": _card(view.method.card(view, step)),
            "marks": _marks(view.method.marks(view, step)),
            **({"beats": [_beat(beat, grain) for beat in beats]} if beats else {}),
        }

    return list(map(frame, steps, planes, [[], *planes[:-1]], strict=True))


def _beat(beat: Beat, grain: Array) -> Plain:
    def shapes(traces: Sequence[Trace]) -> Plain:
        parts: Plain = {}
        for trace in traces:
            parts.setdefault(trace.style["meta"]["part"], []).append(_in_plane(trace, grain))
        return parts

    fields = beat._asdict() | {
        "caption": say(beat.caption),
        "via": shapes(beat.via),
        "start": shapes(beat.start),
        "marks": beat.marks and _marks(beat.marks),
    }
    return {key: value for key, value in fields.items() if value}


def _marks(marks: Marks) -> Plain:
    return {
        "rings": None if marks.rings is None else _bytes(np.packbits(marks.rings)),
        "sizes": None if marks.sizes is None else _bytes(marks.sizes),
        "shares": None if marks.shares is None else _bytes(marks.shares),
    }


def _bytes(values: Array) -> str:
    return base64.b64encode(values.astype(np.uint8).tobytes()).decode()


def _card(card: Card) -> Plain:
    return {"title": card.title, "rows": [_row(row) for row in card.rows]}


def _row(row: Formula | CardTable | str) -> Plain:
    if isinstance(row, Formula):
        return {"tex": row.tex, "slots": row.slots}
    if isinstance(row, CardTable):
        return {"head": row.head, "rows": row.rows, "colours": row.colours, "marked": row.marked}
    return {"text": row}
