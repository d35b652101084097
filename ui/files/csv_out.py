"""CSV that spreadsheets open safely and that the table reader loads again unchanged."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .cells import is_missing, is_number

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")
# The writer holds the GIL for a whole block, and every other visitor waits that long.
_BLOCK_CELLS = 10_000


def write_csv(columns: Mapping[str, Sequence[object] | NDArray[Any]]) -> bytes:
    """Columns of equal length as UTF-8 with a byte-order mark, which Excel needs to show accents."""
    content = io.BytesIO()
    with io.TextIOWrapper(content, "utf-8-sig", errors="replace", newline="") as out:
        writer = csv.writer(out)
        writer.writerow([guard(name, header=True) for name in columns])
        rows = _BLOCK_CELLS // (len(columns) + 1) + 1
        for start in range(0, max(map(len, columns.values()), default=0), rows):
            block = [_cells(column[start : start + rows]) for column in columns.values()]
            writer.writerows(zip(*block, strict=True))
        out.flush()
        return content.getvalue()


def _cells(column: Sequence[object] | NDArray[Any]) -> list[object]:
    """Floats stay floats: `csv` writes the shortest text that reads back as the same value."""
    values = column.tolist() if isinstance(column, np.ndarray) else column
    safe = cache(guard)  # a few class names fill the whole column
    return [safe(value) if isinstance(value, str) else value for value in values]


def guard(text: str, *, header: bool = False) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _needs_guard(text, header) else text


def unguard(text: str, *, header: bool = False) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text, header) else text


def _needs_guard(text: str, header: bool) -> bool:
    # Looking past apostrophes makes the guard reversible: '=1 is written as ''=1.
    bare = text.lstrip("'")
    if header and bare and (is_number(bare) or is_missing(bare) or bare.startswith(("#", "sep=", "```"))):
        return True  # it would be read back as data or as a comment
    risky = bare.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return risky and not _PLAIN_NUMBER.fullmatch(bare)
