"""The sidebar: data, method and sharing."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ..scene.options import Choice, Option, Place
from ..scene.points import Points
from ..scene.sources import LARGEST_SEED, OWN, SOURCE_OPTIONS, TITLES, describe, is_named, load
from ..views.catalogue import TABLES
from .controls import control
from .own_data import origin_of, own_data_button
from .points_table import type_points_button
from .share import share_controls
from .text import as_text
from .visitor import Visitor

MORE = "more"
OWN_TITLE = {OWN: "Your own points"}
SOURCE = Choice(
    "data",
    "Data",
    "Simulated data, real data, or an empty plane to click in. Undo brings back what you had.",
    None,
    OWN_TITLE | TITLES,
    lambda points: TITLES if is_named(points) else OWN_TITLE | TITLES,
)


def sidebar_state(visitor: Visitor, page: str) -> object:
    """What the sidebar shows, to tell when an edit on the stage has outdated it."""
    points, values = visitor.points(page), visitor.values(page)
    options = [
        (option, values[option.key], isinstance(option, Choice) and option.labels(points))
        for option in _method_options(visitor, page)
    ]
    return points.source, points.edited, not len(points), options


def show_sidebar(visitor: Visitor, page: str) -> None:
    points, values = visitor.points(page), visitor.values(page)
    named = is_named(points)
    # Dials would draw new points over the user's edits, so they go away with the first edit.
    dials = SOURCE_OPTIONS[points.source.slug] if named else ()
    method = _method_options(visitor, page)

    def show_dials(place: Place) -> None:
        for dial in (dial for dial in dials if dial.place is place):
            control(visitor, dial, points.source.settings[dial.key], points, _turn(visitor, page, dial))

    def show_method(place: Place) -> None:
        for option in (option for option in method if option.place is place):
            control(visitor, option, values[option.key], points, partial(_set, visitor, page, option))

    with st.sidebar:
        control(visitor, SOURCE, points.source.slug if named else OWN, points, partial(_pick, visitor))
        st.caption(as_text(describe(points, origin_of(points))))
        type_points_button(visitor, page)
        with st.container(key="dials"):
            show_dials(Place.sidebar)
        with st.container(horizontal=True, gap="xsmall"):
            if "seed" in points.source.settings:
                draw = partial(_draw_again, visitor, page)
                st.button("New sample", on_click=draw, help="Draw again with the next seed.", width="stretch")
            own_data_button(visitor, page)
        with st.container(key="method"):
            show_method(Place.sidebar)
        more = st.expander("More settings", key=MORE, on_change="rerun")
        if more.open:
            with more:
                show_dials(Place.folded)
                show_method(Place.folded)
        share_controls(visitor, page)


def _method_options(visitor: Visitor, page: str) -> list[Option]:
    points, values = visitor.points(page), visitor.values(page)
    return [o for o in TABLES[page] if o.place is not Place.stage and o.shown(values, points)]


def _set(visitor: Visitor, page: str, option: Option, value: Any) -> None:
    visitor.set_options(page, {option: value})


def _pick(visitor: Visitor, slug: str) -> None:
    if slug != OWN:
        visitor.load(slug)


def _turn(visitor: Visitor, page: str, dial: Option) -> Callable[[Any], None]:
    def turn(value: Any) -> None:
        points = _changed(visitor.points(page), {dial.key: value})
        # Other columns are other data. Another size or gap leaves starts and probes their meaning.
        scene = visitor.scene
        visitor.commit(
            scene.with_other_data(points) if isinstance(dial, Choice) else replace(scene, points=points)
        )

    return turn


def _draw_again(visitor: Visitor, page: str) -> None:
    with visitor.lock:
        points = visitor.points(page)
        if "seed" in points.source.settings:
            seed = points.source.settings["seed"] % LARGEST_SEED + 1
            visitor.commit(replace(visitor.scene, points=_changed(points, {"seed": seed})))


def _changed(points: Points, settings: dict[str, Any]) -> Points:
    return load(points.source.slug, **{**points.source.settings, **settings})
