"""Excel workbooks, read by calamine once they are known to be small enough."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .tables_grid import MAX_COLUMNS, Grid, TableError, gather, quoted
from .tables_sheet_size import checked_archive


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _refusing_damage():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(checked_archive(content)))
            sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        self.sheets = tuple(dict.fromkeys(sheet.name for sheet in sheets))

    def read(self, name: str) -> Grid:
        if name not in self.sheets:
            raise TableError(f"The workbook has no sheet named {quoted(name)}. Choose another sheet.")
        typed: dict[int, bytes] = {}

        def rows() -> Iterator[tuple[int, Sequence[str]]]:
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            # Rows come from the top of the sheet, so that they carry the numbers Excel shows.
            for number, row in enumerate(sheet.iter_rows() if sheet.start else (), 1):
                if row.count("") < len(row):
                    typed[number] = bytes(type(cell) in (int, float) for cell in row[:MAX_COLUMNS])
                    yield number, [_text(cell) for cell in row]

        with _refusing_damage():
            grid = gather(rows(), None)
        flags = b"".join(typed[number] for number in grid.lines.tolist())
        return replace(grid, typed=np.frombuffer(flags, dtype=bool))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except TableError, KeyboardInterrupt, SystemExit:
        raise
    except BaseException:  # a panic in calamine's Rust code is not an Exception
        raise TableError(
            "The workbook is damaged or cut off. Open it in a spreadsheet and save it again, as .xlsx or CSV."
        ) from None
