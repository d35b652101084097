import weakref

import pytest

from tests.app.harness import open_dialog, open_page, reply_of, run, scenes_of, send, widget
from tests.scene.scenes import at_step, option, options_of, points_at
from ui.files.lessons import lessons
from ui.scene.scene import Scene
from ui.scene.scene_file import write_scene
from ui.scene.typed import listed
from ui.shell import own_data, table_form

CLEAN = b"id,height,weight,kind\n1,1.5,60,a\n2,1.6,70,b\n3,1.7,65,a\n4,1.8,90,b\n"


def press(app, label):
    widget(app.button, label).click()
    return run(app)


def given_file(content, name="data.csv", page="logistic", **query):
    app = open_dialog(open_page(page, **query))
    app.file_uploader[0].set_value((name, content, "text/plain"))
    return run(app)


def pick(app, widgets, label, value):
    widget(widgets, label).set_value(value)
    return run(app)


def load(app):
    return scenes_of(press(app, "Load the points")).scene.points


def words(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


def test_a_file_loads_privately_and_can_be_undone():
    app = given_file(CLEAN)
    assert scenes_of(app).scene.points is None
    points = load(app)
    assert listed(points) == [(1.5, 60, 0), (1.6, 70, 1), (1.7, 65, 0), (1.8, 90, 1)]
    assert (points.columns, points.classes, points.source.slug) == (("height", "weight"), ("a", "b"), "own")
    assert reply_of(app)["address"] == "data=tab"
    send(app, {"type": "undo"})
    assert scenes_of(app).scene.points is None


def test_a_large_file_is_read_once_and_freed(monkeypatch):
    monkeypatch.setattr(table_form, "MOST_KEPT_BYTES", len(CLEAN) - 1)
    tables, read_table = [], table_form.read_table

    def watched(*arguments, **keywords):
        tables.append(weakref.ref(table := read_table(*arguments, **keywords)))
        return table

    monkeypatch.setattr(table_form, "read_table", watched)
    app = run(run(given_file(CLEAN)))
    points = load(pick(app, app.selectbox, "Across (x)", 0))
    assert (points.columns, len(tables)) == (("id", "weight"), 1)
    assert own_data.STATE not in app.session_state
    assert len(open_dialog(app).file_uploader) == 1
    del app
    assert tables[0]() is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"just,words\nand,more\n", "No rows with numbers"),
        ("a.xls", b"\xd0\xcf\x11\xe0 old", "damaged workbook"),
        ("a.json", b'{"format": "separatrix-scene", "points": [\n[1, 2, 0],\n[3, 4, 1],\n', "cut off"),
    ],
)
def test_a_refused_file_leaves_the_points_alone(name, content, cause):
    app = given_file(content, name, data="gap")
    assert cause in words(app.error) and len(app.file_uploader) == 1
    assert (scenes_of(app).scene.points.source.slug, scenes_of(app).history.past) == ("gap", [])


def test_the_dialog_reopens_on_the_last_table_with_its_choices():
    app = given_file(CLEAN)
    load(pick(app, app.selectbox, "Across (x)", 0))
    open_dialog(run(app))
    assert widget(app.selectbox, "Across (x)").value == 0
    assert load(pick(app, app.selectbox, "Up (y)", 1)).columns == ("id", "height")
    assert len(press(open_dialog(app), "Choose other data").file_uploader) == 1


def test_the_caption_follows_the_points_and_the_name_enters_no_link():
    app = given_file(CLEAN, "*secret*.csv")
    load(app)
    assert reply_of(app)["sidebar"]["caption"] == "*secret*.csv: 4 points."
    assert "secret" not in str([reply_of(app)[part] for part in ("address", "link", "base", "backup")])
    send(app, {"type": "add", "label": 1, "spots": [[1, 70]]})
    assert "*secret*.csv, with your edits." in reply_of(app)["sidebar"]["caption"]
    send(app, {"type": "undo"}, {"type": "undo"})
    assert "secret" not in reply_of(app)["sidebar"]["caption"]


def test_one_pasted_column_leads_to_em():
    app = open_dialog(open_page("margin"))
    app.text_area[0].set_value("wait\n1,5\n2,5\n7,25\n8")
    points = load(press(app, "Read the cells"))
    assert (points.x[:, 0].tolist(), reply_of(app)["page"]) == ([1.5, 2.5, 7.25, 8], "mixture")


def test_a_scene_file_opens_on_its_page_and_step():
    points = points_at([(1, 1, 0), (2, 2, 1), (0, 3, 0)])
    scene = Scene(points).with_options("perceptron", {option("perceptron", "rate"): 0.5})
    app = press(
        given_file(at_step(write_scene(scene, "perceptron", points), 2), "hall.json"), "Open the scene"
    )
    assert (reply_of(app)["page"], reply_of(app)["step"]) == ("perceptron", 2)
    assert options_of(scenes_of(app).scene) == {"perceptron.rate": 0.5}


def test_data_loaded_during_a_lesson_is_the_visitors_own():
    lesson = next(iter(lessons().values()))
    app = given_file(CLEAN, page=lesson.page, lesson=lesson.slug)
    assert len(load(app)) == 4 and scenes_of(app).lesson is None
