"""Applies what the stage sends. A message is input like any other, so every field is checked."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from engine.run import Array

from ..files.qr import qr_image
from ..scene import edits
from ..scene.history import History
from ..scene.link import LONGEST_LINK, from_query, parse_query
from ..scene.points import LARGEST_VALUE, MOST_CLASSES, MOST_POINTS, Points, SceneError
from ..scene.records import box_from
from ..scene.scene import Scene
from ..scene.sources import EMPTY
from ..views.catalogue import TABLES
from ..views.view import HIDE
from .visitor import Visitor

type Edit = Mapping[str, Any]
MOST_EDITS = 200
MOST_SPOTS = 200
LONGEST_SAVED = 600_000
MALFORMED = "The page sent an edit that makes no sense, and it was left out. Your points are unchanged."
NOT_IN_TAB = (
    "This address stands for points that were kept in one browser tab, because they came from a file or "
    "were too many for a link. Open the file again with “Your own data”."
)


def receive(visitor: Visitor, message: object) -> None:
    """Applies each edit once and in order, however often it is sent."""
    match message:
        case {"session": visitor.session, "edits": [*sent]}:
            with visitor.lock:
                for edit in sent[:MOST_EDITS]:
                    if isinstance(edit, Mapping) and edit.get("seq") == visitor.acknowledged + 1:
                        visitor.acknowledged += 1
                        _apply(visitor, edit)


def _apply(visitor: Visitor, edit: Edit) -> None:
    try:
        match edit:
            case {"type": str(kind), "page": str(page)} if kind in HANDLERS and page in TABLES:
                visitor.in_gesture = kind == "add" or edit.get("gesture") is not None
                HANDLERS[kind](visitor, page, edit)
            case _:
                raise SceneError(MALFORMED)
    except SceneError as error:
        visitor.notice = str(error)


def _add(visitor: Visitor, page: str, edit: Edit) -> None:
    label = _whole(edit.get("label"), 0, MOST_CLASSES)
    _change(
        visitor, page, edit, edits.add(visitor.points(page), _spots(edit.get("spots")), label, _axis(edit))
    )


def _move(visitor: Visitor, page: str, edit: Edit) -> None:
    row, label = _whole(edit.get("row"), -1, MOST_POINTS), _whole(edit.get("label"), 0, MOST_CLASSES)
    origin, target = _spots([edit.get("from"), edit.get("to")])
    _change(visitor, page, edit, edits.move(visitor.points(page), row, label, origin, target, _axis(edit)))


def _erase(visitor: Visitor, page: str, edit: Edit) -> None:
    centre, radii = _spots([edit.get("centre"), edit.get("radii")])
    if (radii <= 0).any():
        raise SceneError(MALFORMED)
    _change(visitor, page, edit, edits.erase(visitor.points(page), centre, radii, _axis(edit)))


def _change(visitor: Visitor, page: str, edit: Edit, points: Points) -> None:
    if points is not visitor.points(page):
        visitor.commit(Scene(points, visitor.scene.options), edit.get("gesture"))


def _clear(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.load(EMPTY)


def _undo(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.history.undo()
    visitor.moved_on()


def _redo(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.history.redo()
    visitor.moved_on()


def _options(visitor: Visitor, page: str, edit: Edit) -> None:
    known = {option.key: option for option in TABLES[page]}
    given = edit.get("options")
    if not isinstance(given, Mapping) or not given.keys() <= known.keys():
        raise SceneError(MALFORMED)
    visitor.set_options(page, {known[key]: value for key, value in given.items()})


def _handle(visitor: Visitor, page: str, edit: Edit) -> None:
    spots = _spots(edit.get("spots"))
    if len(spots) == 2 and (spots[0] == spots[1]).all():
        raise SceneError(MALFORMED)
    # A handle may be gone by the time its drag arrives, after an undo for one.
    for handle in visitor.view(page).every_handle():
        if handle.id == edit.get("id") and handle.spots.shape == spots.shape:
            visitor.grips[handle.id] = spots
            visitor.set_options(page, handle.sets(spots), edit.get("gesture"))


def _viewport(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.viewport = box_from(edit.get("box"))


def _film(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.wants_film = True


def _work(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.view(page)
    visitor.progress = next(visitor.slow_work, None)


def _qr(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.qr = qr_image(_text(edit.get("url"), LONGEST_LINK))


def _lesson(visitor: Visitor, page: str, edit: Edit) -> None:
    if edit.get("slug") is None:
        visitor.leave_lesson()
    else:
        visitor.open_lesson(_text(edit["slug"], 200))


def _turn(visitor: Visitor, page: str, edit: Edit) -> None:
    pages = list(TABLES)
    visitor.destination = pages[(pages.index(page) + (-1 if edit.get("back") else 1)) % len(pages)]
    # A lecturer who is asking the room must not give the next method's answer away.
    visitor.set_options(visitor.destination, {HIDE: visitor.values(page)["hide"]})


def _restore(visitor: Visitor, page: str, edit: Edit) -> None:
    """Takes back the scene that the tab kept, after a reload or a restart of the server."""
    visitor.wants_tab = False
    saved = edit.get("saved")
    if not isinstance(saved, Mapping):
        raise SceneError(NOT_IN_TAB)
    history = _history(saved.get("scene"), page)
    shelved = None if saved.get("shelved") is None else _history(saved["shelved"], page)
    visitor.leave_lesson()
    if saved.get("lesson") is not None:
        visitor.open_lesson(_text(saved["lesson"], 200))
        visitor.shelved = shelved or visitor.shelved
    visitor.history, visitor.destination = history, None
    visitor.moved_on()


def _history(query: object, page: str) -> History:
    return History(from_query(parse_query(_text(query, LONGEST_SAVED)), page, TABLES))


def _text(value: object, longest: int) -> str:
    if not isinstance(value, str) or len(value) > longest or not value.isascii():
        raise SceneError(MALFORMED)
    return value


def _whole(value: object, low: int, end: int) -> int:
    if type(value) is not int or not low <= value < end:
        raise SceneError(MALFORMED)
    return value


def _axis(edit: Edit) -> int | None:
    return None if edit.get("axis") is None else _whole(edit["axis"], 0, 2)


def _spots(spots: object) -> Array:
    if not isinstance(spots, list) or not 0 < len(spots) <= MOST_SPOTS or not all(map(_is_spot, spots)):
        raise SceneError(MALFORMED)
    return np.array(spots, dtype=float)


def _is_spot(spot: object) -> bool:
    if not isinstance(spot, list) or len(spot) != 2:
        return False
    return all(type(value) in (int, float) and abs(value) <= LARGEST_VALUE for value in spot)


HANDLERS: dict[str, Callable[[Visitor, str, Edit], None]] = {
    "add": _add,
    "move": _move,
    "erase": _erase,
    "clear": _clear,
    "undo": _undo,
    "redo": _redo,
    "options": _options,
    "handle": _handle,
    "viewport": _viewport,
    "film": _film,
    "work": _work,
    "qr": _qr,
    "lesson": _lesson,
    "turn": _turn,
    "restore": _restore,
}
