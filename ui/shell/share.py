import streamlit as st

from .visitor import Visitor


def share_controls(visitor: Visitor, page: str) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Copy link", key="stage-link", width="stretch")
        st.button("Export", width="stretch")


def show_code(visitor: Visitor, page: str) -> None:
    pass
