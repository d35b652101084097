"""From a column's cells to its numbers: their unit, and which mark is the decimal one."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ...scene.numbers import PATTERNS, REWRITES, DecimalMark
from ..cells import QUANTITY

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


def split_units(cells: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The cells without their units, and the units. A cell that is no quantity stays as it is."""
    parts = pc.extract_regex(cells, f"^{QUANTITY}$")
    sign, before, number, after = parts.flatten()
    bare, units = (
        pc.binary_join_element_wise(sign, number, ""),
        pc.binary_join_element_wise(before, after, ""),
    )
    return pc.coalesce(bare, cells), pc.utf8_trim_whitespace(units.fill_null(""))


def shown_mark(cells: pa.Array) -> DecimalMark | None:
    """The mark of most cells that read only one way. The first cells settle it if they can."""
    for some in (cells[:1000], cells):
        marked = some.filter(pc.or_(pc.match_substring(some, "."), pc.match_substring(some, ",")))
        point, comma = (matching(marked, pattern) for pattern in PATTERNS.values())
        if (point != comma).any():
            return "." if point.sum() >= comma.sum() else ","
    return None


def reads_two_ways(cells: pa.Array) -> Mask:
    return matching(cells, r"[^0-9.,]?[1-9][0-9]{0,2}[.,][0-9]{3}([^0-9.,].*)?")
