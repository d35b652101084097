"""Every page through AppTest: its controls, its folded parts and its hard moments."""

import pytest

from tests.app.harness import open_page, reply_of, run, send, visitor_of, widget
from ui.scene.options import Place
from ui.scene.sources import SOURCE_OPTIONS, TITLES
from ui.shell.below import LIVE
from ui.views.catalogue import PAGES, TABLES

every_page = pytest.mark.parametrize("page", PAGES)
CLICK = {"type": "add", "spots": [[0.5, 0.25]], "label": 0}


def unfold(app):
    for key in ("more", "mathematics", "glossary", *LIVE):
        app.session_state[key] = True
    return run(app)


@pytest.mark.parametrize("page", ["start", "lessons"])
def test_the_pages_without_a_method_open(page):
    assert not open_page(page).warning


@every_page
def test_a_page_opens_on_a_result_with_all_parts_unfolded(page):
    app = unfold(open_page(page))
    assert reply_of(app)["outcome"] == "converged"
    assert app.dataframe
    assert not app.warning


@every_page
def test_every_source_can_be_picked(page):
    app = open_page(page)
    for slug in TITLES:
        widget(app.selectbox, "Data").set_value(slug)
        assert visitor_of(run(app)).points(page).source.slug == slug
        assert reply_of(app)["verdict"]["text"]


@every_page
def test_too_few_points_get_advice_and_stay_editable(page):
    app = open_page(page, data="empty")
    for placed in range(2):
        reply = reply_of(unfold(app))
        assert (len(reply["points"]["x"]), reply["verdict"]["tone"]) == (placed, "neutral")
        send(app, CLICK)


def test_every_control_has_help():
    options = [option for table in (*TABLES.values(), *SOURCE_OPTIONS.values()) for option in table]
    assert [o.key for o in options if o.place is not Place.stage and not o.help] == []


def test_no_method_option_shares_a_link_parameter_with_the_data():
    data = {option.key for table in SOURCE_OPTIONS.values() for option in table}
    taken = data | {"data", "points", "v", "step", "lesson", "present", "private"}
    assert taken.isdisjoint(option.key for table in TABLES.values() for option in table)


def test_each_page_has_its_own_data_until_the_user_touches_some():
    app = open_page("perceptron")
    assert reply_of(run(app.switch_page("pages/mixture.py")))["used"] == 272
    send(app, CLICK)
    assert reply_of(run(app.switch_page("pages/perceptron.py")))["used"] == 273


def test_a_link_with_a_bad_step_is_refused_as_a_whole():
    app = open_page("logistic", data="iris", step="x")
    assert "could not be opened" in app.warning[0].value.replace("\u2060", "")
    assert reply_of(app)["address"] == ""


def test_a_links_step_belongs_to_its_page_alone():
    app = open_page("perceptron", step=3)
    assert reply_of(app)["step"] == 3
    assert reply_of(run(app.switch_page("pages/margin.py")))["step"] is None


def test_a_dial_refits_and_undo_turns_it_back():
    app = open_page("perceptron")
    widget(app.select_slider, "Points").set_value(100)
    assert reply_of(run(app))["used"] == 100
    assert send(app, {"type": "undo"})["used"] == 40
    assert widget(app.select_slider, "Points").value == 40


def test_new_sample_draws_other_points():
    app = open_page("logistic")
    before = reply_of(app)["points"]
    widget(app.button, "New sample").click()
    assert reply_of(run(app))["points"] != before
    assert "seed=2" in reply_of(app)["address"]


def test_a_typed_start_that_is_no_list_of_numbers_is_refused_by_name():
    app = unfold(open_page("perceptron"))
    widget(app.text_input, "Start").set_value("1, *two*")
    assert "must be numbers" in run(app).warning[0].value
    assert r"\*two\*" in app.warning[0].value
    assert visitor_of(app).values("perceptron")["start"] == ()


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"data": "blobs", "n": 10**9}, "200"),
        ({"data": "nothing"}, "no data called"),
        ({"steps": 10**12}, "Step budget"),
        ({"v": 2}, "newer"),
        ({"lesson": "none"}, "no lesson"),
    ],
)
def test_a_bad_link_names_its_cause_and_the_page_works(query, cause):
    app = open_page("perceptron", **query)
    assert cause in app.warning[0].value
    assert send(app, CLICK)["used"] == 41


def test_an_open_table_follows_an_edit():
    app = open_page("least_squares", data="gap")
    app.session_state["numbers"] = True
    before = run(app).dataframe[0].value
    app.session_state["numbers"] = True
    send(app, CLICK)
    assert not app.dataframe[0].value.equals(before)
