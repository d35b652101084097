"""A small picture of what is particular to each method, for the start page. It is a real run's."""

import base64
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from contourpy import contour_generator

from engine.plane.geometry import Box, join
from engine.run import Array

from ..scene.link import from_query, parse_query
from ..scene.sources import load
from ..views.catalogue import PAGES, TABLES
from ..views.kit.traces import ACCENT, ALERT, CLASS_COLOURS, GOOD, INK, MUTED, Trace, dots, line
from ..views.view import View

WIDTH, HEIGHT = 150, 104
# The picture cannot know the theme, so these colours become ones that show on both.
ON_EITHER = {INK: "#7d8796", MUTED: "#7d8796", ACCENT: "#8f6be8", GOOD: "#1fa578", ALERT: "#e5485a"}
DASHES = {"dash": "5 3", "dot": "2 2", "dashdot": "6 2 2 2"}


class Drawing(NamedTuple):
    box: Box
    traces: list[Trace]


def _plane(view: View, step: int = -1) -> Drawing:
    traces = [*view.method.backdrop(view), *view.method.plane(view, view.steps[step])]
    if not view.data.on_line:
        x, y = view.points.x, view.points.y
        traces += [dots(x[y == code].T, "", CLASS_COLOURS[code], 6) for code in view.points.present]
    return Drawing(view.home, traces)


def _chart(view: View) -> Drawing:
    """The open tab's."""
    chart, last = view.open_panel()[1].chart, view.steps[-1]
    assert chart is not None
    traces = [*chart.still, *chart.moving(last)]
    if chart.surface:
        heights = chart.surface.heights(last)
        contours = contour_generator(chart.surface.style["x"], chart.surface.style["y"], heights)
        levels = np.linspace(heights.min(), heights.max(), 11)[1:]
        rings = (np.asarray(ring).T for level in levels for ring in contours.lines(level))
        traces.insert(0, line(join(rings), "", ACCENT, 1.2))
    return Drawing(Box(chart.x.low, chart.x.high, chart.y.low, chart.y.high), traces)


# A link's query, and what to draw of it. Any other page shows its own result.
SUBJECTS: dict[str, tuple[str, Callable[[View], Drawing]]] = {
    "least_squares": ("data=clusters&n=60", _plane),
    "discriminant": ("data=unequal&n=50&distance=4&model=qda", _plane),
    "logistic": ("data=blobs&n=50&distance=2&panel=curve", _chart),
    "descent": ("data=blobs&n=60&loss=squared&start=0,-1,1.5&rate=0.0015&steps=30", _chart),
    "perceptron": ("data=gap&n=20&shift=0&start=0,-1,2", lambda view: _plane(view, 0)),
    "margin": ("data=gap&n=30&gap=2.5", _plane),
    "mixture": ("data=faithful&on=x2", _plane),
    "compare": ("data=outliers&n=63&across=4&up=5&methods=least_squares,qda,logistic", _plane),
}


@cache
def thumbnail(page: str) -> str:
    """An SVG as a data URI."""
    query, draw = SUBJECTS.get(page, ("", _plane))
    scene = from_query(parse_query(query), page, TABLES)
    points = load(PAGES[page].data) if scene.points is None else scene.points
    (left, right, bottom, top), traces = draw(
        PAGES[page].view(points, scene.values(page, TABLES[page], points))
    )
    scale = WIDTH / (right - left), HEIGHT / (bottom - top)
    shapes = [
        _shape(trace, (trace.xy.T - (left, top)) * scale)
        for trace in traces
        if trace.xy.size and not trace.style.get("meta", {}).get("inset")
    ]
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(shapes)}</svg>'
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _either(colour: str) -> str:
    return ON_EITHER.get(colour, colour)


def _shape(trace: Trace, spots: Array) -> str:
    style, gaps = trace.style, np.isnan(spots[:, 0])
    if style["mode"] == "markers":
        marker = style["marker"]
        paint = 'fill="none" stroke' if marker["symbol"].endswith("-open") else "fill"
        circles = [
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{marker["size"] / 3:.1f}"/>' for x, y in spots[~gaps]
        ]
        return f'<g {paint}="{_either(marker["color"])}">{"".join(circles)}</g>'
    starts = np.append(True, gaps)[:-1]
    path = "".join(
        f"{'LM'[int(new)]}{x:.1f} {y:.1f}" for (x, y), new in zip(spots[~gaps], starts[~gaps], strict=True)
    )
    if style["mode"] == "none":
        colour, opacity = _either(style["fillcolor"]), 1.4 * style["opacity"]
        return f'<path d="{path}" fill="{colour}" fill-rule="evenodd" opacity="{opacity:.2f}"/>'
    pen = style["line"]
    return (
        f'<path d="{path}" fill="{style.get("fillcolor", "none")}" stroke="{_either(pen["color"])}" '
        f'stroke-width="{0.7 * pen["width"]:.1f}" stroke-dasharray="{DASHES.get(pen["dash"], "none")}" '
        f'opacity="{style.get("opacity", 1)}"/>'
    )
