"""Which of the last rows are totals, averages or notes, and no points."""

import re

import numpy as np
from numpy.typing import NDArray

from ..cells import unit_of
from .grid import Grid, Indices, cell_at, split
from .table import Table

_LAST_ROWS = 8
_PHRASE = re.compile(r"[:=]| \S+ | \d")  # more than a name such as "Ann Lee"
_WORD = re.compile(
    r"((grand|sub|overall|column|class) ?)?(tota(ls?|le|al|ux)|sum(me|ma|a)?|som(me|a)?|(ins)?gesamt\w*"
    r"|ergebnis|mean|average|avg|median|mittel(wert)?|(durch)?schnitt\w*|moyenne|m[eé]dia|promedio"
    r"|gemiddelde?|średnia|razem|průměr|celkem|toplam|итого|всего|среднее|合计|合計|平均|[ø⌀σ∑]"
    r"|std\.? ?(dev)?|standard ?(deviation|abweichung)|minimum|maximum)"
    r"\.?( ?[:(].*| (all|of|gesamt|général|general)\b.*)?",
    re.I,
)


def footer_rows(table: Table, x: NDArray[np.float64], lines: Indices, whole: Indices) -> dict[int, str]:
    """With the reason for each. `whole` lists the rows of `x` that have their numbers."""
    found: dict[int, str] = {}
    grid, points, tail = table.grid, x.take(whole, axis=0), max(1, len(whole) - _LAST_ROWS)
    usual = set().union(*(_signs_of_prose(grid, line) for line in lines[whole[:tail][:50]]))
    for k, i in enumerate(whole[tail:].tolist(), tail):
        row = split(grid.line(lines[i]), grid.separator)
        cells = [(cell_at(row, column.place), column) for column in table.columns]
        # A word that recurs is a class, as "Average" may be.
        words = [cell for cell, column in cells if unit_of(cell) is None and column.cells.count(cell) < 2]
        totals, opening = list(filter(_WORD.fullmatch, words)), next(filter(None, row), "")
        odd_opening = (not cells[0][0] or cells[0][1].is_numeric) and unit_of(cells[0][0]) is None
        signs = _signs_of_prose(grid, lines[i])
        if opening in totals or _sums_up(x[i], points[: k - len(found)], marked=bool(totals) or odd_opening):
            found[i] = "a total or an average, not a point"
        elif opening in words and _PHRASE.search(opening) and (found or signs - usual):
            found[i] = "a note under the table, not a point"
        else:
            usual |= signs
    return found


def _signs_of_prose(grid: Grid, line: int) -> set[str]:
    """What sets "Source: lab 3, 2024" apart from the rows above it, if they lack it."""
    signs = set(re.findall(r"^[#*©]|[:=]|[,;] ", grid.line(line)))
    return signs | {"a blank line"} if line > 1 and grid.is_blank(line - 1) else signs


def _sums_up(row: NDArray[np.float64], above: NDArray[np.float64], *, marked: bool) -> bool:
    """Without a mark only a sum counts: a point may well lie at the mean of the others."""
    if len(above) < (3 if marked else 5) or not (marked or (row > above[:100]).all()):
        return False
    is_sum = np.allclose(row, above.sum(axis=0), rtol=1e-9, atol=0)
    return is_sum or (marked and bool((abs(row - above.mean(axis=0)) <= above.std(axis=0) / 20).all()))
