"""What lies under the stage. Each part is built only while it is open."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ..views.view import Table
from .points_table import show_points_table
from .reading import show_glossary, show_mathematics
from .share import show_code
from .visitor import Visitor

MOST_ROWS_SHOWN = 2000
MATHEMATICS, GLOSSARY = "mathematics", "glossary"


def _show_numbers(visitor: Visitor, page: str) -> None:
    view = visitor.view(page)
    if view.blocked or view.values["hide"]:
        st.caption("The result is hidden." if view.steps else "There is no result yet.")
        return
    for title, table in view.tables().items():
        _show_table(title, table)
    _show_table(view.method.step_table_title, view.step_table(), " Export, in the sidebar, has them all.")


def _show_table(title: str, table: Table, more: str = "") -> None:
    st.markdown(f"**{title}**")
    rows = max(map(len, table.values()), default=0)
    digits = st.column_config.NumberColumn(format="%.8g")
    first = {name: column[:MOST_ROWS_SHOWN] for name, column in table.items()}
    numeric = [name for name, column in first.items() if any(isinstance(cell, float) for cell in column[:3])]
    st.dataframe(first, hide_index=True, width="content", column_config=dict.fromkeys(numeric, digits))
    if rows > MOST_ROWS_SHOWN:
        st.caption(f"These are the first {MOST_ROWS_SHOWN:,} of {rows:,} rows.{more}")


# These follow the scene, by their keys in the session.
LIVE: dict[str, tuple[str, Callable[[Visitor, str], None]]] = {
    "numbers": ("The numbers", _show_numbers),
    "points": ("The points, as a table to type in", show_points_table),
    "code": ("The code", show_code),
}


def below_state(visitor: Visitor) -> object:
    """What the open parts show, to tell when an edit on the stage has outdated them."""
    return any(st.session_state.get(key) for key in LIVE) and (visitor.scene, visitor.progress is None)


def show_below(visitor: Visitor, page: str) -> None:
    with st.container(key="below"):
        _fold(MATHEMATICS, "The mathematics", lambda: show_mathematics(page))
        for key, (title, show) in LIVE.items():
            _fold(key, title, partial(show, visitor, page))
        glossary_fold()


def glossary_fold() -> None:
    _fold(GLOSSARY, "Glossary, with the German terms", show_glossary)


def _fold(key: str, title: str, show: Callable[[], None]) -> None:
    fold = st.expander(title, key=key, on_change="rerun")
    if fold.open:
        with fold:
            show()
