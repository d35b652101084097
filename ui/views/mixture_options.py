"""The EM page's options."""

from ..scene.options import Choice, Number, Numbers, Place, Values
from ..scene.points import Points
from ..scene.sources import LARGEST_SEED
from .view import budget_option

MOST_COMPONENTS = 8


def _places(points: Points) -> dict[str, str]:
    lines = {slug: f"{name} alone" for slug, name in zip(("x1", "x2"), points.columns, strict=False)}
    return ({"plane": "Both columns"} if len(points.columns) == 2 else {}) | lines


def _suited_components(values: Values, points: Points) -> int:
    return int(points.source.settings.get("groups", 2))


START_KEYS = ("means", "variances")
K = Number(
    "k",
    "Components",
    "How many Gaussians to fit.",
    _suited_components,
    1,
    MOST_COMPONENTS,
    1,
    drops=START_KEYS,
)
ON = Choice(
    "on",
    "Fit to",
    "The plane, or one column as points on a line.",
    lambda values, points: "x1" if len(points.columns) == 1 or points.source.slug == "line" else "plane",
    {"plane": "", "x1": "", "x2": ""},
    _places,
    of_data=True,
    drops=START_KEYS,
)
INIT = Number(
    "init",
    "Start seed",
    "Another seed picks other starting means.",
    0,
    0,
    LARGEST_SEED,
    place=Place.folded,
    drops=("means",),
)
MEANS = Numbers(
    "means",
    "Starting means",
    "One number for each component on a line, and two in the plane. Empty picks points by the seed.",
    (),
    2 * MOST_COMPONENTS,
    example="-1, 2",
    place=Place.folded,
    of_data=True,
)
VARIANCES = Numbers(
    "variances",
    "Starting variances",
    "One σ² for each component. Empty starts them all with the covariance of all the points.",
    (),
    MOST_COMPONENTS,
    1e-100,
    example="1, 1",
    place=Place.folded,
    of_data=True,
)
STEPS = budget_option(20_000)
