"""What lies under the stage. Each part is built only while it is open."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from ..files.csv_out import guard
from ..files.rules import rule_source
from ..files.script import write_script
from ..stage.component import slot
from ..views.catalogue import PAGES
from ..views.view import Columns, View
from .channel import current_visitor
from .reading import show_glossary, show_mathematics

MOST_ROWS_SHOWN = 2000
MOST_POINTS_LISTED = 1000
MOST_LINES_IN_SIGHT = 34
NUMBERS, CODE = "numbers", "code"


def follows_the_scene() -> bool:
    """Whether a part is open that an edit on the stage would outdate."""
    return any(st.session_state.get(key) for key in (NUMBERS, CODE))


def show_below(page: str) -> None:
    with st.container(key="below"):
        _fold("mathematics", "The mathematics", partial(show_mathematics, page))
        _fold(NUMBERS, "The numbers", partial(_about_the_scene, _show_numbers, page))
        _fold("points", "The points, as a table to type in", partial(slot, "table"))
        _fold(CODE, "The code", partial(_about_the_scene, _show_code, page))
        glossary_fold()


def _about_the_scene(show: Callable[[View, str], None], page: str) -> None:
    if (visitor := current_visitor()) is None:
        st.caption("Waiting for the scene…")
        return
    with visitor.lock:
        show(visitor.view(page), page)


def _show_numbers(view: View, page: str) -> None:
    if view.blocked or view.values["hide"]:
        st.caption("The result is hidden." if view.steps else "There is no result yet.")
        return
    for title, table in view.tables().items():
        _show_table(title, table)
    _show_table(view.method.step_table_title, view.step_table(), " Export, under Share, has them all.")


def _show_table(title: str, table: Columns, more: str = "") -> None:
    st.markdown(f"**{title}**")
    rows = max(map(len, table.values()), default=0)
    digits = st.column_config.NumberColumn(format="%.8g")
    # A table can be copied into a spreadsheet, where a name must not run as a formula.
    first = {
        guard(name): [guard(cell) if isinstance(cell, str) else cell for cell in column[:MOST_ROWS_SHOWN]]
        for name, column in table.items()
    }
    numeric = [name for name, column in first.items() if any(isinstance(cell, float) for cell in column[:3])]
    st.dataframe(first, hide_index=True, width="content", column_config=dict.fromkeys(numeric, digits))
    if rows > MOST_ROWS_SHOWN:
        st.caption(f"These are the first {MOST_ROWS_SHOWN:,} of {rows:,} rows.{more}")


def _show_code(view: View, page: str) -> None:
    script = write_script(view, PAGES[page].name, MOST_POINTS_LISTED)
    st.caption("The rule, as the engine has it. These are the functions that run.")
    st.code(rule_source(view) or "# There is no fit yet.")
    st.caption("This script repeats the run. Export, under Share, has it as a file.")
    st.code(script, height=620 if script.count("\n") > MOST_LINES_IN_SIGHT else "content")


def glossary_fold() -> None:
    _fold("glossary", "Glossary, with the German terms", show_glossary)


def _fold(key: str, title: str, show: Callable[[], None]) -> None:
    fold = st.expander(title, key=key, on_change="rerun")
    if fold.open:
        with fold:
            show()
