import numpy as np
import pytest

from engine.plane import geometry
from engine.plane.geometry import Box, join, simplified
from tests.engine.paths import inside

BOX = Box(-4, 6, -1, 3)
POINTS = np.random.RandomState(0).uniform((-4, -1), (6, 3), (400, 2))
VISIBLE = [(1, 2, -3), (-1, 1, 0), (1, -1, 0), (-2, 0, 1), (2, 0, -1), (1e-200, 1e-200, 1e-200)]
UNSEEN = [(100, 1, 1), (-1e30, 1, 1), (-3.1, 0, 1), (1, 0, 0), (0, 0, 0), (-1, 0, 0)]


def value(coef, points):
    return coef[0] + points @ np.array(coef[1:], dtype=float)


@pytest.mark.parametrize("coef", VISIBLE + UNSEEN)
def test_half_planes_and_strips_cover_what_they_should(coef):
    f = value(coef, POINTS)
    assert np.array_equal(inside(geometry.half_plane(coef, BOX), POINTS), f > 0)
    assert np.array_equal(inside(geometry.strip(coef, -0.5, 2, BOX), POINTS), (f >= -0.5) & (f <= 2))


@pytest.mark.parametrize("coef", VISIBLE)
def test_a_half_plane_starts_with_its_line(coef):
    line, quad = geometry.line_path(coef, BOX), geometry.half_plane(coef, BOX)
    assert quad.shape == (2, 5) and np.array_equal(quad[:, :2], line)
    assert geometry.line_through(line.T) == pytest.approx(coef / np.hypot(*coef[1:]))


def test_a_far_line_waits_just_outside_the_box():
    assert geometry.line_path((-1e30, 1, 0), BOX)[0].tolist() == [11, 11]
    assert geometry.line_path((1, 0, 0), BOX).shape == (2, 0)


def test_the_visible_segment_ends_on_the_box():
    assert geometry.segment_in((0, -1, 1), BOX) == pytest.approx(np.array([[-1, -1], [3, 3]]))
    assert geometry.segment_in((-2, 1, 0), BOX) == pytest.approx(np.array([[2, 3], [2, -1]]))
    assert all(geometry.segment_in(coef, BOX) is None for coef in UNSEEN)


@pytest.mark.parametrize(
    "near", [None, [[0, 0], [2, 2]], [[2, 2], [0, 0]], [[1, 1], [1, 1]], [[90, 90], [0, 0]]]
)
@pytest.mark.parametrize("coef", VISIBLE)
def test_grips_are_in_view_and_give_the_line_back(coef, near):
    grips = geometry.grips(coef, BOX, near)
    assert BOX.contains(grips).all()
    assert geometry.line_through(grips) == pytest.approx(coef / np.hypot(*coef[1:]))


def test_grips_stay_where_they_were_dropped():
    dropped = np.array([[3.0, 2.0], [-1.0, 0.5]])
    assert geometry.grips(geometry.line_through(dropped), BOX, dropped) == pytest.approx(dropped)


def test_a_line_out_of_sight_has_no_grips_unless_it_was_dragged_there():
    assert geometry.grips((100, 1, 1), BOX) is None
    dropped = np.array([[-51.0, -49.0], [-49.0, -51.0]])
    assert geometry.grips((100, 1, 1), BOX, dropped) == pytest.approx(dropped)
    assert geometry.grips((200, 1, 1), BOX, dropped) is None
    assert BOX.contains(geometry.grips((0, 0, 0), BOX)).all()


def test_one_point_makes_no_line():
    with pytest.raises(ValueError, match="two different"):
        geometry.line_through([[1, 2], [1, 2]])


def test_vertical_is_judged_at_the_scale_of_the_box():
    assert geometry.slope_intercept((2, 4, -2)) == (1, 2)
    assert geometry.slope_intercept((1, 1, 1e-17)) is None
    assert geometry.slope_intercept((0, 1, -1e-12), Box(0, 1e-9, 0, 1e3)) == pytest.approx((0, 1e12))


