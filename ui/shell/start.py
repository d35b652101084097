"""The start page: the name, one sentence, a live example, and a card for each method."""

import streamlit as st

from ..files.thumbnails import thumbnail
from ..session.scenes import EXAMPLE
from ..stage.component import slot
from ..views.catalogue import PAGES
from .navigation import page_file


def start_page() -> None:
    with st.container(key="start"):
        words, example = st.columns([2, 3], gap="large", vertical_alignment="center")
        with words:
            # By default the heading's id would be "separatrix", and would pose as `window.separatrix`.
            st.title("Separatrix", anchor="start")
            st.markdown("Watch linear classifiers and EM learn, step by step.")
            st.markdown(
                "**Try it: click in the picture** to add a point, or drag one. The perceptron follows."
            )
            with st.container(horizontal=True, key="ways-in"):
                st.page_link(page_file("lessons"), label="Take the lessons")
                st.page_link(page_file(EXAMPLE), label="Open this example")
        with example:
            slot("example")
        with st.container(horizontal=True, key="cards"):
            for slug, method in PAGES.items():
                with st.container(key=f"card-{slug}"):
                    st.markdown(f"![]({thumbnail(slug)})")
                    st.page_link(page_file(slug), label=f"**{method.name}**")
                    st.caption(method.blurb)
