"""Which row has the column names, and which starts the data."""

import re
from itertools import islice, pairwise, takewhile
from statistics import mode

from ..cells import UNIT, is_missing, is_number, unit_of
from ..points_csv import class_column
from .columns import CLASS_NAME, ID_NAME, Column
from .errors import NoTable
from .grid import GAPS, SPACES, Grid, Row, cell_at, used

NO_ROWS = "The table has column names but no rows. Add one row for each point."
_TYPE = re.compile(r"continuous|discrete|string|numeric|nominal|real|(float|int)\w*|<\w+>|[cds]", re.I)
_SPOILT_NUMBER = re.compile(r"(^| )[^\w ]?\d")
_YEAR = re.compile(r"(19|20)\d\d")


class Body:
    """What the rows of data look like, judged by the later ones, which are clear of the titles."""

    def __init__(self, rows: list[Row]) -> None:
        numbered = (row for row in reversed(rows) if any(unit_of(cell) is not None for cell in row))
        # A title or a footer seldom has more than one number, and then has half a vote.
        counted = ((row, sum(unit_of(cell) is not None for cell in row)) for row in islice(numbered, 40))
        voters = [row for row, count in counted for _ in range(min(count, 2))]
        if not voters:
            if all(used(row) < used(rows[-1]) for row in rows[:-1]):
                raise NoTable(NO_ROWS)
            raise NoTable("No rows with numbers were found. Put one point in each row, one number in a cell.")
        voters = voters[: len(voters) - (len(voters) - 1) // 3]
        self.width = mode(map(len, voters))
        self.rows = [row for row in voters if len(row) == self.width]
        self.used = mode(map(used, self.rows))
        columns = (Column(j, "", list(cells)) for j, cells in enumerate(zip(*self.rows, strict=True)))
        self.numeric = [column for column in columns if column.is_numeric]

    def numbers(self, row: Row) -> int:
        return sum(column.takes(cell_at(row, column.place)) for column in self.numeric)

    def words(self, row: Row) -> int:
        """How many cells have text where a number belongs."""
        return sum(not is_missing(cell_at(row, column.place)) for column in self.numeric) - self.numbers(row)

    def is_point(self, row: Row) -> bool:
        whole = used(row) >= self.used or (len(row), self.numbers(row)) == (self.width, len(self.numeric))
        return whole and self.numbers(row) > self.words(row) and not row[0].endswith(":")


def find_header(grid: Grid, rows: dict[int, Row], body: Body) -> int:
    """The line with the most names, and of equals the lowest that is not in doubt. 0 if there is none."""
    points = list(islice((line for line, row in rows.items() if body.is_point(row)), 20))
    header, best = 0, (0, False)
    for line, row in takewhile(lambda each: each[0] <= max(points, default=grid.last), rows.items()):
        if class_column(row):
            return line
        below = list(islice((cells for other, cells in rows.items() if other > line), 100))
        if _is_title(row, below, body, grid.separator) or not _has_names(row, below, body):
            continue
        names = [cell for cell in row if not is_missing(cell)]
        notes = sum(bool(UNIT.fullmatch(name) or _TYPE.fullmatch(name)) for name in names)
        doubtful = 2 * notes > len(names) or any(map(_SPOILT_NUMBER.search, names)) or _recurs(names, below)
        set_apart = line > 1 and grid.is_blank(line - 1)
        # What looks like a point may be a title such as "Year,2024", but only over a clear header.
        if titles := sum(header < other < line for other in points):
            clear = not (doubtful or body.numbers(row) or row == rows.get(header))
            if not (
                clear
                and titles <= sum(other > line for other in points)
                and (set_apart or (not header and titles <= 2))
            ):
                continue
        if (score := (min(len(set(names)), body.used), set_apart or not doubtful)) >= best:
            header, best = line, score
    return header


def first_row(grid: Grid, rows: dict[int, Row], body: Body) -> int:
    """Without a header: the first line that is a point, even a spoilt one, and no count of the rows."""
    for line, row in rows.items():
        counts = (
            row[0] == str(grid.last - line) and len(rows) > 3 and all(map(str.isdecimal, row[: used(row)]))
        )
        if counts and not any(other[0].isdecimal() for other in body.rows):
            continue
        if body.is_point(row) or (len(row) == body.width and _recurs(row, body.rows)):
            return line
    return min(rows)


def lacks_first_name(names: Row, rows: list[Row], separator: str) -> bool:
    """R's write.table and printed data frames give the column of row names no header cell."""
    cells = [row[0] for row in rows]
    if len(names) != mode(map(used, rows)) - 1 or len(set(cells)) < len(cells):
        return False
    if separator == "," and any(map(is_number, cells)):  # a decimal comma may have split a column in two
        return cells == [str(i + 1) for i in range(len(cells))]
    return all(cell.isdigit() or not is_number(cell) for cell in cells)


def _is_title(row: Row, below: list[Row], body: Body, separator: str) -> bool:
    if separator in (SPACES, GAPS) and len(row) not in (body.used, body.used - 1):
        return True  # split into words
    over_row_numbers = body.used == 2 and [other[0] for other in below[:2]] == ["1", "2"]
    like_prose = used(row) == 1 or any(map(_SPOILT_NUMBER.search, row))
    return used(row) < body.used and like_prose and not over_row_numbers


def _has_names(row: Row, below: list[Row], body: Body) -> bool:
    """Numbers can be names too: `id,450,620,class`, `5%,95%`, `country,2019,2020` or pandas' `,0,1`."""
    if not body.numbers(row):
        return body.words(row) > 0
    numbers = list(filter(is_number, row))
    if not (below and numbers) or used(row) != body.used:
        return False
    words = [cell for cell in row if not is_missing(cell) and unit_of(cell) is None]
    telling = any(CLASS_NAME.fullmatch(word) or ID_NAME.fullmatch(word) for word in words)
    if telling or (body.words(row) and len(words) > 1 and not row[0].isdecimal()):
        return not _recurs(words, below)
    if all("%" in cell for cell in numbers):
        return not any("%" in "".join(other) for other in below)
    if len(numbers) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in numbers):
        return False
    steps = {int(b) - int(a) for a, b in pairwise(numbers)}
    if all(map(_YEAR.fullmatch, numbers)):
        return min(steps) > 0 and not any(map(_YEAR.fullmatch, below[0]))
    counting = row[:3] in (["0", "1", "2"], ["", "0", "1"]) or (len(numbers) > 4 and min(steps) > 0)
    return counting and len(steps) == 1 and not (row[0] and "".join(below[0][:2]).isdigit())


def _recurs(cells: Row, rows: list[Row]) -> bool:
    """Whether one of these words is in the other rows, as a class would be."""
    words = {cell for cell in cells if cell and not is_number(cell)}
    return not all(map(words.isdisjoint, rows))
