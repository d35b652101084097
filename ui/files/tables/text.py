"""From bytes to lines of UTF-8."""

import io
import re
from collections.abc import Iterable, Iterator

import chardet
import numpy as np

from ...scene.points import MOST_POINTS
from .errors import MOST_COLUMNS, TOO_MANY_ROWS, TableError, UnclearFormat

PADDING = " \t\r\n\0\x1a\x1f\xa0\u2009\u200b\u202f\u3000\ufeff"
LONGEST_LINE = 2**20
# A spreadsheet may save all of its 1,048,576 rows, most of them empty.
_MOST_LINES = 6 * MOST_POINTS
# Separators alone, a code fence from a chat or a README, or the line that tells Excel the separator.
_BLANK = re.compile(rf'[{PADDING},;|"]*|```\w*\s*|"?sep=."?\s*', re.I)


def detect_encoding(content: bytes) -> str:
    # Unrestricted, a short Western file is taken for any of fifty code pages.
    usual = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=usual,
        compat_names=False,
        no_match_encoding="utf-8",
    )
    if found["encoding"] is None:
        raise TableError(
            "This is not a table in a format that can be read. Save it as CSV UTF-8 or as .xlsx."
        )
    return found["encoding"].removesuffix("-sig").replace("ascii", "utf-8")


def decoded(content: bytes, encoding: str) -> Iterator[str]:
    """Blocks of whole lines, so that a large file is never one Python string."""
    stream = io.TextIOWrapper(io.BytesIO(content), encoding)
    try:
        while block := stream.read(2**16) + stream.readline(LONGEST_LINE):
            yield block.removeprefix("\ufeff")
    except UnicodeError:
        raise UnclearFormat(
            "Some letters of this file cannot be read. Choose its encoding, or save it as CSV UTF-8."
        ) from None


class Text:
    """Lines that are found by their number, from 1. Empty rows at the end are dropped."""

    def __init__(self, blocks: Iterable[str]) -> None:
        out, ends, count, filled = io.BytesIO(), [np.zeros(1, int)], 0, 0
        for block in blocks:
            data = (block if block.endswith("\n") else block + "\n").encode()
            ends.append(out.tell() + 1 + np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")))
            if size := len(data.rstrip(b",;|\t \n")):
                filled = out.tell() + size
            out.write(data)
            if (count := count + len(ends[-1])) > _MOST_LINES:
                raise TableError(TOO_MANY_ROWS)
            if len(long := np.flatnonzero(np.diff(ends[-1], prepend=ends[-2][-1]) > LONGEST_LINE)):
                raise TableError(
                    f"Line {count - len(ends[-1]) + long[0] + 1} is too long. A table has one point a line, "
                    f"and the limit is {MOST_COLUMNS:,} columns."
                )
        self.ends = np.concatenate(ends)
        self.last = int(np.searchsorted(self.ends, filled))
        out.truncate(self.ends[self.last])
        self.data = out.getvalue()

    def line(self, number: int) -> str:
        return self.data[self.ends[number - 1] : self.ends[number]].decode()

    def lines(self, first: int = 1) -> Iterator[str]:
        stream = io.BytesIO(self.data)
        stream.seek(self.ends[first - 1])
        return map(bytes.decode, stream)

    def spread(self, count: int, first: int = 1) -> list[str]:
        """Lines from all over the text, since files are often sorted by class."""
        numbers = range(first, self.last + 1, max(1, (self.last - first) // count) | 1)
        return [line for line in map(self.line, numbers) if not is_blank(line)]


def is_blank(line: str) -> bool:
    return _BLANK.fullmatch(line) is not None
