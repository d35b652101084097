import base64
from xml.etree import ElementTree

import plotly.graph_objects as go
import pytest

from tests.views.scenes import (
    GALLERY,
    assert_sound,
    at_rest,
    gallery_view,
    in_legend,
    panel_of,
    plane_at,
    sent,
    view_of,
)
from ui.files.thumbnails import thumbnail
from ui.scene.sources import load
from ui.stage.payload import encode, picture
from ui.views.catalogue import PAGES


def styles(traces):
    return [trace.style for trace in traces]


@pytest.mark.parametrize(("page", "data", "options"), GALLERY)
def test_every_trace_is_plotly_and_every_frame_has_the_same_ones(page, data, options):
    view = gallery_view(page, data, options)
    shown = sent(view)
    assert_sound(shown)
    panels = shown["panels"].values()
    charts = [panel["chart"] for panel in panels if panel["chart"]]
    still = [*shown["plane"]["still"], *(trace for panel in panels for trace in panel["plane"])]
    still += [trace for chart in charts for trace in chart["still"]]
    moving = [*shown["plane"]["moving"], *(style for chart in charts for style in chart["moving"])]
    figure = go.Figure([{**trace["style"], "x": trace["xy"][0], "y": trace["xy"][1]} for trace in still])
    figure.add_traces(moving + [chart["surface"] for chart in charts if chart["surface"]])

    for draw in [
        lambda step: plane_at(view, step),
        *(panel.chart.moving for slug in view.tabs if (panel := panel_of(view, slug)).chart),
    ]:
        assert all(styles(draw(step)) == styles(draw(view.steps[-1])) for step in view.steps)


@pytest.mark.parametrize(("page", "data", "options"), GALLERY)
def test_an_edit_gets_the_last_frame_of_the_film(page, data, options):
    film = sent(gallery_view(page, data, options))["frames"]
    assert sent(gallery_view(page, data, options), film=False)["frames"] == [at_rest(film[-1])]


@pytest.mark.parametrize(("page", "data", "options"), GALLERY)
def test_no_two_markers_in_the_legend_look_the_same(page, data, options):
    shown = sent(gallery_view(page, data, options), film=False)
    markers = [style["marker"] for style in in_legend(shown["plane"]["moving"]) if "marker" in style]
    looks = [(marker["color"], marker["symbol"]) for marker in markers] + [("#d1293d", "circle-open")]
    assert len(set(looks)) == len(looks)


@pytest.mark.parametrize("page", PAGES)
def test_a_reply_stays_small(page):
    def size(n, film):
        return len(
            encode(
                picture(view_of(page, load(PAGES[page].data.replace("faithful", "clusters"), n=n)), film=film)
            )
        )

    assert size(200, film=False) < 13_000 and size(2000, film=False) < 50_000
    assert size(200, film=True) < 180_000 and size(2000, film=True) < 300_000


def test_every_page_has_a_thumbnail_of_its_own():
    pictures = {base64.b64decode(thumbnail(page).partition(",")[2]).decode() for page in PAGES}
    assert len(pictures) == len(PAGES)
    assert all(len(ElementTree.fromstring(svg)) > 2 and "nan" not in svg for svg in pictures)
