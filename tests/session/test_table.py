from dataclasses import replace

import pytest

from tests.session.tab import Tab
from ui.scene.points import MOST_CLASSES
from ui.scene.sources import load
from ui.scene.typed import code_of, listed, with_classes
from ui.session.table import MOST_ROWS


def table_of(tab):
    return tab.send({"type": "table"})["table"]


def use(tab, rows):
    tab.send({"type": "retype", "rows": [list(row) for row in rows], "draft": "first"})
    return listed(tab.points)


def test_the_whole_table_is_one_undo():
    tab = Tab(data="empty")
    rows = [("1,5", "2", "-1"), ("", "", ""), ("-3", "1/2", "C"), ("0", "0", "+")]
    assert use(tab, rows) == [(1.5, 2, 1), (-3, 0.5, 2), (0, 0, 0)] and tab.reply["typed"] == "first"
    assert not tab.send({"type": "undo"})["canUndo"]
    assert table_of(tab)["rows"] == []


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
    tab, rows = Tab(data="empty"), [(str(i), "1", f"k{i}") for i in range(MOST_CLASSES + 1)]
    assert use(tab, rows) == [] and tab.reply["typed"] == ""
    (complaint,) = tab.reply["complaints"]
    assert "Row 13" in complaint and "limit of 12" in complaint
    assert len(use(tab, rows[:-1])) == MOST_CLASSES


def test_a_missing_class_is_not_guessed_but_em_needs_none():
    tab = Tab(data="empty")
    assert use(tab, [("1", "2", table_of(tab)["blank"][-1])]) == []
    assert "no class yet" in tab.reply["complaints"][0]
    tab.go("mixture")
    assert use(tab, [("1", "2", table_of(tab)["blank"][-1])]) == [(1, 2, 0)]


def test_a_spoilt_cell_costs_no_point_and_a_mended_row_keeps_its_place():
    tab = Tab(data="gap", n=4)
    before, rows = listed(tab.points), table_of(tab)["rows"]
    rows[0][0], rows[1][:2] = "oops", ["", ""]
    assert use(tab, rows) == before and "Row 1" in tab.reply["complaints"][0]
    rows[0][0] = "0.5"
    assert use(tab, rows) == [(0.5, *before[0][1:]), *before[2:]] and not tab.reply["complaints"]


def test_an_untouched_table_changes_nothing():
    tab = Tab(data="blobs", n=MOST_ROWS)
    use(tab, table_of(tab)["rows"])
    assert not tab.reply["canUndo"] and not tab.points.edited


def test_rows_past_the_limit_are_refused():
    tab = Tab(data="blobs", n=MOST_ROWS)
    assert len(use(tab, [*table_of(tab)["rows"], ("1", "2", "A")])) == MOST_ROWS
    assert "the limit is" in tab.reply["complaints"][0]


def test_too_many_points_are_not_sent_as_a_table():
    table = table_of(Tab(data="blobs", n=MOST_ROWS + 1))
    assert table["rows"] is None and "up to 1,000 points" in table["hints"][0]
