"""The points as a table to type in. Typing reruns nothing, and one button applies it all."""

import secrets
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from ..scene.numbers import LONGEST_NUMBER
from ..scene.points import LONGEST_NAME, MOST_CLASSES, Points, SceneError
from ..scene.sources import EMPTY
from ..scene.typed import Row, code_of, listed, point_from, retype, rows_of, with_classes
from .own_data import WITHOUT_CLASSES
from .text import as_text
from .visitor import Visitor

STATE, DIALOG = "points table", "typing the points"
MOST_ROWS = 1000
# Streamlit's grid drops very quick keys, and its Tab stops at a row's end. Small tables get plain boxes.
MOST_IN_BOXES = 30
ROWS_IN_SIGHT, SPARE_ROWS = 8, 4
HEIGHT, CELL_WIDTH = 400, 115
MOST_COMPLAINTS = 3
NUMBERS_HINT = "Type numbers such as −2, 1.5, 1,5 or 1/3."
BOXES_HINT = "Tab moves to the next cell. To delete a point, empty its numbers."
GRID_HINT = "Click under the last row to add one. To delete rows, tick them at the left and press Delete."
TOO_MANY = (
    f"The table takes up to {MOST_ROWS:,} points. To change these, export them as CSV, "
    "edit them in a spreadsheet, and load them with “Your own data”."
)


@dataclass
class Sheet:
    """The grid reports all its changes since `start`. Other rows would reset it, cursor and all."""

    # The points that the table stands for.
    points: Points
    start: list[Row]
    # As typed so far, applied or not.
    rows: list[Row]
    complaints: list[str] = field(default_factory=list)
    key: str = field(default_factory=lambda: f"points-{secrets.token_hex(4)}")

    @property
    def fields(self) -> list[str]:
        return [*("x", "y")[: len(self.points.columns)], "class"]

    @property
    def in_boxes(self) -> bool:
        return sum(not _is_blank(row) for row in self.start) <= MOST_IN_BOXES

    @property
    def is_shown(self) -> bool:
        return (self.box(0, "x") if self.in_boxes else self.key) in st.session_state

    def box(self, row: int, name: str) -> str:
        return f"{self.key}-{row}-{name}"

    def read_boxes(self) -> None:
        self.rows = [
            tuple(st.session_state.get(self.box(i, name), cell) for name, cell in self.cells(row).items())
            for i, row in enumerate(self.start)
        ]

    def cells(self, row: Row) -> dict[str, str]:
        return dict(zip(self.fields, row, strict=True))

    def read_grid(self, changes: Any) -> None:
        edited, deleted = changes.get("edited_rows", {}), set(changes.get("deleted_rows", ()))
        rows = [
            self.cells(row) | dict(edited.get(i, {})) for i, row in enumerate(self.start) if i not in deleted
        ]
        rows += changes.get("added_rows", ())
        self.rows = [tuple(str(cells.get(name) or "") for name in self.fields) for cells in rows]

    def rows_for(self, points: Points) -> list[Row]:
        """The rows of these points, with the typing that has not been applied to them yet."""
        if points is self.points:
            return [row for row in self.rows if not _is_blank(row)]
        if (points.source.slug, points.columns) != (self.points.source.slug, self.points.columns):
            return rows_of(points)
        old, new = Counter(rows_of(self.points)), Counter(self.rows_for(self.points))
        return [*(Counter(rows_of(points)) - (old - new)).elements(), *(new - old).elements()]


def _is_blank(row: Row) -> bool:
    return not "".join(row[:-1]).strip()


def keep_typing() -> Sheet | None:
    """Any rerun brings what has been typed. Streamlit forgets it once the editor is gone."""
    sheet: Sheet | None = st.session_state.get(STATE)
    if sheet and sheet.is_shown:
        if sheet.in_boxes:
            sheet.read_boxes()
        else:
            sheet.read_grid(st.session_state[sheet.key])
    return sheet


def type_points_button(visitor: Visitor, page: str) -> None:
    if not len(visitor.points(page)):
        st.button("Type the points", on_click=_move_table, args=(True,), width="stretch")
    if st.session_state.get(DIALOG):
        _dialog(visitor, page)


def _move_table(to_dialog: bool = False) -> None:
    st.session_state[DIALOG] = to_dialog
    if sheet := keep_typing():
        st.session_state[STATE] = Sheet(sheet.points, sheet.rows, sheet.rows)


@st.dialog("Type the points", width="medium", on_dismiss=_move_table)
def _dialog(visitor: Visitor, page: str) -> None:
    if not st.session_state.get(DIALOG):
        st.rerun()
    _show(visitor, page)


def show_points_table(visitor: Visitor, page: str) -> None:
    if not st.session_state.get(DIALOG):
        _show(visitor, page)


