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
from .text import Text, decoded
from .workbook_process import MOST_CELLS, Exit

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_SECONDS = 60
_ONE_AT_A_TIME = threading.Lock()
_TOO_LARGE = (
    f"The workbook is too large. The limits are {MOST_POINTS:,} rows, {MOST_COLUMNS:,} columns, "
    f"{MOST_CELLS:,} cells in a sheet and {MOST_BYTES >> 20} MB unpacked. "
    "Look for stray cells far from the table, or save the columns you need as CSV."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OFFICE))


def sheet_as_csv(content: bytes, sheet: str | None) -> tuple[tuple[str, ...], Text]:
    """The names of all sheets, and the cells of this one or else of the first, with one line a row."""
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), json.dumps([sheet, MOST_BYTES])]
    try:
        with _ONE_AT_A_TIME:
            done = subprocess.run(command, input=content, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise TableError(_TOO_LARGE) from None
    match done.returncode:
        case 0:
            return tuple(json.loads(done.stderr.splitlines()[-1])), Text(decoded(done.stdout, "utf-8"))
        case Exit.no_such_sheet:
            raise TableError(f"The workbook has no sheet named {quoted(sheet or '')}. Choose another sheet.")
        case Exit.password:
            raise TableError("The workbook has a password. Save it without one, or as CSV.")
        case Exit.damaged:
            raise TableError(
                "This is a damaged workbook, or an archive or another kind of document. "
                "Save the table again, as .xlsx, .xls, .ods or CSV."
            )
    raise TableError(_TOO_LARGE)
