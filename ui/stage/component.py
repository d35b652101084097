"""The stage's three parts in a Streamlit page: its loader, its channel, and slots for it to fill."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from .assets import bundle_name, stylesheet
from .payload import Plain, encode

CHANNEL = "channel"
ROUTE = "separatrix"
# Streamlit's own script lies in static/js/ under the app's root, whatever the host puts in front of that.
CARRIER_JS = f"""
export default async () => {{
  const beside = document.querySelector("script[src*='static/js/index']").src;
  await import(new URL("../../{ROUTE}/{bundle_name()}", beside).href);
}};
"""
PART_JS = """
export default async (component) => {
  const loaded = () => new Promise((ready) => addEventListener("separatrix", ready, { once: true }));
  if (!window.separatrixStage) await loaded();
  window.separatrixStage.%s(component);
};
"""

_define = st.components.v2.component
_carrier = _define("separatrix_carrier", js=CARRIER_JS, css=stylesheet("app", "pages"), isolate_styles=False)
_channel = _define("separatrix_channel", js=PART_JS % "hear", isolate_styles=False)
_slot = _define("separatrix_slot", js=PART_JS % "fill", isolate_styles=False)


def carry_stage() -> None:
    _carrier(key="carrier")


def mount_channel(data: Plain, on_dialog: Callable[[], None]) -> None:
    _channel(key=CHANNEL, data=encode(data), on_said_change=lambda: None, on_dialog_change=on_dialog)


def slot(name: Literal["stage", "example", "sidebar", "table"]) -> None:
    _slot(key=f"slot-{name}", data={"name": name})
