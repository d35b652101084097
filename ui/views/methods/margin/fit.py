"""The options, the two fits, and what several parts of the page read from them."""

from typing import Any

import numpy as np

from engine.analysis.margin import KuhnTucker, kuhn_tucker
from engine.methods.margin import fit_max_margin
from engine.methods.soft_margin import SoftMarginRun, fit_soft_margin
from engine.run import Array

from ....scene.options import Choice, Number, Switch
from ...kit.calls import Call, Peer
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.options import MINUS, PLUS, QUADRATIC, SHARED, STANDARDISE
from ...kit.memo import per_fit

type MarginView = ClassifierView[Any]  # the hard margin's run, or the soft margin's

SOFT = Switch(
    "soft", "Soft margin", "Lets points enter the band, at a cost. It needs no separable classes.", False
)
COST = Number(
    "cost",
    "Cost",
    "The price of each unit of slack. A low cost buys a wider band.",
    1.0,
    1e-3,
    1e4,
    stops=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0),
    shown=lambda values, points: values["soft"],
)
ANIMATION = Choice(
    "animation",
    "Animation",
    "By hand tries one direction after another. The solver walks two hull points towards each other.",
    "sweep",
    {"sweep": "By hand", "solver": "Solver"},
    shown=lambda values, points: not values["soft"] and not values["quadratic"],
)
OPTIONS = (PLUS, MINUS, ANIMATION, SOFT, COST, QUADRATIC, STANDARDISE, *SHARED)
HARD_PEER = Peer(
    "sklearn.svm",
    'SVC(kernel="linear", C=1e6, max_iter=1_000_000)',
    "It has no hard margin: a huge cost only imitates one. Its positive side is class 1, not class 0.",
)
HARD = Call(fit_max_margin, {}, HARD_PEER)


def soft(cost: float) -> Call[SoftMarginRun]:
    differs = "Its C is the cost. Its positive side is class 1, not 0."
    peer = Peer("sklearn.svm", f'SVC(kernel="linear", C={cost!r}, tol=1e-8)', differs)
    return Call(fit_soft_margin, {"cost": cost}, peer)


def is_answer(view: MarginView, step: int) -> bool:
    return step == view.steps[-1] and view.model is not None


@per_fit
def conditions(view: MarginView) -> KuhnTucker:
    return kuhn_tucker(view.model, view.data.x, view.data.y, view.call.keywords.get("cost"))


@per_fit
def support(view: MarginView) -> Array:
    """The fit's rows with λ > 0, the largest first."""
    multipliers = np.empty(0) if view.model is None else view.model.multipliers
    rows = np.flatnonzero(multipliers > 0)
    return np.asarray(rows[np.argsort(-multipliers[rows], kind="stable")])
