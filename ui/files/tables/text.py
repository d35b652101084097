"""From bytes to text."""

import io
from collections.abc import Iterator

import chardet

from .errors import MOST_COLUMNS, TableError, UnclearFormat

LONGEST_LINE = 2**20
# Unrestricted, a short Western file is taken for any of fifty code pages.
_USUAL = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def detect_encoding(content: bytes) -> str:
    size = len(content) + 1
    found = chardet.detect(
        content, max_bytes=size, include_encodings=_USUAL, compat_names=False, no_match_encoding="utf-8"
    )
    if found["encoding"] is None:
        raise TableError("This is not a table in a format that can be read. Save it as CSV UTF-8 or .xlsx.")
    return found["encoding"].removesuffix("-sig").replace("ascii", "utf-8")


def decoded(content: bytes, encoding: str = "utf-8") -> Iterator[str]:
    """Blocks of whole lines, so that a large file is never one Python string."""
    stream = io.TextIOWrapper(io.BytesIO(content), encoding)
    try:
        while block := stream.read(2**18):
            if len(rest := stream.readline(LONGEST_LINE // 2)) == LONGEST_LINE // 2:
                raise TableError(
                    f"A line is too long. Put one point a line, in {MOST_COLUMNS:,} columns at most."
                )
            yield (block + rest).removeprefix("\ufeff").removesuffix("\n") + "\n"
    except UnicodeError:
        raise UnclearFormat(
            "Some letters of this file cannot be read. Choose its encoding, or save it as CSV UTF-8."
        ) from None
