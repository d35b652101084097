"""The pages and the bar that leads to them."""

from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from ..views.catalogue import PAGES

ROOT = Path(__file__).parents[2]
LOGO, ICON = (
    Path(__file__).with_name(f"{name}.svg").read_text(encoding="utf-8") for name in ("logo", "icon")
)
TITLES = {"start": "Start", **{slug: page.title for slug, page in PAGES.items()}, "lessons": "Lessons"}


def page_file(slug: str) -> Path:
    return ROOT / "pages" / f"{slug}.py"


def navigation() -> Page:
    st.session_state["navigated"] = True
    pages = [st.Page(page_file(slug), title=title, default=slug == "start") for slug, title in TITLES.items()]
    return st.navigation(pages, position="top")


def enter(title: str) -> None:
    """Every page calls this first."""
    # A server's very first visit skips app.py if it is a deep link, because there is a pages/ folder.
    if "navigated" not in st.session_state:
        navigation()
        st.rerun()
    st.set_page_config(f"{title} · Separatrix", ICON, layout="wide", initial_sidebar_state=260)
    st.logo(LOGO, icon_image=ICON, size="large")
