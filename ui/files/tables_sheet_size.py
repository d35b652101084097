"""Measure a workbook before it is loaded.

Calamine allocates a sheet's whole rectangle and a copy of each shared string in use, and running out of
memory there ends the process. A file of two kilobytes can ask for that.
"""

import io
import zipfile
from collections import Counter
from functools import cache
from xml.parsers import expat

from .tables_grid import MAX_COLUMNS, MAX_ROWS, MAX_ROWS_ABOVE, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError

MAX_UNPACKED = 100 * 2**20
MAX_SHEET_CELLS = 4_000_000
_MAX_PARTS = 5_000
_LAST_ROW = 1_048_576

_TOO_BIG = (
    f"The workbook unpacks to more than {MAX_UNPACKED >> 20} MB, which is the limit. "
    "Save the sheet you need as CSV."
)


def checked_archive(content: bytes) -> bytes:
    """The workbook's XML packed anew, so that calamine sees nothing but what was measured."""
    out = io.BytesIO()
    survey = _Survey()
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
                survey.scan(xml)
                copy.writestr(part.filename, xml)
    if sum(survey.lengths[index] * uses for index, uses in survey.uses.items()) > MAX_UNPACKED:
        raise TableError(_TOO_BIG)
    return out.getvalue()


@cache
def _column_number(letters: str) -> int:
    if not (len(letters) <= 3 and letters.isascii() and letters.isalpha()):
        raise ValueError("not a cell reference")
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class _Survey:
    """Follows the cells that hold a value. A sheet's declared extent is often wrong, and is not used."""

    def __init__(self) -> None:
        self.lengths: Counter[int] = Counter()  # of each shared string
        self.uses: Counter[int] = Counter()

    def scan(self, xml: bytes) -> None:
        row = column = height = right = 0
        left, string, shared = 2**31, -1, False
        parser = expat.ParserCreate()
        parser.buffer_text = True

        def count_use(text: str) -> None:
            self.uses[int(text)] += 1
            parser.CharacterDataHandler = None

        def count_length(text: str) -> None:
            self.lengths[string] += len(text)

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, height, left, right, string, shared
            tag = tag.rpartition(":")[2]
            if tag == "c":
                column += 1
                shared = attributes.get("t") == "s"
                parser.CharacterDataHandler = None
                if reference := attributes.get("r"):
                    letters = reference.rstrip("0123456789")
                    column, row = _column_number(letters.upper()), int(reference[len(letters) :])
            elif tag in ("v", "is") and column:
                if row > height or column > right or column < left:
                    height, left, right = max(height, row), min(left, column), max(right, column)
                    _check_extent(height, right - left + 1)
                if shared:
                    parser.CharacterDataHandler = count_use
            elif tag == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            elif tag == "si":
                string += 1
                parser.CharacterDataHandler = count_length
            elif tag == "sst" and int(attributes.get("uniqueCount", 0)) > MAX_SHEET_CELLS:
                raise TableError(_TOO_BIG)

        def refuse_entities(*_: object) -> None:
            raise ValueError("a document type, whose entities could expand without bound")

        parser.StartElementHandler = start
        parser.StartDoctypeDeclHandler = refuse_entities
        parser.Parse(xml, True)


def _check_extent(height: int, width: int) -> None:
    if height * width <= MAX_SHEET_CELLS and height <= _LAST_ROW:
        return  # safe to load; the limits on rows and columns apply to the chosen sheet alone
    if height > MAX_ROWS + MAX_ROWS_ABOVE:
        raise TableError(TOO_MANY_ROWS + " Look for stray cells far below the table, too.")
    if width > MAX_COLUMNS:
        raise TableError(TOO_MANY_COLUMNS + " Look for stray cells far to its right, too.")
    raise TableError(
        f"A sheet spans more than {MAX_SHEET_CELLS:,} cells, which is the limit for a workbook. "
        "Save the columns you need as CSV."
    )
