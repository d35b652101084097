"""Opens a file as a table. Each part of its `Format` is guessed, unless the user has chosen it."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, filterfalse, islice

from ...scene.points import MOST_BYTES, MOST_POINTS
from ..csv_out import unguard
from .arff import ARFF, arff_as_csv
from .classes import display_names
from .columns import FIRST_ROWS, Choice, Column, suggest
from .errors import TOO_LARGE, TOO_MANY_ROWS, NoTable, TableError, UnclearFormat, quoted
from .grid import Grid, Row, cell_at, split, used
from .header import NO_ROWS, Body, find_header, first_row, lacks_first_name
from .separator import find_separator
from .text import decoded, detect_encoding
from .workbook import WORKBOOK, sheet_as_csv

_TOP_ROWS, _SPREAD_ROWS, _SHEETS_TRIED = 500, 100, 20
_COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # but not a formula's error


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
    format: Format
    columns: tuple[Column, ...]
    above: list[Row]  # what is left out
    first: int  # the line where the data starts, which may be with rows of units
    width: int  # of most rows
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
        if not (above := self.above):
            return ""
        amount = f"{len(above)} {self.line_word}{'s' * (len(above) > 1)}"
        return f"Left out {amount} above the table, starting with {quoted(' '.join(filter(None, above[0])))}."

    def preview(self, count: int) -> dict[int, Row]:
        """The first rows as they are written, by their lines."""
        return {
            line: [unguard(cell_at(row, column.place))[:200] for column in self.columns]
            for line, row in self.grid.rows(self.first, count).items()
        }


def read_table(content: bytes | str, chosen: Format = Format()) -> Table:
    """Reads a file's bytes, or pasted text."""
    if len(content) > MOST_BYTES:
        raise TableError(TOO_LARGE)
    if isinstance(content, str):
        content, encoding = content.encode(errors="replace"), None
    elif content.startswith(WORKBOOK):
        return _read_workbook(content, chosen)
    else:
        encoding = chosen.encoding or detect_encoding(content)
    blocks = decoded(content, encoding or "utf-8")
    opening = next(blocks, "")
    blocks = chain([opening], blocks)
    if ARFF.match(opening):
        return _table(Grid(arff_as_csv(blocks)), Format(encoding, header=1))
    separator = find_separator(opening) if chosen.separator is None else chosen.separator
    return _table(Grid(blocks, separator), Format(encoding, separator, chosen.header))


def _read_workbook(content: bytes, chosen: Format) -> Table:
    """The chosen sheet, or else the first that holds a table: a cover sheet often comes before it."""
    sheets, text = sheet_as_csv(content, chosen.sheet)
    tried = sheets[:_SHEETS_TRIED] if chosen.sheet is None else (chosen.sheet,)
    for sheet in tried:
        grid = Grid(decoded(text if sheet == tried[0] else sheet_as_csv(content, sheet)[1]))
        try:
            return replace(_table(grid, Format(header=chosen.header, sheet=sheet)), sheets=sheets)
        except NoTable:
            if len(tried) == 1:
                raise
    raise TableError(f"None of the first {len(tried)} sheets has a column of numbers.")


def _table(grid: Grid, chosen: Format) -> Table:
    if not (top := grid.rows(1, _TOP_ROWS)):
        raise NoTable("The table is empty. Check that the data was saved or copied, and try again.")
    start = next((line for line, row in top.items() if not _COMMENT.match(row[0])), min(top))
    rows = {line: row for line, row in top.items() if line >= start}
    body = Body([*rows.values(), *grid.spread(max(top) + 1, 30)])
    header = find_header(grid, rows, body)
    if not header and start > min(top):  # NumPy writes its header as a comment, and "#" also names a column
        comment = max(line for line in top if line < start)
        names = split(re.sub(r"^# +(?!of\b)", "", grid.line(comment)), grid.separator)
        if used(names) == body.used and ":" not in names[0]:
            header, top[comment] = comment, names
    first = header or first_row(grid, rows, body)
    header = header if chosen.header is None else chosen.header
    if header:
        if header not in top:
            raise UnclearFormat(f"There are no column names in line {header}. Choose another header row.")
        if not (first := next((line for line in top if line > header), 0)):
            raise NoTable(NO_ROWS)
    filled = filterfalse(grid.is_blank, range(first, grid.last + 1))
    if grid.last - first >= MOST_POINTS and any(islice(filled, MOST_POINTS, None)):
        raise TableError(TOO_MANY_ROWS)
    columns = _columns(grid, top.get(header, [""] * body.width), first, body)
    above = [row for line, row in top.items() if line < (header or first)]
    return Table(grid, replace(chosen, header=header), columns, above, first, body.width)


def _columns(grid: Grid, names: Row, first: int, body: Body) -> tuple[Column, ...]:
    """Those with a name or a value, each with a sample of its cells."""
    opening = grid.rows(first, FIRST_ROWS)
    sample = [*opening.values(), *grid.spread(max(opening) + 1, _SPREAD_ROWS)]
    rows = [row for row in sample if len(row) == body.width and body.numbers(row)] or [*opening.values()]
    if lacks_first_name(names, rows, grid.separator):
        names = ["", *names]
    if 2 * sum(used(row) > len(names) for row in rows) > len(rows):
        raise UnclearFormat(
            f"The rows have {body.used} cells, which do not fit the {len(names)} column names. Name every "
            "column, and if the numbers have decimal commas, separate the columns with semicolons."
        )
    columns = [Column(j, name, [cell_at(row, j) for row in rows]) for j, name in enumerate(names)]
    if not any(column.is_numeric for column in columns):
        example = quoted(max(rows[len(rows) // 2], key=bool))
        raise NoTable(f"No column holds mostly numbers: there are cells such as {example}.")
    return tuple(column for column in columns if column.name or column.values)
