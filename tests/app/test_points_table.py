"""AppTest cannot type in a table, so these hand the editor's report to its callback."""

from unittest.mock import patch

from tests.app.harness import open_page, run, send, visitor_of, widget
from ui.scene.typed import listed
from ui.shell import points_table
from ui.shell.points_table import MOST_ROWS, STATE

CLICK = {"type": "add", "label": 1, "spots": [[4, 4]]}


def with_table(app):
    app.session_state["points"] = True
    return app


def opened(**query):
    return run(with_table(open_page("perceptron", **query)))


def report(app, **changes):
    sheet = app.session_state[STATE]
    with patch.object(points_table.st, "session_state", {sheet.key: changes}):
        points_table._changed(visitor_of(app), "perceptron", sheet)
    return run(with_table(app))


def row(x, y, name="A"):
    return {"x": x, "y": y, "class": name}


def points_of(app):
    return listed(visitor_of(app).scene.points)


def rows_shown(app):
    return app.session_state[STATE].start


def test_each_typed_change_is_one_undo_and_keeps_the_editor():
    app = opened(data="empty")
    key = app.session_state[STATE].key
    report(app, added_rows=[{"class": "A"}])
    assert not app.warning
    report(app, added_rows=[row("1,5", None)])
    assert points_of(app) == [] and "Row 1 is not used" in app.warning[0].value
    report(app, added_rows=[row("1,5", "2")])
    report(app, added_rows=[row("1,5", "2"), row("-3", "1/2", "C")])
    assert points_of(app) == [(1.5, 2, 0), (-3, 0.5, 2)]
    assert (app.session_state[STATE].key, len(visitor_of(app).history.past)) == (key, 2)
    send(with_table(app), {"type": "undo"})
    assert rows_shown(app) == [("1.5", "2", "A")]


def test_rows_are_changed_and_deleted():
    app = opened(data="gap", n=4)
    first, _, _, last = points_of(app)
    report(app, edited_rows={3: {"x": "0.5", "class": "C"}}, deleted_rows=[1, 2])
    assert points_of(app) == [first, (0.5, last[1], 2)]


def test_a_half_typed_row_outlives_an_edit_on_the_stage():
    app = report(opened(data="empty"), added_rows=[row("1", "2"), row("7", None)])
    send(with_table(app), CLICK)
    assert rows_shown(app) == [("1", "2", "A"), ("4", "4", "B"), ("7", "", "A")]
    report(app, edited_rows={2: {"y": "8"}})
    assert points_of(app) == [(1, 2, 0), (4, 4, 1), (7, 8, 0)]


def test_undo_mends_a_spoilt_cell():
    app = opened(data="gap", n=4)
    before = rows_shown(app)
    assert len(points_of(report(app, edited_rows={0: {"x": "oops"}}))) == 3
    send(with_table(app), {"type": "undo"})
    assert rows_shown(app) == before and not app.warning


def test_rows_past_the_limit_are_named():
    app = report(opened(data="empty"), added_rows=[row(str(i), "1") for i in range(MOST_ROWS + 1)])
    assert len(points_of(app)) == MOST_ROWS and "Row 1001 is not used" in app.warning[0].value


def test_too_many_points_leave_a_way_to_start_afresh():
    app = opened(data="blobs", n=MOST_ROWS + 1)
    assert not app.dataframe
    widget(app.button, "Start from an empty table").click()
    assert points_of(run(with_table(app))) == [] and len(app.dataframe) == 1
