"""The limits of a table, and how one is refused."""

from ...scene.points import MOST_BYTES, MOST_POINTS

MOST_COLUMNS = 1_000
TOO_LARGE = (
    f"The table is larger than {MOST_BYTES >> 20} MB, which is the limit. "
    "Keep only the columns you need, or a sample of the rows."
)
TOO_MANY_ROWS = (
    f"The table has more than {MOST_POINTS:,} rows, which is the limit. Load a sample of its rows."
)
TOO_MANY_COLUMNS = (
    f"The table has more than {MOST_COLUMNS:,} columns, which is the limit. Keep only the columns you need."
)


class TableError(ValueError):
    """The table cannot be used. The message is plain text that names the cause and the fix."""


class NoTable(TableError):
    """There are no numbers here, though another sheet may have some."""


class UnclearFormat(TableError):
    """The user must choose the encoding, the separator, the header or the decimal mark."""


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, and on one line."""
    shown = "".join(c if c.isprintable() else " " for c in cell[:40])
    return f"“{shown}…”" if len(cell) > 40 else f"“{shown}”"
