"""What is drawn is what was computed: the fill under a spot has the colour of its predicted class."""

import numpy as np
import pytest

from engine.plane.geometry import Box
from tests.views.scenes import own_points, sent, view_of
from ui.scene.sources import load

SQUARE = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
BLOBS, ROW = load("blobs", n=40), load("row")
LINEAR = [
    ("least_squares", {}),
    ("discriminant", {}),
    ("logistic", {}),
    ("descent", {"intercept": True, "standardise": True}),
    ("perceptron", {"steps": 30}),
    ("margin", {"soft": True, "standardise": True}),
]
CURVED = [
    ("least_squares", {"quadratic": True}),
    ("discriminant", {"model": "qda"}),
    ("discriminant", {"quadratic": True}),
    ("logistic", {"quadratic": True, "steps": 6}),
    ("margin", {"soft": True, "quadratic": True, "standardise": True}),
]


def classes(*clouds):
    return own_points(np.vstack(clouds), np.repeat(range(len(clouds)), [len(cloud) for cloud in clouds]))


def twelve():
    random = np.random.RandomState(0)
    return classes(
        *(random.normal([3 * (k % 4), 3 * (k // 4)], [1, 0.5 + k / 12], (15, 2)) for k in range(12))
    )


SCENES = {
    "vertical": classes(SQUARE + np.array([3, 0]), SQUARE - np.array([3, 0])),
    "horizontal": classes(SQUARE + np.array([0, 3]), SQUARE - np.array([0, 3])),
    "timestamps": own_points(BLOBS.x * [600, 1] + [1.7e9, 0], BLOBS.y),
    "tiny": own_points(BLOBS.x * 1e-9, BLOBS.y),
    "twelve classes": twelve(),
}


def inside(spots, xy):
    """By the even-odd rule. A gap (NaN) crosses nothing."""
    (x0, y0), (x1, y1) = xy[:, :-1, None], xy[:, 1:, None]
    x, y = spots.T
    side = (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0)
    return (((y0 <= y) & (y < y1) & (side > 0)) | ((y1 <= y) & (y < y0) & (side < 0))).sum(axis=0) % 2 == 1


def painted(view):
    """Spots all over the screen, and whether the final frame fills each with each class's colour."""
    left, right, bottom, top = view.viewport or view.home
    spots = np.random.RandomState(1).uniform((left, bottom), (right, top), (400, 2))
    shown = sent(view, film=False)
    fills = np.zeros((len(spots), len(view.data.colours)), dtype=bool)
    for style, xy in zip(shown["plane"]["moving"], shown["frames"][0]["plane"], strict=True):
        if style.get("fillcolor") in view.data.colours:
            fills[:, view.data.colours.index(style["fillcolor"])] |= inside(spots, np.array(xy, dtype=float))
    return spots, fills


def assert_regions_match(view):
    spots, fills = painted(view)
    wanted = view.model.predict(view.data.features(spots))
    # Within a pixel of a boundary, either colour will do.
    pixel = np.ptp(spots, axis=0) / 600
    clear = np.all(
        [view.model.predict(view.data.features(spots + pixel * way)) == wanted for way in SQUARE], axis=0
    )
    assert clear.mean() > 0.9
    assert np.array_equal(fills[clear], np.eye(len(view.data.colours), dtype=bool)[wanted[clear]])
    return set(wanted)


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize(("page", "options"), LINEAR)
def test_straight_regions(scene, page, options):
    assert_regions_match(view_of(page, SCENES[scene], **options))


@pytest.mark.parametrize("scene", ["timestamps", "tiny", "twelve classes"])
@pytest.mark.parametrize(("page", "options"), CURVED)
def test_curved_regions(scene, page, options):
    assert len(assert_regions_match(view_of(page, SCENES[scene], **options))) > 1


@pytest.mark.parametrize(("page", "options"), [*LINEAR, ("margin", {}), ("margin", {"animation": "solver"})])
def test_a_boundary_out_of_view_leaves_one_colour(page, options):
    view = view_of(page, SCENES["vertical"], Box(500, 501, 0, 1), **options)
    assert assert_regions_match(view) == {0}


def test_an_empty_region_is_not_drawn():
    masked = classes(*(SQUARE + np.array([shift, 0]) for shift in (-9, 0, 9)), SQUARE + np.array([-9, 0]))
    assert len(assert_regions_match(view_of("least_squares", masked))) < 4
    assert assert_regions_match(view_of("discriminant", ROW, priors="1,1e-12,1")) == {0, 2}


@pytest.mark.parametrize(
    "other",
    [SQUARE + np.array([3, 0]), SQUARE * [3, 1], SQUARE * [2, 0.5], SQUARE * [2, 1] + [0, 3]],
    ids=["one line", "parallel lines", "crossing lines", "parabola"],
)
def test_degenerate_conics(other):
    assert assert_regions_match(view_of("discriminant", classes(SQUARE, other), model="qda")) == {0, 1}


@pytest.mark.parametrize("page", ["least_squares", "discriminant", "logistic"])
def test_zero_weights_draw_no_boundary_and_say_so(page):
    tied = view_of(page, own_points(SQUARE * 0.7 + 0.1, [0, 1, 1, 0]))
    assert not painted(tied)[1].any()
    assert "no boundary" in tied.verdict().text and tied.facts()["boundary"] == "no line"
    outnumbered = view_of(page, classes(SQUARE, np.vstack([2 * SQUARE, 3 * SQUARE])))
    assert assert_regions_match(outnumbered) == {1}
