"""The table of methods. It drives the navigation, the start page and Compare."""

from dataclasses import dataclass
from typing import Any

from .descent import DescentView
from .discriminant import DiscriminantView
from .least_squares import LeastSquaresView
from .logistic import LogisticView
from .margin import MarginView
from .mixture import MixtureView
from .perceptron import PerceptronView
from .view import View


@dataclass(frozen=True)
class Method:
    """`slug` is the address and the name of the file in `pages/`. `title` is for the navigation."""

    slug: str
    view: type[View[Any]]
    title: str
    name: str
    blurb: str

    @property
    def data(self) -> str:
        """The slug of the source that the page opens on."""
        return self.view.DATA


METHODS = (
    Method("least_squares", LeastSquaresView, "Least squares", "Least squares", "Regress on 0s and 1s."),
    Method("discriminant", DiscriminantView, "LDA & QDA", "LDA and QDA", "Fit Gaussians, then apply Bayes."),
    Method("logistic", LogisticView, "Logistic", "Logistic regression", "Climb the likelihood with Newton."),
    Method("descent", DescentView, "Descent", "Gradient descent", "Roll down five different losses."),
    Method("perceptron", PerceptronView, "Perceptron", "The perceptron", "Fix one mistake at a time."),
    Method("margin", MarginView, "Margin", "The maximal margin", "Find the widest empty band."),
    Method("mixture", MixtureView, "EM", "EM for mixtures", "Find clusters without labels."),
)
