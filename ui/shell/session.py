"""Finds the visitor in Streamlit's session."""

import streamlit as st

from .navigation import page_file
from .visitor import Visitor


def current_visitor(page: str) -> Visitor:
    """Only a visit's first address is read, and later a lesson's link. Otherwise it follows the scene."""
    if "visitor" not in st.session_state:
        arriving = Visitor()
        arriving.arrive(st.query_params.to_dict(), page)
        st.session_state["visitor"] = arriving
    visitor: Visitor = st.session_state["visitor"]
    visitor.turn_to(page, st.query_params.get("lesson"))
    return visitor


def follow_destination(visitor: Visitor) -> None:
    """A lesson or a scene file may belong to another page."""
    destination, visitor.destination = visitor.destination, None
    if destination and destination != visitor.page:
        visitor.page = destination
        st.switch_page(page_file(destination))
