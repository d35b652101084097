"""The floor for an edit: a component that does nothing but count its clicks."""

import streamlit as st

JS = """
export default ({ data, parentElement, setStateValue }) => {
  const button = parentElement.querySelector("button");
  button.dataset.points = data;
  button.onpointerup = () => setStateValue("clicks", data + 1);
};
"""
HTML = "<button data-testid='stage' style='width: 600px; height: 500px'></button>"
counter = st.components.v2.component("counter", html=HTML, js=JS, isolate_styles=False)


@st.fragment
def count() -> None:
    clicks = st.session_state.get("counter", {}).get("clicks") or 0
    counter(key="counter", data=clicks, on_clicks_change=lambda: None)


count()
