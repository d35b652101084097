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
from ..points_csv import class_column
from .axis import Axis
from .classes import find_classes
from .columns import Choice
from .errors import TableError, quoted
from .grid import GAPS, SPACES, Indices
from .table import Table
from .text import PADDING, is_blank
from .totals import summary_rows
from .values import Mask, matching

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
    raw, lines, faults = _read(table, chosen + labelling)
    labels, codes, *_ = [*(pc.utf8_trim(raw[j], PADDING) for j in labelling), None, None]
    axes = [Axis(table, j, raw[j], lines) for j in chosen]
    marks = [decimal or axis.mark(axes) for axis in axes]
    values = [axis.numbers(mark) for axis, mark in zip(axes, marks, strict=True)]
    x = np.column_stack(values)

    usable = ~np.any([*faults.values(), *(~(abs(each) <= LARGEST_VALUE) for each in values)], axis=0)
    if not exported:
        totals = faults["a total or an average, not a point"] = np.zeros(len(x), bool)
        whole = np.flatnonzero(usable)
        totals[whole[summary_rows(table, x.take(whole, axis=0), lines[whole])]] = True
        usable &= ~totals
    if labels is not None:
        usable &= ~matching(labels, _NO_CLASS) if table.sheets else np.asarray(pc.not_equal(labels, ""))

    def reason(row: int) -> str:
        found = [fault for fault, rows in faults.items() if rows[row]]
        found += [
            fault for axis, value in zip(axes, x[row], strict=True) if (fault := axis.fault(row, value))
        ]
        error = labels and labels[row].as_py()
        return found[0] if found else f"no class, but the error {quoted(error)}" if error else "no class"

    skipped = [int(i) for i in np.flatnonzero(~usable) if not is_blank(table.grid.text.line(lines[i]))]
    reasons = {int(lines[i]): reason(i) for i in skipped[:_EXAMPLES]}
    if not usable.any():
        first = "".join(f" ({table.line_word} {line}: {reasons[line]})" for line in list(reasons)[:1])
        raise TableError(f"No row can be used{first}. Choose other columns, or correct the cells.")
    y, classes = np.zeros(usable.sum(), np.intp), tuple[str, ...]()
    if label is not None:
        y, classes = find_classes(labels, usable, table.names[label], codes)
    names = tuple(table.names[j] for j in chosen) if table.layout.header else Points.columns[: len(chosen)]
    mark: DecimalMark = "," if "," in marks else "."
    return Extracted(x.compress(usable, axis=0), y, names, classes, mark, len(skipped), reasons)


def _read(table: Table, columns: list[int]) -> tuple[dict[int, pa.Array], Indices, dict[str, Mask]]:
    """The cells of these columns, each row's line, and the rows of the wrong shape by their fault."""
    layout, places = table.layout, {j: table.columns[j].place for j in columns}
    unnamed = range(len(layout.names), layout.width)
    cells, lines, widths = table.grid.columns([*places.values(), *unnamed], layout.first, layout.width)
    spilt = [np.asarray(pc.not_equal(pc.utf8_trim(cells[place], PADDING), "")) for place in unnamed]
    aligned = table.grid.separator in (SPACES, GAPS)
    faults = {
        "more cells than there are columns": np.any([widths > table.columns[-1].place + 1, *spilt], axis=0),
        # In aligned text nothing says which cell is the missing one.
        "fewer cells than there are columns": aligned & (widths >= 0) & (widths < layout.width),
    }
    return {j: cells[place] for j, place in places.items()}, lines, faults
