"""The points as a table to type in."""

from collections.abc import Sequence

from ..scene.points import MOST_CLASSES, Points, SceneError
from ..scene.typed import Row, code_of, point_from, retype, rows_of, with_classes
from ..stage.payload import Plain
from .scenes import Scenes

WITHOUT_CLASSES = "mixture"
MOST_ROWS = 1000
MOST_COMPLAINTS = 3
TOO_MANY = (
    f"The table takes up to {MOST_ROWS:,} points. To change these, export them as CSV, "
    "edit them in a spreadsheet, and load them with “Your own data”."
)
HINT = (
    "Type numbers such as −2, 1.5, 1,5 or 1/3, or paste cells. Tab moves to the next cell. "
    "To delete a point, empty its numbers."
)


def table_of(points: Points, page: str) -> Plain:
    plus, minus = (points.names[code_of(sign, points)] for sign in ("+1", "-1"))
    classes = (
        f"Class: type its name, or +1 for \u2068{plus}\u2069 and −1 for \u2068{minus}\u2069. "
        f"Any other name starts a class, up to {MOST_CLASSES}."
    )
    fits = len(points) <= MOST_ROWS
    return {
        # Typing is kept for as long as this stays the same.
        "data": f"{points.source.slug} {points.columns}",
        "titles": [*points.columns, "Class"],
        "rows": rows_of(points) if fits else None,
        # EM needs no classes, so there a row has one from the start.
        "blank": [""] * len(points.columns) + [points.names[0] if page == WITHOUT_CLASSES else ""],
        "hints": [HINT, classes] if fits else [TOO_MANY],
    }


def apply_table(scenes: Scenes, page: str, typed: Sequence[Row]) -> list[str]:
    """All rows or none, so that a slip in one cell cannot cost a point. Gives the complaints."""
    rows = {number: row for number, row in enumerate(typed, 1) if "".join(row[:-1]).strip()}
    if len(rows) > MOST_ROWS:
        return [f"The table has {len(rows):,} points, and the limit is {MOST_ROWS:,}."]
    named = with_classes(scenes.points(page), [row[-1] for row in rows.values()])
    points, faults = [], []
    for number, row in rows.items():
        try:
            points.append(point_from(row, named))
        except SceneError as error:
            faults.append(f"Row {number}: {error}.")
    if len(faults) > MOST_COMPLAINTS:
        faults[MOST_COMPLAINTS:] = [f"In all, {len(faults):,} rows need mending."]
    if not faults:
        scenes.set_points(page, retype(named, points))
    return faults
