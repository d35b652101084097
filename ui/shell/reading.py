"""The texts to read, which are Markdown files in `ui/reading/`."""

from pathlib import Path

import streamlit as st

FOLDER = Path(__file__).parents[1] / "reading"


def show_mathematics(page: str) -> None:
    text = FOLDER / f"{page}.md"
    if text.is_file():
        _show(text)
    else:
        st.caption("The mathematics of this method is not written up yet.")


def show_glossary() -> None:
    _show(FOLDER / "glossary.md")


def _show(text: Path) -> None:
    with st.container(key=f"reading-{text.stem}"):
        st.markdown(text.read_text(encoding="utf-8"), anchors=False)
