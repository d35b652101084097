"""What each kind of edit does to a visitor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from ..files.qr import qr_image
from ..scene import edits
from ..scene.history import History
from ..scene.link import IN_TAB, LONGEST_LINK, STEP, from_query, parse_query
from ..scene.points import MOST_CLASSES, MOST_POINTS, SceneError
from ..scene.records import box_from
from ..scene.sources import EMPTY
from ..views.catalogue import PAGES, TABLES
from ..views.kit.kept import with_lines_of
from ..views.view import HIDE
from . import fields
from .backup import LONGEST_PIECE, MOST_PIECES
from .controls import draw_again, set_control
from .exports import EXPORTS, Download, Subject
from .memory import NoRoom
from .scenes import METHOD_AT, admitted
from .table import apply_table
from .visitor import Visitor

type Edit = Mapping[str, Any]
LONGEST_QUERY = 600_000
NOT_IN_TAB = (
    "This address stands for points that were kept in one browser tab, because they came from a file or "
    "were too many for a link. Open the file again with “Your own data”."
)


def receive(visitor: Visitor, sent: Sequence[Edit]) -> None:
    """Applies each edit once and in order, however often it is sent, and none before its scene is here."""
    for edit, following in zip_longest(sent, sent[1:]):
        is_early = visitor.is_blank and edit.get("type") not in ("open", "piece", "restore")
        if edit.get("seq") == visitor.acknowledged + 1 and not is_early:
            if not _is_overtaken(edit, following):
                _apply(visitor, edit)
            visitor.acknowledged += 1


def _is_overtaken(edit: Edit, following: Edit | None) -> bool:
    """A handle or a dial says where it is, so within one drag only its newest position counts."""
    if following is None or edit.get("type") not in ("handle", "control") or edit.get("gesture") is None:
        return False
    return (following.get("gesture"), following.get("seq")) == (edit["gesture"], edit["seq"] + 1)


def _apply(visitor: Visitor, edit: Edit) -> None:
    try:
        handler = HANDLERS[fields.one_of(edit.get("type"), HANDLERS)]
        handler(visitor, fields.one_of(edit.get("page", visitor.scenes.page), PAGES), edit)
    except SceneError as error:
        # The tab has the only copy of its points, so it must keep them and try again.
        if isinstance(error, NoRoom) and edit["type"] in ("piece", "restore"):
            raise
        visitor.asked.notice = str(error)
    except Exception:
        visitor.report_failure()


def _open(visitor: Visitor, page: str, edit: Edit) -> None:
    """Opens the link that a visit begins with."""
    _go(visitor, page, edit)
    scenes, visitor.is_blank = visitor.scenes, False
    try:
        query = parse_query(fields.text(edit.get("query"), LONGEST_QUERY))
        step = int(STEP.clean(query["step"])) if "step" in query else None
        if "lesson" in query:
            _lesson(visitor, page, {"slug": query["lesson"]})
        if "lesson" not in query or "data" in query:
            scenes.history = History(admitted(from_query(query, scenes.page, TABLES)))
        if step is not None:
            visitor.asked.show_step(step)
    except SceneError as error:
        raise SceneError(f"This link could not be opened. {error}") from error
    if query.get("data") == IN_TAB:
        raise SceneError(NOT_IN_TAB)


def _piece(visitor: Visitor, page: str, edit: Edit) -> None:
    index = fields.whole(edit.get("index"), 0, MOST_PIECES)
    visitor.backup.take_piece(index, fields.text(edit.get("text"), LONGEST_PIECE))


def _restore(visitor: Visitor, page: str, edit: Edit) -> None:
    """Takes back the tab's backup, after a restart of the server or a long absence."""
    try:
        visitor.scenes = visitor.backup.restored()
    except NoRoom:
        raise
    except SceneError as error:
        _open(visitor, page, edit)
        raise SceneError(f"This tab's copy of the scene could not be opened. {error}") from error
    visitor.is_blank = False
    _go(visitor, page, edit)


