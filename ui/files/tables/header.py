"""Which row has the column names, and what is left out above it."""

import re
from dataclasses import dataclass
from itertools import islice, pairwise

from ..cells import UNIT, is_missing, is_number, unit_of
from ..points_csv import class_column
from .columns import CLASS_NAME, ID_NAME
from .errors import NoTable, UnclearFormat
from .first_point import Body, first_point, recurs
from .grid import GAPS, SPACES, Grid, Row, split, trimmed, used
from .text import is_blank

MOST_ROWS_ABOVE = 500
_NO_ROWS = "The table has column names but no rows. Add one row for each point."
_TYPE = re.compile(r"continuous|discrete|string|numeric|nominal|real|(float|int)\w*|<\w+>|[cds]", re.I)
_SPOILT_NUMBER = re.compile(r"(^| )[^\w ]?\d")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Layout:
    """Rows go by the line that they start on."""

    header: int  # 0 without one
    first: int  # where the data starts, which may be with rows of units or gaps
    start: int  # the first row with its numbers
    names: Row  # one a column, empty where the file gives none
    width: int  # of most rows
    above: list[Row]  # what is left out


def find_layout(grid: Grid, header: int | None) -> Layout:
    """`header` is the user's choice of a line, or 0 for none."""
    filled = ((line, row) for line, row in grid.rows() if not is_blank(grid.text.line(line)))
    top = {line: cells for line, row in islice(filled, MOST_ROWS_ABOVE) if any(cells := trimmed(row))}
    if not top:
        raise NoTable("The table is empty. Check that the data was saved or copied, and try again.")
    lines, rows = list(top), list(top.values())
    comments = next((i for i, row in enumerate(rows) if row[0][:1] != "#" or is_missing(row[0])), 0)
    further = [split(line, grid.separator) for line in grid.text.spread(40, lines[-1] + 1)]
    body = Body(further if len(further) > 20 else rows[comments:][-80:])
    if not body.numeric:
        raise NoTable(
            _NO_ROWS
            if all(used(row) < used(rows[-1]) for row in rows[comments:-1])
            else "No rows with numbers were found. Put one point in each row, and one number in a cell."
        )
    if comments and rows[comments - 1] != ["#"]:  # NumPy writes its header as a comment
        opening, *rest = rows[comments - 1]
        opening = re.sub(r"^#\s+(?!of\b)", "", opening)
        rows[comments - 1] = rest if opening == "#" and grid.separator == SPACES else [opening, *rest]

    start = first_point(rows, lines, comments, body, grid.text.last)
    named = _names_row(rows, lines, comments, start, body, grid.separator)
    first = start
    while named is None and first > comments and _is_spoilt_point(rows[first - 1], rows[first:], body):
        first -= 1
    if header is not None:
        if header and header not in top:
            raise UnclearFormat(f"There are no column names in line {header}. Choose another header row.")
        first, named = first if named is None else named, lines.index(header) if header else None
    if named is None:
        return Layout(0, lines[first], lines[start], [""] * body.width, body.width, rows[:first])
    if named + 1 == len(rows):
        raise NoTable(_NO_ROWS)
    start, names = max(start, named + 1), rows[named]
    if len(names) == body.used - 1 and _has_row_names(rows[start:], grid.separator):
        names = ["", *names]
    return Layout(lines[named], lines[named + 1], lines[start], names, body.width, rows[:named])


def _names_row(
    rows: list[Row], lines: list[int], comments: int, start: int, body: Body, separator: str
) -> int | None:
    """The row with the most names, and of equals the lowest that is not units, types or a spoilt point."""
    best, most = None, 0
    for i in range(comments, start + 1):
        row, below = rows[i], rows[max(start, i + 1) :]
        names = [cell for cell in row if not is_missing(cell)]
        if class_column(row):
            return i
        if body.numbers(row) and not (most < used(row) == body.used and _numbers_are_names(row, below, body)):
            continue
        lone_column = body.used == 2 and [other[0] for other in below[:2]] == ["1", "2"]
        spoilt = any(map(_SPOILT_NUMBER.search, names))
        if used(row) < body.used and (used(row) == 1 or spoilt) and not lone_column:
            continue  # a title
        if separator in (SPACES, GAPS) and len(row) not in (body.used, body.used - 1):
            continue  # a title, split into words
        if best is None and len(names) < used(row) and set(names) <= set().union(*below[:100]):
            continue  # a point without its numbers
        doubtful = (
            2 * sum(bool(UNIT.fullmatch(name) or _TYPE.fullmatch(name)) for name in names) > len(names)
            or spoilt
            or len(set(names)) < len(names)
            or recurs(names, below)
        )
        adjacent = best is not None and lines[i] - lines[best] == i - best
        score = min(len(names), body.used)
        if score > most or (score == most > 0 and not (doubtful and adjacent)):
            best, most = i, score
    if (
        best is None
        and comments
        and used(rows[comments - 1]) == body.used
        and ":" not in rows[comments - 1][0]
    ):
        return comments - 1
    return best


def _is_spoilt_point(row: Row, below: list[Row], body: Body) -> bool:
    gaps = not body.words(row) and used(row) >= body.used and not body.fits(row)
    return gaps or recurs(row, below) or is_missing(row[0] or "text")


def _numbers_are_names(row: Row, below: list[Row], body: Body) -> bool:
    """Headers such as `id,450,620,class`, `country,2019,2020`, `5%,95%` or pandas' `,0,1`."""
    numbers = [cell for cell in row if is_number(cell)]
    words = [cell for cell in row if not is_missing(cell) and unit_of(cell) is None]
    if not below or not numbers:
        return False
    if words and not recurs(words, below):
        numbered = any(cell.rstrip("0123456789") != cell for cell in words)  # class1 or id7 is a value
        telling = any(CLASS_NAME.fullmatch(word) or ID_NAME.fullmatch(word) for word in words)
        if (telling and not numbered) or (body.words(row) and len(words) > 1 and not row[0].isdecimal()):
            return True
    if all("%" in cell for cell in numbers) and not any("%" in "".join(other) for other in below):
        return True
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in numbers):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(numbers)}
    fractions = not "".join(below[0][:2]).isdigit()
    if steps == {1} and numbers[0] == "0":
        return (row[0] == "" and below[0][0] == "0") or (2 < len(numbers) == len(row) and fractions)
    years = min(steps) > 0 and all(map(_YEAR.fullmatch, numbers)) and not any(map(_YEAR.fullmatch, below[0]))
    return years or (len(steps) == 1 and min(steps) > 0 and len(numbers) > 4 and fractions)


def _has_row_names(rows: list[Row], separator: str) -> bool:
    """R's write.table and printed data frames give the first column no header cell."""
    cells = [row[0] for row in rows]
    if len(set(cells)) < len(cells):
        return False
    if not any(map(is_number, cells)):
        return True
    if separator == ",":  # or else a decimal comma has split the first column in two
        return cells == [str(i + 1) for i in range(len(cells))]
    return all(cell.isdigit() for cell in cells)
