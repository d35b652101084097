"""The options, the fit that they ask for, and its risks."""

import numpy as np

from engine.analysis.descent import risks
from engine.analysis.step_size import brisk_rate
from engine.methods.descent import DescentRun, default_start, fit_descent
from engine.methods.losses import Loss
from engine.numerics.budget import descent_cost
from engine.numerics.inputs import LARGEST

from ....scene.options import Choice, Number, Place, Several, Switch
from ...kit.calls import Call, Contender, Peer
from ...kit.classifier.iterative import typed_start
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.options import MINUS, PLUS, QUADRATIC, SHARED, STANDARDISE, start_option
from ...kit.memo import per_fit
from ...kit.steps import Budget, budget_option

type DescentView = ClassifierView[DescentRun]

TITLES = {
    "zero_one": "0-1",
    "perceptron": "Perceptron",
    "hinge": "Hinge",
    "logistic": "Logistic",
    "squared": "Squared",
}
LOSS = Choice(
    "loss", "Loss", "What one point costs. The risk is the sum over all points.", "logistic", TITLES
)
CURVES = Several(
    "curves",
    "Losses drawn",
    "The curves in the tab “Losses”. The loss in use is always drawn.",
    tuple(TITLES),
    TITLES,
    shown=lambda values, points: values["panel"] == "losses",
)
INTERCEPT = Switch(
    "intercept", "Extend x to (1, x)", "Adds w₀, so that the line can leave the origin.", False
)
SINGLE = Switch(
    "single", "One point at a time", "Each step follows one point's gradient, not the sum.", False
)
SEARCH = Switch("search", "Line search", "Each step goes as far as the risk keeps falling.", False)
RATE = Number(
    "rate",
    "Step size η",
    "0 picks a size that suits the data. A size that is too large overshoots.",
    0.0,
    0.0,
    1e6,
    place=Place.folded,
    shown=lambda values, points: not values["search"],
)
START = start_option("w₀ and then w. Without (1, x), w₀ stays 0. Empty starts from (0, 1, −1).")
STEPS = budget_option(20_000)
OPTIONS = (
    PLUS,
    MINUS,
    LOSS,
    CURVES,
    INTERCEPT,
    SINGLE,
    SEARCH,
    RATE,
    QUADRATIC.folded(),
    STANDARDISE,
    START,
    STEPS,
    *SHARED,
)
LEAST_RATE = 1 / LARGEST


def _peer(loss: str, intercept: bool) -> Peer:
    names = {"zero_one": "perceptron", "logistic": "log_loss", "squared": "squared_error"}
    return Peer(
        "sklearn.linear_model",
        f'SGDClassifier("{names.get(loss, loss)}", penalty=None, fit_intercept={intercept})',
        "It always takes one shuffled point at a time, with a shrinking step. It has no 0-1 loss.",
    )


BY_HINGE = Contender(
    "descent",
    "Hinge descent",
    Call(fit_descent, {"loss": Loss.hinge, "rate": None}, _peer("hinge", True)),
    two_class=True,
    step_cost=lambda n, p: descent_cost(n, p, Loss.hinge, True, True),
)


def loss_of(view: DescentView) -> Loss:
    return Loss(view.values["loss"])


def budget(view: DescentView) -> Budget:
    cost = descent_cost(
        view.data.used, view.data.columns, loss_of(view), not view.values["single"], view.values["search"]
    )
    return Budget(STEPS, view.values["steps"], cost)


def call(view: DescentView) -> Call[DescentRun]:
    x, y, loss = view.data.x, view.data.y, loss_of(view)
    intercept, batch = view.values["intercept"], not view.values["single"]
    first, *others = typed_start(view, x.shape[1] + 1) or default_start(x.shape[1]).tolist()
    start, rate = [first * intercept, *others], None
    if not view.values["search"]:
        rate = max(
            view.values["rate"] or brisk_rate(loss, x, y, np.array(start), intercept, batch), LEAST_RATE
        )
    keywords = {"loss": loss, "intercept": intercept, "batch": batch, "rate": rate, "start": start}
    return Call(fit_descent, keywords | {"max_steps": budget(view).steps}, _peer(loss, intercept))


@per_fit
def risk_by_step(view: DescentView) -> dict[int, float]:
    """For the steps that are played."""
    values = risks(loss_of(view), view.run.coefs[view.steps], view.data.x, view.data.y)
    return dict(zip(view.steps, values.tolist(), strict=True))