def _show(visitor: Visitor, page: str) -> None:
    points = visitor.points(page)
    if len(points) > MOST_ROWS:
        st.caption(TOO_MANY)
        _empty_button(visitor)
        return
    # EM needs no classes, so there a row has one from the start.
    blank = ("",) * len(points.columns) + (points.names[0] if page == WITHOUT_CLASSES else "",)
    sheet = _sheet_for(points, blank)
    with st.container(horizontal=True, gap="small"):
        (_show_boxes if sheet.in_boxes else _show_grid)(sheet, blank)
        # Its height is fixed, so that a complaint moves nothing.
        with st.container(width=270, height=HEIGHT, border=False, gap="xsmall"):
            st.button("Use these points", on_click=_apply, args=(visitor, page, sheet), type="primary")
            if sheet.complaints:
                st.warning("  \n".join(map(as_text, sheet.complaints)))
            st.caption(f"{NUMBERS_HINT} {BOXES_HINT if sheet.in_boxes else GRID_HINT}")
            st.caption(_class_hint(points))
            if len(points):
                _empty_button(visitor)


def _empty_button(visitor: Visitor) -> None:
    st.button("Start from an empty table", on_click=_empty, args=(visitor,))


def _class_hint(points: Points) -> str:
    plus, minus = (as_text(points.names[code_of(sign, points)]) for sign in ("+1", "-1"))
    return (
        f"Class: type its name, or +1 for {plus} and −1 for {minus}. "
        f"Any other name starts a class, up to {MOST_CLASSES}."
    )


def _sheet_for(points: Points, blank: Row) -> Sheet:
    """A new sheet when the points have changed elsewhere or the editor was closed."""
    last = keep_typing()
    if last and last.points is points and last.is_shown:
        return last
    rows = last.rows_for(points) if last else rows_of(points)
    if len(rows) <= MOST_IN_BOXES:
        rows += [blank] * max(ROWS_IN_SIGHT - len(rows), SPARE_ROWS)
    sheet = st.session_state[STATE] = Sheet(points, rows, rows)
    return sheet


def _show_boxes(sheet: Sheet, blank: Row) -> None:
    titles = dict(zip(sheet.fields, map(as_text, [*sheet.points.columns, "Class"]), strict=True))
    width = 60 + CELL_WIDTH * len(titles)
    with st.container(width=width, height=HEIGHT, border=False, gap="xxsmall"):
        with st.container(horizontal=True, gap="xxsmall"):
            st.caption("Row", width=28)
            for title in titles.values():
                st.caption(title, width=CELL_WIDTH)
        for i, row in enumerate(sheet.start):
            with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center"):
                st.caption(str(i + 1), width=28)
                for name, cell in sheet.cells(row).items():
                    st.text_input(
                        f"{titles[name]}, row {i + 1}",
                        cell,
                        key=sheet.box(i, name),
                        on_change="ignore",
                        autocomplete="off",
                        label_visibility="collapsed",
                        width=CELL_WIDTH,
                    )
        st.button("More rows", on_click=_lengthen, args=(sheet, blank), type="tertiary")


def _lengthen(sheet: Sheet, blank: Row) -> None:
    sheet.start = sheet.start + [blank] * SPARE_ROWS


def _show_grid(sheet: Sheet, blank: Row) -> None:
    import pandas as pd

    # Text cells, so that decimal commas and fractions are read here and not by the browser.
    columns = {
        name: st.column_config.TextColumn(
            title, width=CELL_WIDTH, max_chars=LONGEST_NUMBER, alignment="right"
        )
        for name, title in zip(sheet.fields, sheet.points.columns, strict=False)
    }
    columns["class"] = st.column_config.TextColumn(
        "Class", width=CELL_WIDTH, max_chars=LONGEST_NAME, default=blank[-1]
    )
    st.data_editor(
        pd.DataFrame(sheet.start, columns=sheet.fields, dtype="string"),
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        width="content",
        height=HEIGHT,
        placeholder="",
        key=sheet.key,
        on_change="ignore",
    )


def _apply(visitor: Visitor, page: str, sheet: Sheet) -> None:
    """All rows or none, so that a slip in one cell cannot cost a point."""
    if keep_typing() is not sheet:
        return  # a second click, on a table that is applied already
    rows = {number: row for number, row in enumerate(sheet.rows, 1) if not _is_blank(row)}
    with visitor.lock:
        points = visitor.points(page)
        named = with_classes(points, [row[-1] for row in rows.values()])
        typed, faults = [], []
        for number, row in rows.items():
            try:
                typed.append(point_from(row, named))
            except SceneError as error:
                faults.append(f"Row {number}: {error}.")
        if len(faults) > MOST_COMPLAINTS:
            faults[MOST_COMPLAINTS:] = [f"In all, {len(faults):,} rows need mending."]
        if len(rows) > MOST_ROWS:
            faults = [f"The table has {len(rows):,} points, and the limit is {MOST_ROWS:,}."]
        if faults:
            sheet.complaints = ["Nothing has changed yet.", *faults]
            return
        changed = retype(named, listed(sheet.points), typed)
        if changed is not points:
            visitor.commit(replace(visitor.scene, points=changed))
    del st.session_state[STATE]
    st.session_state[DIALOG] = False


def _empty(visitor: Visitor) -> None:
    st.session_state.pop(STATE, None)
    visitor.load(EMPTY)
