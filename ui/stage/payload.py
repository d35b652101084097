"""A view as the plain data that the stage draws. `js/types.d.ts` describes the same shape."""

import base64
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from engine.run import Array

from ..views.ink import CLASS_COLOURS, CLASS_SYMBOLS, ON_DARK, Trace
from ..views.panels import Axis, Chart, Handle, Panel
from ..views.view import View
from ..views.words import Card, Formula, Grid, Verdict, prompt

type Plain = dict[str, Any]
# A path with more vertices than this is rounded. Lines stay exact, so that a kept one survives any zoom.
EXACT_VERTICES = 8
RINGS = "Mistake"  # the legend's name for a ringed point
HIDDEN = prompt("The result is hidden. What do you expect to see?")


def picture(
    view: View[Any], *, film: bool, every_panel: bool = False, without: frozenset[str] = frozenset()
) -> Plain:
    """With `film` all frames, or else the final one alone. Tabs in `without` are left out, unless open."""
    choice = every_panel, without
    final, panels = view.while_unchanged(choice, lambda: _final_picture(view, *choice))
    earlier = view.steps[:-1] if film and not final["hidden"] else []
    frames = _frames(view, earlier, [view.plane(step) for step in earlier], panels) if earlier else []
    return final | {"notes": [*final["notes"]], "frames": frames + final["frames"]}


def _final_picture(
    view: View[Any], every_panel: bool, without: frozenset[str]
) -> tuple[Plain, dict[str, Panel]]:
    """What answers an edit, and the panels in it. The film adds only the earlier frames to that."""
    hidden = view.values["hide"] and bool(view.steps)
    open_slug, open_panel = view.open_panel
    tabs = [slug for slug in view.tabs if slug == open_slug or slug not in without]
    panels = {open_slug: open_panel}
    if every_panel:
        panels = {slug: view.tabs[slug]() for slug in tabs} | panels
    steps = [] if hidden else view.steps
    traces = [view.plane(step) for step in steps[-1:]]
    grain = _grain(*view.cut.size)
    return {
        "outcome": view.outcome,
        "used": view.used,
        "hidden": view.values["hide"],
        "frameCount": len(steps),
        "verdict": _verdict(HIDDEN if hidden else view.blocked or view.verdict()),
        "notes": _notes(view),
        "dark": ON_DARK,
        "points": _points(view),
        "classes": _classes(view),
        "plane": _plane(view, traces[-1] if traces else None, grain),
        "tabs": [{"slug": slug, "title": view.PANEL.choices[slug]} for slug in tabs],
        "tab": open_slug,
        "panels": {slug: _panel(panel, view.steps, grain) for slug, panel in panels.items()},
        "frames": _frames(view, steps[-1:], traces, panels) if steps else [],
    }, panels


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


def _contiguous(array: object) -> Array:
    if not isinstance(array, np.ndarray) or array.flags.c_contiguous:
        raise TypeError(f"cannot send {type(array)}")
    return np.ascontiguousarray(array)


def _notes(view: View[Any]) -> list[str]:
    notes = [] if view.blocked else view.notes()
    if len(view.drawn) < len(view.points):
        used = "all" if view.used == len(view.points) else f"{view.used:,}"
        notes.append(f"{len(view.drawn):,} of {len(view.points):,} points are drawn. The fit uses {used}.")
    if view.axis is None and not view.equal_scale:
        notes.append("The axes have different scales, so right angles look skewed.")
    return notes


def _verdict(verdict: Verdict) -> Plain:
    offers = [{"label": offer.label, "options": offer.options} for offer in verdict.offers]
    return {"text": verdict.text, "tone": verdict.tone, "offers": offers}


def _points(view: View[Any]) -> Plain:
    x = view.points.x[view.drawn]
    across, up = x.T if view.axis is None else (x[:, view.axis], None)
    return {"x": across, "y": up, "label": view.points.y[view.drawn]}


def _classes(view: View[Any]) -> list[Plain]:
    legend = view.class_legend()
    return [
        {"name": name, "colour": colour, "symbol": symbol, "legend": legend.get(code)}
        for code, (name, colour, symbol) in enumerate(
            zip(view.points.names, CLASS_COLOURS, CLASS_SYMBOLS, strict=True)
        )
    ]


def _plane(view: View[Any], final: list[Trace] | None, grain: Array) -> Plain:
    return {
        "titles": view.titles,
        "home": tuple(view.home),
        "cut": tuple(view.cut),
        "space": f"{view.points.source.slug} {view.points.columns} {view.axis}",
        "anchor": str(tuple(view.points.frame)),
        "equal": view.equal_scale,
        "axis": view.axis,
        "labelled": view.LABELLED,
        "rings": RINGS,
        "still": [] if final is None else _traces(view.backdrop(), grain),
        "moving": [trace.style for trace in final or []],
        "handles": [] if view.blocked else _handles(view.handles()),
    }


def _panel(panel: Panel, steps: Sequence[int], grain: Array) -> Plain:
    return {
        "chart": panel.chart and _chart(panel.chart, steps[-1]),
        "card": panel.card and _card(panel.card),
        "caption": panel.caption,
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
    view: View[Any], steps: Sequence[int], planes: Sequence[list[Trace]], panels: Mapping[str, Panel]
) -> list[Plain]:
    grain = _grain(*view.cut.size)
    charts = [(slug, panel.chart, _chart_grain(panel.chart)) for slug, panel in panels.items() if panel.chart]
    surfaces = {slug: chart.surface.heights for slug, chart, _ in charts if chart.surface}
    final_heights = {slug: heights(view.steps[-1]) for slug, heights in surfaces.items()}

    def frame(step: int, plane: list[Trace]) -> Plain:
        marks = view.marks(step)
        return {
            "step": step,
            "name": view.step_name(step),
            "plane": [_short(xy, grain) for _, xy in plane],
            "panels": {
                slug: [_short(xy, fine) for _, xy in chart.moving(step)] for slug, chart, fine in charts
            },
            "heights": {
                slug: z
                for slug, heights in surfaces.items()
                if (z := heights(step)) is not final_heights[slug]
            },
            "card": _card(view.card(step)),
            "rings": None if marks.rings is None else _bytes(np.packbits(marks.rings)),
            "sizes": None if marks.sizes is None else _bytes(marks.sizes),
            "paint": None if marks.paint is None else _bytes(marks.paint),
        }

    return list(map(frame, steps, planes, strict=True))


def _bytes(values: Array) -> str:
    return base64.b64encode(values.astype(np.uint8).tobytes()).decode()


def _card(card: Card) -> Plain:
    return {"title": card.title, "rows": [_row(row) for row in card.rows]}


def _row(row: Formula | Grid | str) -> Plain:
    if isinstance(row, Formula):
        return {"tex": row.tex, "slots": row.slots}
    if isinstance(row, Grid):
        return {"head": row.head, "rows": row.rows, "colours": row.colours, "marked": row.marked}
    return {"text": row}
