"""What is drawn is what was computed: the area under a point is that of its predicted class."""

import numpy as np
import pytest

from engine.methods.discriminant import Gaussians, fit_lda, fit_qda
from engine.plane import contours
from engine.plane.conics import monomials
from engine.plane.geometry import Box
from engine.plane.regions import line_between, regions
from engine.simulate import simulate, truth
from tests.engine.paths import coverings, inside, pieces

BOX = Box(-3, 3, -2, 2)
SPOTS = np.random.RandomState(0).uniform(-0.5, 0.5, (400, 2))
NUDGES = 1e-3 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])  # about half a pixel


def polynomials(*rows):
    """Scores from coefficients of 1, x₁, x₂, x₁², x₁x₂ and x₂², with trailing zeros left out."""
    weights = np.array([[*row, 0, 0, 0, 0, 0, 0][:6] for row in rows], dtype=float).T
    return lambda x: monomials(x) @ weights


def owners(scores, points, lead):
    """The class that leads at each point, or −1."""
    values = scores(points)
    second, first = np.sort(values, axis=1)[:, -2:].T
    return np.where(first - second > lead + 1e-9 if lead else True, values.argmax(axis=1), -1)


def length(path, box=BOX):
    """Of the part of the path that is in the box."""
    along = np.linspace(path[:, :-1].T, path[:, 1:].T, 2000)
    seen = box.contains(along.reshape(-1, 2)).reshape(2000, -1).mean(axis=0)
    return np.nansum(np.hypot(*np.diff(path)) * seen)


def check(scores, degree, box=BOX, lead=0.0, pixels=1):
    drawn = regions(scores, box, degree, lead)
    points = box.place(SPOTS.T).T
    expected = owners(scores, points, lead)
    clear = np.all(
        [owners(scores, points + pixels * nudge * box.size, lead) == expected for nudge in NUDGES], axis=0
    )
    covered = np.array([coverings(area, points[clear]) for area in drawn.areas]).T
    assert np.array_equal(covered, expected[clear, None] == np.arange(len(drawn.areas)))
    for path in [*drawn.areas, drawn.boundary]:
        assert len(path) == 2 and path.flags.c_contiguous
    assert all(np.array_equal(piece[:, 0], piece[:, -1]) for area in drawn.areas for piece in pieces(area))
    return drawn


LINES = {
    "vertical": ([[-1, 1], []], 4),
    "horizontal": ([[-1, 0, 1], []], 6),
    "out of view": ([[50, 1, 1], []], 0),
    "only an intercept": ([[-1], []], 0),
    "a tee": ([[0, 1], [0, -1], [0, 1, -1e9]], 8),
    "a masked class": ([[0, 1], [-1], [0, -1]], 4),
    "a class squeezed to a line": ([[], [0, 1], [0, -1]], 4),
    "twins": ([[0, 1], [], [0, 1]], 4),
}
CONICS = {
    "circle": ([[1, 0, 0, -1, 0, -1], []], 2 * np.pi),
    "crossing lines": ([[0, 0, 0, 0, 1], []], 10),
    "parallel lines": ([[1, 0, 0, -1], []], 8),
    "a double line": ([[0, 0, 0, 1, 2, 1], []], 0),
    "a point": ([[0, 0, 0, 1, 0, 1], []], 0),
    "no real points": ([[1, 0, 0, 1, 0, 1], []], 0),
    "parabola": ([[-1, 0, -1, 1], []], 2 * (np.sqrt(39) / 2 + np.arcsinh(np.sqrt(12)) / 4)),
    "a ring": ([[1, 0, 0, -1, 0, -1], [], [-2.25, 0, 0, 1, 0, 1]], 5 * np.pi),
}


