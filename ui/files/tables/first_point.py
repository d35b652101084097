"""Which row is the first point, below titles and counts that may hold numbers too."""

from collections import Counter
from itertools import islice
from statistics import mode

from ..cells import is_missing, is_number, unit_of
from .grid import Row, used


class Body:
    """What the rows of data look like, judged by the later ones, which are clear of the titles."""

    def __init__(self, rows: list[Row]) -> None:
        counted = [(row, sum(unit_of(cell) is not None for cell in row)) for row in rows]
        counted = [(row, numbers) for row, numbers in counted if numbers]
        counted = counted[(len(counted) - 1) // 3 :][::-1]
        # A title or a footer seldom has more than one number, and then has half a vote.
        widths = Counter(len(row) for row, numbers in counted for _ in range(min(numbers, 2)))
        self.width = max(widths, key=widths.__getitem__, default=0)
        self.rows = [row for row, _ in counted if len(row) == self.width]
        self.used = mode(map(used, self.rows)) if self.rows else 0
        units = [(j, unit_of(cell)) for row in self.rows for j, cell in enumerate(row)]
        votes = Counter(j for j, unit in units if unit is not None)
        self.numeric = {j for j, count in votes.items() if 2 * count >= max(votes.values())}
        self.with_units = {j for j, unit in units if unit}

    def numbers(self, row: Row) -> int:
        return sum(
            unit_of(cell) is not None if j in self.with_units else is_number(cell)
            for j, cell in enumerate(row)
            if j in self.numeric
        )

    def fits(self, row: Row) -> bool:
        return 2 * self.numbers(row) > len(self.numeric)

    def words(self, row: Row) -> list[str]:
        """The text where numbers belong."""
        cells = (cell for j, cell in enumerate(row) if j in self.numeric)
        return [cell for cell in cells if not is_missing(cell) and not is_number(cell)]


def first_point(rows: list[Row], lines: list[int], comments: int, body: Body, last_line: int) -> int:
    """The first row with its numbers that is no title and no count of the rows."""
    places = range(comments, len(rows))
    fitting = list(islice((i for i in places if body.fits(rows[i])), 20)) or [
        next((i for i in places if body.numbers(rows[i])), comments)
    ]
    headers = [i for i in places[: fitting[-1]] if len(set(body.words(rows[i]))) == len(body.numeric)]
    headers = [i for i in headers if not body.numbers(rows[i]) and used(rows[i]) >= body.used]
    for i in headers:
        titles, points = [j for j in fitting if j < i], [j for j in fitting if j > i]
        if 0 < len(titles) <= len(points) and not recurs(rows[i], rows[:i] + rows[i + 1 :]):
            set_apart = lines[i] - lines[titles[-1]] > i - titles[-1] and headers[-1] == i
            misshapen = all(used(rows[j]) != body.used or rows[j][0].endswith(":") for j in titles)
            if set_apart or misshapen or (headers[0] == i and len(titles) <= 2):
                return points[0]
    start = fitting[0]
    counts = rows[start][0] == str(last_line - lines[start]) and start == comments and len(fitting) > 3
    if counts and _is_count_line(rows[start], body):
        return fitting[1]
    return start


def _is_count_line(row: Row, body: Body) -> bool:
    """Given that it opens with the number of rows: `150,4` or `150`, unlike a point in shape or in kind."""
    unlike = used(row) != body.used or not any(other[0].isdecimal() for other in body.rows)
    whole = all(cell.isdecimal() for cell in row if is_number(cell))
    return unlike and whole and (used(row) == 1 or row[1] in map(str, range(body.used - 2, body.used + 1)))


def recurs(cells: Row, rows: list[Row]) -> bool:
    """Whether one of these words is in the other rows, as a class would be."""
    words = {cell for cell in cells if cell and not is_number(cell)}
    return not all(map(words.isdisjoint, rows[:100]))
