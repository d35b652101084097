"""Which of the last rows are totals or averages, and no points."""

import re

import numpy as np
from numpy.typing import NDArray

from ..cells import unit_of
from .grid import Indices, split
from .table import Table

_LAST_ROWS = 8
_WORD = re.compile(
    r"((grand|sub|overall|column|class) ?)?(tota(ls?|le|al|ux)|sum(me|ma|a)?|som(me|a)?|(ins)?gesamt\w*"
    r"|ergebnis|mean|average|avg|median|mittel(wert)?|(durch)?schnitt\w*|moyenne|m[eé]dia|promedio"
    r"|gemiddelde?|średnia|razem|průměr|celkem|toplam|итого|всего|среднее|合计|合計|平均|[ø⌀σ∑]"
    r"|std\.? ?(dev)?|standard ?(deviation|abweichung)|minimum|maximum)"
    r"\.?( ?[:(].*| (all|of|gesamt|général|general)\b.*)?",
    re.I,
)


def summary_rows(table: Table, x: NDArray[np.float64], lines: Indices) -> list[int]:
    """Indices into `x`, which holds the rows that have their numbers."""
    found: list[int] = []
    for i in range(max(1, len(x) - _LAST_ROWS), len(x)):
        row = split(table.grid.text.line(lines[i]), table.grid.separator)
        cells = [(row[column.place], column) for column in table.columns if column.place < len(row)]
        # A word that recurs is a class, as "Average" may be.
        words = [cell for cell, column in cells if _WORD.fullmatch(cell) and column.cells.count(cell) < 2]
        opening, column = cells[0]
        odd_opening = (not opening or column.is_numeric) and unit_of(opening) is None
        above = x[: found[0] if found else i]
        if next(filter(None, row), "") in words or _sums_up(x[i], above, marked=bool(words) or odd_opening):
            found.append(i)
    return found


def _sums_up(row: NDArray[np.float64], above: NDArray[np.float64], *, marked: bool) -> bool:
    """Without a mark only a sum counts: a point may well lie at the mean of the others."""
    if len(above) < (3 if marked else 5) or not (marked or (row > above[:100]).all()):
        return False
    is_sum = np.allclose(row, above.sum(axis=0), rtol=1e-9, atol=0)
    return is_sum or (marked and bool((abs(row - above.mean(axis=0)) <= above.std(axis=0) / 20).all()))
