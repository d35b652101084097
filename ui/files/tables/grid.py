"""From text to cells: a few rows for the guesses, and whole columns by Arrow for the points."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv
from numpy.typing import NDArray

from ...scene.points import MOST_POINTS
from .errors import MOST_COLUMNS, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError
from .text import LONGEST_LINE

PADDING = " \t\r\n\0\x1a\x1f\xa0\u2009\u200b\u202f\u3000\ufeff"
# Separators alone, a code fence from a chat or a README, or the line that tells Excel the separator.
BLANK = re.compile(rf'[{PADDING},;|"]*|```\w*\s*|"?sep=."?\s*', re.I)
# Beside the marks: none, any run of blanks, and runs of two or more, which let names hold a space.
ONE_COLUMN, SPACES, GAPS = "", " ", "  "
_DELIMITERS = {ONE_COLUMN: "\x1e", GAPS: "\t"}
_UNCLOSED = "has a quotation mark that is not closed, or a cell far too long for a table. Correct it."

type Row = list[str]
type Indices = NDArray[np.intp]


def _regular(lines: str, separator: str) -> str:
    """The lines with one character between cells, and no blank before an opening quotation mark."""
    if separator in (SPACES, GAPS):
        lines = "\n".join(line.strip(" \t") for line in lines.split("\n"))
        return re.sub(r"[ \t]{2,}|\t", _DELIMITERS.get(separator, separator), lines)
    if separator and '"' in lines:
        return re.sub(f'[{separator}] +"(?!["{separator}\n])', f'{separator}"', lines)
    return lines


def split(line: str, separator: str) -> Row:
    """One line alone, so that a stray quotation mark cannot hide the others."""
    line = _regular(line, separator)[: csv.field_size_limit()]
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


class Grid:
    """The text as UTF-8, without empty rows at its end. Lines go by their number, from 1."""

    def __init__(self, blocks: Iterable[str], separator: str = ",") -> None:
        self.separator, self._delimiter = separator, _DELIMITERS.get(separator, separator)
        out, ends, filled = io.BytesIO(), [np.zeros(1, int)], 0
        for block in blocks:
            data = _regular(block, separator).encode()
            ends.append(out.tell() + 1 + np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            if size := len(data.rstrip(b",;|\t \n")):
                filled = out.tell() + size
            out.write(data)
            # A spreadsheet may save all of its 1,048,576 rows, most of them empty.
            if sum(map(len, ends)) > 6 * MOST_POINTS:
                raise TableError(TOO_MANY_ROWS)
        self._ends = np.concatenate(ends)
        self.last = int(np.searchsorted(self._ends, filled))
        out.truncate(self._ends[self.last])
        self.data = out.getvalue()

    def line(self, number: int) -> str:
        return self.data[self._ends[number - 1] : self._ends[number]].decode()

    def is_blank(self, number: int) -> bool:
        return BLANK.fullmatch(self.line(number)) is not None

    def rows(self, first: int, count: int) -> dict[int, Row]:
        """The next rows that are not blank, by the line that each starts on."""
        filled = ((line, trimmed(row)) for line, row in self._records(first) if not self.is_blank(line))
        return dict(islice(((line, row) for line, row in filled if any(row)), count))

    def spread(self, first: int, count: int) -> list[Row]:
        """Rows from all over the rest, since files are often sorted by class."""
        numbers = range(first, self.last + 1, max(1, (self.last - first) // count) | 1)
        return [split(self.line(number), self.separator) for number in numbers]

    def _lines(self, first: int) -> Iterator[str]:
        return map(self.line, range(first, self.last + 1))

    def _records(self, first: int) -> Iterator[tuple[int, Row]]:
        reader, line = csv.reader(self._lines(first), delimiter=self._delimiter), first
        try:
            for row in reader:
                if first + reader.line_num > line + 1:
                    # A stray quotation mark would swallow the rows below it; strict parsing notices.
                    next(csv.reader(self._lines(line), delimiter=self._delimiter, strict=True))
                yield line, row
                line = first + reader.line_num
        except csv.Error:
            raise TableError(f"Line {line} {_UNCLOSED}") from None

    def columns(self, places: list[int], first: int, width: int) -> tuple[list[pa.Array], Indices, Indices]:
        """The cells from line `first` on, each row's line, and its `used` width, or −1 if it has `width`."""
        names = list(map(str, places))
        uneven: dict[int, tuple[Row, int]] = {}
        blank = [""] * len(places), 0  # shared, since there may be a million

        def set_aside(found: pa.csv.InvalidRow) -> str:
            row = next(csv.reader([found.text[: csv.field_size_limit()]], delimiter=self._delimiter))
            row = [cell.strip(PADDING) for cell in row]
            if self._delimiter == "\t" and sum(map(bool, row)) == width:
                row = list(filter(None, row))  # a doubled tab
            uneven[found.number - 1] = ([cell_at(row, j) for j in places], used(row)) if any(row) else blank
            return "skip"

        reading = pa.csv.ReadOptions(
            column_names=list(map(str, range(width))), use_threads=False, block_size=LONGEST_LINE
        )
        parsing = pa.csv.ParseOptions(
            delimiter=self._delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        )
        types = dict.fromkeys(names, pa.string())
        as_text = pa.csv.ConvertOptions(
            column_types=types, include_columns=names, include_missing_columns=True, check_utf8=False
        )
        try:
            table = pa.csv.read_csv(
                pa.py_buffer(self.data)[self._ends[first - 1] :], reading, parsing, as_text
            )
        except pa.ArrowInvalid:
            raise TableError(f"A line {_UNCLOSED}") from None
        lines = first + np.arange(len(table) + len(uneven))
        widths = np.full(len(lines), -1)
        if lines[-1] != self.last:  # a quoted cell runs over several lines
            lines = np.array([line for line, _ in self._records(first)])
        if uneven:
            cells, widths[list(uneven)] = zip(*uneven.values(), strict=True)
            table = pa.concat_tables([table, pa.table(list(zip(*cells, strict=True)), names)])
            table = table.take(np.argsort(np.argsort(widths >= 0, kind="stable")))
        return [column.combine_chunks().fill_null("") for column in table.columns], lines, widths
