"""Tables in: `read_table` finds the columns, and `extract` turns the chosen ones into points.

Bad input raises `TableError` and nothing else. Nothing is written to disk or logged.
"""

from ...scene.points import MOST_CLASSES, Points
from .columns import Choice
from .errors import TableError, UnclearFormat
from .extract import Extracted, extract
from .table import Format, Table, read_table

__all__ = [
    "Choice",
    "Extracted",
    "Format",
    "Table",
    "TableError",
    "UnclearFormat",
    "extract",
    "read_points",
    "read_table",
]


def read_points(content: bytes | str) -> Points:
    """What the dialog loads if the user changes nothing. Raises `TableError` where it refuses or asks."""
    table = read_table(content)
    data = extract(table, table.suggested)
    if len(data.classes) > MOST_CLASSES:
        raise TableError(f"There are {len(data.classes):,} classes, and the limit is {MOST_CLASSES}.")
    return data.points()
