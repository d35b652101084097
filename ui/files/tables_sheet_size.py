"""Measure a workbook before it is loaded.

Calamine allocates a sheet's whole rectangle and a copy of each shared string in use, and running out of
memory there ends the process. A file of two kilobytes can ask for that.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from xml.parsers import expat

from ..scene.points import MOST_POINTS
from .tables_grid import MAX_COLUMNS, MAX_ROWS_ABOVE, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError

MAX_UNPACKED = 100 * 2**20
MAX_SHEET_CELLS = 4_000_000
_MAX_PARTS = 5_000
_LAST_ROW = 1_048_576
_ERROR_TYPE = re.compile(rb"""(<(?:\w+:)?c(?=\s)[^<>]*?\st=["'])e(?=["'])""")

_TOO_BIG = (
    f"The workbook unpacks to more than {MAX_UNPACKED >> 20} MB, which is the limit. "
    "Save the sheet you need as CSV."
)


def checked_archive(content: bytes) -> bytes:
    """The workbook's XML packed anew, so that calamine sees nothing but what was measured."""
    out = io.BytesIO()
    lengths: Counter[int] = Counter()
    uses: Counter[int] = Counter()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(out, "w") as copy:
        parts = {part.filename.lower().replace("\\", "/"): part for part in archive.infolist()}
        if "xl/workbook.xml" not in parts:
            raise TableError(
                "This is not an .xlsx workbook, but an archive or another kind of document, such as .ods. "
                "Save the table as .xlsx or CSV."
            )
        if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts.values()) > MAX_UNPACKED:
            raise TableError(_TOO_BIG)
        for name, part in parts.items():
            if name.endswith((".xml", ".rels")):
                if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise ValueError("a compression that cannot be unpacked piece by piece")
                with archive.open(part) as stream:
                    xml = stream.read(part.file_size)
                survey = _Survey(lengths, uses)
                _scan(xml, survey.start, survey.text)
                # Calamine gives an error such as #DIV/0! as an empty cell. As text it can be named.
                copy.writestr(part.filename, _ERROR_TYPE.sub(rb"\1str", xml) if survey.has_errors else xml)
    if sum(lengths[index] * count for index, count in uses.items()) > MAX_UNPACKED:
        raise TableError(_TOO_BIG)
    return out.getvalue()


@cache
def _column_number(letters: str) -> int:
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha()):
        raise ValueError("not a cell reference")
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _scan(xml: bytes, start: Callable[[str, dict[str, str]], None], text: Callable[[str], None]) -> None:
    def refuse_entities(*_: object) -> None:
        raise ValueError("a document type, whose entities could expand without bound")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.CharacterDataHandler = text
    parser.StartDoctypeDeclHandler = refuse_entities
    parser.Parse(xml, True)


class _Survey:
    """Follows one XML part. Only cells with a value count: a sheet's declared extent is often wrong."""

    def __init__(self, lengths: Counter[int], uses: Counter[int]) -> None:
        self.lengths, self.uses = lengths, uses  # of each shared string, over the whole workbook
        self.string = -1
        self.row = self.column = self.height = self.right = 0
        self.left = 2**31
        self.shared = self.has_errors = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            self.shared = attributes.get("t") == "s"
            self.has_errors |= attributes.get("t") == "e"
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                self.column, self.row = _column_number(letters.upper()), int(reference[len(letters) :])
        elif tag in ("v", "is") and self.column:
            if self.row > self.height or not self.left <= self.column <= self.right:
                self.height = max(self.height, self.row)
                self.left, self.right = min(self.left, self.column), max(self.right, self.column)
                _check_extent(self.height, self.right - self.left + 1)
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.string += 1
        elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > MAX_SHEET_CELLS:
            raise TableError(_TOO_BIG)

    def text(self, text: str) -> None:
        if self.string >= 0:
            self.lengths[self.string] += len(text)
        if self.shared and text.strip().isdecimal():
            self.uses[int(text)] += 1


def _check_extent(height: int, width: int) -> None:
    if height * width <= MAX_SHEET_CELLS and height <= _LAST_ROW:
        return  # safe to load; the limits on rows and columns apply to the chosen sheet alone
    if height > MOST_POINTS + MAX_ROWS_ABOVE:
        raise TableError(TOO_MANY_ROWS + " Look for stray cells far below the table, too.")
    if width > MAX_COLUMNS:
        raise TableError(TOO_MANY_COLUMNS + " Look for stray cells far to its right, too.")
    raise TableError(
        f"A sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit for a workbook. "
        "Save the columns you need as CSV."
    )
