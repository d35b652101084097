from dataclasses import replace

import pytest

from tests.app.harness import open_page, run, send, visitor_of, widget
from ui.scene.points import MOST_CLASSES
from ui.scene.sources import load
from ui.scene.typed import code_of, listed, with_classes
from ui.shell.points_table import MOST_ROWS, STATE

CLICK = {"type": "add", "label": 1, "spots": [[4, 4]]}


def with_table(app):
    app.session_state["points"] = True
    return app


def opened(page="perceptron", **query):
    return run(with_table(open_page(page, **query)))


def press(app, label):
    widget(app.button, label).click()
    return run(with_table(app))


def typed(app, *rows, first=1):
    for number, row in enumerate(rows, first):
        for title, cell in zip(("x₁", "x₂", "Class"), row, strict=False):
            widget(app.text_input, f"{title}, row {number}").set_value(cell)
    return app


def use(app):
    return listed(visitor_of(press(app, "Use these points")).scene.points)


def rows_shown(app):
    cells = [box.value for box in app.text_input if ", row " in box.label]
    return [row for row in zip(cells[::3], cells[1::3], cells[2::3], strict=True) if any(row)]


def test_the_whole_table_is_one_undo():
    app = typed(opened(data="empty"), ("1,5", "2", "-1"), ("-3", "1/2", "C"), ("0", "0", "+"))
    assert use(app) == [(1.5, 2, 1), (-3, 0.5, 2), (0, 0, 0)]
    assert len(visitor_of(app).history.past) == 1
    send(with_table(app), {"type": "undo"})
    assert rows_shown(app) == []


@pytest.mark.parametrize(
    ("own", "cells", "codes", "names"),
    [
        ([], ["-1", "−1", "-", "+1", "1", " + "], [1, 1, 1, 0, 0, 0], ("A", "B")),
        ([], ["cat", "dog ", "cat"], [0, 1, 0], ("cat", "dog")),
        ([], ["cat", "A", "C"], [1, 0, 2], ("A", "cat", "C")),
        ([], ["2", "3", "1"], [1, 2, 0], ("1", "2", "3")),
        (["-1", "1"], ["-1", "−1", "1", "+1"], [0, 0, 1, 1], ("-1", "1")),
        (["u", "v"], ["-1", "u", "w"], [1, 0, 2], ("u", "v", "w")),
    ],
)
def test_typed_classes(own, cells, codes, names):
    points = with_classes(replace(load("empty"), classes=tuple(own)), cells)
    assert [code_of(cell, points) for cell in cells] == codes
    assert points.names[: len(names)] == names


def test_a_thirteenth_class_is_refused():
    app = press(press(opened(data="empty"), "More rows"), "More rows")
    assert use(typed(app, *((str(i), "1", f"k{i}") for i in range(MOST_CLASSES + 1)))) == []
    assert "Row 13" in app.warning[0].value and "limit of 12" in app.warning[0].value
    assert len(use(typed(app, ("", ""), first=13))) == MOST_CLASSES


def test_a_missing_class_is_not_guessed_but_em_needs_none():
    app = typed(opened(data="empty"), ("1", "2"))
    assert use(app) == [] and "no class yet" in app.warning[0].value
    assert use(typed(opened("mixture", data="empty"), ("1", "2"))) == [(1, 2, 0)]


def test_a_spoilt_cell_costs_no_point():
    app = opened(data="gap", n=4)
    before = listed(visitor_of(app).scene.points)
    assert use(typed(app, ("oops",), ("", ""))) == before and "Row 1" in app.warning[0].value
    assert use(typed(app, ("0.5",))) == [(0.5, *before[0][1:]), *before[2:]] and not app.warning


def test_typing_outlives_an_edit_on_the_stage_and_a_closed_fold():
    app = typed(opened(data="empty"), ("1", "2", "A"), ("7",))
    send(with_table(app), CLICK)
    assert rows_shown(app) == [("4", "4", "B"), ("1", "2", "A"), ("7", "", "")]
    typed(app, ("7", "8", "1"), first=3).session_state["points"] = False
    assert rows_shown(run(app)) == []
    assert use(run(with_table(app))) == [(4, 4, 1), (1, 2, 0), (7, 8, 0)]


def test_only_the_empty_plane_offers_typing():
    app = press(open_page("perceptron", data="empty"), "Type the points")
    assert use(typed(app, ("1", "2", "1"))) == [(1, 2, 0)]
    assert "Type the points" not in [button.label for button in app.button]


def test_rows_past_the_limit_are_refused():
    app = opened(data="blobs", n=MOST_ROWS)
    app.session_state[STATE].start.append(("1", "2", "A"))
    assert len(use(app)) == MOST_ROWS and "the limit is" in app.warning[0].value


def test_too_many_points_leave_a_way_to_start_afresh():
    app = opened(data="blobs", n=MOST_ROWS + 1)
    assert not app.dataframe
    assert use(typed(press(app, "Start from an empty table"), ("1", "2", "B"))) == [(1, 2, 1)]


def test_a_row_that_is_not_applied_yet_outlasts_a_new_sample():
    app = press(typed(opened(data="blobs", n=4), ("1", "2", "A"), first=5), "New sample")
    assert use(app) == [*listed(load("blobs", n=4, seed=2)), (1, 2, 0)]
