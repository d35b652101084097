"""CSV that spreadsheets open safely and that the table reader loads again unchanged."""

import csv
import io
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .tables_names import guard


def write_csv(columns: Mapping[str, Sequence[object] | NDArray[Any]]) -> bytes:
    """Columns of equal length as UTF-8 with a byte-order mark, which Excel needs to show accents."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow([guard(name, header=True) for name in columns])
    writer.writerows(zip(*map(_cells, columns.values()), strict=True))
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _cells(column: Sequence[object] | NDArray[Any]) -> list[object]:
    """Floats stay floats: `csv` writes the shortest text that reads back as the same value."""
    values = column.tolist() if isinstance(column, np.ndarray) else column
    safe = cache(guard)  # a few class names fill the whole column
    return [safe(value) if isinstance(value, str) else value for value in values]
