"""The list of lessons."""

from itertools import groupby

import streamlit as st

from ..files.lessons import lessons, shelf
from ..stage.component import carry_sources
from .navigation import enter, page_file
from .reading import show_glossary
from .session import current_visitor
from .text import as_text


def course_page() -> None:
    enter("Lessons")
    visitor = current_visitor("lessons")
    carry_sources()
    if visitor.destination:
        st.switch_page(page_file(visitor.destination))
    with st.container(key="course"):
        st.header("Lessons", anchor=False)
        st.markdown(
            "Each takes a minute or two: predict, do one thing, then read why. Your own points are kept."
        )
        for complaint in filter(None, [visitor.notice, *shelf()[1]]):
            st.warning(as_text(complaint))
        numbered = enumerate(lessons().values(), 1)
        with st.container(key="groups"):
            for group, members in groupby(numbered, lambda item: item[1].group):
                with st.container():
                    st.subheader(as_text(group), anchor=False)
                    for number, lesson in members:
                        label = as_text(f"{number}. {lesson.title}")
                        st.page_link(
                            page_file(lesson.page), label=label, query_params={"lesson": lesson.slug}
                        )
        with st.expander("Glossary, with the German terms"):
            show_glossary()
