"""Weka's ARFF, read by liac-arff."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import batched, chain

import arff

from ...scene.points import MOST_BYTES, MOST_POINTS
from .errors import MOST_COLUMNS, TOO_LARGE, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError
from .text import Text

_OPENING = re.compile(rb"(?:\s++|%[^\n]*+)*+@relation\s", re.I)
# As text, cells are read like any table's. The library knows no dates, and would cut 1.5 to an integer.
_TYPE = re.compile(r"^(\s*@attribute\s+(?:'.*?'|\".*?\"|\S+)\s+)(?:numeric|real|integer|date)\b.*", re.I)


def is_arff(text: Text) -> bool:
    return _OPENING.match(text.data) is not None


def arff_as_csv(text: Text) -> Iterator[str]:
    lines = (_TYPE.sub(r"\1string", line).replace("\t", " ").lstrip() for line in text.lines())
    size = 0
    try:
        found = arff.load(lines, return_type=arff.DENSE_GEN)
        names = [name for name, _ in found["attributes"]]
        if len(names) > MOST_COLUMNS:
            raise TableError(TOO_MANY_COLUMNS)
        for count, rows in enumerate(batched(chain([names], found["data"]), 500, strict=False)):
            csv.writer(out := io.StringIO(), lineterminator="\n").writerows(rows)
            if (size := size + out.tell()) > MOST_BYTES or 500 * count > MOST_POINTS:
                raise TableError(TOO_LARGE if size > MOST_BYTES else TOO_MANY_ROWS)
            yield out.getvalue()
    except TableError:
        raise
    except arff.ArffException, ValueError, IndexError:
        raise TableError(
            "This ARFF file is damaged, or its rows do not fit its attributes. Correct it, or save it as CSV."
        ) from None
