"""The shape that every method's page has: sidebar, stage, and the folded parts under it."""

from collections.abc import Callable

import streamlit as st

from ..stage.component import carry_sources, last_message, show_stage
from ..views.catalogue import PAGES
from .below import GLOSSARY, LIVE, MATHEMATICS, below_state, show_below
from .messages import receive
from .navigation import enter
from .own_data import STATE as OWN_DATA
from .points_table import DIALOG as TYPING
from .points_table import keep_typing
from .reply import reply_to
from .session import current_visitor, follow_destination
from .share import MENU
from .sidebar import MORE, show_sidebar, sidebar_state
from .text import as_text
from .visitor import Visitor

FOLDED = (MORE, MENU, MATHEMATICS, GLOSSARY, OWN_DATA, TYPING, *LIVE)


def method_page(page: str) -> None:
    enter(PAGES[page].name)
    visitor = current_visitor(page)
    framed_stage(visitor, page, lambda: (sidebar_state(visitor, page), below_state(visitor), _opened()))
    show_sidebar(visitor, page)
    show_below(visitor, page)


def _opened() -> list[str]:
    """A click that opens a folded part can arrive with a request from the stage, which reruns only that."""
    return [key for key in FOLDED if st.session_state.get(key)]


def framed_stage(visitor: Visitor, page: str, around: Callable[[], object], *, compact: bool = False) -> None:
    """An edit reruns the stage alone, unless it changes what `around` says the rest of the page shows."""
    carry_sources()
    _catch_up(visitor, page)
    with st.container(key="notice"):
        if visitor.notice:
            st.warning(as_text(visitor.notice))
    shown = visitor.notice, around()

    @st.fragment
    def stage() -> None:
        _catch_up(visitor, page)
        outdated = (visitor.notice, around()) != shown
        if outdated and not visitor.in_gesture:
            st.rerun()
        show_stage(reply_to(visitor, page, compact=compact, unsettled=outdated))

    stage()


def _catch_up(visitor: Visitor, page: str) -> None:
    keep_typing()
    receive(visitor, last_message())
    follow_destination(visitor)
    visitor.view(page)
