"""What stays in place from page to page, so that a change of method only redraws the picture."""

import streamlit as st

from ..stage.component import carry_stage, slot
from ..views.catalogue import PAGES
from .below import follows_the_scene, show_below
from .channel import current_visitor, serve_channel
from .navigation import navigation
from .own_data import show_own_data


def show_app() -> None:
    location, page = navigation()
    carry_stage()
    serve_channel(location, follows_the_scene=follows_the_scene())
    if location in PAGES:
        slot("stage")
        with st.sidebar:
            slot("sidebar")
    page.run()
    if visitor := current_visitor():
        show_own_data(visitor)


def method_page(page: str) -> None:
    """The stage and the sidebar are there already."""
    show_below(page)
