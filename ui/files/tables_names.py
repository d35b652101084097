"""Column and class names: made fit to show on the way in, guarded against formulas on the way out."""

import re
import unicodedata
from collections.abc import Iterable

from ..scene.points import LONGEST_NAME
from .tables_cells import is_missing, is_number

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
# Unicode does not take these apart into a letter and an accent.
_STROKED = str.maketrans("łøđħı", "lodhi")


def guard(text: str, *, header: bool = False) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _needs_guard(text, header) else text


def unguard(text: str, *, header: bool = False) -> str:
    return text[1:] if text.startswith("'") and _needs_guard(text, header) else text


def _needs_guard(text: str, header: bool) -> bool:
    # Looking past apostrophes makes the guard reversible: '=1 is written as ''=1.
    bare = text.lstrip("'")
    if header and bare and (is_number(bare) or is_missing(bare) or bare.startswith(("#", "sep=", "```"))):
        return True  # it would be read back as data or as a comment
    risky = bare.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))
    return risky and not _PLAIN_NUMBER.fullmatch(bare)


def display_names(cells: Iterable[str], *, header: bool = False) -> tuple[str, ...]:
    """One distinct, printable name a cell. Cells that would end up alike are numbered, not merged."""
    tidy = [_tidy(unguard(cell, header=header)) for cell in cells]
    taken = set(tidy)
    copies: dict[str, int] = {}
    names = []
    for base in tidy:
        name = base
        if base in copies:
            while name in taken:
                copies[base] += 1
                name = f"{base[: LONGEST_NAME - 8]} ({copies[base]})"
            taken.add(name)
        copies.setdefault(base, 1)
        names.append(name)
    return tuple(names)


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