def _go(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.scenes.location = fields.one_of(edit.get("location"), METHOD_AT)
    # The start page has no way to reveal a result.
    if visitor.scenes.location == "start":
        visitor.scenes.set_options(visitor.scenes.page, {HIDE: None})


def _change_method(visitor: Visitor, page: str, edit: Edit) -> None:
    scenes, pages = visitor.scenes, list(PAGES)
    hidden = scenes.values(scenes.page)[HIDE.key]
    scenes.location = pages[(pages.index(scenes.page) + (-1 if edit.get("back") else 1)) % len(pages)]
    # A lecturer who is asking the room must not give the next method's answer away.
    scenes.set_options(scenes.page, {HIDE: hidden})


def _lesson(visitor: Visitor, page: str, edit: Edit) -> None:
    scenes = visitor.scenes
    if edit.get("slug") is None:
        scenes.leave_lesson()
    else:
        scenes.open_lesson(fields.text(edit["slug"], 200))
    visitor.asked.show_step(scenes.lesson.step if scenes.lesson else None)


def _add(visitor: Visitor, page: str, edit: Edit) -> None:
    spots, label = fields.spots(edit.get("spots")), _label(edit)
    points = edits.add(visitor.scenes.points(page), spots, label, _axis(edit))
    visitor.scenes.set_points(page, points, edit.get("gesture"))


def _move(visitor: Visitor, page: str, edit: Edit) -> None:
    row = fields.whole(edit.get("row"), -1, MOST_POINTS)
    origin, target = fields.spots([edit.get("from"), edit.get("to")])
    points = edits.move(visitor.scenes.points(page), row, _label(edit), origin, target, _axis(edit))
    visitor.scenes.set_points(page, points, edit.get("gesture"))


def _erase(visitor: Visitor, page: str, edit: Edit) -> None:
    centre, radii = fields.spots([edit.get("centre"), edit.get("radii")])
    fields.require(bool((radii > 0).all()))
    points = edits.erase(visitor.scenes.points(page), centre, radii, _axis(edit))
    visitor.scenes.set_points(page, points, edit.get("gesture"))


def _label(edit: Edit) -> int:
    return fields.whole(edit.get("label"), 0, MOST_CLASSES)


def _axis(edit: Edit) -> int | None:
    return None if edit.get("axis") is None else fields.whole(edit["axis"], 0, 2)


def _retype(visitor: Visitor, page: str, edit: Edit) -> None:
    rows = fields.rows(edit.get("rows"), len(visitor.scenes.points(page).columns) + 1)
    draft = fields.text(edit.get("draft"), 40)
    complaints = apply_table(visitor.scenes, page, rows)
    visitor.asked.table, visitor.asked.complaints = True, complaints
    if not complaints:
        visitor.typed = draft


def _control(visitor: Visitor, page: str, edit: Edit) -> None:
    set_control(visitor.scenes, page, edit.get("key"), edit.get("value"), edit.get("gesture"))


def _options(visitor: Visitor, page: str, edit: Edit) -> None:
    known, given = {option.key: option for option in TABLES[page]}, edit.get("options")
    if not isinstance(given, Mapping) or not given.keys() <= known.keys():
        raise SceneError(fields.MALFORMED)
    visitor.scenes.set_options(page, {known[key]: value for key, value in given.items()})


def _handle(visitor: Visitor, page: str, edit: Edit) -> None:
    spots = fields.spots(edit.get("spots"))
    fields.require(len(spots) != 2 or bool((spots[0] != spots[1]).any()))
    # A handle may be gone by the time its drag arrives, after an undo for one.
    for handle in visitor.view(page).every_handle():
        if handle.id == edit.get("id") and handle.spots.shape == spots.shape:
            visitor.fitting.grips[handle.id] = spots
            visitor.scenes.set_options(page, handle.sets(spots), edit.get("gesture"))


def _viewport(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.fitting.look_at(visitor.scenes, page, box_from(edit.get("box")))


def _zoom(visitor: Visitor, page: str, edit: Edit) -> None:
    box = edit.get("box")
    visitor.scenes.show(replace(visitor.scenes.scene, zoom=None if box is None else box_from(box)))


def _keep(visitor: Visitor, page: str, edit: Edit) -> None:
    scene = visitor.scenes.scene
    kept = with_lines_of(scene.kept, visitor.view(page), _step(edit))
    # A kept line belongs to these points, so from now on every page shows them.
    visitor.scenes.show(replace(scene, points=visitor.scenes.points(page), kept=kept))


def _drop_kept(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.scenes.show(replace(visitor.scenes.scene, kept=visitor.scenes.scene.kept[:-1]))


def _step(edit: Edit) -> int | None:
    return None if edit.get("step") is None else int(STEP.clean(edit["step"]))


def _want_frames(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.asked.film = True


def _want_table(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.asked.table = True


def _want_work(visitor: Visitor, page: str, edit: Edit) -> None:
    visitor.fitting.is_work_wanted = True


def _qr(visitor: Visitor, page: str, edit: Edit) -> None:
    url = fields.text(edit.get("url"), LONGEST_LINK)
    fields.require(url.isascii())
    visitor.asked.qr = qr_image(url)


def _export(visitor: Visitor, page: str, edit: Edit) -> None:
    """Starts a file in place of any that is on its way. Without a kind, it only stops that one."""
    scenes, visitor.download = visitor.scenes, None
    if edit.get("kind") is not None:
        export = EXPORTS[fields.one_of(edit["kind"], EXPORTS)]
        view = PAGES[page].view(scenes.points(page), scenes.values(page), None, dict(visitor.fitting.grips))
        ticket = fields.whole(edit.get("ticket"), 0, 2**53)
        visitor.download = Download(export, Subject(scenes.scene, page, view, _step(edit)), ticket)


def _next_piece(visitor: Visitor, page: str, edit: Edit) -> None:
    if visitor.download:
        visitor.download.is_wanted = True


HANDLERS: dict[str, Callable[[Visitor, str, Edit], None]] = {
    "open": _open,
    "piece": _piece,
    "restore": _restore,
    "go": _go,
    "turn": _change_method,
    "lesson": _lesson,
    "add": _add,
    "move": _move,
    "erase": _erase,
    "retype": _retype,
    "clear": lambda visitor, page, edit: visitor.scenes.load(EMPTY),
    "sample": lambda visitor, page, edit: draw_again(visitor.scenes, page),
    "undo": lambda visitor, page, edit: visitor.scenes.undo_or_redo(back=True),
    "redo": lambda visitor, page, edit: visitor.scenes.undo_or_redo(back=False),
    "control": _control,
    "options": _options,
    "handle": _handle,
    "viewport": _viewport,
    "zoom": _zoom,
    "keep": _keep,
    "drop": _drop_kept,
    "film": _want_frames,
    "work": _want_work,
    "table": _want_table,
    "qr": _qr,
    "export": _export,
    "more": _next_piece,
    "refresh": lambda visitor, page, edit: None,
}
