"""From a table's chosen columns to points and classes, accounting for every row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from ..scene.points import LARGEST_VALUE, MOST_CLASSES, Points, Source, frame_around, spare_names
from ..scene.sources import OWN
from .points_csv import class_column
from .tables_cells import is_bookkeeping, is_number
from .tables_grid import AmbiguousNumbers, Indices, Mask, TableError, as_mask, quoted
from .tables_names import display_names
from .tables_numbers import DecimalMark, Readings, read_numbers
from .tables_suggest import Choice
from .tables_table import Table

MAX_LABELS = 1_000
_EXAMPLES = 20
_FORMULA_ERROR = "^#([A-Z/0]+[!?]|N/A)$"
_EVIDENCE_CELLS = 400_000


@dataclass(frozen=True)
class Skipped:
    count: int
    examples: tuple[tuple[int, str], ...]  # the first few, as (line or sheet row, reason)


@dataclass(frozen=True, eq=False)
class Extracted:
    x: NDArray[np.float64]  # (n, 1) or (n, 2)
    y: Indices  # class codes; all 0 without a class column
    columns: tuple[str, ...]  # the names of x's columns
    classes: tuple[str, ...]
    counts: tuple[int, ...]  # points in each class
    skipped: Skipped

    def points(self, keep: Sequence[int] | None = None) -> Points:
        """The points of a scene, which stay private. `keep` picks classes by their codes."""
        x, y, classes = self.x, self.y, self.classes
        if keep is not None:
            kept = sorted(keep)
            rows = np.isin(y, kept)
            x, y, classes = x[rows], np.searchsorted(kept, y[rows]), tuple(classes[code] for code in kept)
        x = np.pad(x, ((0, 0), (0, 2 - x.shape[1])))
        return Points(x, y, frame_around(x), Source(OWN), self.columns, classes, private=True)


def extract(table: Table, choice: Choice, *, decimal: DecimalMark | None = None) -> Extracted:
    """The usable rows. `decimal` answers an `AmbiguousNumbers`; a column that is clear ignores it."""
    axes = [choice.x] if choice.y is None else [choice.x, choice.y]
    if not all(0 <= j < len(table.names) for j in [*axes, choice.label or 0]):
        raise TableError("The table has no such column. Choose the columns again.")
    readings = {j: read_numbers(*table.column(j)) for j in axes}
    marks = {j: readings[j].mark or decimal or _borrowed_mark(table, j, readings) for j in axes}
    x = np.column_stack([readings[j].under(marks[j]) for j in axes])

    usable = np.all(np.abs(x) <= LARGEST_VALUE, axis=1) & ~np.any(list(table.misshapen.values()), axis=0)
    if choice.label is not None:
        labels = table.column(choice.label)[0]
        usable &= as_mask(pc.not_equal(labels, ""))
        if table.sheet is not None:
            usable &= ~as_mask(pc.match_substring_regex(labels, _FORMULA_ERROR))
    unusable = np.flatnonzero(~usable)
    examples = tuple(
        (int(table.lines[i]), _reason(table, int(i), axes, x[i], choice.label)) for i in unusable[:_EXAMPLES]
    )
    if not usable.any():
        line, reason = examples[0]
        raise TableError(
            f"No row can be used ({table.grid.line_word} {line}: {reason}). "
            "Choose other columns, or correct the cells."
        )

    y: Indices = np.zeros(usable.sum(), dtype=np.int64)
    classes: tuple[str, ...] = ()
    if choice.label is not None:
        y, classes = _classes(labels, usable, table.names[choice.label])
        if choice.label == class_column(table.names) and len(classes) <= MOST_CLASSES:
            y, classes = _recoded(y, classes, table.column(choice.label + 1)[0].filter(usable))
    counts = tuple(np.bincount(y).tolist()) if classes else ()
    columns = tuple(table.names[j] for j in axes) if table.has_header else Points.columns[: len(axes)]
    return Extracted(x[usable], y, columns, classes, counts, Skipped(len(unusable), examples))


def _borrowed_mark(table: Table, column: int, chosen: dict[int, Readings]) -> DecimalMark:
    """The decimal mark of a column that does not show its own, from the rest of the file."""
    ambiguous = np.flatnonzero(chosen[column].ambiguous)
    if not len(ambiguous):
        return "."
    rows = _EVIDENCE_CELLS // len(table.numeric_columns)
    others = [read_numbers(*table.column(j, rows)) for j in table.numeric_columns if j not in chosen]
    marks = {mark for readings in [*chosen.values(), *others] if (mark := readings.mark)}
    if len(marks) == 1:
        return marks.pop()
    cells = table.column(column)[0]
    with_comma = np.flatnonzero(chosen[column].ambiguous & _contain(cells, ","))
    # Where commas or spaces separate the columns, nobody writes 1.234 for a thousand.
    separator = table.grid.separator
    if not len(with_comma) and (separator in (",", " ") or (separator == "" and _contain(cells, ".").all())):
        return "."
    row = with_comma[0] if len(with_comma) else ambiguous[0]
    small, large = sorted((chosen[column].point[row], chosen[column].comma[row]), key=abs)
    raise AmbiguousNumbers(
        f"{table.grid.line_word.capitalize()} {table.lines[row]} has {quoted(cells[row].as_py())} in column "
        f"{quoted(table.names[column])}, which can mean {large:.0f} or about {small:.1f}. "
        "Choose whether the file's decimal mark is a point or a comma."
    )


def _contain(cells: pa.Array, text: str) -> Mask:
    return as_mask(pc.match_substring(cells, text))


def _reason(table: Table, row: int, axes: list[int], values: NDArray[np.float64], label: int | None) -> str:
    for reason, rows in table.misshapen.items():
        if rows[row]:
            return reason
    for j, value in zip(axes, values, strict=True):
        if abs(value) <= LARGEST_VALUE:
            continue
        cell, name = table.column(j, row + 1)[0][row].as_py(), quoted(table.names[j])
        if not cell:
            return f"no value in {name}"
        if is_bookkeeping(cell):
            return f"{quoted(cell)} in {name} needs a minus sign in front, if it is negative"
        if not is_number(cell):
            return f"{quoted(cell)} in {name} is not a number"
        if np.isnan(value):
            return f"{quoted(cell)} in {name} has another decimal mark than the rest"
        return f"{quoted(cell)} in {name} is beyond the limit of ±{LARGEST_VALUE:g}"
    error = "" if label is None else table.column(label, row + 1)[0][row].as_py()
    return f"no class, but the error {quoted(error)}" if error else "no class"


def _classes(labels: pa.Array, usable: Mask, column: str) -> tuple[Indices, tuple[str, ...]]:
    # In order of first appearance. Skipped rows count for that, so that a typo cannot swap the classes.
    encoded = labels.dictionary_encode()
    present, found = np.unique(encoded.indices.to_numpy()[usable], return_inverse=True)
    names = encoded.dictionary.take(present)
    if len(names) > MAX_LABELS:
        raise TableError(
            f"The column {quoted(column)} has more than {MAX_LABELS:,} different values, which is the limit "
            "for classes. Choose another class column, or none."
        )
    order = np.arange(len(names))
    readings = read_numbers(names, np.zeros(len(order), bool))
    values = readings.under(readings.mark or ".")
    if not np.isnan(values).any():
        # Class 0 is the "+1" class of the two-class methods.
        one_first = sorted(values) in ([-1, 1], [0, 1])
        order = np.argsort(-values if one_first else values, kind="stable")
    codes = np.argsort(order)[found]
    return codes, display_names(names.take(order).to_pylist())


def _recoded(y: Indices, classes: tuple[str, ...], cells: pa.Array) -> tuple[Indices, tuple[str, ...]]:
    """Exported points get their codes back. The name says which class a row is in, whatever its code."""
    written = read_numbers(cells, np.zeros(len(cells), bool)).point
    valid = np.isin(written, range(MOST_CLASSES))
    votes = np.zeros((len(classes), MOST_CLASSES), np.int64)
    np.add.at(votes, (y[valid], written[valid].astype(np.int64)), 1)
    # A class that was added in a spreadsheet has no code, or a copied one: it takes the first that is free.
    codes = np.full(len(classes), -1)
    for old in np.argsort(-votes.max(axis=1), kind="stable"):
        if votes[old].any() and votes[old].argmax() not in codes:
            codes[old] = votes[old].argmax()
    codes[codes < 0] = np.setdiff1d(range(MOST_CLASSES), codes)[: np.sum(codes < 0)]
    named, spare = dict(zip(codes.tolist(), classes, strict=True)), iter(spare_names(classes))
    return codes[y], tuple(named.get(code) or next(spare) for code in range(codes.max() + 1))
