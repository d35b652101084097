"""The preview of a table, with the questions that turn it into points."""

import secrets
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import streamlit as st

from ..files.tables import AmbiguousNumbers, Choice, Extracted, Table, TableError, extract, read_table
from ..files.tables_names import lookalikes
from ..files.tables_numbers import DecimalMark
from ..scene.points import MOST_CLASSES, Points
from ..views.words import count, listed
from .text import as_text

PREVIEW_ROWS = 3
# A table up to this size, as a file and as cells, is kept after loading.
MOST_KEPT_BYTES = 5 * 2**20
# Names are trimmed, so the space keeps this apart from a column called None.
NO_COLUMN = "None\xa0"
MARKS: dict[DecimalMark, str] = {".": "A point: 1,234.5", ",": "A comma: 1.234,5"}


def _remembering[Result](work: Callable[..., Result], size: int) -> Callable[..., Result | TableError]:
    """Keeps the last answers, refusals too, so that a rerun reads nothing again."""

    @lru_cache(size)
    def attempt(*arguments: object, **keywords: object) -> Result | TableError:
        try:
            return work(*arguments, **keywords)
        except TableError as error:
            return type(error)(str(error))  # without the traceback, which holds the cells

    return attempt


def _kept(key: str) -> dict[str, Any]:
    """An answer outlasts the dialog, which may reopen on this table."""
    return {"key": key, "persist_state": "session"}


class TableForm:
    def __init__(self, content: bytes | str) -> None:
        """Raises `TableError` if there is no table to ask about."""
        self._read = _remembering(partial(read_table, content), 1)
        self._extract = _remembering(extract, 2)
        self._key = secrets.token_hex(4)
        first = self._read(sheet=None, header=None)
        if isinstance(first, TableError):
            raise first
        self._sheets, self._first_sheet = first.sheets, first.sheet
        self._guessed_header = {first.sheet: first.has_header}
        self._file_size = len(content)
        self._note_size(first)

    def _note_size(self, table: Table) -> None:
        self.row_count = table.row_count
        self.is_small = max(self._file_size, table.grid.cells.nbytes) <= MOST_KEPT_BYTES

    def show(self) -> Points | None:
        """The points as the answers stand, or None while something is in the way."""
        table = self._ask_layout()
        if isinstance(table, TableError):
            st.error(as_text(str(table)))
            return None
        self._note_size(table)
        key = f"{self._key}-{table.sheet}-{table.has_header}"
        choice = _ask_columns(table, key)
        _show_rows(table, choice)
        data = self._ask_decimal(table, choice, key)
        if data is None:
            return None
        _show_skipped(table, data)
        keep = _ask_classes(data, f"{key}-{choice}")
        if keep == []:
            return None
        points = data.points(keep)
        st.markdown(_summary(points, data))
        return points

    def _ask_layout(self) -> Table | TableError:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            sheet = self._first_sheet
            if len(self._sheets) > 1:
                place = self._sheets.index(str(sheet))
                sheet = st.selectbox("Sheet", self._sheets, place, **_kept(f"{self._key}-sheet"), width=220)
            if sheet not in self._guessed_header:
                table = self._table(sheet, None)
                if isinstance(table, TableError):
                    return table
                self._guessed_header[sheet] = table.has_header
            guess = self._guessed_header[sheet]
            header = st.checkbox(
                "The first row has the column names", guess, **_kept(f"{self._key}-{sheet}-top")
            )
        return self._table(sheet, None if header == guess else header)

    def _table(self, sheet: str | None, header: bool | None) -> Table | TableError:
        return self._read(sheet=None if sheet == self._first_sheet else sheet, header=header)

    def _ask_decimal(self, table: Table, choice: Choice, key: str) -> Extracted | None:
        data = self._extract(table, choice)
        if isinstance(data, AmbiguousNumbers):
            st.warning(as_text(str(data)))
            mark = st.radio(
                "Decimal mark", MARKS, None, MARKS.__getitem__, **_kept(f"{key}-mark"), horizontal=True
            )
            if mark is None:
                return None
            data = self._extract(table, choice, decimal=mark)
        if isinstance(data, TableError):
            st.error(as_text(str(data)))
            return None
        return data


