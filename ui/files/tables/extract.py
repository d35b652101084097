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
from ..cells import QUANTITY
from ..points_csv import class_column
from .axis import default_mark, fault, matching, read_numbers, shown_mark, without_unit
from .classes import find_classes
from .columns import Choice
from .errors import TableError, quoted
from .footer import footer_rows
from .grid import GAPS, PADDING, SPACES, Indices
from .table import Table
from .workbook_process import STORED

_EXAMPLES = 20
# In a workbook: an empty cell, or a formula's error.
_NO_CLASS = "|#([A-Z/0]+[!?]|N/A)"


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
    chosen = [choice.x] if choice.y is None else [choice.x, choice.y]
    label, exported = choice.label, class_column(table.names)
    labelling = [] if label is None else [label, label + 1] if label == exported else [label]
    places, end = [table.columns[j].place for j in chosen + labelling], table.columns[-1].place + 1
    spare = [] if table.sheets else range(end, table.width)[:1]
    raw, lines, widths = table.grid.columns([*places, *spare], table.first, table.width)
    cells = [pc.utf8_trim(column, PADDING) for column in raw]
    axes = [_axis(table, j, raw[k], cells[k], lines, decimal) for k, j in enumerate(chosen)]
    x = np.column_stack([values for values, _ in axes])
    labels, codes, *_ = [*cells[len(chosen) : len(places)], None, None]

    # In aligned text nothing says which cell is the missing one.
    short = (table.grid.separator in (SPACES, GAPS)) & (widths >= 0) & (widths < table.width)
    long = (widths > end) | (bool(spare) and ~matching(cells[-1], ""))
    usable = np.all([~short, ~long, *(abs(values) <= LARGEST_VALUE for values, _ in axes)], axis=0)
    footer = {} if exported else footer_rows(table, x, lines, np.flatnonzero(usable))
    usable[list(footer)] = False
    if labels is not None:
        usable &= ~matching(labels, _NO_CLASS) if table.sheets else np.asarray(pc.not_equal(labels, ""))

    def reason(row: int) -> str:
        if short[row] or long[row]:
            return f"{'more' if long[row] else 'fewer'} cells than there are columns"
        for j, column, value in zip(chosen, cells, x[row], strict=False):
            if not abs(value) <= LARGEST_VALUE:
                return fault(column[row].as_py(), value, table.names[j])
        error = labels and labels[row].as_py()
        return footer.get(row) or (f"no class, but the error {quoted(error)}" if error else "no class")

    skipped = [int(i) for i in np.flatnonzero(~usable) if not table.grid.is_blank(lines[i])]
    reasons = {int(lines[i]): reason(i) for i in skipped[:_EXAMPLES]}
    if not usable.any():
        first = "".join(f" ({table.line_word} {line}: {reasons[line]})" for line in list(reasons)[:1])
        raise TableError(f"No row can be used{first}. Choose other columns, or correct the cells.")
    y, classes = np.zeros(usable.sum(), np.intp), tuple[str, ...]()
    if label is not None:
        y, classes = find_classes(labels, usable, table.names[label], codes)
    names = tuple(table.names[j] for j in chosen) if table.format.header else Points.columns[: len(chosen)]
    mark = min(mark for _, mark in axes)  # a comma, if either has one
    return Extracted(x.compress(usable, axis=0), y, names, classes, mark, len(skipped), reasons)


def _axis(
    table: Table, j: int, raw: pa.Array, cells: pa.Array, lines: Indices, mark: DecimalMark | None
) -> tuple[NDArray[np.float64], DecimalMark]:
    def where(row: int) -> str:
        line = f"{table.line_word.capitalize()} {lines[row]}"
        return f"{line} has {quoted(cells[row].as_py())} in column {quoted(table.names[j])}"

    bare = without_unit(cells, where) if table.columns[j].has_units else cells
    if table.sheets:  # only the numbers that are stored as text have a mark to find
        stored = pc.ends_with(raw, STORED)
        written = pc.if_else(stored, "", bare)
        mark = mark or shown_mark(written) or default_mark(written, None, where)
        return np.where(stored, read_numbers(bare, "."), read_numbers(written, mark)), mark
    if not (mark := mark or shown_mark(bare)):
        sample = pa.array([cell for column in table.columns if column.is_numeric for cell in column.cells])
        numbers = pc.struct_field(pc.extract_regex(sample, f"^{QUANTITY}$"), "number")
        mark = shown_mark(numbers) or default_mark(bare, table.format.separator, where)
    return read_numbers(bare, mark), mark
