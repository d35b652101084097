"""The preview of a table, with the questions that turn it into points."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from typing import Any

import numpy as np
import streamlit as st

from ..files.csv_out import guard
from ..files.tables import Choice, Extracted, Format, Table, TableError, UnclearFormat, extract, read_table
from ..files.tables.classes import lookalikes
from ..files.tables.grid import GAPS, ONE_COLUMN, SPACES
from ..scene.points import MOST_CLASSES, Points
from ..views.kit.text import shown
from .text import as_text

PREVIEW_ROWS = 3
# A table up to this size, as a file and as text, is kept after loading.
MOST_KEPT_BYTES = 5 * 2**20
# Names are trimmed, so the space keeps this apart from a column called None.
NO_COLUMN = "None\xa0"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    **{f"cp{page}": f"Windows-{page}" for page in range(1253, 1258)},
    "iso8859-2": "ISO 8859-2",
    "mac-roman": "Mac Roman",
    "cp850": "DOS 850",
    "cp932": "Shift JIS",
    "gb18030": "GB 18030",
    "cp950": "Big5",
    "cp949": "EUC-KR",
}
SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Bar",
    SPACES: "Spaces",
    GAPS: "2+ spaces",
    ONE_COLUMN: "One column",
}
MARKS = {".": "Point: 1.5", ",": "Comma: 1,5"}
HEADER_LINES = 30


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
        self._extract = _remembering(extract, 1)
        self._key = secrets.token_hex(4)
        self._file_size = len(content)
        self._chosen: dict[str, Any] = {}  # the guesses that the user has overruled
        self._sheets: tuple[str, ...] = ()
        self.row_count, self.is_small = 0, False
        first = self._table()
        if isinstance(first, TableError) and not isinstance(first, UnclearFormat):
            raise first

    def _table(self) -> Table | TableError:
        table = self._read(
            Format(**{part: value for part, value in self._chosen.items() if part != "decimal"})
        )
        if isinstance(table, Table):
            self._sheets = table.sheets
            self.is_small = max(self._file_size, len(table.grid.data)) <= MOST_KEPT_BYTES
        return table

    def show(self) -> Points | None:
        """The points as the answers stand, or None while something is in the way."""
        table = self._table()
        known = (asdict(table.format) if isinstance(table, Table) else {}) | self._chosen
        if len(self._sheets) > 1:
            self._ask("Sheet", "sheet", {name: name for name in self._sheets}, known, width=220)
        if isinstance(table, TableError):
            self._ask_format(known, table, None)
            return None
        key = f"{self._key}-{table.format}"
        choice = _ask_columns(table, key)
        _show_rows(table, choice)
        data = self._extract(table, choice, self._chosen.get("decimal"))
        if isinstance(data, TableError):
            self._ask_format(known, data, table)
            return None
        self._ask_format({"decimal": data.decimal} | known, None, table)
        self.row_count = len(data.x) + data.skipped
        _show_skipped(table, data)
        counts = np.bincount(data.y).tolist()
        keep = _ask_classes(data.classes, counts, f"{key}-{choice}-{len(data.x)}")
        if keep == []:
            return None
        points = data.points(keep)
        st.markdown(_summary(points, counts))
        return points

    def _ask_format(self, known: dict[str, Any], error: TableError | None, table: Table | None) -> None:
        """One folded line says how the file was read. It opens by itself when an answer is needed."""
        if error:
            (st.warning if isinstance(error, UnclearFormat) else st.error)(as_text(str(error)))
        word = "Row" if self._sheets else "Line"
        headers = {0: "None"} | {
            n: f"{word} {n}" for n in range(1, HEADER_LINES + (known.get("header") or 0))
        }
        questions: dict[str, tuple[str, Mapping[Any, str]]] = {
            "encoding": ("Encoding", ENCODINGS),
            "separator": ("Separator", SEPARATORS),
            "decimal": ("Decimal mark", MARKS),
            "header": ("Header row", headers),
        }
        # Workbooks and pasted text have no encoding, and only plain text has a separator.
        for part in ("encoding", "separator"):
            if self._sheets or (table and known[part] is None):
                del questions[part]
        is_open = error is not None or bool(self._chosen.keys() & questions.keys())
        with (
            st.expander(_format_summary(known, word), is_open, type="compact"),
            st.container(horizontal=True),
        ):
            for part, (label, options) in questions.items():
                self._ask(label, part, options, known)

    def _ask(
        self, label: str, part: str, options: Mapping[Any, str], known: dict[str, Any], **style: Any
    ) -> None:
        value = known.get(part)
        options = options if value is None or value in options else {**options, value: value.upper()}
        # A new guess needs a new widget.
        key = f"{self._key}-{part}-{value}"
        overrule = partial(_overrule, self._chosen, part, key)

        place = None if value is None else list(options).index(value)
        st.selectbox(
            label,
            options,
            place,
            options.__getitem__,
            key,
            on_change=overrule,
            placeholder="Not known",
            **style,
        )


def _overrule(chosen: dict[str, Any], part: str, key: str) -> None:
    if part == "sheet":
        chosen.clear()
    chosen[part] = st.session_state[key]


def _format_summary(known: dict[str, Any], word: str) -> str:
    encoding, separator, header = (known.get(part) for part in ("encoding", "separator", "header"))
    parts = [
        encoding and ENCODINGS.get(encoding, encoding.upper()),
        separator is not None
        and SEPARATORS.get(separator, separator).lower() + " as separator" * bool(separator),
        {".": "decimal point", ",": "decimal comma"}.get(known.get("decimal", "")),
        header is not None and (f"names in {word.lower()} {header}" if header else "no header"),
    ]
    return f"Format: {', '.join(part for part in parts if part)}".removesuffix(": ")


def _ask_columns(table: Table, key: str) -> Choice:
    suggested, columns = table.suggested, range(len(table.names))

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
    preview = table.preview(PREVIEW_ROWS)
    chosen = [j for j in (choice.x, choice.y, choice.label) if j is not None]
    cells = {str(j): [guard(row[j]) for row in preview.values()] for j in [*chosen, *range(len(table.names))]}
    rows = {"line": list(preview)} | cells
    titles = {str(j): st.column_config.TextColumn(guard(name)) for j, name in enumerate(table.names)}
    titles["line"] = st.column_config.NumberColumn(table.line_word.capitalize(), width=50, pinned=True)
    st.dataframe(rows, column_config=titles, hide_index=True, row_height=26)
    if table.note:
        st.caption(as_text(table.note))


def _ask_classes(classes: tuple[str, ...], counts: list[int], key: str) -> list[int] | None:
    """The codes to keep, or None for all of them."""
    present = [code for code, size in enumerate(counts) if size]
    if len(present) < 2:
        return None
    by_size = sorted(present, key=lambda code: -counts[code])
    too_many = f"There are {len(by_size):,} classes, and the limit is {MOST_CLASSES}. Keep these:"
    keep = st.multiselect(
        too_many if len(by_size) > MOST_CLASSES else "Classes to keep",
        by_size,
        by_size[:MOST_CLASSES],
        lambda code: f"{classes[code]} ({counts[code]:,})",
        max_selections=MOST_CLASSES,
        **_kept(key),
    )
    _show_doubts(classes, counts, keep)
    return None if len(keep) == len(present) else keep


def _show_doubts(classes: tuple[str, ...], counts: list[int], keep: list[int]) -> None:
    """Points out classes that may be slips of the keyboard."""
    quoted = {classes[code]: f"“{as_text(classes[code])}”" for code in keep}
    doubts = [
        f"{shown([quoted[name] for name in group])} differ only by case or accents."
        for group in lookalikes(quoted)
    ]
    if lone := [quoted[classes[code]] for code in keep if counts[code] == 1]:
        doubts.append(f"{shown(lone)} {'has' if len(lone) == 1 else 'each have'} only one point.")
    if doubts:
        st.warning(f"{' '.join(doubts)} You can leave a class out above.")


def _show_skipped(table: Table, data: Extracted) -> None:
    word = table.line_word.capitalize()
    if data.skipped:
        lines: dict[str, list[str]] = {}
        for line, reason in data.reasons.items():
            lines.setdefault(reason, []).append(str(line))
        reasons = " ".join(
            f"**{word}{'s' * (len(numbers) > 1)}\xa0{', '.join(numbers)}:** {as_text(reason)}."
            for reason, numbers in lines.items()
        )
        first = f" The first {len(data.reasons)}:" if data.skipped > len(data.reasons) else ""
        share = f"{shown(data.skipped, 'row|rows')} of {len(data.x) + data.skipped:,}"
        st.warning(f"**{share} cannot be used.**{first} {reasons}")


def _summary(points: Points, counts: list[int]) -> str:
    size = f"**{shown(len(points), 'point|points')}**" + " on a line" * (len(points.columns) == 1)
    if not points.classes:
        return f"{size}, without classes."
    if left_out := sum(counts) - len(points):
        return f"{size}. This leaves out {shown(left_out, 'row|rows')} of other classes."
    classes = (f"{as_text(points.names[code])} ({counts[code]:,})" for code in points.present)
    return f"{size}: {', '.join(classes)}."
