"""Matrices of today's numbers, as formulas in a card."""

from collections.abc import Mapping

from engine.run import Array

from .cards import Formula
from .numbers import num

MOST_ROWS, MOST_COLUMNS = 4, 4


def _abridged(count: int, most: int) -> list[int | None]:
    """Which of `count` rows or columns fill `most` places: the first ones, a gap, and the last."""
    return [*range(count)] if count <= most else [*range(most - 2), None, count - 1]


def _cell(matrix: Array, row: int | None, column: int | None, digits: int) -> str:
    if row is None:
        return "" if column is None else "⋮"
    return "⋯" if column is None else num(matrix[row, column], digits)


def matrices(named: Mapping[str, Array], digits: int = 4) -> Formula:
    """Side by side, each after its name in TeX, with dots for the rows and columns that do not fit."""
    slots: list[str] = []
    parts = []
    for name, matrix in named.items():
        lines, columns = [], _abridged(matrix.shape[1], MOST_COLUMNS)
        for row in _abridged(len(matrix), MOST_ROWS):
            lines.append(" & ".join(f"@{len(slots) + place}" for place in range(len(columns))))
            slots += [_cell(matrix, row, column, digits) for column in columns]
        body = r"\\[3pt]".join(lines)
        parts.append(rf"{{{name} = \left(\begin{{smallmatrix}}{body}\end{{smallmatrix}}\right)}}")
    return Formula(r"\large " + r"\quad \allowbreak ".join(parts), slots)
