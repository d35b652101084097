import streamlit as st

from .visitor import Visitor


def own_data_button(visitor: Visitor, page: str) -> None:
    st.button("Your own data", width="stretch")
