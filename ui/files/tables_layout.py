"""Where the table lies in a grid: its header, its first row and the rows that are not points."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from .tables_cells import is_missing, is_number
from .tables_grid import MAX_ROWS_ABOVE, Grid, Mask, NoTable

_SAMPLE_CELLS = 50_000
_CLASS_HEADER = re.compile(r"class|label|species|target|predicted|component", re.I)
_UNIT = re.compile(r"[(\[].*[)\]]|[kcmµμn]?[mgls]|min|sec|%|°.?|years?|units?")
_SPOILT_NUMBER = re.compile(r"(^| )[^\w ]?\d")
_TOTAL = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|somme|suma|totale|mean|average|avg|median|mittelwert|moyenne):?",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    header: int | None  # the grid row with the names
    first: int  # the first grid row of data
    names: list[str]  # one a column, empty where the file gives none


def find_layout(grid: Grid, header: bool | None) -> Layout:
    count = max(20, int(np.searchsorted(grid.starts, _SAMPLE_CELLS)))
    rows = [grid.row(i) for i in range(min(count, MAX_ROWS_ABOVE, len(grid.lines)))]
    comments = next((i for i, row in enumerate(rows) if row[0][:1] != "#" or is_missing(row[0])), 0)
    found = [
        {j for j, cell in enumerate(row) if is_number(cell)} if i >= comments else set()
        for i, row in enumerate(rows)
    ]
    with_numbers = [i for i, columns in enumerate(found) if columns]
    if not with_numbers:
        raise NoTable(
            "No rows with numbers were found. The table needs one point a row, and each number in a cell "
            "of its own, without units or other signs."
        )
    # The later half is clear of the titles, which may hold numbers too.
    body = with_numbers[len(with_numbers) // 2 :]
    votes = Counter(j for i in body for j in found[i])
    numeric = {j for j, n in votes.items() if 2 * n >= max(votes.values())}
    width = max(Counter(len(rows[i]) for i in body).most_common(), key=lambda pair: pair[::-1])[0]
    start = next((i for i in with_numbers if 2 * len(found[i] & numeric) > len(numeric)), with_numbers[0])

    if comments and rows[comments - 1] != ["#"]:  # NumPy writes its header as a comment
        last = rows[comments - 1]
        opening = re.sub(r"^#\s+(?!of\b)", "", last[0])
        rows[comments - 1] = last[1:] if opening == "#" and grid.separator == " " else [opening, *last[1:]]
    candidates = [i for i in range(comments, start) if not found[i] & numeric]
    top = _best_header(grid, rows, candidates, start, width)
    if top is None and comments and len(rows[comments - 1]) == width and ":" not in rows[comments - 1][0]:
        top = comments - 1
    if top is None:
        # Rows with gaps may stand above the first whole one.
        while start > comments and (found[start - 1] & numeric or is_missing(rows[start - 1][0])):
            start -= 1
        if header or (header is None and _has_numbers_as_names(rows[start:])):
            top = start
    if top is None or header is False:
        first = start if top is None else top
        usual = max(width, int(np.sort(grid.widths[first:])[(len(grid.lines) - first) // 2]))
        return Layout(None, first, [""] * usual)

    names = rows[top]
    if len(names) == width - 1 and grid.widths[top] < width and _has_row_names(grid, start):
        names = ["", *names]
    padding = 0 if grid.separator == " " else int(grid.widths[top]) - len(names)
    return Layout(top, top + 1, names + [""] * padding)


def _best_header(grid: Grid, rows: list[list[str]], among: list[int], start: int, width: int) -> int | None:
    """The row with the most names, and of equals the lowest that is not units or a spoilt number."""
    filled = sum(map(bool, rows[start]))
    best, most = None, 0
    for i in among:
        names = [cell for cell in rows[i] if not is_missing(cell)]
        if len(names) == 1 and filled > 1 and rows[i][0] and len(rows[i]) == 1:
            lone_column = width == 2 and [row[0] for row in rows[start : start + 2]] == ["1", "2"]
            if not lone_column:
                continue  # a title
        if grid.separator == " " and len(rows[i]) not in (width, width - 1):
            continue  # a title, split into words
        if best is None and len(names) < len(rows[i]) and _repeats_below(names, rows[start:]):
            continue  # a point without its numbers
        score = min(len(names), width)
        doubtful = all(map(_UNIT.fullmatch, names)) or any(map(_SPOILT_NUMBER.search, names))
        adjacent = best is not None and grid.lines[i] == grid.lines[best] + 1
        if score > most or (score == most > 0 and not (doubtful and adjacent)):
            best, most = i, score
    return best


def _repeats_below(names: list[str], rows: list[list[str]]) -> bool:
    return set(names) <= {cell for row in rows for cell in row}


def _has_numbers_as_names(rows: list[list[str]]) -> bool:
    """Headers such as `2019,2020,class`, `country,2019,2020`, `5%,95%` or pandas' `,0,1`."""
    row, below = rows[0], rows[1:]
    if not below:
        return False
    if any(_CLASS_HEADER.fullmatch(cell) and not _repeats_below([cell], below) for cell in row):
        return True
    numbers = [cell for cell in row if is_number(cell)]
    if numbers and all("%" in cell for cell in numbers) and not any("%" in "".join(other) for other in below):
        return True
    if len(numbers) < 2 or not re.fullmatch(r"0|(19|20)\d\d", numbers[0]):
        return False
    if numbers != [str(int(numbers[0]) + i) for i in range(len(numbers))]:
        return False
    indexed = row[0] == "" and below[0][0] == "0"
    fractions = not "".join(below[0][:2]).isdigit()
    years = numbers[0] != "0" and not any(re.fullmatch(r"(19|20)\d\d", cell) for cell in below[0])
    return indexed or years or (len(numbers) > 2 and len(numbers) == len(row) and fractions)


def _has_row_names(grid: Grid, start: int) -> bool:
    """R's write.table and printed data frames give the first column no header cell."""
    cells, _ = grid.column(0, slice(start, None))
    if len(cells.unique()) < len(cells):
        return False
    head = cells[:100].to_pylist()
    if not any(map(is_number, head)):
        return True
    if grid.separator == ",":  # or else a decimal comma has split the first column in two
        return bool(head == [str(i + 1) for i in range(len(head))])
    return all(cell.isdigit() for cell in head)


def misshapen_rows(grid: Grid, layout: Layout) -> dict[str, Mask]:
    """The data rows that are no points whichever columns are chosen, by reason."""
    widths, used = grid.widths[layout.first :], grid.used[layout.first :]
    width = len(layout.names)
    named = max((j + 1 for j, name in enumerate(layout.names) if name), default=width)
    # When every row ends in a separator, one cell too many still fits under the header.
    spilt = (widths > max(width, np.median(widths))) & (used > named)
    return {
        "more cells than there are columns": (used > width) | spilt,
        # In aligned text nothing says which cell is the missing one.
        "fewer cells than there are columns": (used < width) & (grid.separator == " "),
        "a total or an average, not a point": _totals(grid, layout.first),
    }


def _totals(grid: Grid, first: int) -> Mask:
    totals = np.zeros(len(grid.lines) - first, bool)
    for i in range(max(first + 1, len(grid.lines) - 5), len(grid.lines)):
        j, word = next((j, cell) for j, cell in enumerate(grid.row(i)) if cell)
        if _TOTAL.fullmatch(word):  # unless it recurs, as the class "Average" would
            totals[i - first] = pc.sum(pc.equal(grid.column(j, slice(first, None))[0], word)).as_py() == 1
    return totals
