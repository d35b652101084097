"""From a table's chosen columns to points and classes, accounting for every row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...scene.numbers import DecimalMark
from ...scene.points import LARGEST_VALUE, Points, Source, frame_around
from ...scene.sources import OWN
from ..cells import is_bookkeeping, is_number
from ..points_csv import class_column
from .classes import find_classes
from .columns import Choice
from .errors import TableError, UnclearFormat, quoted
from .grid import GAPS, ONE_COLUMN, SPACES, Indices, used
from .table import Table
from .text import PADDING, is_blank
from .totals import summary_rows
from .values import Mask, matching, read_numbers, reads_two_ways, shown_mark, split_units
from .workbook_process import STORED

_EXAMPLES = 20
_FORMULA_ERROR = "#([A-Z/0]+[!?]|N/A)"


@dataclass(frozen=True, eq=False)
class Extracted:
    x: NDArray[np.float64]  # (n, 1) or (n, 2)
    y: Indices  # class codes; all 0 without a class column
    columns: tuple[str, ...]  # the names of x's columns
    classes: tuple[str, ...]
    decimal: DecimalMark
    skipped: int
    reasons: dict[int, str]  # for the first few skipped rows, by their lines

    def points(self, keep: Sequence[int] | None = None) -> Points:
        """The points of a scene, which stay private. `keep` picks classes by their codes."""
        x, y, classes = self.x, self.y, self.classes
        if keep is not None:
            kept = sorted(keep)
            rows = np.isin(y, kept)
            x, y, classes = x[rows], np.searchsorted(kept, y[rows]), tuple(classes[code] for code in kept)
        x = np.pad(x, ((0, 0), (0, 2 - x.shape[1])))
        return Points(x, y, frame_around(x), Source(OWN), self.columns, classes, private=True)


def extract(table: Table, choice: Choice, decimal: DecimalMark | None = None) -> Extracted:
    """The usable rows. Without `decimal`, each column shows its own mark or borrows the file's."""
    axes = [choice.x] if choice.y is None else [choice.x, choice.y]
    label, exported = choice.label, class_column(table.names)
    labels = [] if label is None else [label, label + 1] if label == exported else [label]
    rows = _Rows(table, axes, labels)
    marks = [decimal or rows.mark(j) for j in axes]
    values = [rows.numbers(j, mark) for j, mark in zip(axes, marks, strict=True)]
    x = np.column_stack(values)

    faults = rows.misshapen
    usable = ~np.any([*faults.values(), *(~(abs(each) <= LARGEST_VALUE) for each in values)], axis=0)
    if not exported:
        totals = faults["a total or an average, not a point"] = np.zeros(len(x), bool)
        whole = np.flatnonzero(usable)
        totals[whole[summary_rows(table, x.take(whole, axis=0), rows.lines[whole])]] = True
        usable &= ~totals
    if label is not None:
        usable &= np.asarray(pc.not_equal(rows.cells[label], ""))
        if table.sheets:
            usable &= ~matching(rows.cells[label], _FORMULA_ERROR)
    skipped = [int(i) for i in np.flatnonzero(~usable) if not is_blank(table.grid.text.line(rows.lines[i]))]
    reasons = {
        int(rows.lines[i]): next((fault for fault, found in faults.items() if found[i]), None)
        or rows.reason(i, dict(zip(axes, x[i], strict=True)), label)
        for i in skipped[:_EXAMPLES]
    }
    if not usable.any():
        first = "".join(f" ({table.line_word} {line}: {reasons[line]})" for line in list(reasons)[:1])
        raise TableError(f"No row can be used{first}. Choose other columns, or correct the cells.")

    y, classes = np.zeros(usable.sum(), np.intp), tuple[str, ...]()
    if label is not None:
        codes = rows.cells[label + 1] if label == exported else None
        y, classes = find_classes(rows.cells[label], usable, table.names[label], codes)
    names = tuple(table.names[j] for j in axes) if table.layout.header else Points.columns[: len(axes)]
    mark: DecimalMark = "," if "," in marks else "."
    return Extracted(x.compress(usable, axis=0), y, names, classes, mark, len(skipped), reasons)


