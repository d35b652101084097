"""The Compare page's contenders and options."""

from dataclasses import replace

from ..scene.options import Number, Several, Values
from ..scene.points import Points
from .classifier_options import MINUS, PLUS, QUADRATIC
from .methods import METHODS

CONTENDERS = {contender.slug: contender for method in METHODS for contender in method.view.CONTENDERS}
MOST_SAMPLES = 200


def _needs_pair(values: Values, points: Points) -> bool:
    return len(points.present) > 2 and any(CONTENDERS[slug].two_class for slug in values["methods"])


PICKED = Several(
    "methods",
    "Methods",
    "The classifiers to overlay, each with its default settings.",
    ("least_squares", "lda", "logistic"),
    {slug: contender.name for slug, contender in CONTENDERS.items()},
)
SAMPLES = Number(
    "samples",
    "Resamples",
    "Fits every method again on this many new samples, or bootstrap samples if the distribution is unknown.",
    0,
    0,
    MOST_SAMPLES,
    stops=(0, 20, 50, 100, MOST_SAMPLES),
)
OPTIONS = (PICKED, replace(PLUS, shown=_needs_pair), replace(MINUS, shown=_needs_pair), SAMPLES, QUADRATIC)
