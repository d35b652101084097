"""Pointer edits, typed edits and their history."""

import numpy as np
import pytest

from tests.scene.scenes import option, options_of, points_at
from ui.scene import edits
from ui.scene.history import MOST_ROWS, MOST_SCENES, History
from ui.scene.points import BLANK_FRAME, MOST_POINTS, SceneError
from ui.scene.scene import Scene
from ui.scene.typed import listed, point_from, retype, rows_of

THREE = points_at([(0, 0, 0), (1, 5, 1), (2, 7, 1)], private=True)
LINE = points_at([(1, 0, 0)], columns=("t",))
EMPTY = points_at([])
at = np.array


def test_adding_keeps_the_frame_and_the_privacy():
    added = edits.add(THREE, at([[9.0, 9.0]]), 4, None)
    assert listed(added) == [*listed(THREE), (9, 9, 4)]
    assert (added.frame, added.private, added.edited) == (THREE.frame, True, True)
    assert added.whole_picture[1] > 9 and added.whole_picture[3] > 9


def test_on_a_line_the_hidden_column_takes_its_median():
    assert listed(edits.add(THREE, at([[4.0, 0.3]]), 0, 0))[-1] == (4, 5, 0)
    assert listed(edits.add(THREE, at([[4.0, 0.3]]), 0, 1))[-1] == (1, 4, 0)


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_data_with_one_column_stays_on_its_line(axis):
    assert listed(edits.add(LINE, at([[4.0, 0.3]]), 0, axis)) == [(1, 0, 0), (4, 0, 0)]
    assert listed(edits.move(LINE, 0, 0, at([1.0, 0.0]), at([2.0, 3.0]), axis)) == [(2, 0, 0)]


def test_a_move_goes_by_position_and_class_and_then_by_row():
    stacked = points_at([(1, 1, 0), (1, 1, 0), (1, 1, 1)])
    for row, moved in [(0, 0), (1, 1), (2, 1), (-1, 1)]:
        after = edits.move(stacked, row, 0, at([1.0, 1.0]), at([3.0, 4.0]), None)
        assert np.flatnonzero((after.x == (3, 4)).all(axis=1)).tolist() == [moved]
    assert edits.move(stacked, 0, 0, at([2.0, 1.0]), at([3.0, 4.0]), None) is stacked


def test_the_eraser_is_an_ellipse():
    ring = points_at([(1.9, 0, 0), (0, 1.1, 0), (1.5, 0.75, 0), (1e50, 0, 0)])
    assert listed(edits.erase(ring, at([0.0, 0.0]), at([2.0, 1.0]), None)) == listed(ring)[1:]
    assert edits.erase(ring, at([0.0, 0.0]), at([1e-300, 1e-300]), None) is ring
    assert listed(edits.erase(THREE, at([5.0, 99.0]), at([0.5, 0.5]), 1)) == [(0, 0, 0), (2, 7, 1)]


def test_a_full_scene_takes_no_more():
    with pytest.raises(SceneError, match="at most 200,000 points"):
        edits.add(points_at(np.zeros((MOST_POINTS, 3))), at([[0.0, 0.0]]), 0, None)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,5", 1.5),
        (" −2 ", -2),
        ("1/4", 0.25),
        (".5", 0.5),
        ("1E-9", 1e-9),
        ("1.234", 1.234),
        ("0,125", 0.125),
    ],
)
def test_typed_numbers(cell, value):
    assert point_from((cell, "0", "B"), THREE) == (value, 0, 1)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (("1", "", "A"), "no x₂ yet"),
        (("1", "2", ""), "no class yet"),
        (("1,234", "2", "A"), "type 1.234 or 1234"),
        (("1e999", "2", "A"), "beyond the limit"),
        *[((cell, "2", "A"), "is not a number") for cell in ("nan", "1/0", "1 2", "1_0", "1,2,3", "9" * 99)],
    ],
)
def test_a_row_says_what_it_lacks(row, reason):
    with pytest.raises(SceneError, match=reason):
        point_from(row, THREE)


def test_rows_show_the_points_exactly():
    points = points_at([(np.pi, -1e-300, 11), (1e50, 1234.0, 0)])
    assert [point_from(row, points) for row in rows_of(points)] == listed(points)


@pytest.mark.parametrize(
    "typed",
    [
        [(0, 0, 0), (1, 1, 1)],
        [(0.001, 0.002, 0), (0.003, 0.001, 1)],
        [(170, 60, 0), (190, 95, 1)],
        [(0.001, -4, 0), (0.004, 4, 1)],
        [(-1e50, 1e50, 0), (1e50, -1e50, 1)],
    ],
)
def test_typed_points_come_into_view(typed):
    points = retype(EMPTY, typed)
    low, high = np.reshape(points.frame, (2, 2)).T
    assert ((low < points.x) & (points.x < high)).all()
    assert (np.ptp(points.x, axis=0) > (high - low) / 3).all()


@pytest.mark.parametrize("typed", [[], [(1, 2, 0)], [(-3, 1, 0), (3, 1, 1)], [(-3, 1, 0), (3, 1.5, 1)]])
def test_a_frame_that_serves_holds_still(typed):
    assert retype(EMPTY, typed).frame == BLANK_FRAME


def test_a_small_exercise_keeps_the_origin_in_sight():
    left, _, bottom, _ = retype(EMPTY, [(3, 3, 0), (4, 3, 0), (1, 1, 1)]).frame
    assert left < 0 and bottom < 0


def test_a_gesture_is_undone_as_one_and_a_new_edit_ends_redo():
    history = History(Scene())
    for points, gesture in [(THREE, 1), (LINE, 1), (EMPTY, 2)]:
        history.commit(Scene(points), gesture)
    seen = []
    for travel in (history.undo, history.undo, history.undo, history.redo):
        travel()
        seen.append(history.scene.points)
    assert seen == [LINE, None, None, LINE]
    history.commit(Scene(THREE), 2)
    history.redo()
    assert history.scene.points is THREE
    history.undo()
    assert history.scene.points is LINE


def test_undo_leaves_the_open_panel_alone():
    history = History(Scene())
    changes = {option("margin", "soft"): True, option("margin", "hide"): True}
    history.commit(Scene().with_options("margin", changes))
    history.undo()
    assert options_of(history.scene) == {"margin.hide": True}


def test_history_is_bounded_in_scenes_and_in_rows():
    history, large = History(Scene()), points_at(np.zeros((MOST_POINTS, 3)))
    for _ in range(MOST_SCENES + 5):
        history.commit(Scene(large))
    assert len(history.past) == MOST_SCENES  # shared points count once
    for _ in range(6):
        history.commit(Scene(points_at(np.zeros((MOST_POINTS, 3)))))
    assert len(history.past) == MOST_ROWS // MOST_POINTS
