"""Scenes for the tests of the exports."""

from dataclasses import replace

from ui.scene.link import from_query, parse_query
from ui.scene.points import Source
from ui.scene.sources import OWN, load
from ui.views.catalogue import PAGES, TABLES

NAMES = ("<b>x</b>", "$a_1$", "*x*", "=1+1", "</script>", '"; import os')
AWKWARD_NAMES = (*NAMES, "a\nraise SystemExit", "'''\"\"\"\\", "<!--<script>", "a\rb\u2028c\x00")


def view_of(page, query="", points=None):
    scene = from_query(parse_query(query), page, TABLES)
    if points is None:
        points = load(PAGES[page].data) if scene.points is None else scene.points
    return PAGES[page].view(points, scene.values(page, TABLES[page], points))


def own_points(n, columns=("x₁", "x₂"), classes=("A", "B")):
    """Points that no simulator makes, with all seventeen digits in use."""
    made = load("blobs", n=n)
    x = made.x * 1.0123456789012345
    return replace(made, x=x, source=Source(OWN), columns=tuple(columns), classes=tuple(classes))
