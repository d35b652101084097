"""Which separator a text has. CleverCSV picks among the marks; blanks and a lone column are decided here."""

import re
from collections import Counter
from itertools import islice
from statistics import median_high

from clevercsv import Detector

from ..cells import NUMBER, UNIT, is_missing, unit_of
from ..points_csv import CODE
from .errors import TableError, UnclearFormat, quoted
from .grid import GAPS, ONE_COLUMN, SPACES, split
from .text import Text, is_blank

_MARKS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_WIDTH = 30, 20_000
_DECLARED = re.compile(rf'"?sep=([{_MARKS}: ])"?\s*$|.*([{_MARKS}]){CODE}\b', re.I)
_QUOTED = re.compile(r'"[^"]*"')
_MARKUP = re.compile(r"<(\?xml|!doctype|!--|svg|html|table)[\s>]", re.I)
_LIBSVM = re.compile(r"[-+\d.,]+(\s+(qid|\d+):[-+\d.e]+)+\s*(#.*)?")
_BRACKETED = re.compile(r"[(\[{]\s*[-+−]?[\d.]+(e[-+]\d+)?[,;\s]+[-+−]?[\d.][^)\]}]*")


def find_separator(text: Text) -> str:
    top = list(islice((line[:_SAMPLE_WIDTH].strip(" \n") for line in text.lines() if line.strip()), 600))
    if top and (declared := _DECLARED.match(top[0])):
        return declared[1] or declared[2]
    top = [line for line in top if not is_blank(line) and not line.startswith("# ")]
    # The later lines are clear of the titles, which may hold numbers and commas too.
    rows = [line for line in top if re.search(r"\d", line)]
    rows = rows[(len(rows) - 1) // 3 :][-_SAMPLE_LINES:]
    if not rows:
        return ","
    _refuse_other_formats(top[0], rows)
    if _is_one_column(top, rows):
        return ONE_COLUMN
    blanks = max(GAPS, SPACES, key=lambda each: (_numbers(rows, each), _evenness(top, each)))
    mark = _sniffed(rows)
    return blanks if not mark or _blanks_fit_better(top, rows, blanks, mark) else mark


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _refuse_other_formats(first: str, rows: list[str]) -> None:
    if _MARKUP.match(first):
        raise TableError("This is an SVG picture, a web page or other XML, not a table. Save it as CSV.")
    if all(map(_LIBSVM.fullmatch, [first, *rows])):
        raise TableError("This is libsvm's format of index:value pairs, which is not read. Save it as CSV.")
    outside = [_BRACKETED.subn("", _QUOTED.sub("", row)) for row in rows]
    if _most([count > 0 and len(re.findall(NUMBER, rest)) < 2 for rest, count in outside]):
        raise TableError(
            f"The line {quoted(rows[0])} has its numbers in brackets. "
            "Remove the brackets, and put one separator between all cells, as in “1, 2, +1”."
        )


def _sniffed(rows: list[str]) -> str | None:
    """The sniffer sees only the shape of each line, since it counts units and rare words against a mark."""
    cell = re.compile(f"[^{_MARKS}]+")
    shapes = [
        cell.sub(lambda found: "a" if unit_of(found[0].strip()) is None else "1", _QUOTED.sub("a", row))[:99]
        for row in rows
    ]
    marks = [mark for mark in _MARKS if 2 * sum(mark in shape for shape in shapes) >= len(shapes)]
    if any(_commas_are_decimal(rows, mark) for mark in marks[:-1]):
        marks = [mark for mark in marks if mark != ","]
    dialect = Detector().detect("\n".join(shapes), marks) if len(marks) > 1 else None
    return (dialect and dialect.delimiter) or next(iter(marks), None)


def _numbers(lines: list[str], separator: str) -> int:
    """How many cells of the usual line are numbers."""
    return median_high(sum(unit_of(cell) is not None for cell in split(line, separator)) for line in lines)


def _evenness(lines: list[str], separator: str) -> int:
    """How many lines have the commonest number of cells, if that is more than one."""
    widths = Counter(len(split(line, separator)) for line in lines[:10] + lines[10:][-20:])
    return max((count for width, count in widths.items() if width > 1), default=0)


def _blanks_fit_better(top: list[str], rows: list[str], blanks: str, mark: str) -> bool:
    if not _numbers(rows, mark):
        return _numbers(rows, blanks) > 0
    even, marked = _evenness(top, blanks), _evenness(top, mark)
    if mark == "\t":
        # Tabs that are doubled to line the columns up leave gaps in other places, but as many cells.
        lines = rows if even > marked else [top[0], *rows]
        filled = {tuple(map(bool, split(line, mark))) for line in lines}
        moved = len(filled) > 1 and len(set(map(sum, filled))) == 1
        return moved and blanks == GAPS and (even > marked or all(cells[0] for cells in filled))
    return mark == "," and even >= marked and _commas_are_decimal(rows, blanks)


def _commas_are_decimal(rows: list[str], separator: str) -> bool:
    """As in `1,5;2` or `1,5 2,5 a`, which a comma would split just as evenly."""
    cells = [cell for row in rows for cell in split(_QUOTED.sub("a", row), separator) if "," in cell]
    return _most([unit_of(cell) is not None for cell in cells])


def _is_one_column(top: list[str], rows: list[str]) -> bool:
    """Whether lines such as `1,5` or `172 cm` hold one number, not two cells."""
    units = {line: unit_of(line.strip(' "\xa0')) for line in top}
    if not _most([units[row] is not None for row in rows]):
        return False
    first_pair = next((line for line in top if units[line] is not None and "," in line), None)
    above = top[: top.index(first_pair or next(row for row in rows if units[row] is not None))]
    texts = [i for i, line in enumerate(above) if units[line] is None and not is_missing(line)]
    start, header = (texts[-1], top[texts[-1]]) if texts else (0, "")
    numbers = [line for line in top[start:] if units[line] is not None]
    if len({units[line] for line in numbers} - {""}) > 1:  # or else classes, as in "1.5 a"
        return bool(header) and len(split(header, SPACES)) != 2 and "," not in header
    paired = [line for line in numbers if len(split(line, ",")) > 1]
    if not paired:
        return True
    if any(units[line] is None and _numbers([line], ",") > 1 for line in top[start:]):
        return False  # some line, such as 1,-5, can only be a pair
    zero_padded = any(re.search(",0[0-9]", line) for line in paired)
    if header:
        name, _, unit = header.rpartition(", ")
        with_unit = len(name) > 1 and (zero_padded or UNIT.fullmatch(unit) is not None)
        return with_unit or len(split(header.strip(","), ",")) == 1
    if zero_padded or len(paired) < len(numbers) or units[paired[0]]:
        return True
    raise UnclearFormat(
        f"The line {quoted(paired[0])} can be one number or two. Choose the separator, or add a first line "
        "with the column names: “x,y” for two columns, or “x” for one."
    )
