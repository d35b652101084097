"""Opens a file as a table. Each part of its `Format` is guessed, unless the user has chosen it."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ...scene.points import MOST_BYTES, MOST_POINTS
from ..csv_out import unguard
from .arff import arff_as_csv, is_arff
from .classes import display_names
from .columns import FIRST_ROWS, Choice, Column, suggest
from .errors import TOO_LARGE, TOO_MANY_ROWS, NoTable, TableError, UnclearFormat, quoted
from .grid import GAPS, SPACES, Grid, Row, cell_at, regular, split, trimmed, used
from .header import Layout, find_layout
from .separator import find_separator
from .text import PADDING, Text, decoded, detect_encoding
from .workbook import is_workbook, sheet_as_csv

_SAMPLE_ROWS = 150
_SHEETS_TRIED = 20


@dataclass(frozen=True)
class Format:
    """As a choice, None asks for a guess. In a table, it says that the file has no such thing."""

    encoding: str | None = None
    separator: str | None = None
    header: int | None = None  # its line, or 0 for none
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    layout: Layout
    columns: tuple[Column, ...]
    format: Format
    sheets: tuple[str, ...] = ()

    @cached_property
    def names(self) -> tuple[str, ...]:
        given = (column.name or f"column {j + 1}" for j, column in enumerate(self.columns))
        return display_names(given, header=True)

    @cached_property
    def suggested(self) -> Choice:
        return suggest(self.columns)

    @property
    def line_word(self) -> str:
        return "row" if self.format.separator is None else "line"

    @property
    def note(self) -> str:
        """What was left out above the table, if anything."""
        if not (above := self.layout.above):
            return ""
        amount = f"{len(above)} {self.line_word}{'s' * (len(above) > 1)}"
        return f"Left out {amount} above the table, starting with {quoted(' '.join(filter(None, above[0])))}."

    def preview(self, count: int) -> dict[int, Row]:
        """The first rows as they are written, by their lines."""
        rows = _filled_rows(self.grid, self.layout.first, count)
        return {
            line: [unguard(cell_at(row, column.place))[:200] for column in self.columns]
            for line, row in rows.items()
        }


def read_table(content: bytes | str, chosen: Format = Format()) -> Table:
    """Reads a file's bytes, or pasted text."""
    if len(content) > MOST_BYTES:
        raise TableError(TOO_LARGE)
    if isinstance(content, str):
        content, encoding = content.encode(errors="replace"), None
    elif is_workbook(content):
        return _read_workbook(content, chosen)
    else:
        encoding = chosen.encoding or detect_encoding(content)
    text = Text(decoded(content, encoding or "utf-8"))
    if is_arff(text):
        return _table(Grid(Text(arff_as_csv(text)), ","), Format(encoding, header=1))
    separator = find_separator(text) if chosen.separator is None else chosen.separator
    if separator in (SPACES, GAPS) or b' "' in text.data:
        del text  # before its successor takes as much memory again
        text = Text(regular(block, separator) for block in decoded(content, encoding or "utf-8"))
    return _table(Grid(text, separator), Format(encoding, separator, chosen.header))


def _read_workbook(content: bytes, chosen: Format) -> Table:
    """The chosen sheet, or else the first that holds a table: a cover sheet often comes before it."""
    sheets, text = sheet_as_csv(content, chosen.sheet)
    tried = sheets[:_SHEETS_TRIED] if chosen.sheet is None else (chosen.sheet,)
    for sheet in tried:
        text = text if sheet == tried[0] else sheet_as_csv(content, sheet)[1]
        try:
            return replace(_table(Grid(text, ","), Format(header=chosen.header, sheet=sheet)), sheets=sheets)
        except NoTable:
            if len(tried) == 1:
                raise
    raise TableError(
        f"None of the first {len(tried)} sheets has a column of numbers. Put one point in each row."
    )


def _table(grid: Grid, chosen: Format) -> Table:
    layout = find_layout(grid, chosen.header)
    if grid.text.last - layout.first >= MOST_POINTS:
        filled = (row for _, row in grid.rows(layout.first) if "".join(row).strip(PADDING))
        if any(islice(filled, MOST_POINTS, None)):
            raise TableError(TOO_MANY_ROWS)
    first = _filled_rows(grid, layout.start, FIRST_ROWS)
    further = (split(line, grid.separator) for line in grid.text.spread(_SAMPLE_ROWS, max(first) + 1))
    rows = [*first.values(), *(row for row in further if len(row) == layout.width)]
    if 2 * sum(used(row) > len(layout.names) for row in rows) > len(rows):
        line = next((line for line, row in first.items() if used(row) > len(layout.names)), layout.start)
        raise UnclearFormat(
            f"The rows do not fit the {len(layout.names)} column names: line {line} has {used(first[line])} "
            "cells. Name every column, and if the numbers have decimal commas, separate the columns with "
            "semicolons."
        )
    fitting = [row for row in rows if len(row) <= layout.width] or rows
    columns = [Column(j, name, [cell_at(row, j) for row in fitting]) for j, name in enumerate(layout.names)]
    if not any(column.is_numeric for column in columns):
        example = quoted(next(filter(None, fitting[len(fitting) // 2])))
        raise NoTable(f"No column holds mostly numbers: there are cells such as {example}.")
    kept = tuple(column for column in columns if column.name or column.values)
    return Table(grid, layout, kept, replace(chosen, header=layout.header))


def _filled_rows(grid: Grid, first: int, count: int) -> dict[int, Row]:
    return dict(
        islice(((line, cells) for line, row in grid.rows(first) if any(cells := trimmed(row))), count)
    )
