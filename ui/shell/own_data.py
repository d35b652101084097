"""The dialog that takes a file or pasted cells, and loads them as the scene."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ..scene.points import MOST_BYTES, Points, SceneError
from ..scene.scene import Scene
from ..scene.scene_file import SavedScene, is_scene_file, read_scene
from ..scene.sources import is_named
from ..session.memory import MEMORY, NoRoom
from ..session.scenes import admitted
from ..session.table import WITHOUT_CLASSES
from ..session.visitor import Visitor
from ..views.catalogue import PAGES, TABLES
from .text import as_text

if TYPE_CHECKING:
    from .table_form import TableForm

# Starlette would move an upload over 1 MB to a temporary file. 0 means never; Streamlit caps the size.
MultiPartParser.spool_max_size = 0

STATE, FILE, PASTE = "own data", "own-file", "own-paste"
LAST_TABLE = "last table"
# A file is held as Streamlit's upload, as text and as cells. One up to the smaller size is never refused.
COPIES, MOST_SMALL_BYTES = 3, 2**20
EXAMPLE = "height, weight, class\n172, 64.5, A\n181, 80.2, B"


@dataclass
class Draft:
    """What the open dialog holds. `content` is there only until it has been read."""

    name: str = ""
    content: bytes | str | None = None
    opened: SavedScene | TableForm | None = None
    refusal: str = ""


def open_own_data() -> None:
    st.session_state[STATE] = st.session_state.get(STATE) or st.session_state.get(LAST_TABLE) or Draft()


def show_own_data(visitor: Visitor) -> None:
    if STATE in st.session_state:
        _dialog(visitor)


def _begin() -> None:
    st.session_state[STATE] = Draft()


def _close() -> None:
    st.session_state.pop(STATE, None)
    _free_uploads()


def _free_uploads() -> None:
    """Streamlit keeps an upload until the session ends, even when its widget is gone."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_session_files(context.session_id)


@st.dialog("Your own data", width="medium", on_dismiss=_close)
def _dialog(visitor: Visitor) -> None:
    if STATE not in st.session_state:
        st.rerun()
    draft: Draft = st.session_state[STATE]
    body = st.container(key="own-data", gap="xsmall")
    with st.spinner("Reading…"):
        _read(draft)
    with body:
        if draft.opened is None:
            _show_inputs(draft)
            return
        saved = _preview(draft, draft.opened, visitor.scenes.scene, visitor.scenes.page)
        with st.container(horizontal=True, horizontal_alignment="right"):
            st.button("Choose other data", on_click=_begin)
            label = "Open the scene" if isinstance(draft.opened, SavedScene) else "Load the points"
            wanted = st.button(label, type="primary", disabled=saved is None)
    if wanted and saved:
        try:
            _load(visitor, saved, draft)
        except NoRoom as error:
            body.error(as_text(str(error)))
        else:
            st.rerun()


def _show_inputs(draft: Draft) -> None:
    if draft.refusal:
        refusal = f"**{as_text(draft.name)}** could not be read. {as_text(draft.refusal)}"
        st.container(key="refusal").error(refusal)
    # The browser refuses such a file without a word to the script, so the stylesheet shows this in time.
    st.container(key="too-big").error(f"This file was not uploaded. The limit is {MOST_BYTES >> 20} MB.")
    st.file_uploader(
        "A table with one point a row (CSV, text, xlsx, xls, ods or ARFF), or a scene file (JSON)",
        key=FILE,
        on_change=_take_file,
    )
    with st.form("own-cells", border=False):
        st.text_area("Or paste cells from a spreadsheet", key=PASTE, height=130, placeholder=EXAMPLE)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption("Your data stays in memory for this visit. It is never saved on the server.")
            st.form_submit_button("Read the cells", on_click=_take_paste)


def _take_file() -> None:
    file = st.session_state.get(FILE)
    # A slow browser may still report an upload that has been read and freed.
    if isinstance(file, UploadedFile) and STATE in st.session_state:
        st.session_state[STATE] = Draft(file.name, file.getvalue())


def _take_paste() -> None:
    if PASTE in st.session_state and STATE in st.session_state:
        st.session_state[STATE] = Draft("The pasted text", st.session_state[PASTE])


def _read(draft: Draft) -> None:
    if draft.content is None:
        return
    # These bring in Arrow, which the first paint does without.
    from ..files.tables import TableError
    from .table_form import TableForm

    content = draft.content
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        MEMORY.reserve(draft, COPIES * len(data), refusable=len(data) > MOST_SMALL_BYTES)
        draft.opened = read_scene(data, TABLES) if is_scene_file(draft.name, data) else TableForm(content)
    except (SceneError, TableError) as error:
        draft.refusal = str(error)
    draft.content = None
    _free_uploads()


def _preview(draft: Draft, opened: SavedScene | TableForm, scene: Scene, page: str) -> SavedScene | None:
    """Shows what would be loaded, and returns it."""
    st.markdown(f"**{as_text(draft.name)}**")
    if isinstance(opened, SavedScene):
        points, saved = opened.scene.points, opened
        at_step = "" if saved.step is None else f", at step {saved.step:,}"
        st.markdown(f"A scene with {len(points or ()):,} points for “{PAGES[saved.page].name}”{at_step}.")
    elif (points := opened.show()) is None:
        return None
    else:
        saved = SavedScene(scene.with_other_data(points), _page_for(points, page))
        if saved.page != page:
            st.caption("A classifier needs two columns and a class, so these points open on the EM page.")
    return saved


def _page_for(points: Points, page: str) -> str:
    return page if len(points.columns) == 2 and points.classes else WITHOUT_CLASSES


def _load(visitor: Visitor, saved: SavedScene, draft: Draft) -> None:
    form, points = None if isinstance(draft.opened, SavedScene) else draft.opened, saved.scene.points
    if points and not is_named(points):
        origin = draft.name, form.row_count - len(points) if form else 0
        points = replace(points, source=replace(points.source, origin=origin))
    scene = admitted(replace(saved.scene, points=points))
    with visitor.lock:
        # A lesson's scenes are dropped when it is left, and the user's data must not go with them.
        visitor.scenes.leave_lesson()
        visitor.scenes.commit(scene)
        visitor.scenes.location = saved.page
        visitor.asked.show_step(saved.step)
    st.session_state[LAST_TABLE] = draft if form and form.is_small else None
    _close()
