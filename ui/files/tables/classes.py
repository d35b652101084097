"""Which cells name the same class, in which order the classes come, and how names are shown."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

import numpy as np
import pyarrow as pa

from ...scene.points import LONGEST_NAME, MOST_CLASSES, spare_names
from ..csv_out import unguard
from .axis import Mask, read_numbers, shown_mark
from .errors import TableError, quoted
from .grid import Indices

MOST_LABELS = 1_000
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Unicode does not take these apart into a letter and an accent.
_STROKED = str.maketrans("łøđħı", "lodhi")

type Classes = tuple[Indices, tuple[str, ...]]


def find_classes(labels: pa.Array, usable: Mask, column: str, codes: pa.Array | None) -> Classes:
    """The code of each usable row, and the names. `codes` is the column that our own export adds."""
    # In order of first appearance. Skipped rows count for that, so that a typo cannot swap the classes.
    encoded = labels.dictionary_encode()
    found = encoded.indices.to_numpy()[usable]
    is_present = np.bincount(found) > 0
    found, cells = (np.cumsum(is_present) - 1)[found], encoded.dictionary.take(np.flatnonzero(is_present))
    if len(cells) > MOST_LABELS:
        raise TableError(
            f"The column {quoted(column)} has more than {MOST_LABELS:,} different values, which is the limit "
            "for classes. Choose another class column, or none."
        )
    votes = np.zeros((len(cells), MOST_CLASSES), int)
    if codes is not None:
        written = read_numbers(codes.filter(usable), ".")
        valid = np.isin(written, range(MOST_CLASSES))
        np.add.at(votes, (found[valid], written[valid].astype(int)), 1)

    spellings, values = cells.to_pylist(), read_numbers(cells, shown_mark(cells) or ".")
    alike: dict[object, list[int]] = {}
    for i, (cell, value) in enumerate(zip(spellings, values, strict=True)):
        meaning = value if abs(value) < 1e15 else unicodedata.normalize("NFC", cell)
        alike.setdefault((meaning, votes[i].argmax()), []).append(i)
    groups = list(alike.values())
    if not np.isnan(values).any():
        # Class 0 is the "+1" class of the two-class methods.
        groups.sort(key=lambda group: values[group[0]], reverse=set(values) in ({-1, 1}, {0, 1}))
    code_of = np.empty(len(cells), np.intp)
    for code, group in enumerate(groups):
        code_of[group] = code
    names = display_names(min((spellings[i] for i in group), key=len) for group in groups)
    if codes is None or len(names) > MOST_CLASSES:
        return code_of[found], names
    return _recoded(code_of[found], names, np.array([votes[group].sum(axis=0) for group in groups]))


def _recoded(y: Indices, names: tuple[str, ...], votes: Indices) -> Classes:
    """Exported points get their codes back. The name says which class a row is in, whatever its code."""
    # A class that was added in a spreadsheet has no code, or a copied one: it takes the first that is free.
    codes = np.full(len(names), -1)
    for old in np.argsort(-votes.max(axis=1), kind="stable"):
        if votes[old].any() and votes[old].argmax() not in codes:
            codes[old] = votes[old].argmax()
    codes[codes < 0] = np.setdiff1d(range(MOST_CLASSES), codes)[: np.sum(codes < 0)]
    named, spare = dict(zip(codes.tolist(), names, strict=True)), iter(spare_names(names))
    return codes[y], tuple(named.get(code) or next(spare) for code in range(codes.max() + 1))


def display_names(cells: Iterable[str], *, header: bool = False) -> tuple[str, ...]:
    """One distinct, printable name a cell. Cells that would end up alike are numbered, not merged."""
    tidy = [_tidy(unguard(cell, header=header)) for cell in cells]
    taken = set(tidy)
    for i, base in enumerate(tidy):
        if base in tidy[:i]:
            numbered = (f"{base[: LONGEST_NAME - 8]} ({copy})" for copy in count(2))
            tidy[i] = next(name for name in numbered if name not in taken)
            taken.add(tidy[i])
    return tuple(tidy)


def lookalikes(names: Iterable[str]) -> list[list[str]]:
    """The groups of names that differ only by case or accents."""
    groups: dict[str, list[str]] = {}
    for name in names:
        letters = unicodedata.normalize("NFKD", name.casefold()).translate(_STROKED)
        groups.setdefault("".join(c for c in letters if not unicodedata.combining(c)), []).append(name)
    return [group for group in groups.values() if len(group) > 1]


def _tidy(cell: str) -> str:
    name = _CONTROL.sub(" ", unicodedata.normalize("NFC", cell[: 4 * LONGEST_NAME])).strip() or "(blank)"
    return name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
