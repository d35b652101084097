"""The sidebar's controls, links, and moving between pages."""

import pytest

from tests.session.tab import Tab
from ui.scene.options import Place
from ui.scene.sources import SOURCE_OPTIONS, TITLES
from ui.views.catalogue import PAGES, TABLES

every_page = pytest.mark.parametrize("page", PAGES)
CLICK = {"type": "add", "spots": [[0.5, 0.25]], "label": 0}
UNDO, REDO = {"type": "undo"}, {"type": "redo"}


@every_page
def test_every_source_can_be_picked(page):
    tab = Tab(page)
    assert tab.reply["outcome"] == "converged"
    for slug in TITLES:
        reply = tab.set("Data", slug)
        assert tab.points.source.slug == tab.control("Data")["value"] == slug
        assert reply["verdict"]["text"] and not reply["notice"]


@every_page
def test_too_few_points_get_advice_and_stay_editable(page):
    tab = Tab(page, data="empty")
    for placed in range(2):
        assert (len(tab.reply["points"]["x"]), tab.reply["verdict"]["tone"]) == (placed, "neutral")
        tab.send(CLICK)


@every_page
def test_every_control_takes_back_the_value_that_it_shows(page):
    tab = Tab(page)
    for control in [*tab.reply["sidebar"]["data"], *tab.reply["sidebar"]["method"]]:
        assert not tab.set(control["label"], control["value"])["notice"]
        assert tab.control(control["label"]) == control


def test_every_control_has_help():
    options = [option for table in (*TABLES.values(), *SOURCE_OPTIONS.values()) for option in table]
    assert [o.key for o in options if o.place is not Place.stage and not o.help] == []


def test_no_method_option_shares_a_link_parameter_with_the_data():
    data = {option.key for table in SOURCE_OPTIONS.values() for option in table}
    taken = data | {"data", "points", "v", "step", "lesson", "present", "private", "embed", "zoom"}
    assert taken.isdisjoint(option.key for table in TABLES.values() for option in table)


def test_each_page_has_its_own_data_until_the_user_touches_some():
    tab = Tab("perceptron")
    assert tab.go("mixture")["used"] == 272
    tab.send(CLICK)
    assert tab.go("perceptron")["used"] == 273


def test_a_link_with_a_bad_step_is_refused_as_a_whole():
    reply = Tab("logistic", data="iris", step="x").reply
    assert "could not be opened" in reply["notice"] and reply["address"] == ""


def test_a_links_step_belongs_to_its_page_alone():
    tab = Tab("perceptron", step=3)
    assert tab.reply["step"] == 3
    assert tab.go("margin")["step"] is None


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"data": "blobs", "n": 10**9}, "200"),
        ({"data": "nothing"}, "no data called"),
        ({"steps": 10**12}, "Step budget"),
        ({"v": 2}, "newer"),
        ({"lesson": "none"}, "no lesson"),
        ({"data": "tab"}, "Open the file again"),
    ],
)
def test_a_bad_link_names_its_cause_and_the_page_works(query, cause):
    tab = Tab("perceptron", **query)
    assert cause in tab.reply["notice"]
    assert (tab.send(CLICK)["used"], tab.reply["notice"]) == (41, "")


@pytest.mark.parametrize(("label", "values"), [("Points", [60, 100, 200]), ("Learning rate ρ", [0.5, 0.2])])
def test_a_dial_refits_at_each_position_and_is_one_step_to_undo(label, values):
    tab = Tab("perceptron")
    before = tab.control(label)["value"]
    fits = {tab.set(label, value, gesture=7)["fit"] for value in values}
    assert (len(fits), tab.control(label)["value"]) == (len(values), values[-1])
    assert not tab.send(UNDO)["canUndo"]
    assert tab.control(label)["value"] == before


def test_a_dial_that_an_edit_has_removed_cannot_take_the_edit_back():
    tab = Tab("perceptron")
    assert tab.send(CLICK, {"type": "control", "key": "n", "value": 100})["used"] == 41
    assert tab.control("Points") is None


def test_new_sample_draws_other_points():
    tab = Tab("logistic")
    before = tab.reply["points"]
    assert tab.send({"type": "sample"})["points"] != before
    assert "seed=2" in tab.reply["address"]


@pytest.mark.parametrize(("typed", "start"), [("1,5; 2,5; 0", (1.5, 2.5, 0)), ("0, 1/2, −1", (0, 0.5, -1))])
def test_a_start_is_typed_as_people_write_numbers(typed, start):
    tab = Tab("perceptron")
    tab.set("Start", typed)
    assert tab.visitor.scenes.values("perceptron")["start"] == start


def test_a_typed_start_that_is_no_list_of_numbers_is_refused_by_its_label():
    tab = Tab("perceptron")
    assert tab.set("Start", "1, *two*")["notice"] == "Start: “*two*” is not a number."
    assert tab.visitor.scenes.values("perceptron")["start"] == ()


def test_undo_and_redo_lead_to_the_page_whose_dial_they_turn():
    tab = Tab("perceptron")
    tab.set("Learning rate ρ", 0.5)
    tab.go("margin")
    assert (tab.send(UNDO)["location"], tab.control("Learning rate ρ")["value"]) == ("perceptron", 1)
    tab.go("mixture")
    assert (tab.send(REDO)["location"], tab.control("Learning rate ρ")["value"]) == ("perceptron", 0.5)


def test_undoing_a_change_of_the_points_stays_on_the_page():
    tab = Tab("perceptron")
    tab.set("Start", "0, 1, 1")
    tab.set("Data", "blobs")
    tab.go("margin")
    assert tab.send(UNDO)["location"] == "margin"


def test_two_quick_turns_go_two_methods_on():
    turn = {"type": "turn", "page": "perceptron"}
    assert Tab("perceptron").send(turn, turn)["location"] == "mixture"
