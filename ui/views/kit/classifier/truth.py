"""The distribution behind simulated points: its boundary, and fresh points to test on."""

from engine.analysis.comparison import Dataset
from engine.analysis.evaluate import error_rate
from engine.classifier import Classifier
from engine.plane.regions import regions
from engine.simulate import Truth, fresh_points, truth

from ....scene.sources import dials_of, has_truth
from ..memo import per_fit
from ..traces import MUTED, Trace, line
from .labelled import ClassifierView

TEST_POINTS = 20_000


@per_fit
def known_truth(view: ClassifierView) -> Truth | None:
    """None unless the distribution is known and the fit uses just its classes."""
    if not has_truth(view.points):
        return None
    known = truth(view.points.source.slug, **dials_of(view.points.source))
    classes = known.rule.scores(view.data.raw[:1]).shape[1]
    return known if view.data.groups == [(code,) for code in range(classes)] else None


@per_fit
def fresh_set(view: ClassifierView) -> Dataset:
    source = view.points.source
    x, y = fresh_points(source.slug, TEST_POINTS, source.settings["seed"], **dials_of(source))
    return Dataset(view.data.features(x), y)


def fresh_error(view: ClassifierView, model: Classifier) -> float:
    return error_rate(model, *fresh_set(view))


def true_boundary(view: ClassifierView) -> list[Trace]:
    """On a page that has the switch for it, only if that is on."""
    if not view.values.get("truth", True) or (known := known_truth(view)) is None:
        return []
    xy = regions(known.rule.scores, view.cut, known.degree).boundary
    return [line(xy, "Bayes boundary", MUTED, 7).styled(opacity=0.4).labelled("Bayes")]
