"""Tables in: `read_table` finds the columns, and `extract` turns the chosen ones into points.

Bad input raises `TableError` and nothing else. Nothing is written to disk or logged.
"""

from ..scene.points import MOST_BYTES
from .tables_extract import Extracted, Skipped, extract
from .tables_grid import AmbiguousNumbers, NoTable, TableError
from .tables_sheet import Workbook
from .tables_suggest import Choice
from .tables_table import Table, build_table
from .tables_text import decode, read_text

__all__ = [
    "AmbiguousNumbers",
    "Choice",
    "Extracted",
    "Skipped",
    "Table",
    "TableError",
    "extract",
    "read_table",
]

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_table(content: bytes | str, *, sheet: str | None = None, header: bool | None = None) -> Table:
    """Read a file's bytes, or pasted text. `sheet` and `header` override what would be picked."""
    if len(content) > MOST_BYTES:
        raise TableError(
            f"The table is larger than {MOST_BYTES >> 20} MB, which is the limit. "
            "Keep only the columns you need, or a sample of the rows."
        )
    if isinstance(content, str):
        return build_table(read_text(content), header)
    if content.startswith(_ZIP):
        return _read_workbook(Workbook(content), sheet, header)
    if content.startswith(_OLD_OFFICE):
        raise TableError(
            "This is an old .xls workbook, or one with a password. "
            "Save it as .xlsx without a password, or as CSV."
        )
    return build_table(read_text(decode(content)), header)


def _read_workbook(book: Workbook, sheet: str | None, header: bool | None) -> Table:
    """The chosen sheet, or else the first that holds a table: a cover sheet often comes before it."""
    for name in book.sheets if sheet is None else (sheet,):
        try:
            return build_table(book.read(name), header, book.sheets, name)
        except NoTable:
            if sheet is not None or len(book.sheets) == 1:
                raise
    raise TableError("No sheet of the workbook has a column of numbers. Put one point in each row.")
