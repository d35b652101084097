"""Which separator a text has. CleverCSV picks among the marks; blanks and a lone column are decided here."""

import re
from collections import Counter
from statistics import median_high

from clevercsv import Detector

from ..cells import NUMBER, UNIT, is_missing, unit_of
from ..points_csv import CODE
from .errors import TableError, UnclearFormat, quoted
from .grid import BLANK, GAPS, ONE_COLUMN, SPACES, split

_MARKS = "\t;|,"
_SAMPLE_LINES, _SAMPLE_WIDTH = 30, 20_000
_DECLARED = re.compile(rf'"?sep=([{_MARKS}: ])"?\s*$|.*([{_MARKS}]){CODE}\b', re.I)
_DIGIT = re.compile(r"\d")
_QUOTED = re.compile(r'"[^"]*"')
_MARKUP = re.compile(r"<(\?xml|!doctype|!--|svg|html|table)[\s>]", re.I)
_LIBSVM = re.compile(r"[-+\d.,]+(\s+(qid|\d+):[-+\d.e]+)+\s*(#.*)?")
_BRACKETED = re.compile(r"[(\[{]\s*[-+−]?[\d.]+(e[-+]\d+)?[,;\s]+[-+−]?[\d.][^)\]}]*")


def find_separator(opening: str) -> str:
    top = [line[:_SAMPLE_WIDTH].strip(" ") for line in opening.split("\n", 600)[:-1] if line.strip()]
    if top and (declared := _DECLARED.match(top[0])):
        return declared[1] or declared[2]
    top = [line for line in top if not BLANK.fullmatch(line) and not line.startswith("# ")]
    # The later lines are clear of the titles, which may hold numbers and commas too.
    rows = [line for line in top if _DIGIT.search(line)]
    rows = rows[(len(rows) - 1) // 3 :][-_SAMPLE_LINES:]
    if not rows:
        return ","
    _refuse_other_formats(top[0], rows)
    if _is_one_column(top, rows):
        return ONE_COLUMN
    blanks = max(GAPS, SPACES, key=lambda each: (_numbers(rows, each), _evenness(top, each)))
    # CleverCSV sees no quoted text, and only the marks that leave a number in the usual line.
    shapes = [re.sub(r'"[^"]*"?|\0', "a", row)[:200] for row in rows]
    marks = [mark for mark in _MARKS if median_high(mark in row for row in shapes) and _numbers(rows, mark)]
    rivals = marks[:-1] + [blanks] * (_evenness(top, blanks) >= _evenness(top, ","))
    if "," in marks and any(_commas_are_decimal(rows, rival) for rival in rivals):
        marks.remove(",")
    if len(marks) > 1 and (dialect := Detector().detect("\n".join(shapes), marks)):
        marks = [dialect.delimiter or marks[0]]
    if marks[:1] == ["\t"] and _tabs_are_doubled(top[:10], rows):
        return GAPS
    return marks[0] if marks else blanks if _numbers(rows, blanks) else ","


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


def _numbers(lines: list[str], separator: str) -> int:
    """How many cells of the usual line are numbers."""
    return median_high(sum(unit_of(cell) is not None for cell in split(line, separator)) for line in lines)


def _evenness(lines: list[str], separator: str) -> int:
    """How many lines have the commonest number of cells, if that is more than one."""
    widths = Counter(len(split(line, separator)) for line in lines[:10] + lines[10:][-20:])
    return max((count for width, count in widths.items() if width > 1), default=0)


def _tabs_are_doubled(top: list[str], rows: list[str]) -> bool:
    """Tabs that line the columns up leave gaps in other places from row to row, but as many cells."""
    filled = {line: tuple(map(bool, split(line.rstrip(), "\t"))) for line in top + rows}
    most = max(map(sum, filled.values()))
    full = {cells for cells in filled.values() if sum(cells) == most and cells[0]}
    return len(full) > 1 and all(filled[row] in full for row in rows)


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
