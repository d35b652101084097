import io
import weakref

import openpyxl
import pytest

from tests.app.harness import open_page, reply_of, run, send, visitor_of, widget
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
    app = press(open_page(page, **query), "Your own data")
    app.file_uploader[0].set_value((name, content, "text/plain"))
    return run(app)


def pick(app, widgets, label, value):
    widget(widgets, label).set_value(value)
    return run(app)


def load(app):
    return visitor_of(press(app, "Load the points")).scene.points


def words(elements):
    return " ".join(each.value for each in elements).replace("\\", "").replace("\u2060", "")


def test_a_file_loads_privately_and_can_be_undone():
    app = given_file(CLEAN)
    assert visitor_of(app).scene.points is None
    points = load(app)
    assert listed(points) == [(1.5, 60, 0), (1.6, 70, 1), (1.7, 65, 0), (1.8, 90, 1)]
    assert (points.columns, points.classes, points.source.slug) == (("height", "weight"), ("a", "b"), "own")
    assert reply_of(app)["address"] == "data=tab"
    send(app, {"type": "undo"})
    assert visitor_of(app).scene.points is None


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
    assert len(press(app, "Your own data").file_uploader) == 1
    del app
    assert tables[0]() is None


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"just,words\nand,more\n", "No rows with numbers"),
        ("a.xls", b"\xd0\xcf\x11\xe0 old", "old .xls"),
        ("a.json", b'{"format": "separatrix-scene", "points": [\n[1, 2, 0],\n[3, 4, 1],\n', "cut off"),
    ],
)
def test_a_refused_file_leaves_the_points_alone(name, content, cause):
    app = given_file(content, name, data="gap")
    assert cause in words(app.error) and len(app.file_uploader) == 1
    assert (visitor_of(app).scene.points.source.slug, visitor_of(app).history.past) == ("gap", [])


def test_what_is_left_out_is_said():
    app = given_file(b"My title\nu,v,class\n1,2,a\n3,oops,b\n5,6,\n7,8,b\n")
    assert "Left out 1 line above the table" in words(app.caption)
    for part in ("2 rows of 4", "4:** “oops” in “v” is not a number", "5:** no class"):
        assert part in words(app.warning)
    assert len(load(app)) == 2


@pytest.mark.parametrize(("mark", "value"), [(".", 1234), (",", 1.234)])
def test_ambiguous_numbers_wait_for_an_answer(mark, value):
    app = given_file(b"u;v;class\n1,234;2;a\n5,678;3;b\n")
    assert "“1,234”" in words(app.warning) and widget(app.button, "Load the points").disabled
    assert load(pick(app, app.radio, "Decimal mark", mark)).x[0, 0] == value


def test_past_twelve_classes_the_user_picks():
    app = given_file(b"u,v,class\n" + b"".join(b"%d.5,1,k%d\n" % (i, min(i, 13)) for i in range(16)))
    assert app.multiselect[0].value == [13, *range(11)]
    app.multiselect[0].set_value([])
    assert widget(run(app).button, "Load the points").disabled
    app.multiselect[0].set_value([13, 4])
    assert "leaves out 12 rows" in words(run(app).markdown)
    assert load(app).classes == ("k4", "k13")


def test_twenty_bad_rows_are_listed_by_reason():
    app = given_file(b"u,v,class\n" + b"1,2,a\n" * 40 + b"1,2,\n" * 21)
    listed_lines = ", ".join(map(str, range(42, 62)))
    assert f"The first 20: **Lines\xa0{listed_lines}:** no class." in words(app.warning)


def test_doubtful_classes_are_pointed_out_and_can_be_left_out():
    names = ["Zürich", "Łódź", "lodz"] * 2 + ["zurich "]
    app = given_file("\n".join(["u,v,class", *(f"{i}.5,1,{name}" for i, name in enumerate(names))]).encode())
    for part in ("“Zürich” and “zurich” differ", "“Łódź” and “lodz” differ", "“zurich” has only one point"):
        assert part in words(app.warning)
    assert "**7 points**" in words(app.markdown)
    assert not pick(app, app.multiselect, "Classes to keep", [0, 1]).warning
    assert load(app).classes == ("Zürich", "Łódź")
    assert "data.csv: 4 points, 3 rows left out." in words(app.sidebar.caption)


@pytest.mark.parametrize(("text", "columns"), [(b"1.5 2 a\n3 4 b", ("x₁", "x₂")), (b"1.5\n3\n4", ("x₁",))])
def test_points_without_a_header_get_the_usual_axes(text, columns):
    assert load(given_file(text)).columns == columns


def test_the_dialog_reopens_on_the_last_table_with_its_choices():
    app = given_file(CLEAN)
    load(pick(app, app.selectbox, "Across (x)", 0))
    press(run(app), "Your own data")
    assert widget(app.selectbox, "Across (x)").value == 0
    assert load(pick(app, app.selectbox, "Up (y)", 1)).columns == ("id", "height")
    assert len(press(press(app, "Your own data"), "Choose other data").file_uploader) == 1


def test_the_caption_follows_the_points_and_the_name_enters_no_link():
    app = given_file(CLEAN, "*secret*.csv")
    load(app)
    assert app.sidebar.caption[0].value == r"\*secret\*\.csv\: 4 points\."
    assert "secret" not in str(reply_of(app))
    send(app, {"type": "add", "label": 1, "spots": [[1, 70]]})
    assert "*secret*.csv, with your edits." in words(app.sidebar.caption)
    send(app, {"type": "undo"}, {"type": "undo"})
    assert "secret" not in words(app.sidebar.caption)


def test_the_sheet_and_the_header_can_be_chosen():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Only a cover"])
    for title, rows in {"one": [["u", "v"], [1, 2]], "two": [[7, 8, "a"], [3, 4, "b"], [5, 6, "c"]]}.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    app = given_file(content.getvalue(), "book.xlsx")
    assert widget(app.selectbox, "Sheet").value == "one"
    assert "No rows with numbers" in words(pick(app, app.selectbox, "Sheet", "Sheet").error)
    pick(app, app.selectbox, "Sheet", "two")
    points = load(pick(app, app.checkbox, "The first row has the column names", True))
    assert (points.columns, points.x.tolist()) == (("7", "8"), [[3, 4], [5, 6]])


def test_one_pasted_column_leads_to_em():
    app = press(open_page("margin"), "Your own data")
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
    assert options_of(visitor_of(app).scene) == {"perceptron.rate": 0.5}


def test_data_loaded_during_a_lesson_is_the_visitors_own():
    lesson = next(iter(lessons().values()))
    app = given_file(CLEAN, page=lesson.page, lesson=lesson.slug)
    assert len(load(app)) == 4 and visitor_of(app).lesson is None


@pytest.mark.parametrize("rows", [20_000, 20_001])
def test_it_says_when_a_reload_will_need_the_file(rows):
    app = given_file(b"u,v\n" + b"1.5,2\n" * rows)
    assert ("need the file again" in words(app.caption)) == (rows > 20_000)
