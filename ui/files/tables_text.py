"""Text tables: find the separator, then let the `csv` module split the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from charset_normalizer import from_bytes

from ..scene.points import MOST_POINTS
from .tables_cells import is_missing, is_number
from .tables_grid import (
    MAX_COLUMNS,
    PADDING,
    TOO_MANY_ROWS,
    Grid,
    TableError,
    gather,
    quoted,
)

_ONE_COLUMN, _SPACES, _GAPS = "", " ", "  "
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_GAP = re.compile(r"[ \t]{2,}|\t")
_NOT_TEXT = re.compile(r"[\x00-\x08\x0e-\x1a]")
# A code fence from a chat or a README, or the line that tells Excel the separator.
_DECORATION = re.compile(r'```\w*\s*|"?sep=(.)"?\s*', re.I)
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 600, 100_000
_MAX_ROW_CHARACTERS = 1_000_000
# A spreadsheet may save all of its 1,048,576 rows, most of them empty.
_MAX_LINES = 6 * MOST_POINTS


def decode(content: bytes) -> str:
    # Unrestricted, a short Western file is taken for any of fifty code pages. The high threshold
    # stops a table of odd symbols from being rejected as noise.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100.0, preemptive_behaviour=False)
    # Its own ranking goes by language, which a table of numbers lacks, and would turn − into âˆ’.
    best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if best is None or len(_NOT_TEXT.findall(str(best)[:4000])) > 0.08 * min(len(content), 4000) + 4:
        raise TableError(
            "This is not a table in a format or encoding that can be read. Save it as CSV UTF-8 or as .xlsx."
        )
    return str(best)


def read_text(text: str) -> Grid:
    if max(text.count("\n"), text.count("\r")) > _MAX_LINES:
        raise TableError(TOO_MANY_ROWS)
    data = text.encode(errors="replace")
    declared = _DECORATION.fullmatch(next(_stream(data), ""))
    separator = declared[1] if declared and declared[1] in tuple(",;\t|: ") else _separator(_sample(data))
    lines = ("\n" if _DECORATION.fullmatch(line) else line for line in _stream(data))
    return gather(_rows(lines, separator), separator[:1])


def _stream(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig")


def _rows(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line it starts on. A quoted cell may run over several lines."""
    delimiter = {_ONE_COLUMN: "\x1f", _GAPS: "\t"}.get(separator, separator)
    if separator in (_SPACES, _GAPS):
        lines = (_GAP.sub(delimiter, line.strip(PADDING)) + "\n" for line in lines)
    held: list[str] = []
    start = 1

    def feed() -> Iterator[str]:
        size = 0
        for line in lines:
            size = len(line) + (size if held else 0)
            if size > _MAX_ROW_CHARACTERS:
                raise TableError(
                    f"Line {start} is too long. A table has one point a line, "
                    f"and the limit is {MAX_COLUMNS:,} columns."
                )
            held.append(line)
            yield line

    try:
        for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=True):
            if len(held) > 1:
                # A stray quotation mark would swallow the rows below it; strict parsing notices.
                next(csv.reader(held, delimiter=delimiter, skipinitialspace=True, strict=True))
            yield start, row
            start += len(held)
            held.clear()
    except csv.Error:
        raise TableError(
            f"Line {start} has a quotation mark that is not closed, or a cell far too long for a table. "
            "Close or remove the mark, or shorten the cell."
        ) from None


def _sample(data: bytes) -> list[str]:
    """The first lines that say something about the separator."""
    lines: list[str] = []
    size = 0
    for line in islice((line for line in _stream(data) if line.strip(PADDING)), _SAMPLE_LINES):
        size += len(line)
        if not _DECORATION.fullmatch(line):
            lines.append(line[:_SAMPLE_CHARACTERS])
        if size > _SAMPLE_CHARACTERS and len(lines) > 5:
            break
    return [line for line in lines if not line.startswith("# ")] or lines


def _split(lines: list[str], separator: str) -> list[list[str]]:
    """Line by line, so that one stray quotation mark cannot hide the rest of the sample."""
    return [[cell.strip(PADDING) for cell in row] for line in lines for _, row in _rows([line], separator)]


def _digits(row: list[str]) -> int:
    return sum(sum(map(str.isdigit, cell)) for cell in row if is_number(cell))


def _separator(lines: list[str]) -> str:
    """The separator under which most of the digits fall into cells that are numbers."""
    whole = _split(lines, _ONE_COLUMN)
    alone = sum(len(row) == 1 and is_number(row[0]) for row in whole)
    splits = {mark: _split(lines, mark) for mark in ("\t", ";", "|", ",", _GAPS, _SPACES)}
    scores = {}
    for mark, rows in splits.items():
        found = [digits for row in rows if len(row) > 1 and (digits := _digits(row))]
        scores[mark] = sum(found) if 2 * len(found) > alone else 0

    best = max("\t;|,", key=scores.__getitem__)
    aligned = max((_GAPS, _SPACES), key=lambda mark: (scores[mark], _evenness(splits[mark])))
    if not scores[best]:
        return aligned if scores[aligned] else _ONE_COLUMN
    if best == ",":
        if _is_one_column(lines, splits[","]):
            return _ONE_COLUMN
        # In "1,5 2,5 a" every comma is inside a number.
        cells = [cell for row in splits[aligned] if _digits(row) for cell in row if "," in cell]
        throughout = 2 * _evenness(splits[aligned]) > _evenness(splits[best])
        if throughout and scores[aligned] > scores[best] and all(map(is_number, cells)):
            return aligned
    # Numbers in a title do not outweigh a table of aligned columns.
    return aligned if _evenness(splits[aligned]) > 2 * _evenness(splits[best]) else best


def _evenness(rows: list[list[str]]) -> int:
    """How many rows have the commonest number of cells, if that is more than one."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _is_one_column(lines: list[str], rows: list[list[str]]) -> bool:
    """Whether lines such as 1,5 hold one number, not two."""
    texts = [line.strip(PADDING) for line in lines]
    first = next((i for i, text in enumerate(texts) if is_number(text)), None)
    if first is None or any(len(row) > 1 and all(map(str.isalpha, row)) for row in rows[first : first + 3]):
        return False  # no such line, or only a title above a header of several names
    numbers = [text for text in texts[first:] if is_number(text)]
    pairs = [row for row in rows[first:] if len(row) > 1 and _digits(row)]
    if len(pairs) > sum("," in text for text in numbers):
        return False  # some line, such as 1,-5, can only be a pair
    above = [text for text in texts[:first] if not is_missing(text)]
    if above:
        return "," not in above[-1].strip(",")  # as many columns as the header names
    if any("," not in text or re.search(",0[0-9]", text) for text in numbers):
        return True
    raise TableError(
        f"The line {quoted(numbers[0])} can be one number or two. Add a first line with the column names: "
        "“x,y” for two columns, or “x” for one."
    )
