"""Kept lines and the zoom: through pages, links, files and undo."""

import numpy as np
import pytest

from tests.session.tab import Tab
from ui.scene.kept import MOST_KEPT, KeptLine
from ui.scene.scene_file import read_scene
from ui.views.catalogue import TABLES

KEEP, UNDO = {"type": "keep"}, {"type": "undo"}
# Links with these parameters must open in every later release.
SHAPE = "AAAAAAAA8L8AAAAAAAAAQAAAAAAAAAhAAAAAAAAAFEAAAAAAAACAPwAAgD8AAAAA"
SAVED = f"data=blobs&zoom=-1,2.5,0,1e3&kept1={SHAPE}.1%3A+a.b"


def kept_on(reply):
    still = reply["plane"]["still"]
    return {trace["style"]["name"]: trace["xy"] for trace in still if trace["style"]["name"][:1].isdigit()}


def boundary_on(reply, frame=-1):
    names = [style["name"] for style in reply["plane"]["moving"]]
    return reply["frames"][frame]["plane"][names.index("Boundary")]


def test_a_saved_link_opens_its_line_and_zoom():
    reply = Tab("logistic", SAVED).reply
    assert (kept_on(reply), reply["zoom"]) == ({"1: a.b": [[-1, 3], [5, 2]]}, [-1, 2.5, 0, 1000])


def test_several_lines_are_labelled_and_survive_pages_links_files_and_a_restart():
    tab = Tab("discriminant", data="unequal")
    first = boundary_on(tab.reply)
    tab.send(
        KEEP, {"type": "options", "options": {"model": "qda"}}, KEEP, {"type": "zoom", "box": [0, 1, 2, 4]}
    )
    third = boundary_on(tab.send({"type": "go", "location": "logistic"}, {"type": "film"}), 2)
    kept = kept_on(tab.send(KEEP | {"step": 2}))
    assert list(kept) == ["1: LDA", "2: QDA", "3: Logistic, step 2"]
    assert np.allclose(kept["3: Logistic, step 2"], third)
    assert np.allclose(
        np.reshape(kept["1: LDA"], (2, -1))[:, 0], np.reshape(first, (2, -1))[:, 0].astype(float)
    )
    for reply in (Tab("logistic", tab.reply["link"]).reply, tab.move_to_another_server()):
        assert (kept_on(reply), reply["zoom"]) == (kept, [0, 1, 2, 4])
    saved, scene = read_scene(tab.export("scene"), TABLES).scene, tab.visitor.scenes.scene
    assert (saved.kept, saved.zoom) == (scene.kept, scene.zoom)
    assert b"2: QDA" in tab.export("animation")
    assert list(kept_on(tab.send({"type": "drop"}))) == ["1: LDA", "2: QDA"]


def test_a_kept_line_takes_its_points_along_to_a_page_with_other_default_data():
    tab = Tab("perceptron")
    tab.send(KEEP)
    assert tab.go("logistic")["used"] == 40 and list(kept_on(tab.reply)) == ["1: Perceptron"]


def test_undo_leaves_kept_lines_alone_and_other_data_has_none():
    tab = Tab("logistic", data="blobs")
    tab.send({"type": "sample"}, KEEP, UNDO)
    assert tab.reply["keptCount"] == 1 and "seed=1" in tab.reply["address"]
    assert tab.set("Data", "iris")["keptCount"] == 0
    assert tab.send(UNDO)["keptCount"] == 1


def test_curved_boundaries_of_three_classes_fit_in_a_link():
    tab = Tab("discriminant", data="iris", model="qda")
    assert "kept1=" in tab.send(KEEP)["link"]


def test_compare_keeps_each_methods_line_under_its_name():
    assert list(kept_on(Tab("compare", data="unequal", methods="lda,qda").send(KEEP))) == ["1: LDA", "2: QDA"]


def test_a_line_is_kept_once_and_only_so_many():
    tab = Tab("logistic")
    assert tab.send(KEEP, KEEP)["keptCount"] == 1
    reply = tab.send(*[{"type": "sample"}, KEEP] * MOST_KEPT)
    assert reply["keptCount"] == MOST_KEPT and "Drop one first" in reply["notice"]


@pytest.mark.parametrize(("page", "query"), [("mixture", ""), ("margin", "hide=1"), ("margin", "data=empty")])
def test_what_is_not_on_screen_cannot_be_kept(page, query):
    reply = Tab(page, query).send(KEEP)
    assert (reply["keptCount"], reply["notice"]) == (0, "There is no line on screen to keep.")


def test_the_users_own_line_is_kept_while_it_is_on_screen():
    assert list(kept_on(Tab("logistic", panel="own", hide=1).send(KEEP))) == ["1: Your line"]


@pytest.mark.parametrize(
    "query",
    [
        "kept1=AAAA.x",
        "kept1=.x",
        "kept1=é.x",
        f"kept1={KeptLine.along('', np.eye(2)).text}",
        f"kept1={KeptLine.along('far', 1e300 * np.eye(2)).text}",
        "zoom=1,0,0,1",
        "zoom=1,2",
    ],
)
def test_a_damaged_line_or_zoom_is_refused_with_a_message(query):
    assert "This link could not be opened" in Tab("logistic", query).reply["notice"]
