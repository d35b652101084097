"""The preview of a table: what it says, and that each guess can be overruled."""

import io

import openpyxl
import pytest

from tests.app.harness import reply_of, run, widget
from tests.app.test_own_data import given_file, load, pick, words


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
    assert load(pick(app, app.selectbox, "Decimal mark", mark)).x[0, 0] == value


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
    assert "data.csv: 4 points, 3 rows left out." in reply_of(app)["sidebar"]["caption"]


@pytest.mark.parametrize(("text", "columns"), [(b"1.5 2 a\n3 4 b", ("x₁", "x₂")), (b"1.5\n3\n4", ("x₁",))])
def test_points_without_a_header_get_the_usual_axes(text, columns):
    assert load(given_file(text)).columns == columns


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
    assert "but no rows" in words(pick(app, app.selectbox, "Sheet", "Sheet").error)
    pick(app, app.selectbox, "Sheet", "two")
    points = load(pick(app, app.selectbox, "Header row", 1))
    assert (points.columns, points.x.tolist()) == (("7", "8"), [[3, 4], [5, 6]])


def test_each_guess_is_shown_and_folded_away():
    app = given_file("Titel\nGröße;Masse;Art\n1,5;2;a\n2,5;3;b\n".encode("cp1252"))
    labels = ("Encoding", "Separator", "Decimal mark", "Header row")
    assert [widget(app.selectbox, label).value for label in labels] == ["cp1252", ";", ",", 2]
    [folded] = [each for each in app.expander if each.label.startswith("Format")]
    assert folded.label == "Format: Windows-1252, semicolon as separator, decimal comma, names in line 2"
    assert not folded.proto.expanded


@pytest.mark.parametrize("name", ["Łódź", "šťáva"], ids=["misread", "unreadable"])
def test_another_encoding_can_be_chosen(name):
    app = given_file(f"u;v;class\n1;2;{name}\n3;4;b\n".encode("cp1250"))
    assert load(pick(app, app.selectbox, "Encoding", "cp1250")).classes == (name, "b")


@pytest.mark.parametrize(("separator", "x"), [(",", [[1, 5], [2, 25]]), ("", [[1.5, 0], [2.25, 0]])])
def test_one_column_or_two_waits_for_an_answer(separator, x):
    app = given_file(b"1,5\n2,25\n")
    assert "one number or two" in words(app.warning) and widget(app.button, "Load the points").disabled
    assert load(pick(app, app.selectbox, "Separator", separator)).x.tolist() == x


def test_a_wrong_choice_can_be_taken_back():
    app = given_file(b"u,v,class\n1.234,2,a\n2.345,3,b\n")
    assert "No rows with numbers" in words(pick(app, app.selectbox, "Separator", ";").error)
    pick(app, app.selectbox, "Separator", ",")
    assert load(pick(app, app.selectbox, "Decimal mark", ",")).x[:, 0].tolist() == [1234, 2345]
