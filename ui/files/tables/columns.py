"""Which columns are the axes and the class, from their names and a sample of their cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ..cells import is_bookkeeping, is_missing, is_number, unit_of
from ..points_csv import class_column

FIRST_ROWS = 50
CLASS_NAME = re.compile(
    r"(.*[ _.])?(class|clase|klasse|label|species|espèce|target|group|category|outcome|diagnosis)"
    r"(e?s?|ification)",
    re.I,
)
ID_NAME = re.compile(
    r"(.*[ _.-])?id|(?-i:.*[a-z]I[dD])|id[ _.].*|#|no\.?|nr\.?|index|idx|row[ _.]?(names?|number)?|obs"
    r"|unnamed: 0|(serial|sl?)[ _.]*no\.?",
    re.I,
)
# What our own export adds after the points.
_EXTRA_NAME = re.compile(r"predicted|mistake|component|P\(.*\)|responsibilit.*", re.I)
_REMARK_NAME = re.compile(r"(remark|comment|note)s?", re.I)
_WHOLE = re.compile(r"[-+−]?\d+([.,]0*)?([eE]\+00|\s?[^\d.,]+)?")
_TENS = re.compile(r"\D?\d\d")
_FEW = 12


@dataclass(frozen=True)
class Choice:
    """Column indices. Without `y` the points lie on a line; without `label` they have no classes."""

    x: int
    y: int | None = None
    label: int | None = None


@dataclass(frozen=True)
class Column:
    place: int  # in the file, which may have empty columns too
    name: str  # empty if the file gives none
    cells: list[str]  # the `FIRST_ROWS`, then some from all over the table

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def has_units(self) -> bool:
        """Most numbers have one. Several units are a fault to name, unless they are words: 1st, 2nd."""
        units = [unit for unit in map(unit_of, self.cells) if unit is not None]
        kinds, amounts = len(set(units) - {""}), {cell for cell in self.values if unit_of(cell)}
        words = kinds > 4 or (1 < len(amounts) == kinds and all(map(str.isalnum, amounts)))
        return kinds > 0 and not words and 2 * sum(map(bool, units)) >= len(units)

    def takes(self, cell: str) -> bool:
        """Whether the cell is a number as this column writes them."""
        return unit_of(cell) is not None if self.has_units else is_number(cell)

    @cached_property
    def is_numeric(self) -> bool:
        present = [cell for cell in self.cells if not is_missing(cell)]
        numbers = sum(self.takes(cell) or is_bookkeeping(cell) for cell in present)
        return numbers > 0 and 2 * numbers >= len(present)

    @cached_property
    def is_whole(self) -> bool:
        return all(_WHOLE.fullmatch(cell) for cell in self.values if self.takes(cell))


def suggest(columns: Sequence[Column]) -> Choice:
    names = [column.name for column in columns]
    numeric = [j for j, column in enumerate(columns) if column.is_numeric]
    if (place := class_column(names)) and set(range(place)) <= set(numeric):
        return Choice(0, 1 if place == 2 else None, place if columns[place].values else None)
    unfit = {j for j, name in enumerate(names) if j > numeric[0] and _EXTRA_NAME.fullmatch(name)}
    # A column that counts 1, 2, 3 is a coordinate if it is needed as one, unless the header skips it.
    spare = sum(j not in unfit and names[j] != "class" for j in numeric) > 2
    if (spare and _counts_rows(columns[0])) or (len(numeric) > 1 and all(names[1:]) and not names[0]):
        unfit.add(0)
    unfit |= {j for j, column in enumerate(columns) if _is_named_id(column)}
    axes = [j for j in numeric if j not in unfit] or numeric
    ranks = {j: _class_rank(columns, j, spare=len(axes) > 2) for j in range(len(columns)) if j not in unfit}
    label = max((j for j in ranks if ranks[j] and axes != [j]), key=lambda j: (ranks[j], j), default=None)
    axes = [j for j in axes if j != label]
    lowered = {names[j].lower(): j for j in axes}
    if "x" in lowered and "y" in lowered and len(axes) > 2:
        axes = [lowered["x"], lowered["y"]]
    return Choice(axes[0], axes[1] if len(axes) > 1 else None, label)


def _is_named_id(column: Column) -> bool:
    named = ID_NAME.fullmatch(column.name) and not CLASS_NAME.fullmatch(column.name)
    return bool(named) and column.is_whole and len(column.values) >= min(len(column.cells), _FEW + 1)


def _counts_rows(column: Column) -> bool:
    """Whether it counts up, perhaps with gaps, or holds long serial numbers in a file without names."""
    cells = column.cells[:FIRST_ROWS]
    if column.name.lower() in ("x", "x1") or CLASS_NAME.fullmatch(column.name):
        return False
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    if len(numbers) < max(2, len(cells) - 2):  # but for rows of totals
        return False
    steps = [b - a for a, b in pairwise(numbers)]
    by_one = 4 * steps.count(1) >= 3 * len(steps) and numbers[0] in (0, 1, 101, 1001)
    serial = not column.name and min(numbers) > 10_000 and len({number % 10 for number in numbers}) > 5
    return serial or (min(steps) > 0 and (by_one or (numbers[0] <= 1 and len(set(steps)) == 1)))


def _class_rank(columns: Sequence[Column], j: int, *, spare: bool) -> int:
    """How much a column looks like the class; 0 if not at all. `spare`: two axes are left without it."""
    column, last = columns[j], j == len(columns) - 1
    distinct, size = len(column.values), len(column.cells)
    if not distinct or _REMARK_NAME.fullmatch(column.name):
        return 0
    few, repeats = distinct <= _FEW, 2 * distinct <= size
    levels = few and (column.is_whole or column.name == "class")
    if CLASS_NAME.fullmatch(column.name) and (repeats or levels or not column.is_numeric):
        return 5 + (column.name.lower() == "class")
    if distinct == 1 or not (distinct < size or distinct == 2) or 2 * column.cells.count("") > size:
        return 0
    if not column.is_numeric:
        return 3 if few else int(4 * distinct <= size)
    if column.has_units:  # such as a dose, which two or three rows leave no room to repeat
        return 2 * (
            few and (repeats or (size < 4 and levels and sum(each.has_units for each in columns) == 1))
        )
    if not (levels and spare and (repeats or not any(map(_TENS.match, column.values)))):
        return 0
    outcome = {cell.removesuffix(".0").lstrip("+") for cell in column.values if not is_missing(cell)}
    return 4 if column.name.lower() == "y" or (last and outcome in ({"0", "1"}, {"-1", "1"})) else 2
