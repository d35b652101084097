"""The stage's whole answer: the picture, and the visitor's state around it."""

from typing import Any

from ..files.lessons import Lesson, lessons
from ..scene.link import links_to, saved_query
from ..scene.packing import MOST_PACKED_POINTS
from ..stage.payload import Plain, encode, picture
from ..views.catalogue import PAGES
from ..views.view import View
from .crowd import CROWD
from .visitor import Visitor

UNSAVED = f"Past {MOST_PACKED_POINTS:,} points, a reload will need the file again."


def reply_to(visitor: Visitor, page: str, *, compact: bool = False, unsettled: bool = False) -> bytes:
    """A rerun that changes nothing gives the same bytes, which cost nothing and leave playback alone."""
    with visitor.lock:
        view = visitor.view(page)
        state = view, compact, unsettled, visitor.acknowledged, visitor.wants_film, visitor.progress
        if visitor.reply[0] != state:
            visitor.reply = (
                state,
                encode(_reply(visitor, page, view) | {"compact": compact, "unsettled": unsettled}),
            )
        return visitor.reply[1]


def _reply(visitor: Visitor, page: str, view: View[Any]) -> Plain:
    links = links_to(visitor.scene, page, view.points)
    lesson = visitor.lesson
    in_lesson = f"lesson={lesson.slug}&" if lesson else ""
    drawn = picture(view, film=visitor.wants_film and visitor.progress is None)
    if links.saved is None:
        drawn["notes"].append(UNSAVED)
    saved = {
        "scene": links.saved,
        "shelved": visitor.shelved and saved_query(visitor.shelved.scene),
        "lesson": lesson and lesson.slug,
    }
    return drawn | {
        "fit": f"{visitor.session} {visitor.fits}",
        "title": PAGES[page].name,
        "step": visitor.step,
        "session": visitor.session,
        "ack": visitor.acknowledged,
        "page": page,
        "canUndo": bool(visitor.history.past),
        "canRedo": bool(visitor.history.future),
        "address": in_lesson + links.address,
        "link": links.shared and in_lesson + links.shared,
        "saved": None if links.saved is None else saved,
        "crowded": CROWD.is_large_with(visitor.session),
        "wantsTab": visitor.wants_tab,
        "progress": visitor.progress,
        "qr": visitor.qr,
        "lesson": lesson and lesson_strip(lesson, page, view),
    }


def lesson_strip(lesson: Lesson, page: str, view: View[Any]) -> Plain:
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
        "detour": away or f"The run on screen does not show it yet. {lesson.task}",
        "previous": slugs[place - 1],
        "next": slugs[place + 1],
    }


def _explanation(lesson: Lesson, view: View[Any]) -> str | None:
    """The lesson's text with the numbers of this run, or None if the run lacks one."""
    try:
        return lesson.explanation.substitute(view.facts() if view.steps else {})
    except KeyError:
        return None
