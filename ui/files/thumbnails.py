"""A method's result on its own data as a small picture, for the start page."""

import base64
from functools import cache

import numpy as np

from engine.run import Array

from ..scene.scene import Scene
from ..scene.sources import load
from ..views.catalogue import PAGES, TABLES
from ..views.kit.traces import CLASS_COLOURS, INK, Trace

WIDTH, HEIGHT = 150, 104
MOST_DOTS = 90
# The picture cannot know the theme, so black becomes a grey that shows on both.
ON_EITHER = {INK: "#7d8796"}


@cache
def thumbnail(page: str) -> str:
    """An SVG as a data URI."""
    points = load(PAGES[page].data)
    view = PAGES[page].view(points, Scene(points).values(page, TABLES[page], points))
    left, right, bottom, top = view.home
    scale, corner = np.array([WIDTH / (right - left), HEIGHT / (bottom - top)]), np.array([left, top])
    final = view.method.plane(view, view.steps[-1])
    shapes = [_shape(trace, (trace.xy.T - corner) * scale) for trace in final]
    rows = np.linspace(0, len(points) - 1, min(len(points), MOST_DOTS)).astype(int)
    colours = [CLASS_COLOURS[code] if view.data.labelled else ON_EITHER[INK] for code in points.y[rows]]
    shapes += [
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="2" fill="{colour}"/>'
        for (x, y), colour in zip((points.x[rows] - corner) * scale, colours, strict=True)
    ]
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}">{"".join(shapes)}</svg>'
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _shape(trace: Trace, spots: Array) -> str:
    gaps = np.isnan(spots[:, 0])
    starts = np.append(True, gaps)[:-1]
    path = "".join(
        f"{'LM'[int(new)]}{x:.1f} {y:.1f}" for (x, y), new in zip(spots[~gaps], starts[~gaps], strict=True)
    )
    if trace.style["mode"] == "none":
        colour = ON_EITHER.get(trace.style["fillcolor"], trace.style["fillcolor"])
        opacity = 1.4 * trace.style["opacity"]
        return f'<path d="{path}" fill="{colour}" fill-rule="evenodd" opacity="{opacity:.2f}"/>'
    if trace.style["mode"] != "lines":
        return ""
    pen = trace.style["line"]
    colour = ON_EITHER.get(pen["color"], pen["color"])
    fill = trace.style.get("fillcolor", "none")
    return f'<path d="{path}" fill="{fill}" stroke="{colour}" stroke-width="{0.7 * pen["width"]:.1f}"/>'
