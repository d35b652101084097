"""The dialog that takes a file or pasted cells, and loads them as the scene."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from ..scene.history import MOST_SCENES
from ..scene.packing import MOST_PACKED_POINTS
from ..scene.points import Points, SceneError
from ..scene.scene_file import SavedScene, is_scene_file, read_scene
from ..scene.sources import is_named
from ..views.catalogue import PAGES, TABLES
from .reply import UNSAVED
from .text import as_text
from .visitor import Visitor

if TYPE_CHECKING:
    from .table_form import TableForm

# Starlette would move an upload over 1 MB to a temporary file. 0 means never; Streamlit caps the size.
MultiPartParser.spool_max_size = 0

STATE, FILE, PASTE = "own data", "own-file", "own-paste"
LAST_TABLE, ORIGINS = "last table", "origins"
WITHOUT_CLASSES = "mixture"
EXAMPLE = "height, weight, class\n172, 64.5, A\n181, 80.2, B"


@dataclass
class Draft:
    """What the open dialog holds. `content` is there only until it has been read."""

    name: str = ""
    content: bytes | str | None = None
    opened: SavedScene | TableForm | None = None
    refusal: str = ""


def own_data_button(visitor: Visitor, page: str) -> None:
    st.button("Your own data", on_click=_reopen, width="stretch", help="Open a table or a scene file.")
    if STATE in st.session_state:
        _dialog(visitor, page)


def origin_of(points: Points) -> tuple[str, int] | None:
    """The file's name and the rows left out. They are no part of the scene, so no link can hold them."""
    origins = st.session_state.get(ORIGINS, ())
    return next((origin for source, origin in origins if source is points.source), None)


def _reopen() -> None:
    st.session_state[STATE] = st.session_state.get(LAST_TABLE) or Draft()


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
def _dialog(visitor: Visitor, page: str) -> None:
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
        saved = _preview(draft, draft.opened, visitor, page)
        with st.container(horizontal=True, horizontal_alignment="right"):
            st.button("Choose other data", on_click=_begin)
            label = "Open the scene" if isinstance(draft.opened, SavedScene) else "Load the points"
            wanted = st.button(label, type="primary", disabled=saved is None)
    if wanted and saved:
        with st.spinner("Fitting…"):
            _remember(draft, saved.scene.points)
            _load(visitor, saved)
        st.rerun()


def _show_inputs(draft: Draft) -> None:
    if draft.refusal:
        st.error(f"**{as_text(draft.name)}** could not be read. {as_text(draft.refusal)}")
    st.file_uploader(
        "A table with one point a row (CSV, TSV, text or xlsx), or a scene file (JSON)",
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
        draft.opened = read_scene(data, TABLES) if is_scene_file(draft.name, data) else TableForm(content)
    except (SceneError, TableError) as error:
        draft.refusal = str(error)
    draft.content = None
    _free_uploads()


def _preview(draft: Draft, opened: SavedScene | TableForm, visitor: Visitor, page: str) -> SavedScene | None:
    """Shows what would be loaded, and returns it."""
    st.markdown(f"**{as_text(draft.name)}**")
    if isinstance(opened, SavedScene):
        points, saved = opened.scene.points, opened
        at_step = "" if saved.step is None else f", at step {saved.step:,}"
        st.markdown(f"A scene with {len(points or ()):,} points for “{PAGES[saved.page].name}”{at_step}.")
    elif (points := opened.show()) is None:
        return None
    else:
        saved = SavedScene(visitor.scene.with_other_data(points), _page_for(points, page))
        if saved.page != page:
            st.caption("A classifier needs two columns and a class, so these points open on the EM page.")
    if points and len(points) > MOST_PACKED_POINTS and not is_named(points):
        st.caption(UNSAVED)
    return saved


def _page_for(points: Points, page: str) -> str:
    return page if len(points.columns) == 2 and points.classes else WITHOUT_CLASSES


def _remember(draft: Draft, points: Points | None) -> None:
    form = None if isinstance(draft.opened, SavedScene) else draft.opened
    st.session_state[LAST_TABLE] = draft if form and form.is_small else None
    if points and (form or not is_named(points)):
        origin = draft.name, form.row_count - len(points) if form else 0
        earlier = st.session_state.get(ORIGINS, [])[-MOST_SCENES:]
        st.session_state[ORIGINS] = [*earlier, (points.source, origin)]


def _load(visitor: Visitor, saved: SavedScene) -> None:
    with visitor.lock:
        # A lesson's scenes are dropped when it is left, and the user's data must not go with them.
        visitor.leave_lesson()
        visitor.commit(saved.scene)
        visitor.show_step(saved.step)
        visitor.destination = saved.page
        _close()
        visitor.view(saved.page)