def test_the_foot_is_the_nearest_point_on_the_line():
    assert geometry.foot((-4, 2, 2), [[0, 0], [3, 1]]) == pytest.approx(np.array([[1, 1], [2, 0]]))


@pytest.mark.parametrize("scale", [(1, 1), (1e-9, 1e6)])
def test_an_ellipse_is_at_one_mahalanobis_distance(scale):
    correlation = np.array([[3, 2], [2, 3]])
    path = geometry.ellipse(np.multiply([1, -2], scale), correlation * np.outer(scale, scale), 1.5)
    offsets = path.T / scale - [1, -2]
    assert (offsets @ np.linalg.inv(correlation) * offsets).sum(axis=1) == pytest.approx(np.full(49, 2.25))
    assert np.array_equal(path[:, 0], path[:, -1])


def test_an_ellipse_does_not_spin_when_its_axes_swap_or_flatten():
    wide, tall = (geometry.ellipse([0, 0], np.diag(d)) for d in ([1.01, 1], [1, 1.01]))
    assert np.abs(wide - tall).max() < 0.02
    assert np.ptp(geometry.ellipse([0, 0], np.ones((2, 2))), axis=1) == pytest.approx([4, 4])
    assert not geometry.ellipse([0, 0], np.zeros((2, 2))).any()


@pytest.mark.parametrize(("origin", "unit"), [(0, 1), ((1.7e9, 0), (60, 1e-9)), (0, (1e-50, 1e50))])
def test_the_hull_runs_anticlockwise_through_the_corners_in_any_units(origin, unit):
    x = np.array([[1, 1], [0, 0], [4, 0], [2, 0], [5, 3], [2, 2], [0, 3]]) * unit + origin
    hull = geometry.convex_hull(x).T.tolist()
    assert hull[0] == hull[-1]
    start = hull.index(x[1].tolist())
    assert hull[start:-1] + hull[:start] == x[[1, 2, 4, 6]].tolist()


@pytest.mark.parametrize(
    ("points", "hull"),
    [
        ([], []),
        ([[1, 2]] * 3, [[1, 2], [1, 2]]),
        ([[2, 2], [0, 0], [1, 1]], [[0, 0], [2, 2], [0, 0]]),
        ([[0, 1], [0, 2], [0, 0]], [[0, 0], [0, 2], [0, 0]]),
    ],
)
def test_flat_hulls(points, hull):
    assert geometry.convex_hull(np.reshape(points, (-1, 2))).T.tolist() == hull


def test_join_puts_gaps_only_between_pieces():
    joined = geometry.join([geometry.NOTHING, np.ones((2, 2)), geometry.NOTHING, np.ones((2, 1))])
    assert np.isnan(joined[0]).tolist() == [False, False, True, False]


def test_a_line_crosses_the_box_where_it_has_a_segment_in_it():
    coefs = [*np.random.RandomState(0).normal(size=(200, 3)) * [4, 1, 1], *UNSEEN]
    seen = [geometry.segment_in(coef, BOX) is not None for coef in coefs]
    assert [geometry.crosses(coef, BOX) for coef in coefs] == seen


def test_a_simplified_path_keeps_its_pieces_and_stays_within_the_tolerance():
    angles = np.linspace(0, 2 * np.pi, 2001)
    circle, straight = np.array([np.cos(angles), 1000 * np.sin(angles)]), np.array([angles, angles])
    path = simplified(join([circle, straight]), Box(-1, 1, -1000, 1000), 0.001)
    (gap,) = np.flatnonzero(np.isnan(path[0]))
    assert 40 < gap < 100 and np.array_equal(path[:, gap + 1 :], straight[:, [0, -1]])
    middles = (path[:, : gap - 1] + path[:, 1:gap]) / 2
    assert np.hypot(middles[0], middles[1] / 1000).min() >= 1 - 0.002