@pytest.mark.parametrize(
    ("name", "degree"), [(name, 1) for name in LINES] + [(name, 2) for name in LINES | CONICS]
)
def test_awkward_boundaries_are_filled_and_stroked_once(name, degree):
    rows, expected = (LINES | CONICS)[name]
    assert length(check(polynomials(*rows), degree).boundary) == pytest.approx(expected, rel=0.01)
    check(polynomials(*rows), degree, lead=0.7)


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("count", [2, 3, 4, 12])
def test_random_rules(degree, count):
    random = np.random.RandomState(count)
    for _ in range(60 // count):
        # Whole coefficients make shared lines, tangencies and triple points common.
        for rows in (random.standard_normal((count, 3 * degree)), random.randint(-1, 2, (count, 3 * degree))):
            if np.ptp(rows, axis=0).any():
                check(polynomials(*rows), degree, lead=random.choice([0, 0, 1.0]))


@pytest.mark.parametrize("degree", [1, 2])
@pytest.mark.parametrize("rows", [[[], []], [[1, 2, 3]] * 3, [[0.3, 1], [0.1 + 0.2, 1]]])
def test_a_tie_everywhere_draws_nothing(rows, degree):
    drawn = regions(polynomials(*rows), BOX, degree)
    assert [path.shape for path in [*drawn.areas, drawn.boundary]] == [(2, 0)] * (len(rows) + 1)


@pytest.mark.parametrize(("fit", "degree"), [(fit_lda, 1), (fit_qda, 2)])
@pytest.mark.parametrize("groups", [2, 8])
@pytest.mark.parametrize(
    ("origin", "unit"), [((1.7e9, 0), (10, 1)), ((0, 0), (1e-9, 1e-9)), ((5, 0), (1e-6, 1e6))]
)
def test_units_do_not_matter(fit, degree, groups, origin, unit, monkeypatch):
    x, y = simulate("clusters", 200, 1, groups=groups)
    x = x * unit + origin
    monkeypatch.delattr(contours, "contoured")  # these are exact
    check(fit(x, y).model.scores, degree, Box(x[:, 0].min(), x[:, 0].max(), x[:, 1].min(), x[:, 1].max()))


@pytest.mark.parametrize("thickness", [1e-2, 1e-4])
@pytest.mark.parametrize("angle", [0, 0.7, np.pi / 2, 2.5])
def test_a_thin_class_is_one_unbroken_sliver(angle, thickness):
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    thin = 0.1 * np.outer(along, along) + thickness**2 * np.outer(across, across)
    rule = Gaussians(np.ones(2) / 2, np.zeros((2, 2)), np.array([thin, np.eye(2)]), quadratic=True)
    sliver, rest = check(rule.scores, 2).areas
    spine = np.outer(np.linspace(-0.9, 0.9, 200), along)
    assert len(pieces(sliver)) == 1
    assert inside(sliver, spine).all() and not inside(rest, spine).any()
    assert inside(rest, spine + 6 * thickness * across).all()


def test_two_linear_classes_always_have_the_same_vertices_to_ease():
    for rows in ([[0, 1], []], [[99, -1, 2], []]):
        drawn = regions(polynomials(*rows), BOX, 1)
        assert [path.shape[1] for path in [*drawn.areas, drawn.boundary]] == [5, 5, 2]


def votes(x):
    """The shares among four nearest neighbours, which are often tied or 0."""
    points, y = simulate("clusters", 12, 1)
    nearest = np.linalg.norm(x[:, None] - points / 2, axis=2).argsort(axis=1)[:, :4]
    return np.eye(3)[y[nearest]].mean(axis=1)


def log_votes(x):
    with np.errstate(divide="ignore"):
        return np.log(votes(x))


OTHER_RULES = {
    "a cubic": lambda x: np.c_[x[:, 0] ** 3 - 2 * x[:, 0], x[:, 1]],
    "rings within rings": lambda x: np.c_[np.cos(3 * np.hypot(*x.T)), np.zeros(len(x))],
    "several holes": lambda x: np.c_[np.sin(3 * x).prod(axis=1), np.full(len(x), 0.3)],
    "a line with a bump": lambda x: np.c_[x[:, 0], 9 * np.exp(-9 * ((x - [2, 1]) ** 2).sum(axis=1))],
    "three waves": lambda x: np.sin(x @ [[1, 2, -1], [2, -1, 1]]),
    "votes": votes,
    "log votes": log_votes,
}


@pytest.mark.parametrize("name", OTHER_RULES)
@pytest.mark.parametrize(("degree", "lead"), [(None, 0), (1, 0), (2, 0), (None, 0.4)])
def test_a_rule_that_is_no_conic_gets_its_own_regions_whatever_degree_is_claimed(name, degree, lead):
    check(OTHER_RULES[name], degree, lead=lead, pixels=10)


def test_a_contoured_circle_is_one_closed_curve():
    (circle,) = pieces(regions(polynomials(*CONICS["circle"][0]), BOX).boundary)
    assert np.array_equal(circle[:, 0], circle[:, -1])
    assert np.abs(np.hypot(*circle) - 1).max() < 1e-3


def test_a_contoured_boundary_lies_where_the_scores_tie():
    scores = truth("moons").rule.scores
    (curve,) = pieces(regions(scores, Box(-6, 6, -5, 5)).boundary)
    assert np.abs(np.diff(scores(curve.T))).max() < 0.3
    assert regions(polynomials([1], []), BOX).boundary.shape == (2, 0)


def test_the_line_between_two_classes_keeps_its_digits_on_timestamps():
    x, y = simulate("blobs", 50, 1)
    near = np.subtract(*fit_lda(x, y).model.coef)
    far = line_between(fit_lda(x + np.array([1e9, 0]), y).model.scores, 0, 1, Box(1e9 - 5, 1e9 + 5, -5, 5))
    assert [far[0] + 1e9 * far[1], *far[1:]] == pytest.approx(near, abs=1e-4)
