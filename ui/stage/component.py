"""Mounts the stage in a Streamlit page."""

from collections.abc import Mapping

import orjson
import streamlit as st

from .assets import modules, streamlit_file, stylesheet

STATE_KEY = "stage"

# Inline code is sent again with every edit, so this part only waits for what the carrier loads.
STAGE_JS = """
export default async (component) => {
  if (!window.separatrix) await new Promise((ready) => addEventListener("separatrix", ready, { once: true }));
  return window.separatrix.mount(component);
};
"""


def _carrier_js() -> str:
    cargo = {
        "sources": modules(),
        "css": stylesheet("stage", "side", "present", "app", "pages"),
        "plotly": streamlit_file("js/PlotlyChart.*.js").name,
        "katex": streamlit_file("js/katex.*.js").name,
    }
    return f"{modules()['loader.js']}\nexport default () => loadIntoApp({orjson.dumps(cargo).decode()});\n"


_carrier = st.components.v2.component("separatrix_carrier", js=_carrier_js(), isolate_styles=False)
_stage = st.components.v2.component("separatrix_stage", js=STAGE_JS, isolate_styles=False)


def carry_sources() -> None:
    """Call this outside the fragment that holds the stage, so that edits do not resend the sources."""
    _carrier(key="carrier")


def show_stage(payload: bytes) -> None:
    _stage(key=STATE_KEY, data=payload, on_message_change=lambda: None)


def last_message() -> object:
    """What the browser sent last. It is unchecked, and may have been seen before."""
    state = st.session_state.get(STATE_KEY)
    return state.get("message") if isinstance(state, Mapping) else None
