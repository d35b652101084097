import pytest
from streamlit.testing.v1 import AppTest

from ui.views.catalogue import PAGES


def mathematics_of(page):
    script = f"from ui.shell.reading import show_mathematics\nshow_mathematics({page!r})"
    return AppTest.from_string(script, default_timeout=60).run()


@pytest.mark.parametrize("page", PAGES)
def test_each_page_says_when_it_fails_and_what_to_read(page):
    (text,) = mathematics_of(page).markdown
    assert "fails\n" in text.value and "**Read:**" in text.value


def test_a_method_without_a_text_says_so():
    app = mathematics_of("new_method")
    assert not app.exception and not app.markdown
    assert "not written up" in app.caption[0].value
