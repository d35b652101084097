"""The answer to a tab: the picture, and the visitor's state around it."""

from ..files.lessons import Lesson, lessons
from ..scene.link import links_to
from ..stage.payload import Plain, picture
from ..views.catalogue import PAGES
from ..views.kit.kept import kept_traces
from ..views.view import View
from .controls import sidebar
from .table import table_of
from .visitor import Visitor


def reply_to(visitor: Visitor) -> bytes:
    parts: Plain = {"token": visitor.presence.token, "ack": visitor.acknowledged, "blank": visitor.is_blank}
    if not visitor.is_blank:
        try:
            parts |= _picture(visitor) | _file(visitor)
        except Exception:
            visitor.report_failure()
            visitor.download, parts["file"] = None, None
        parts |= _state(visitor) | visitor.backup.parts(visitor.scenes, visitor.sent)
    return visitor.sent.reply(parts)


def _picture(visitor: Visitor) -> Plain:
    """Nothing, if the tab has it already."""
    scenes, fitting, asked = visitor.scenes, visitor.fitting, visitor.asked
    if (
        visitor.sent.has("picture", (asked.revision, fitting.viewport, asked.film))
        and not fitting.is_work_wanted
    ):
        return {}
    view = visitor.view()
    if fitting.is_work_wanted:
        fitting.work()
    parts = picture(
        view, film=asked.film and fitting.progress is None, kept=kept_traces(scenes.scene.kept, view)
    ) | {
        "fit": fitting.name,
        "progress": fitting.progress,
        "page": scenes.page,
        "title": PAGES[scenes.page].name,
        "lesson": scenes.lesson and lesson_strip(scenes.lesson, scenes.page, view),
    }
    visitor.sent.note("picture", (asked.revision, fitting.viewport, asked.film))
    return parts


def _file(visitor: Visitor) -> Plain:
    if visitor.download and visitor.download.is_wanted:
        visitor.download.advance()
    return {"file": visitor.download and visitor.download.piece}


def _state(visitor: Visitor) -> Plain:
    scenes, asked = visitor.scenes, visitor.asked
    points = scenes.points(scenes.page)
    links = links_to(scenes.scene, scenes.page, points)
    in_lesson = f"lesson={scenes.lesson.slug}&" if scenes.lesson else ""
    return {
        "location": scenes.location,
        "revision": visitor.revision,
        "notice": asked.notice,
        "step": asked.step,
        "zoom": scenes.scene.zoom and list(scenes.scene.zoom),
        "keptCount": len(scenes.scene.kept),
        "qr": asked.qr,
        "canUndo": bool(scenes.history.past),
        "canRedo": bool(scenes.history.future),
        "address": in_lesson + links.address,
        "link": links.shared and in_lesson + links.shared,
        "sidebar": sidebar(scenes),
        "table": table_of(points, scenes.page) if asked.table else None,
        "complaints": asked.complaints,
        "typed": visitor.typed,
    }


def lesson_strip(lesson: Lesson, page: str, view: View) -> Plain:
    slugs = [None, *lessons(), None]
    place = slugs.index(lesson.slug)
    away = "" if page == lesson.page else f"This lesson goes on at the page {PAGES[lesson.page].title}. "
    return {
        "slug": lesson.slug,
        "heading": f"Lesson {place} of {len(slugs) - 2}: {lesson.title}",
        "predict": away + lesson.predict,
        "choices": lesson.choices,
        "answer": lesson.answer,
        "task": away + lesson.task,
        "explanation": None if away else _explanation(lesson, view),
        "reminder": away or f"The run on screen does not show it yet. {lesson.task}",
        "previous": slugs[place - 1],
        "next": slugs[place + 1],
    }


def _explanation(lesson: Lesson, view: View) -> str | None:
    """The lesson's text with the numbers of this run, or None if the run lacks one."""
    try:
        return lesson.explanation.substitute(view.facts())
    except KeyError:
        return None
