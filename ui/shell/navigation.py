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


def navigation() -> tuple[str, Page]:
    """Shows the bar, and gives the slug and the page that it is on."""
    pages = [st.Page(page_file(slug), title=title, default=slug == "start") for slug, title in TITLES.items()]
    page = st.navigation(pages, position="top")
    slug = page.url_path or "start"
    name = PAGES[slug].name if slug in PAGES else TITLES[slug]
    st.set_page_config(f"{name} · Separatrix", ICON, layout="wide", initial_sidebar_state=260)
    st.logo(LOGO, icon_image=ICON, size="large")
    return slug, page
