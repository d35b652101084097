"""Exported points load again unchanged."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.files.tables.test_round_trip import NAMES
from tests.scene.scenes import points_at
from ui.files.points_csv import write_points
from ui.files.tables import extract, read_table
from ui.scene.typed import listed

OURS = [
    "class",
    "class code",
    "class (2)",
    "predicted",
    "component",
    "P(a)",
    "responsibility 1",
    "predicted by LDA",
]
names = st.sampled_from([*NAMES, "A", "B", "0", "1"]) | st.sampled_from(OURS)


def loaded(content, keep=None):
    table = read_table(content)
    data = extract(table, table.suggested)
    assert data.skipped == 0 and not table.note
    return data.points(keep)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(names, min_size=1, max_size=2, unique=True),
    st.lists(names, max_size=12, unique=True),
    st.lists(
        st.tuples(st.floats(-1e50, 1e50), st.integers(0, 3), st.integers(0, 11)), min_size=1, max_size=9
    ),
    st.lists(st.sampled_from(OURS), unique=True),
)
def test_points_come_back(columns, classes, rows, extras):
    rows = np.array(rows) * [1, len(columns) - 1, 1]
    points = points_at(rows, columns=tuple(columns), classes=tuple(classes))
    words = [points.names[code] for code in points.y]
    again = loaded(write_points(points, {name: words if "ed" in name else rows[:, 0] for name in extras}))
    assert (listed(again), again.columns) == (listed(points), points.columns)
    assert [again.names[code] for code in again.y] == words
    assert len(set(again.names)) == 12 and again.private


def test_unlabelled_points_stay_unlabelled():
    points = points_at([(1, 0, 0), (2, 0, 0), (4, 0, 0)], columns=("t",))
    again = loaded(write_points(points, {"component": [1, 1, 2], "responsibility 1": [0.9, 0.8, 0.1]}))
    assert (listed(again), again.columns, again.classes) == (listed(points), ("t",), ())


@pytest.mark.parametrize(
    ("rows", "classes", "codes"),
    [
        (["b,1", "a,0", "a,0", "a,1"], ("a", "b"), [1, 0, 0, 0]),
        (["c,", "b,1", "a,0"], ("a", "b", "c"), [2, 1, 0]),
        (["c,1", "b,1", "b,1", "a,0"], ("a", "b", "c"), [2, 1, 1, 0]),
        (["b,99", "a,x"], ("b", "a"), [0, 1]),
    ],
)
def test_in_an_edited_export_the_name_decides_the_class(rows, classes, codes):
    points = loaded("u,v,class,class code\n" + "".join(f"{i}.5,2,{row}\n" for i, row in enumerate(rows)))
    assert (points.classes, points.y.tolist()) == (classes, codes)


def test_kept_classes_are_numbered_anew():
    points = loaded("u,v,class\n" + "".join(f"{i},1.5,k{i}\n" for i in range(14)), keep=[13, 2])
    assert (points.classes, listed(points)) == (("k2", "k13"), [(2, 1.5, 0), (13, 1.5, 1)])


def test_the_first_paint_needs_neither_arrow_nor_pandas():
    imports = "import sys, ui.files.points_csv, ui.shell.own_data"
    code = f"{imports}; print({{'pyarrow', 'pandas', 'chardet', 'clevercsv'}} & set(sys.modules))"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).strip()
        == b"set()"
    )


@pytest.mark.parametrize(
    "text",
    [
        "rate,n,dose\n69.7%,1.5,5%\n-3%,2.5,10%\n100%,4.5,5%\n8%,5.5,10%",
        "rate;n;dose\n69,7 %;1,5;5%\n−3\xa0%;2,5;10%\n100 %;4,5;5%\n8 %;5,5;10%",
    ],
)
def test_a_percentage_is_the_share_that_the_spreadsheet_held(text):
    points = loaded(text)
    assert (points.x[:, 0].tolist(), points.classes) == ([0.697, -0.03, 1, 0.08], ("5%", "10%"))


def test_percentages_above_plain_numbers_are_a_header():
    points = loaded("2.5 %,97.5 %\n1.5,2.5\n3.5,4.5")
    assert (points.columns, len(points)) == (("2.5 %", "97.5 %"), 2)
