"""Weka's ARFF, read by liac-arff."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import batched, chain, islice

import arff

from ...scene.points import MOST_BYTES, MOST_POINTS
from .errors import TOO_LARGE, TableError
from .grid import trimmed

ARFF = re.compile(r"(?:\s++|%[^\n]*+)*+@relation\s", re.I)
# As text, cells are read like any table's. The library knows no dates, and would cut 1.5 to an integer.
_TYPE = re.compile(r"^(\s*@attribute\s+(?:'.*?'|\".*?\"|\S+)\s+)(?:numeric|real|integer|date)\b.*", re.I)


def arff_as_csv(blocks: Iterator[str]) -> Iterator[str]:
    lines = (line for block in blocks for line in block.replace("\t", " ").split("\n"))
    try:
        found = arff.load(
            (_TYPE.sub(r"\1string", line).lstrip() for line in lines), return_type=arff.DENSE_GEN
        )
        names, size = trimmed([name for name, _ in found["attributes"]]), 0
        for rows in batched(chain([names], islice(found["data"], MOST_POINTS + 1)), 500, strict=False):
            csv.writer(out := io.StringIO(), lineterminator="\n").writerows(rows)
            if (size := size + out.tell()) > MOST_BYTES:  # sparse rows grow
                raise TableError(TOO_LARGE)
            yield out.getvalue()
    except TableError:
        raise
    except arff.ArffException, ValueError, IndexError:
        raise TableError("This ARFF file is damaged, or its rows do not fit its attributes.") from None
