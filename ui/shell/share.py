"""The ways to take a scene away: the row at the foot of the sidebar, and the script under the stage."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from ..files.csv_out import write_csv
from ..files.points_csv import write_points
from ..files.script import write_script
from ..scene.scene_file import write_scene
from ..stage.offline import write_animation
from ..views.catalogue import PAGES
from ..views.view import View
from .visitor import Visitor

MENU = "export"
MENU_WIDTH, MENU_HEIGHT, BUTTON_WIDTH = 440, 220, 104
# While the menu is open, a click that only shuts it must not place a point, and no tooltip may cover it.
SHIELD = """<style>body:has(.st-key-export [aria-expanded="true"]) {
  .plane * { pointer-events: none !important; }
  [data-testid="stTooltipContent"] { display: none; }
}</style>"""
MOST_ROWS_SHOWN = 1000
MOST_LINES_IN_SIGHT = 34


def _shows_result(view: View[Any]) -> bool:
    return bool(view.steps) and not view.values["hide"]


def _points(view: View[Any], title: str) -> bytes:
    return write_points(view.points, view.point_columns() if _shows_result(view) else {})


def _steps(view: View[Any], title: str) -> bytes:
    # A key such as undo can take the result away while the menu is open.
    return write_csv(view.step_table() if _shows_result(view) else {"step": []})


def _script(view: View[Any], title: str) -> bytes:
    return write_script(view, title).encode()


@dataclass(frozen=True)
class Export:
    """A file that Python writes, from a view and its page's name."""

    label: str
    ending: str
    mime: str
    write: Callable[[View[Any], str], bytes]
    needs_result: bool = False


EXPORTS = {
    "animation": Export("Web page", ".html", "text/html", write_animation, needs_result=True),
    "points": Export("Points", "-points.csv", "text/csv", _points),
    "steps": Export("Steps", "-steps.csv", "text/csv", _steps, needs_result=True),
    "script": Export("Python script", ".py", "text/x-python", _script),
}


def export_file(visitor: Visitor, page: str, slug: str) -> bytes:
    """Runs at the click, in a thread of its own. The scene may have changed since the button was drawn."""
    export = EXPORTS[slug]
    with visitor.lock:
        view, slow_work = visitor.view(page), visitor.slow_work
        unfinished = export.needs_result and visitor.progress is not None
    while unfinished:
        with visitor.lock:
            progress = next(slow_work, None)
            if visitor.slow_work is slow_work:
                visitor.progress = progress
        unfinished = progress is not None
        time.sleep(0.001)  # lets the stage take the lock between two pieces
    with visitor.lock:
        return export.write(view, PAGES[page].name)


def scene_file(visitor: Visitor, page: str) -> bytes:
    with visitor.lock:
        return write_scene(visitor.scene, page, visitor.points(page))


def share_controls(visitor: Visitor, page: str) -> None:
    """Buttons whose key starts with "stage-" are answered in the browser."""
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="share"):
        st.button("Copy link", key="stage-link", help="A link to these points and options, at this step.")
        st.download_button(
            "Save",
            partial(scene_file, visitor, page),
            f"separatrix-{page}.json",
            "application/json",
            key="scene-file",
            help="The scene as a file, with every point and option. Open it again as your own data.",
            on_click="ignore",
        )
        # Opening it reruns the page, so the menu knows of the stage's edits and costs nothing while shut.
        menu = st.popover("Export", key=MENU, help="Pictures, animations, tables, code.", on_change="rerun")
        # The menu picks its side before it is filled, so its room is kept for it.
        with menu.container(width=MENU_WIDTH, height=MENU_HEIGHT, border=False, gap="xsmall"):
            if menu.open:
                _show_menu(visitor, page)


def _show_menu(visitor: Visitor, page: str) -> None:
    """The help stands beside the buttons, since a tooltip would cover the row above."""
    view = visitor.view(page)
    no_result = not _shows_result(view)

    def in_browser(label: str, action: str, disabled: bool = False) -> None:
        st.button(label, key=f"stage-{action}", disabled=disabled, width=BUTTON_WIDTH)

    def download(slug: str) -> None:
        export = EXPORTS[slug]
        st.download_button(
            export.label,
            partial(export_file, visitor, page, slug),
            f"separatrix-{page}{export.ending}",
            export.mime,
            key=f"export-{slug}",
            on_click="ignore",
            disabled=export.needs_result and no_result,
            width=BUTTON_WIDTH,
        )

    with _row("The plane as it is now, for a slide or a paper."):
        in_browser("PNG", "png")
        in_browser("SVG", "svg")
    with _row("The animation: one file that plays offline, or a film for slides."):
        download("animation")
        in_browser("Video", "video", no_result or len(view.steps) < 2)
    with _row("CSV tables: each point's prediction, and each step's numbers."):
        download("points")
        download("steps")
    with _row("Code to run in Separatrix's folder, and the link for a room to scan."):
        download("script")
        in_browser("QR code", "qr")
    st.caption(_about(view, working=visitor.progress is not None))
    st.html(SHIELD)


def _about(view: View[Any], *, working: bool) -> str:
    if not view.steps:
        return "There is no result yet, so the files hold the points."
    if view.values["hide"]:
        return "The result is hidden, so the files leave it out."
    return (
        "Animations and steps wait for the work to finish."
        if working
        else "Each file holds the scene as it is now."
    )


@contextmanager
def _row(help_text: str) -> Iterator[None]:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        yield
        st.caption(help_text, width=MENU_WIDTH - 2 * BUTTON_WIDTH - 20)


def show_code(visitor: Visitor, page: str) -> None:
    with visitor.lock:
        script = write_script(visitor.view(page), PAGES[page].name, MOST_ROWS_SHOWN)
    st.caption("This script repeats the run. Export, in the sidebar, has it as a file.")
    st.code(script, height=620 if script.count("\n") > MOST_LINES_IN_SIGHT else "content")
