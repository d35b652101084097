"""What a cell of a table looks like: a number, a number with a unit, or a stand-in for one."""

import re

from ..scene.numbers import MINUS, PATTERNS, SPACES

NUMBER = "|".join(PATTERNS.values())
_CURRENCY = "[$€£¥₹₽₩₺₪]"
_CODE = "EUR|USD|GBP|CHF"
_LETTER = "A-Za-zµ°À-ÖØ-öø-žΑ-ωА-я"
# In the syntax that both `re` and Arrow understand.
QUANTITY = (
    f"(?P<sign>[-+{MINUS}]?)(?P<before>[A-Z]{{0,2}}{_CURRENCY}|{_CODE}|Rs\\. |kr\\.? )?[{SPACES}]?"
    f"(?P<number>{NUMBER})[{SPACES}]?"
    f"(?P<after>(?:{_CURRENCY}|[{_LETTER}‰℃])(?:[{_LETTER}/·²³$€]{{0,11}}\\.?|[a-z/]*m[23]))?"
)
# The units that are known without a number before them, as in a header.
UNIT = re.compile(
    rf"[(\[].*[)\]]|in .+|\w+/\w+|[kcdmµμn]?[mgls][²³23]?|[кмс]?[гмлс]|руб\.?|min|sec|h|%|°.?|{_CURRENCY}"
    rf"|{_CODE}|[kMG]?(Hz|Pa|W|Wh)|mmHg|kcal|lbs?|ft|years?|days?|units?"
)
_NUMBER, _QUANTITY = re.compile(NUMBER), re.compile(QUANTITY)
_MISSING = re.compile(
    r"|[-–—?.:*]+|n/?a|[nk]\. ?[adv]\.?|null|none|missing|[-+]?(nan|inf|infinity)|#[a-z/0]+[!?]|#n/a", re.I
)


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def unit_of(cell: str) -> str | None:
    """Empty for a bare number, and None for what is no number."""
    found = _QUANTITY.fullmatch(cell)
    return found and (found["before"] or "") + (found["after"] or "")


def is_bookkeeping(cell: str) -> bool:
    """A negative number as (1.5) or 1.5-. It is not read, since (1,5) may as well be a point."""
    if cell[:1] + cell[-1:] == "()":
        return unit_of(cell[1:-1]) is not None
    return cell[-1:] == "-" and is_number(cell[:-1])


def is_missing(cell: str) -> bool:
    """Whether the cell is a usual stand-in for a number. Never asked of a class name."""
    return _MISSING.fullmatch(cell) is not None
