"""What Streamlit draws of each page, through AppTest."""

import inspect

import pytest

from engine import RULES
from tests.app.harness import open_page, run, scenes_of, script_state, send
from tests.files.export_cases import own_points
from ui.scene.scene import Scene
from ui.shell.text import as_text
from ui.views.catalogue import PAGES

CLICK = {"type": "add", "spots": [[0.5, 0.25]], "label": 0}


def unfold(app, *keys):
    for key in keys or ("mathematics", "numbers", "points", "code", "glossary"):
        app.session_state[key] = True
    return run(app)


@pytest.mark.parametrize("page", ["start", "lessons"])
def test_the_pages_without_a_method_open(page):
    app = open_page(page)
    assert script_state(app)["location"] == page and not app.warning


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_with_all_parts_unfolded(page):
    app = unfold(open_page(page))
    assert app.dataframe and app.code and not app.warning


@pytest.mark.parametrize("page", PAGES)
def test_the_parts_of_an_empty_plane_say_that_there_is_no_result(page):
    app = unfold(open_page(page, data="empty"))
    assert "There is no result yet." in [caption.value for caption in app.caption]


def test_an_open_table_asks_to_follow_the_scene_and_does():
    app = open_page("least_squares", data="gap")
    assert not script_state(app)["follows"]
    before = unfold(app, "numbers").dataframe[0].value
    assert script_state(app)["follows"]
    assert send(app, CLICK)["revision"] != script_state(app)["revision"]
    assert not unfold(app, "numbers").dataframe[0].value.equals(before)
    assert app.tab.reply["revision"] == script_state(app)["revision"]


def test_a_table_waits_while_the_server_does_not_know_the_tab():
    app = open_page("logistic")
    app.tab.token = "from before a restart"
    assert not unfold(app, "numbers").dataframe
    assert app.caption[0].value == "Waiting for the scene…"


def test_the_channel_answers_a_message_once_however_many_reruns_see_it():
    app = open_page("perceptron")
    message = app.tab.message(CLICK)
    first, second = (script_state(run(app, message=message))["reply"] for _ in range(2))
    assert first == second and first["used"] == 41


def test_the_code_under_the_stage_is_the_exported_script_cut_short_if_huge():
    app = open_page("margin")
    assert unfold(app, "code").code[-1].value == app.tab.export("script").decode().rstrip()
    scenes_of(app).commit(Scene(own_points(5000)))
    assert "and 4,000 more" in unfold(app, "code").code[-1].value


@pytest.mark.parametrize(
    ("page", "fits"),
    [("perceptron", ["fit_perceptron"]), ("compare", ["fit_least_squares", "fit_lda", "fit_logistic"])],
)
def test_the_code_begins_with_the_source_of_the_rule(page, fits):
    shown = unfold(open_page(page), "code").code[0].value
    rules = [rule for fit in fits for rule in RULES[fit]]
    assert [rule for rule in rules if inspect.getsource(rule).strip() not in shown] == []
    assert "# engine/methods/" in shown


def test_names_in_tables_stay_text_when_copied_to_a_spreadsheet():
    app = open_page("discriminant")
    scenes_of(app).commit(Scene(own_points(20, ("=1+1", "y"), ("@cmd", "B"))))
    tables = [table.value for table in unfold(app, "numbers").dataframe]
    cells = [
        cell
        for table in tables
        for cell in [*table.columns, *table.to_numpy().ravel()]
        if isinstance(cell, str)
    ]
    assert "'@cmd" in cells and [cell for cell in cells if cell.startswith(("=", "@"))] == []


def test_text_for_markdown_has_no_live_punctuation():
    assert as_text("*x* $a_1$ <b>") == r"\*x\* \$a\_1\$ \<b\>"
    assert ":smile:" not in as_text(":smile:").replace("\\", "")
