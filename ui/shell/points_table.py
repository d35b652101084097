"""The points as a table to type in."""

import secrets
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from ..scene.points import Points, SceneError
from ..scene.sources import EMPTY
from ..scene.typed import LONGEST_CELL, Point, Row, point_from, retype, rows_of
from .text import as_text
from .visitor import Visitor

STATE = "points table"
MOST_ROWS = 1000
MOST_COMPLAINTS = 3
HINT = (
    "Click under the last row to add one. Type a number such as −2, 1.5, 1,5 or 1/3, then press Tab. "
    "To delete rows, tick them at the left and press Delete. Undo takes back each change."
)
TOO_MANY = (
    f"The table takes up to {MOST_ROWS:,} points. To change these, export them as CSV, "
    "edit them in a spreadsheet, and load them with “Your own data”."
)


@dataclass(frozen=True)
class Unused:
    """A row that is no point yet. `was` is the row as the table began with it."""

    number: int
    row: Row
    was: Row | None
    reason: str


@dataclass
class Sheet:
    """The editor reports all its changes since `start`. Other rows would reset it, cursor and all."""

    start: list[Row]
    # The points that the table stands for, and what its finished rows say.
    points: Points
    typed: list[Point] = field(default_factory=list)
    unused: list[Unused] = field(default_factory=list)
    key: str = field(default_factory=lambda: f"points-{secrets.token_hex(4)}")

    @property
    def fields(self) -> list[str]:
        return [*("x", "y")[: len(self.points.columns)], "class"]

    def read(self, changes: Any) -> None:
        """Sorts the rows into points and rows that are not used."""
        edited, deleted = changes.get("edited_rows", {}), set(changes.get("deleted_rows", ()))
        rows: list[tuple[Row | None, Any]] = [
            (was, dict(zip(self.fields, was, strict=True)) | dict(edited.get(i, {})))
            for i, was in enumerate(self.start)
            if i not in deleted
        ]
        rows += [(None, cells) for cells in changes.get("added_rows", ())]
        self.typed, self.unused = [], []
        for number, (was, cells) in enumerate(rows, 1):
            row = tuple(str(cells.get(name) or "") for name in self.fields)
            try:
                if len(self.typed) == MOST_ROWS:
                    raise SceneError(f"the table holds at most {MOST_ROWS:,} points")
                self.typed.append(point_from(row, self.points))
            except SceneError as error:
                if "".join(row[:-1]).strip():
                    self.unused.append(Unused(number, row, was, str(error)))


def show_points_table(visitor: Visitor, page: str) -> None:
    points = visitor.points(page)
    sheet = _sheet_for(points) if len(points) <= MOST_ROWS else None
    with st.container(horizontal=True, gap="medium"):
        # The button comes first: Tab and Enter after the last cell must not empty the table.
        with st.container(width=290):
            st.caption(HINT if sheet else TOO_MANY)
            st.button("Start from an empty table", on_click=_empty, args=(visitor,), disabled=not len(points))
            _show_unused(sheet.unused if sheet else [])
        if sheet:
            _show_editor(visitor, page, sheet)


def _sheet_for(points: Points) -> Sheet:
    """A new sheet when the points have changed elsewhere or the editor was closed. Half-typed rows stay."""
    last: Sheet | None = st.session_state.get(STATE)
    if last and last.points is points and last.key in st.session_state:
        return last
    rows = rows_of(points)
    if last and last.points.columns == points.columns:
        # Undo may have brought back the very point whose cell was spoilt.
        restored = set(rows) - set(rows_of(last.points))
        rows += [each.row for each in last.unused if each.was not in restored]
    sheet = st.session_state[STATE] = Sheet(rows, points)
    sheet.read({})
    return sheet


def _show_editor(visitor: Visitor, page: str, sheet: Sheet) -> None:
    import pandas as pd

    points = sheet.points
    # Text cells, so that decimal commas and fractions are read here and not by the browser.
    columns = {
        name: st.column_config.TextColumn(title, width=130, max_chars=LONGEST_CELL, alignment="right")
        for name, title in zip(sheet.fields, points.columns, strict=False)
    }
    columns["class"] = st.column_config.SelectboxColumn(
        "Class", width=150, options=points.names, default=points.names[0]
    )
    st.data_editor(
        pd.DataFrame(sheet.start, columns=sheet.fields, dtype="string"),
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        width="content",
        placeholder="",
        key=sheet.key,
        on_change=_changed,
        args=(visitor, page, sheet),
    )


def _show_unused(unused: list[Unused]) -> None:
    lines = [f"Row {each.number} is not used: {each.reason}." for each in unused[:MOST_COMPLAINTS]]
    if len(unused) > MOST_COMPLAINTS:
        lines.append(f"In all, {len(unused):,} rows are not used.")
    if lines:
        st.warning("  \n".join(map(as_text, lines)))


def _changed(visitor: Visitor, page: str, sheet: Sheet) -> None:
    with visitor.lock:
        points, before = visitor.points(page), sheet.typed
        sheet.read(st.session_state[sheet.key])
        changed = retype(points, before, sheet.typed)
        if changed is not points:
            visitor.commit(replace(visitor.scene, points=changed))
        if points is sheet.points:
            sheet.points = changed


def _empty(visitor: Visitor) -> None:
    st.session_state.pop(STATE, None)
    visitor.load(EMPTY)
