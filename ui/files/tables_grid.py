"""What every table reader produces: rows of text cells with their line numbers, within the limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from ..scene.points import MOST_POINTS

MAX_COLUMNS = 1_000
# Titles, comments and the header stand above the data and do not count as rows.
MAX_ROWS_ABOVE = 500

TOO_MANY_ROWS = (
    f"The table has more than {MOST_POINTS:,} rows, which is the limit. Load a sample of its rows."
)
TOO_MANY_COLUMNS = (
    f"The table has more than {MAX_COLUMNS:,} columns, which is the limit. Keep only the columns you need."
)
PADDING = " \t\r\n\0\xa0\u2009\u200b\u202f\u3000\ufeff"
_CELLS_PER_CHUNK = 100_000

type Indices = NDArray[np.int64]
type Mask = NDArray[np.bool_]


class TableError(ValueError):
    """The table cannot be used. The message is plain text that names the cause and the fix."""


class NoTable(TableError):
    """There are no numbers here, though another sheet may have some."""


class AmbiguousNumbers(TableError):
    """A number reads two ways, as 1,234 does. Ask for the decimal mark and try again."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Rows of unequal length, end to end in one Arrow array: a few bytes a cell, not a Python object."""

    cells: pa.Array  # trimmed text
    typed: Mask  # per cell: a workbook stored it as a number, so its point is a decimal point
    starts: Indices  # per row: where it begins in `cells`
    widths: Indices  # per row: how many cells it has
    used: Indices  # per row: the same without the empty cells at its end
    lines: Indices  # per row: its line in the file, or its row in the sheet
    separator: str | None  # None for a workbook, "" for a single column, " " for aligned text

    @property
    def line_word(self) -> str:
        return "row" if self.separator is None else "line"

    def row(self, index: int) -> list[str]:
        cells: list[str] = self.cells.slice(self.starts[index], self.used[index]).to_pylist()
        return cells

    def column(self, index: int, rows: slice | Indices) -> tuple[pa.Array, Mask]:
        """The text of a column, empty where a row is too short, and which of its cells are typed."""
        absent = self.widths[rows] <= index
        places = np.where(absent, 0, self.starts[rows] + index)
        return self.cells.take(pa.array(places, mask=absent)).fill_null(""), self.typed[places] & ~absent


def gather(rows: Iterable[tuple[int, Sequence[str]]], separator: str | None) -> Grid:
    """Pack (line number, cells) pairs, leaving out empty rows and stopping as soon as a limit is passed."""
    chunks, widths, lines = [], [], []
    pending: list[str] = []
    for line, row in rows:
        if not "".join(row).strip(PADDING):
            continue
        if len(row) > MAX_COLUMNS:
            if "".join(row[MAX_COLUMNS:]).strip(PADDING):
                raise TableError(TOO_MANY_COLUMNS)
            row = row[:MAX_COLUMNS]
        widths.append(len(row))
        lines.append(line)
        if len(lines) > MOST_POINTS + MAX_ROWS_ABOVE:
            raise TableError(TOO_MANY_ROWS)
        pending += row
        if len(pending) > _CELLS_PER_CHUNK:
            chunks.append(_pack(pending))
            pending = []
    if not lines:
        raise NoTable("The table is empty. Check that the data was saved or copied, and try again.")
    cells = pa.concat_arrays([*chunks, _pack(pending)])
    sizes = np.array(widths, dtype=np.int64)
    starts = np.cumsum(sizes) - sizes
    ends = np.arange(1, len(cells) + 1, dtype=np.int32)
    ends *= as_mask(pc.not_equal(cells, ""))
    used = np.maximum.reduceat(ends, starts) - starts
    return Grid(cells, np.zeros(len(cells), bool), starts, sizes, used, np.array(lines), separator)


def as_mask(flags: pa.Array) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, and on one line."""
    shown = "".join(c if c.isprintable() else " " for c in cell[:40])
    return f"“{shown}…”" if len(cell) > 40 else f"“{shown}”"


def _pack(cells: list[str]) -> pa.Array:
    return pc.utf8_trim(pa.array(cells, pa.string()), PADDING)
