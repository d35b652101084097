"""What a cell looks like when it is a number as people write them, or a stand-in for one."""

import re

SPACES = " \xa0\u2009\u202f'’"
MINUS = "−–"


def _pattern(mark: str, thousands: str) -> str:
    """In the syntax that both `re` and Arrow understand."""
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{SPACES}][0-9]{{3}})+)"
    # "3." is how NumPy prints 3; "3," is a number with a separator after it.
    fraction = r"\.[0-9]*" if mark == "." else ",[0-9]+"
    scale = f"[eE][-+{MINUS}]?[0-9]+|[{SPACES}]?%"
    return f"[-+{MINUS}]?(?:{whole}(?:{fraction})?|[{mark}][0-9]+)(?:{scale})?"


WITH_POINT, WITH_COMMA = _pattern(".", ","), _pattern(",", ".")
_NUMBER = re.compile(f"{WITH_POINT}|{WITH_COMMA}")
_MISSING = re.compile(r"|[-–—?.:]+|n/?a|n\.a\.|null|none|[-+]?(nan|inf|infinity)|#[a-z/0]+[!?]|#n/a", re.I)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_bookkeeping(cell: str) -> bool:
    """A negative number as (1.5) or 1.5-. It is not read, since (1,5) may as well be a point."""
    return (
        is_number(cell[1:-1]) if cell[:1] + cell[-1:] == "()" else cell[-1:] == "-" and is_number(cell[:-1])
    )


def is_missing(cell: str) -> bool:
    """Whether the cell is a usual stand-in for a number. Never asked of a class name."""
    return _MISSING.fullmatch(cell) is not None