def _ask_columns(table: Table, key: str) -> Choice:
    suggested, columns = table.suggest(), range(len(table.names))

    def ask(label: str, options: Sequence[int], picked: int | None) -> int:
        place = options.index(-1 if picked is None else picked)
        name = [*table.names, NO_COLUMN].__getitem__
        return int(st.selectbox(label, options, place, name, **_kept(f"{key}-{label}")))

    with st.container(horizontal=True):
        x = ask("Across (x)", columns, suggested.x)
        y = ask("Up (y)", [-1, *columns], suggested.y)
        label = ask("Class", [-1, *columns], suggested.label)
    return Choice(x, None if y < 0 else y, None if label < 0 else label)


def _show_rows(table: Table, choice: Choice) -> None:
    """The chosen columns come first. Keys are numbers, since Streamlit gives some names a meaning."""
    cells = list(table.preview(PREVIEW_ROWS).values())
    chosen = [j for j in (choice.x, choice.y, choice.label) if j is not None]
    rows = {"line": table.lines[:PREVIEW_ROWS]} | {str(j): cells[j] for j in [*chosen, *range(len(cells))]}
    titles = {str(j): st.column_config.TextColumn(name) for j, name in enumerate(table.names)}
    titles["line"] = st.column_config.NumberColumn(table.grid.line_word.capitalize(), width=50, pinned=True)
    st.dataframe(rows, column_config=titles, hide_index=True, row_height=26)
    for note in table.notes:
        st.caption(as_text(note))


def _ask_classes(data: Extracted, key: str) -> list[int] | None:
    """The codes to keep, or None for all of them."""
    present = [code for code, size in enumerate(data.counts) if size]
    if len(present) < 2:
        return None
    by_size = sorted(present, key=lambda code: -data.counts[code])
    too_many = f"There are {len(by_size):,} classes, and the limit is {MOST_CLASSES}. Keep these:"
    keep = st.multiselect(
        too_many if len(by_size) > MOST_CLASSES else "Classes to keep",
        by_size,
        by_size[:MOST_CLASSES],
        lambda code: f"{data.classes[code]} ({data.counts[code]:,})",
        max_selections=MOST_CLASSES,
        **_kept(f"{key}-{len(data.x)}"),
    )
    _show_doubts(data, keep)
    return None if len(keep) == len(present) else keep


def _show_doubts(data: Extracted, keep: list[int]) -> None:
    """Points out classes that may be slips of the keyboard."""
    quoted = {data.classes[code]: f"“{as_text(data.classes[code])}”" for code in keep}
    doubts = [
        f"{listed([quoted[name] for name in group])} differ only by case or accents."
        for group in lookalikes(quoted)
    ]
    if lone := [quoted[data.classes[code]] for code in keep if data.counts[code] == 1]:
        doubts.append(f"{listed(lone)} {'has' if len(lone) == 1 else 'each have'} only one point.")
    if doubts:
        st.warning(f"{' '.join(doubts)} You can leave a class out above.")


def _show_skipped(table: Table, data: Extracted) -> None:
    skipped, word = data.skipped, table.grid.line_word.capitalize()
    if skipped.count:
        lines: dict[str, list[str]] = {}
        for line, reason in skipped.examples:
            lines.setdefault(reason, []).append(str(line))
        reasons = " ".join(
            f"**{word}{'s' * (len(numbers) > 1)}\xa0{', '.join(numbers)}:** {as_text(reason)}."
            for reason, numbers in lines.items()
        )
        first = f" The first {len(skipped.examples)}:" if skipped.count > len(skipped.examples) else ""
        st.warning(
            f"**{count(skipped.count, 'row')} of {table.row_count:,} cannot be used.**{first} {reasons}"
        )


def _summary(points: Points, data: Extracted) -> str:
    size = f"**{count(len(points), 'point')}**" + " on a line" * (len(points.columns) == 1)
    if not points.classes:
        return f"{size}, without classes."
    if left_out := len(data.x) - len(points):
        return f"{size}. This leaves out {count(left_out, 'row')} of other classes."
    classes = (f"{as_text(points.names[code])} ({data.counts[code]:,})" for code in points.present)
    return f"{size}: {', '.join(classes)}."
