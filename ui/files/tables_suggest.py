"""A first choice of the x, y and class columns, from their names and a sample of their cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .points_csv import class_column
from .tables_cells import is_bookkeeping, is_missing, is_number

_FEW = 12
_CLASS_NAME = re.compile(
    r"(.*[ _.])?(class|clase|klasse|label|species|espèce|target|group|category|outcome|diagnosis)e?s?",
    re.I,
)
_ID_NAME = re.compile(r"(.*[ _.])?id|#|no\.?|nr\.?|index|idx|row ?(names?)?|obs|unnamed: 0", re.I)
# What our own export adds after the points.
_EXTRA_NAME = re.compile(r"predicted|mistake|component|P\(.*\)|responsibilit.*", re.I)
_REMARK_NAME = re.compile(r"(remark|comment|note)s?", re.I)


@dataclass(frozen=True)
class Choice:
    """Column indices. Without `y` the points lie on a line; without `label` they have no classes."""

    x: int
    y: int | None = None
    label: int | None = None


@dataclass(frozen=True)
class Sample:
    name: str  # empty if the file gives none
    cells: list[str]  # from rows spread evenly over the table

    @property
    def is_numeric(self) -> bool:
        present = [cell for cell in self.cells if not is_missing(cell)]
        numbers = sum(map(is_number, present))
        return numbers > 0 and 2 * (numbers + sum(map(is_bookkeeping, present))) >= len(present)

    @property
    def values(self) -> set[str]:
        return set(self.cells) - {""}


def suggest(columns: Sequence[Sample], numeric: Sequence[int]) -> Choice:
    names = [column.name for column in columns]
    if (place := class_column(names)) and set(range(place)) <= set(numeric):
        return Choice(0, 1 if place == 2 else None, place if columns[place].values else None)
    # The same shape without the codes: one or two coordinates, then the class or the extras.
    own = next((j for j, name in enumerate(names[1:3], 1) if name == "class" and columns[j].values), None)
    if own and list(numeric[:own]) == list(range(own)) and not _is_id(columns[0], 0, by_count=False):
        later = [j for j in numeric if j > own and not _EXTRA_NAME.fullmatch(names[j])]
        if own == 2 or not later:
            return Choice(0, 1 if own == 2 else None, own)

    extras = {j for j, name in enumerate(names) if j > numeric[0] and _EXTRA_NAME.fullmatch(name)}
    # A column that counts 1, 2, 3 is a coordinate if it is needed as one, unless the header skips it.
    spare = len(numeric) > 2 or (any(names) and not names[0])
    ids = {j for j, column in enumerate(columns) if _is_id(column, j, by_count=spare)}
    if len(numeric) > 1 and all(names[1:]) and not names[0]:
        ids.add(0)  # row names keep their gaps and their order when rows are filtered or shuffled
    axes = [j for j in numeric if j not in ids | extras] or list(numeric)
    ranks = {
        j: _class_rank(column, j in numeric, len(axes))
        for j, column in enumerate(columns)
        if j not in ids | extras and axes != [j]
    }
    if extras and min(extras) <= 2:
        ranks = {j: rank for j, rank in ranks.items() if names[j] == "class"}
    label = max((j for j in ranks if ranks[j]), key=lambda j: (ranks[j], j), default=None)
    axes = [j for j in axes if j != label]
    lowered = {names[j].lower(): j for j in axes}
    if "x" in lowered and "y" in lowered and not extras and len(axes) > 2:
        axes = [lowered["x"], lowered["y"]]
    return Choice(axes[0], axes[1] if len(axes) > 1 else None, label)


def _is_id(column: Sample, place: int, *, by_count: bool) -> bool:
    if _CLASS_NAME.fullmatch(column.name) or any("." in cell and is_number(cell) for cell in column.cells):
        return False
    if _ID_NAME.fullmatch(column.name):
        return len(column.values) == len(column.cells) or len(column.values) > _FEW
    if place or not all(cell.isdecimal() and len(cell) < 10 for cell in column.cells):
        return False
    numbers = [int(cell) for cell in column.cells]
    steps = {b - a for a, b in pairwise(numbers)}
    counts = numbers[0] <= 1 and len(steps) == 1 and min(steps) > 0
    return by_count and counts and column.name.lower() not in ("x", "x1")


def _class_rank(column: Sample, numeric: bool, axes: int) -> int:
    """How much the column looks like the class; 0 if not at all."""
    distinct = len(column.values)
    if not distinct or _REMARK_NAME.fullmatch(column.name):
        return 0
    few = distinct <= _FEW
    numbers = filter(is_number, column.values)
    whole = all(re.fullmatch(r"[-+−]?\d+([.,]0*)?([eE]\+00|\s?%)?", cell) for cell in numbers)
    recurs = 2 * distinct <= len(column.cells)
    if _CLASS_NAME.fullmatch(column.name) and (recurs or (few and whole) or not numeric):
        return 6 if column.name.lower() == "class" else 5
    repeats = distinct < len(column.cells) or distinct == 2
    if numeric:
        if not (few and whole and repeats and distinct > 1 and axes > 2):
            return 0
        return 4 if column.name.lower() == "y" else 2
    if distinct > 1 and repeats and (few or 4 * distinct <= len(column.cells)):
        return 3 if few else 1
    return 0