class _Rows:
    """The chosen columns of every row, as trimmed text. Those of the axes are without their units."""

    def __init__(self, table: Table, axes: list[int], labels: list[int]) -> None:
        self.table, layout = table, table.layout
        places = {j: table.columns[j].place for j in axes + labels}
        unnamed = range(len(layout.names), layout.width)
        read, self.lines, widths = table.grid.columns(
            [*places.values(), *unnamed], layout.first, layout.width
        )
        raw = {place: read[place].combine_chunks().fill_null("") for place in read.column_names}
        self.cells = {j: pc.utf8_trim(raw[str(place)], PADDING) for j, place in places.items()}
        self.bare = {j: self._without_unit(j) for j in axes}
        self.stored = {j: pc.ends_with(raw[str(places[j])], STORED) for j in axes if table.sheets}
        spilt = [np.asarray(pc.not_equal(pc.utf8_trim(raw[str(place)], PADDING), "")) for place in unnamed]
        named = max(used(layout.names), 0 if layout.header else table.columns[-1].place + 1)
        aligned = table.grid.separator in (SPACES, GAPS)
        self.misshapen: dict[str, Mask] = {
            "more cells than there are columns": np.any([widths > named, *spilt], axis=0),
            # In aligned text nothing says which cell is the missing one.
            "fewer cells than there are columns": aligned & (widths >= 0) & (widths < layout.width),
        }

    def _place(self, row: int, column: int) -> str:
        cell, name = quoted(self.cells[column][row].as_py()), quoted(self.table.names[column])
        return f"{self.table.line_word.capitalize()} {self.lines[row]} has {cell} in column {name}"

    def _without_unit(self, column: int) -> pa.Array:
        if not self.table.columns[column].has_units:
            return self.cells[column]
        bare, units = split_units(self.cells[column])
        kinds = [unit for unit in units.unique()[:3].to_pylist() if unit]
        if len(kinds) > 1:
            raise TableError(
                f"{self._place(units.index(kinds[1]).as_py(), column)}, where other cells are in "
                f"{quoted(kinds[0])}. Convert the column to one unit, or choose another."
            )
        return bare

    def _written(self, column: int) -> pa.Array:
        """The cells whose meaning depends on the decimal mark."""
        cells = self.bare[column]
        return pc.if_else(self.stored[column], "", cells) if self.stored else cells

    def mark(self, column: int) -> DecimalMark:
        cells = self._written(column)
        if mark := shown_mark(cells):
            return mark
        if not (unclear := reads_two_ways(cells)).any():
            return "."
        others = [self._written(j) for j in self.bare]
        if not self.stored:
            others += [split_units(pa.array(each.cells))[0] for each in self.table.columns if each.is_numeric]
        if len(marks := {mark for other in others if (mark := shown_mark(other))}) == 1:
            return marks.pop()
        with_comma = unclear & matching(cells, ".*,.*")
        # Where commas or spaces separate the columns, nobody writes 1.234 for a thousand.
        separator = None if self.stored else self.table.grid.separator
        all_points = separator == ONE_COLUMN and matching(cells, r"|.*\..*").all()
        if not with_comma.any() and (separator in (",", SPACES, GAPS) or all_points):
            return "."
        row = int((with_comma if with_comma.any() else unclear).argmax())
        small, large = sorted((read_numbers(cells[row : row + 1], mark)[0] for mark in (".", ",")), key=abs)
        raise UnclearFormat(
            f"{self._place(row, column)}, which can mean {large:.0f} or about {small:.1f}. "
            "Choose whether the file's decimal mark is a point or a comma."
        )

    def numbers(self, column: int, mark: DecimalMark) -> NDArray[np.float64]:
        values = read_numbers(self.bare[column], mark)
        if self.stored and mark == ",":
            return np.where(self.stored[column], read_numbers(self.bare[column], "."), values)
        return values

    def reason(self, row: int, values: dict[int, float], label: int | None) -> str:
        for j, value in values.items():
            cell, name = self.cells[j][row].as_py(), quoted(self.table.names[j])
            if abs(value) <= LARGEST_VALUE:
                continue
            if not cell:
                return f"no value in {name}"
            if is_bookkeeping(cell):
                return f"{quoted(cell)} in {name} needs a minus sign in front, if it is negative"
            if not is_number(self.bare[j][row].as_py()):
                return f"{quoted(cell)} in {name} is not a number"
            if np.isnan(value):
                return f"{quoted(cell)} in {name} has another decimal mark than the rest"
            return f"{quoted(cell)} in {name} is beyond the limit of ±{LARGEST_VALUE:g}"
        error = "" if label is None else self.cells[label][row].as_py()
        return f"no class, but the error {quoted(error)}" if error else "no class"
