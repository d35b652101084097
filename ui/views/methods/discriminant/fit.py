"""The options, and the fit that they ask for."""

from dataclasses import replace

from engine.analysis.discriminant import priors_given_first
from engine.methods.discriminant import DiscriminantRun, fit_lda, fit_qda
from engine.numerics.densities import as_shares

from ....scene.options import Choice, Number, Numbers, Place, Values
from ....scene.points import MOST_CLASSES, Points
from ...kit.calls import Call, Peer
from ...kit.classifier.labelled import ClassifierView, Labelled, labelled
from ...kit.classifier.options import QUADRATIC, SECTION, SHARED

type DiscriminantView = ClassifierView[DiscriminantRun]


def is_pooled(values: Values) -> bool:
    return bool(values["model"] == "lda")


def _first_share(points: Points) -> float:
    return float((points.y == points.present[0]).mean()) if len(points.present) > 1 else 0.5


MODEL = Choice(
    "model",
    "Model",
    "LDA gives all classes one covariance. QDA gives each its own.",
    "lda",
    {"lda": "LDA", "qda": "QDA"},
)
PRIOR = Number(
    "prior",
    "Prior of the first class",
    "It starts at the class's share of the points. The other classes divide the rest by their sizes.",
    lambda values, points: _first_share(points),
    0.01,
    0.99,
    0.01,
    of_data=True,
    drops=("priors",),
    shown=lambda values, points: not values["priors"],
)
PRIORS = Numbers(
    "priors",
    "All priors",
    "One positive number for each class. They are scaled to sum to 1.",
    (),
    MOST_CLASSES,
    1e-12,
    example="1, 1, 2",
    place=Place.folded,
    of_data=True,
    drops=("prior",),
)
SQUARES = replace(QUADRATIC, shown=lambda values, points: is_pooled(values))
OPTIONS = (MODEL, PRIOR, SQUARES, PRIORS, SECTION, *SHARED)


def prepare(points: Points, values: Values) -> Labelled:
    """QDA is quadratic by itself."""
    return labelled(points, values if is_pooled(values) else {**values, "quadratic": False})


def _peer(estimator: str, priors: list[float] | None, differs: str) -> Peer:
    # scikit-learn wants them to sum to 1.
    given = "" if priors is None else f"priors={as_shares(priors, 'priors').tolist()}"
    return Peer("sklearn.discriminant_analysis", f"{estimator}({given})", differs)


def lda(priors: list[float] | None = None) -> Call[DiscriminantRun]:
    peer = _peer("LinearDiscriminantAnalysis", priors, "It divides Σ by N and not by N − K.")
    return Call(fit_lda, {"priors": priors}, peer)


def qda(priors: list[float] | None = None) -> Call[DiscriminantRun]:
    peer = _peer("QuadraticDiscriminantAnalysis", priors, "It divides Σₖ by nₖ and not by nₖ − 1.")
    return Call(fit_qda, {"priors": priors}, peer)


def call(view: DiscriminantView) -> Call[DiscriminantRun]:
    first, priors = view.values["prior"], None
    if len(view.values["priors"]) == view.data.classes:
        priors = list(view.values["priors"])
    elif first != _first_share(view.points):
        priors = priors_given_first(first, view.data.y)
    return lda(priors) if is_pooled(view.values) else qda(priors)
