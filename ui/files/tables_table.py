"""A table that has been read, with its cells still as text."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]

from ..scene.points import MOST_POINTS
from .tables_grid import TOO_MANY_ROWS, Grid, Indices, Mask, NoTable, TableError, quoted
from .tables_layout import find_layout, misshapen_rows
from .tables_names import display_names, unguard
from .tables_suggest import Choice, Sample, suggest

_SAMPLE_ROWS = 200


@dataclass(frozen=True, eq=False)
class Table:
    names: tuple[str, ...]
    has_header: bool
    numeric_columns: tuple[int, ...]  # never empty
    notes: tuple[str, ...]  # what was left out above the data, in words
    sheets: tuple[str, ...]  # empty unless it came from a workbook
    sheet: str | None
    grid: Grid
    first: int  # the first grid row of data
    places: tuple[int, ...]  # each column's place in the grid, which may have empty columns too
    samples: tuple[Sample, ...]
    misshapen: dict[str, Mask]

    @property
    def lines(self) -> Indices:
        return self.grid.lines[self.first :]

    @property
    def row_count(self) -> int:
        return len(self.lines)

    def column(self, index: int, rows: int = MOST_POINTS) -> tuple[pa.Array, Mask]:
        return self.grid.column(self.places[index], slice(self.first, self.first + rows))

    def preview(self, rows: int = 6) -> dict[str, list[str]]:
        return {
            name: [unguard(cell)[:200] for cell in self.column(j, rows)[0].to_pylist()]
            for j, name in enumerate(self.names)
        }

    def suggest(self) -> Choice:
        return suggest(self.samples, self.numeric_columns)


def build_table(
    grid: Grid, header: bool | None, sheets: tuple[str, ...] = (), sheet: str | None = None
) -> Table:
    layout = find_layout(grid, header)
    first, count = layout.first, len(grid.lines) - layout.first
    if count > MOST_POINTS:
        raise TableError(TOO_MANY_ROWS)
    if count == 0:
        raise NoTable("The table has column names but no rows. Add one row for each point.")
    misshapen = misshapen_rows(grid, layout)
    sound = np.flatnonzero(~np.any(list(misshapen.values()), axis=0))
    if not len(sound):
        raise TableError(
            f"The rows do not fit the {len(layout.names)} column names: {grid.line_word} {grid.lines[first]} "
            f"has {grid.used[first]} cells. Name every column, and if the numbers have decimal commas, "
            "separate the columns with semicolons."
        )
    # From all over the table, since files are often sorted by class.
    rows = first + sound[:: -(-len(sound) // _SAMPLE_ROWS)]
    places = [j for j, name in enumerate(layout.names) if name or _has_cells(grid, j, first)]
    samples = tuple(Sample(layout.names[j], grid.column(j, rows)[0].to_pylist()) for j in places)
    numeric = tuple(j for j, sample in enumerate(samples) if sample.is_numeric)
    if not numeric:
        example = quoted(next(filter(None, grid.row(int(rows[len(rows) // 2])))))
        raise NoTable(
            f"No column holds mostly numbers: there are cells such as {example}. "
            "Write plain numbers, without units or other signs."
        )
    names = display_names((s.name or f"column {j + 1}" for j, s in enumerate(samples)), header=True)
    has_header = layout.header is not None
    notes = _notes(grid, first - has_header)
    return Table(
        names, has_header, numeric, notes, sheets, sheet, grid, first, tuple(places), samples, misshapen
    )


def _has_cells(grid: Grid, place: int, first: int) -> bool:
    rows = first + np.flatnonzero(grid.used[first:] > place)
    # The first row settles it for nearly every column, which keeps wide tables quick.
    return any(any(grid.column(place, some)[0].unique().to_pylist()) for some in (rows[:1], rows))


def _notes(grid: Grid, above: int) -> tuple[str, ...]:
    if not above:
        return ()
    opening = quoted(" ".join(filter(None, grid.row(0))))
    amount = f"1 {grid.line_word}" if above == 1 else f"{above} {grid.line_word}s"
    return (f"Left out {amount} above the table, starting with {opening}.",)
