"""Options that the classifier pages share."""

from engine.simulate import GAUSSIANS

from ....scene.options import Choice, Line, Numbers, Place, Switch, Values
from ....scene.points import MOST_CLASSES, Points
from ....scene.sources import has_truth
from ...view import OWN_ATTEMPT

REST = "rest"
CODES = {str(code): str(code) for code in range(MOST_CLASSES)}


def _present(points: Points) -> dict[str, str]:
    return {str(code): points.names[code] for code in points.present}


def _first_other_than(taken: str | None, points: Points) -> str:
    return next(code for code in (*_present(points), *CODES) if code != taken)


def _many_classes(values: Values, points: Points) -> bool:
    return len(points.present) > 2


PLUS = Choice(
    "plus",
    "Class +1",
    "This method tells two classes apart. This is the first.",
    lambda values, points: _first_other_than(values["minus"], points),
    CODES,
    _present,
    of_data=True,
    shown=_many_classes,
)
MINUS = Choice(
    "minus",
    "Class −1",
    "The class to set against it, or all the others together.",
    lambda values, points: _first_other_than(values["plus"], points),
    CODES | {REST: REST},
    lambda points: _present(points) | {REST: "All the rest"},
    of_data=True,
    shown=_many_classes,
)
QUADRATIC = Switch(
    "quadratic",
    "Quadratic features",
    "Adds x₁², x₁x₂ and x₂². The method stays linear in five features, and its boundary curves in the plane.",
    False,
    drops=("start",),
)
STANDARDISE = Switch(
    "standardise",
    "Standardise the columns",
    "Fits on z = (x − mean) / standard deviation. This method's result depends on the units.",
    False,
    place=Place.folded,
    drops=("start",),
)
TRUTH = Switch(
    "truth",
    "Show the true boundary",
    "The Bayes boundary of the distribution that these points were drawn from.",
    lambda values, points: points.source.slug in ("course", GAUSSIANS),
    place=Place.folded,
    shown=lambda values, points: has_truth(points),
)
PROBE = Numbers("probe", "The probe", "", (), 2, place=Place.stage, of_data=True)
OWN_LINE = Numbers("line", "Your line", "", (), 4, place=Place.stage, of_data=True, drops=("equation",))
EQUATION = Line(
    "equation",
    "Type your line",
    "An equation in the plane's x₁ and x₂, or the numbers β₀, β₁, β₂ of β₀ + β₁x₁ + β₂x₂ = 0.",
    (),
    3,
    example="x2 = 1 + 2*x1",
    of_data=True,
    drops=("line",),
    shown=lambda values, points: values["panel"] == OWN_ATTEMPT,
)
SECTION = Numbers("section", "The cross-section", "", (), 4, place=Place.stage, of_data=True)
SHARED = (EQUATION, TRUTH, PROBE, OWN_LINE)


def start_option(help_text: str, most: int = 6) -> Numbers:
    return Numbers(
        "start", "Start", help_text, (), most, example="0, 1, -1", place=Place.folded, of_data=True
    )
