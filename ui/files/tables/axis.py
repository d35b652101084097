"""From a column's cells to its numbers: their one unit, and which mark is the decimal one."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...scene.numbers import PATTERNS, REWRITES, DecimalMark
from ...scene.points import LARGEST_VALUE
from ..cells import QUANTITY, is_bookkeeping, is_number
from .errors import TableError, UnclearFormat, quoted
from .grid import GAPS, ONE_COLUMN, SPACES

_ALIKE = bytes.maketrans(b"23456789", b"11111111")

type Mask = NDArray[np.bool_]


def matching(cells: pa.Array, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"), dtype=bool)


def read_numbers(cells: pa.Array, mark: DecimalMark) -> NDArray[np.float64]:
    """NaN where a cell is no number under this mark."""
    # The grammar tells only 0 from the other digits, so a long column has few shapes to check.
    *layout, data = cells.buffers()
    alike = pa.py_buffer(bytes(data or b"").translate(_ALIKE))
    shapes = pa.Array.from_buffers(cells.type, len(cells), [*layout, alike], offset=cells.offset)
    shapes = shapes.dictionary_encode()
    valid: Mask = matching(shapes.dictionary, PATTERNS[mark])[shapes.indices]
    text = cells if valid.all() else cells.filter(valid)
    characters = bytes(text.buffers()[2] or b"").decode(errors="ignore")
    for written, meant in REWRITES[mark].items():
        if written != meant and written in characters:
            text = pc.replace_substring(text, written, meant)
    values = np.full(len(cells), np.nan)
    # Arrow rounds correctly, so a float written with repr comes back bit for bit.
    values[valid] = text.cast(pa.float64())
    return values


def shown_mark(cells: pa.Array) -> DecimalMark | None:
    """The mark of most cells that read only one way. The first cells settle it if they can."""
    for some in (cells[:1000], cells):
        marked = some.filter(pc.or_(pc.match_substring(some, "."), pc.match_substring(some, ",")))
        point, comma = (matching(marked, each) for each in PATTERNS.values())
        if (point != comma).any():
            return "." if point.sum() >= comma.sum() else ","
    return None


def without_unit(cells: pa.Array, where: Callable[[int], str]) -> pa.Array:
    """`where` describes a cell for a message. A cell that is no quantity stays as it is."""
    sign, before, number, after = pc.extract_regex(cells, f"^{QUANTITY}$").flatten()
    units = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, after, ""))
    if len(kinds := [unit for unit in units.unique()[:4].to_pylist() if unit]) > 1:
        raise TableError(
            f"{where(units.index(kinds[1]).as_py())}, where other cells are in {quoted(kinds[0])}. "
            "Convert the column to one unit, or choose another."
        )
    return pc.coalesce(pc.binary_join_element_wise(sign, number, ""), cells)


def default_mark(cells: pa.Array, separator: str | None, where: Callable[[int], str]) -> DecimalMark:
    """Where no number of the file shows its mark: a point, unless a cell such as 1,234 reads two ways."""
    # Where commas or spaces separate the columns, nobody writes 1.234 for a thousand.
    plain = separator in (",", SPACES, GAPS) or (
        separator == ONE_COLUMN and matching(cells, r"|.*\..*").all()
    )
    unclear = matching(cells, rf"[^0-9.,]?[1-9][0-9]{{0,2}}[{',' if plain else '.,'}][0-9]{{3}}([^0-9.,].*)?")
    if unclear.any():
        raise UnclearFormat(
            f"{where(int(unclear.argmax()))}, whose mark may set off decimals or thousands. "
            "Choose whether the file's decimal mark is a point or a comma."
        )
    return "."


def fault(cell: str, value: float, column: str) -> str:
    """Why a cell gives no coordinate."""
    subject = f"{quoted(cell)} in {quoted(column)}"
    if not cell:
        return f"no value in {quoted(column)}"
    if is_bookkeeping(cell):
        return f"{subject} needs a minus sign in front, if it is negative"
    if not np.isnan(value):
        return f"{subject} is beyond the limit of ±{LARGEST_VALUE:g}"
    return f"{subject} {'has another decimal mark than the rest' if is_number(cell) else 'is not a number'}"
