"""From lines to cells: a few rows at a time for the guesses, and whole columns by Arrow for the points."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from .errors import MOST_COLUMNS, TOO_MANY_COLUMNS, TableError
from .text import LONGEST_LINE, PADDING, Text

# Beside the marks: none, any run of blanks, and runs of two or more, which let names hold a space.
ONE_COLUMN, SPACES, GAPS = "", " ", "  "
_DELIMITERS = {ONE_COLUMN: "\x1e", GAPS: "\t"}

type Row = list[str]
type Indices = NDArray[np.intp]


def regular(lines: str, separator: str) -> str:
    """The lines with one character between cells, and no blank before an opening quotation mark."""
    if separator in (SPACES, GAPS):
        lines = "\n".join(line.strip(" \t") for line in lines.split("\n"))
        return re.sub(r"[ \t]{2,}|\t", _DELIMITERS.get(separator, separator), lines)
    if separator and '"' in lines:
        return re.sub(f'[{separator}] +"(?!["{separator}\n])', f'{separator}"', lines)
    return lines


def split(line: str, separator: str) -> Row:
    """One line alone, so that a stray quotation mark cannot hide the others."""
    line = regular(line, separator)[: csv.field_size_limit()]
    return trimmed(next(csv.reader([line], delimiter=_DELIMITERS.get(separator, separator)), []))


def trimmed(row: Row) -> Row:
    if "".join(row[MOST_COLUMNS:]).strip(PADDING):
        raise TableError(TOO_MANY_COLUMNS)
    return [cell.strip(PADDING) for cell in row[:MOST_COLUMNS]]


def cell_at(row: Row, place: int) -> str:
    return row[place] if place < len(row) else ""


def used(row: Row) -> int:
    """The width without the empty cells at the end."""
    return next((j for j in range(len(row), 0, -1) if row[j - 1]), 0)


@dataclass(frozen=True, eq=False)
class Grid:
    text: Text  # made `regular`
    separator: str

    @property
    def delimiter(self) -> str:
        return _DELIMITERS.get(self.separator, self.separator)

    def rows(self, first: int = 1) -> Iterator[tuple[int, Row]]:
        """Each row, untrimmed, with the line that it starts on. A quoted cell may run over several lines."""
        reader, line = csv.reader(self.text.lines(first), delimiter=self.delimiter), first
        try:
            for row in reader:
                after = first + reader.line_num
                if after > line + 1:
                    # A stray quotation mark would swallow the rows below it; strict parsing notices.
                    next(csv.reader(self.text.lines(line), delimiter=self.delimiter, strict=True))
                yield line, row
                line = after
        except csv.Error:
            raise _unclosed(f"Line {line}") from None

    def columns(
        self, places: Sequence[int], first: int, width: int
    ) -> tuple[dict[int, pa.Array], Indices, Indices]:
        """The cells from line `first` on, each row's line, and its `used` width, or −1 if it has `width`."""
        names = [str(place) for place in places]
        uneven: dict[int, tuple[Row, int]] = {}
        blank = [""] * len(places), 0  # shared, since there may be a million

        def set_aside(found: pa.csv.InvalidRow) -> str:
            row = next(csv.reader([found.text[: csv.field_size_limit()]], delimiter=self.delimiter))
            row = [cell.strip(PADDING) for cell in row]
            if self.delimiter == "\t" and sum(map(bool, row)) == width:
                row = list(filter(None, row))  # a doubled tab
            uneven[found.number - 1] = ([cell_at(row, j) for j in places], used(row)) if any(row) else blank
            return "skip"

        try:
            table = pa.csv.read_csv(
                pa.py_buffer(self.text.data)[int(self.text.ends[first - 1]) :],
                pa.csv.ReadOptions(
                    column_names=list(map(str, range(width))), use_threads=False, block_size=LONGEST_LINE
                ),
                pa.csv.ParseOptions(
                    delimiter=self.delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=set_aside,
                ),
                pa.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()),
                    include_columns=names,
                    include_missing_columns=True,
                    check_utf8=False,
                ),
            )
        except pa.ArrowInvalid:
            raise _unclosed("A line") from None
        count = len(table) + len(uneven)
        lines, widths = np.arange(first, first + count), np.full(count, -1)
        if lines[-1] != self.text.last:
            lines = np.array([line for line, _ in self.rows(first)])
        if uneven:
            cells, widths[list(uneven)] = zip(*uneven.values(), strict=True)
            table = pa.concat_tables([table, pa.table(list(zip(*cells, strict=True)), names)])
            table = table.take(np.argsort(np.argsort(widths >= 0, kind="stable")))
        return {j: table[str(j)].combine_chunks().fill_null("") for j in places}, lines, widths


def _unclosed(line: str) -> TableError:
    return TableError(
        f"{line} has a quotation mark that is not closed, or a cell far too long for a table. "
        "Close or remove the mark, or shorten the cell."
    )
