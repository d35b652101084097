"""Workbooks, read in a process of their own.

Calamine allocates a sheet's whole rectangle, and running out of memory there ends the process. A file of
two kilobytes can ask for that.
"""

import json
import subprocess
import sys
import threading
from pathlib import Path

from ...scene.points import MOST_BYTES, MOST_POINTS
from .errors import MOST_COLUMNS, TableError, quoted
from .workbook_process import MOST_CELLS

WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # how they begin
_MOST_SECONDS = 60
_ONE_AT_A_TIME = threading.Lock()
_TOO_LARGE = (
    f"The workbook is too large. The limits are {MOST_POINTS:,} rows, {MOST_COLUMNS:,} columns, "
    f"{MOST_CELLS:,} cells in a sheet and {MOST_BYTES >> 20} MB unpacked. "
    "Look for stray cells far from the table, or save the columns you need as CSV."
)


def sheet_as_csv(content: bytes, sheet: str | None) -> tuple[tuple[str, ...], bytes]:
    """The names of all sheets, and the cells of this one or else of the first, with one line a row."""
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), json.dumps([sheet, MOST_BYTES])]
    try:
        with _ONE_AT_A_TIME:
            done = subprocess.run(command, input=content, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise TableError(_TOO_LARGE) from None
    names_or_error = done.stderr.strip().rpartition(b"\n")[2]
    if done.returncode == 0:
        return tuple(json.loads(names_or_error)), done.stdout
    if b"WorksheetNotFound" in names_or_error:
        raise TableError(f"The workbook has no sheet named {quoted(sheet or '')}. Choose another sheet.")
    if b"PasswordError" in names_or_error:
        raise TableError("The workbook has a password. Save it without one, or as CSV.")
    if done.returncode != 1 or b"MemoryError" in names_or_error or b"limit exceeded" in names_or_error:
        raise TableError(_TOO_LARGE)
    raise TableError(
        "This is a damaged workbook, or an archive or another kind of document. "
        "Save the table again, as .xlsx, .xls, .ods or CSV."
    )
