"""Numbers as people write them: with a decimal point or comma, thousands separators, any minus sign."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from .tables_cells import MINUS, SPACES, WITH_COMMA, WITH_POINT
from .tables_grid import Mask, as_mask

type DecimalMark = Literal[".", ","]


@dataclass(frozen=True, eq=False)
class Readings:
    """A column's values under each decimal mark; NaN where a cell is no number under that mark."""

    point: NDArray[np.float64]
    comma: NDArray[np.float64]

    def under(self, mark: DecimalMark) -> NDArray[np.float64]:
        return self.point if mark == "." else self.comma

    @property
    def ambiguous(self) -> Mask:
        either_way: Mask = ~np.isnan(self.point) & ~np.isnan(self.comma) & (self.point != self.comma)
        return either_way

    @property
    def mark(self) -> DecimalMark | None:
        """The mark of most cells that read only one way, if there are any."""
        no_point, no_comma = np.isnan(self.point), np.isnan(self.comma)
        points, commas = np.sum(no_comma & ~no_point), np.sum(no_point & ~no_comma)
        if points == commas == 0:
            return None
        return "." if points >= commas else ","


def read_numbers(cells: pa.Array, typed: Mask) -> Readings:
    point = _convert(cells, WITH_POINT, ",")
    return Readings(point, np.where(typed, point, _convert(cells, WITH_COMMA, ".")))


def _convert(cells: pa.Array, pattern: str, thousands: str) -> NDArray[np.float64]:
    valid = pc.match_substring_regex(cells, f"^{pattern}$")
    text = pc.replace_substring_regex(cells.filter(valid), f"[+{thousands}{SPACES}]", "")
    for written, meant in {**dict.fromkeys(MINUS, "-"), "%": "e-2"}.items():
        text = pc.replace_substring(text, written, meant)
    values = np.full(len(cells), np.nan)
    # Arrow rounds correctly, so a float written with repr comes back bit for bit.
    values[as_mask(valid)] = pc.replace_substring(text, ",", ".").cast(pa.float64()).to_numpy()
    return values
