"""A column as an axis: its one unit, its decimal mark, and why a cell gives no number."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.run import Array

from ...scene.numbers import DecimalMark
from ...scene.points import LARGEST_VALUE
from ..cells import is_bookkeeping, is_number
from .errors import TableError, UnclearFormat, quoted
from .grid import GAPS, ONE_COLUMN, SPACES, Indices
from .table import Table
from .text import PADDING
from .values import matching, read_numbers, reads_two_ways, shown_mark, split_units
from .workbook_process import STORED


class Axis:
    def __init__(self, table: Table, column: int, raw: pa.Array, lines: Indices) -> None:
        self._table, self._lines, self._name = table, lines, quoted(table.names[column])
        self._cells = pc.utf8_trim(raw, PADDING)
        self._bare = self._without_unit() if table.columns[column].has_units else self._cells
        self._stored = pc.ends_with(raw, STORED) if table.sheets else None
        # The cells whose meaning depends on the decimal mark.
        self.written = pc.if_else(self._stored, "", self._bare) if table.sheets else self._bare

    def _without_unit(self) -> pa.Array:
        bare, units = split_units(self._cells)
        kinds = [unit for unit in units.unique()[:3].to_pylist() if unit]
        if len(kinds) > 1:
            raise TableError(
                f"{self._where(units.index(kinds[1]).as_py())}, where other cells are in "
                f"{quoted(kinds[0])}. Convert the column to one unit, or choose another."
            )
        return bare

    def mark(self, axes: list[Axis]) -> DecimalMark:
        """The column's own, or else that of the rest of the file."""
        cells, table = self.written, self._table
        if mark := shown_mark(cells):
            return mark
        if not (unclear := reads_two_ways(cells)).any():
            return "."
        others = [axis.written for axis in axes]
        if not table.sheets:
            others += [split_units(pa.array(each.cells))[0] for each in table.columns if each.is_numeric]
        if len(marks := {mark for other in others if (mark := shown_mark(other))}) == 1:
            return marks.pop()
        with_comma = unclear & matching(cells, ".*,.*")
        # Where commas or spaces separate the columns, nobody writes 1.234 for a thousand.
        separator = None if table.sheets else table.grid.separator
        all_points = separator == ONE_COLUMN and matching(cells, r"|.*\..*").all()
        if not with_comma.any() and (separator in (",", SPACES, GAPS) or all_points):
            return "."
        row = int((with_comma if with_comma.any() else unclear).argmax())
        small, large = sorted((read_numbers(cells[row : row + 1], mark)[0] for mark in (".", ",")), key=abs)
        raise UnclearFormat(
            f"{self._where(row)}, which can mean {large:.0f} or about {small:.1f}. "
            "Choose whether the file's decimal mark is a point or a comma."
        )

    def numbers(self, mark: DecimalMark) -> Array:
        values = read_numbers(self._bare, mark)
        if self._stored is not None and mark == ",":
            return np.where(self._stored, read_numbers(self._bare, "."), values)
        return values

    def fault(self, row: int, value: float) -> str | None:
        if abs(value) <= LARGEST_VALUE:
            return None
        if not (cell := self._cells[row].as_py()):
            return f"no value in {self._name}"
        subject = f"{quoted(cell)} in {self._name}"
        if is_bookkeeping(cell):
            return f"{subject} needs a minus sign in front, if it is negative"
        if not is_number(self._bare[row].as_py()):
            return f"{subject} is not a number"
        if np.isnan(value):
            return f"{subject} has another decimal mark than the rest"
        return f"{subject} is beyond the limit of ±{LARGEST_VALUE:g}"

    def _where(self, row: int) -> str:
        line = f"{self._table.line_word.capitalize()} {self._lines[row]}"
        return f"{line} has {quoted(self._cells[row].as_py())} in column {self._name}"
