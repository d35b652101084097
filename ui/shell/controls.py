"""An option as a widget. The scene holds the value, and the widget only shows and changes it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

import streamlit as st

from ..scene.options import Choice, Number, Numbers, Option, Several, Switch
from ..scene.points import Points, SceneError
from .visitor import Visitor

MOST_UNSEARCHED = 13


@dataclass
class Shown:
    """What an option's widget shows. If the scene moves away from that, a new widget takes its place."""

    value: Any
    labels: dict[str, str]
    key: str = field(default_factory=lambda: token_hex(6))


def control(
    visitor: Visitor, option: Option, value: Any, points: Points, apply: Callable[[Any], None]
) -> None:
    widgets: dict[Option, Shown] = st.session_state.setdefault("widgets", {})
    labels = dict(option.labels(points)) if isinstance(option, Choice) else {}
    if option not in widgets or (widgets[option].value, widgets[option].labels) != (value, labels):
        widgets[option] = Shown(value, labels)
    shown = widgets[option]

    def changed() -> None:
        try:
            chosen = option.clean(st.session_state[shown.key])
        except SceneError as error:
            visitor.notice = str(error)
            return
        # Streamlit also calls back for a widget that is gone, if a slow browser still sends its old value.
        if widgets[option] is shown and chosen != shown.value:
            shown.value = chosen
            with visitor.lock:
                apply(chosen)

    _widget(option, value, labels, {"key": shown.key, "help": option.help, "on_change": changed})


def _widget(option: Option, value: Any, labels: dict[str, str], common: dict[str, Any]) -> None:
    label, named = option.label, labels.__getitem__
    match option:
        case Switch():
            st.toggle(label, value, **common)
        case Several():
            st.pills(label, labels, selection_mode="multi", default=value, format_func=named, **common)
        case Choice():
            index = list(labels).index(value) if value in labels else None
            st.selectbox(
                label,
                labels,
                index,
                format_func=named,
                filter_mode="contains" if len(labels) > MOST_UNSEARCHED else None,
                **common,
            )
        case Number(stops=[_, *_]):
            stops = sorted({*option.stops, value})
            st.select_slider(label, stops, value, format_func="{:,g}".format, **common)
        case Number(step=None):
            digits = "%d" if isinstance(value, int) else "%g"
            st.number_input(label, option.low, option.high, value, format=digits, **common)
        case Number():
            st.slider(label, option.low, option.high, value, option.step, format="%.4g", **common)
        case Numbers():
            text = option.text(value).replace(",", ", ")
            st.text_input(label, text, placeholder=f"such as {option.example}", **common)
