"""The list of lessons."""

from itertools import groupby

import streamlit as st

from ..files.lessons import Lesson, lessons, read_lessons
from ..files.thumbnails import thumbnail
from .below import glossary_fold
from .navigation import page_file
from .text import as_text


def course_page() -> None:
    with st.container(key="course"):
        st.header("Lessons", anchor=False)
        st.markdown(
            "Each takes a minute or two: predict, do one thing, then read why. "
            "Begin with the first, or pick any. Your own points are kept."
        )
        for complaint in read_lessons()[1]:
            st.warning(as_text(complaint))
        groups = groupby(enumerate(lessons().values(), 1), lambda item: item[1].group)
        with st.container(key="groups"):
            for index, (title, members) in enumerate(groups):
                with st.container(key=f"group-{index}"):
                    _show_group(title, dict(members))
        glossary_fold()


def _show_group(title: str, numbered: dict[int, Lesson]) -> None:
    st.markdown(f"![]({thumbnail(numbered[min(numbered)].page)})")
    st.subheader(as_text(title), anchor=False)
    for number, lesson in numbered.items():
        label = f"**{number}** {as_text(lesson.title)}"
        st.page_link(
            page_file(lesson.page), label=label, query_params={"lesson": lesson.slug}, width="stretch"
        )
