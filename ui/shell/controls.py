"""An option as a widget. The scene holds the value, and the widget only shows and changes it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ..scene.options import Choice, Number, Numbers, Option, Several, Switch
from ..scene.points import Points, SceneError
from .visitor import Visitor


def control(
    visitor: Visitor, option: Option, value: Any, points: Points, apply: Callable[[Any], None]
) -> None:
    labels = dict(option.labels(points)) if isinstance(option, Choice) else {}
    shown = visitor.widgets.setdefault(option, [value, labels, 0])
    if shown[:2] != [value, labels]:
        # A new widget, so that an old value still on its way from the browser cannot undo an undo.
        shown[:] = value, labels, shown[2] + 1
    key = f"{option.key}-{id(option):x}-{visitor.session}-{shown[2]}"

    def changed() -> None:
        with visitor.lock:
            shown[0] = st.session_state[key]
            try:
                shown[0] = option.clean(shown[0])
                apply(shown[0])
            except SceneError as error:
                visitor.notice = str(error)

    _widget(option, value, labels, {"key": key, "help": option.help, "on_change": changed})


def _widget(option: Option, value: Any, labels: dict[str, str], common: dict[str, Any]) -> None:
    label = option.label
    match option:
        case Switch():
            st.toggle(label, value, **common)
        case Several():
            st.pills(
                label, labels, selection_mode="multi", default=value, format_func=labels.__getitem__, **common
            )
        case Choice():
            index = list(labels).index(value) if value in labels else None
            st.selectbox(label, labels, index, format_func=labels.__getitem__, filter_mode=None, **common)
        case Number(stops=[_, *_]):
            st.select_slider(
                label, sorted({*option.stops, value}), value, format_func="{:,g}".format, **common
            )
        case Number(step=None):
            st.number_input(label, option.low, option.high, value, **common)
        case Number():
            st.slider(label, option.low, option.high, value, option.step, format="%g", **common)
        case Numbers():
            text = option.text(value).replace(",", ", ")
            st.text_input(label, text, placeholder=f"such as {option.example}", **common)
