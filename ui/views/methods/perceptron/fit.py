"""The options, the fit that they ask for, and what several parts of the page read from it."""

import numpy as np

from engine.analysis.perceptron import Novikoff, mistake_trace, novikoff_bound
from engine.methods.perceptron import PerceptronRun, fit_perceptron
from engine.numerics.budget import LONGEST_SECONDS, UPDATE_COST, affordable_steps, pass_cost
from engine.run import Array, Outcome

from ....scene.options import Number, Place, Switch
from ....scene.sources import LARGEST_SEED
from ...kit.calls import Call, Peer
from ...kit.classifier.iterative import charted, typed_start
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.options import MINUS, PLUS, QUADRATIC, SHARED, STANDARDISE, start_option
from ...kit.memo import per_fit
from ...kit.steps import Budget, budget_option

type PerceptronView = ClassifierView[PerceptronRun]

BATCH = Switch(
    "batch", "All mistakes at once", "Batch mode: each update adds the sum over all mistakes.", False
)
RATE = Number(
    "rate",
    "Learning rate ρ",
    "How much of a mistake is added. From a zero start it only rescales β, and the lines stay the same.",
    1.0,
    1e-6,
    1e6,
    stops=(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0),
)
SHUFFLE = Number(
    "shuffle",
    "Shuffle seed",
    "0 visits the points in the data's order. Any other number shuffles them once.",
    0,
    0,
    LARGEST_SEED,
    place=Place.folded,
)
START = start_option("β₀ and then β, with commas between them. Empty starts from zero.")
STEPS = budget_option(500_000)
OPTIONS = (PLUS, MINUS, RATE, BATCH, QUADRATIC, STANDARDISE, START, SHUFFLE, STEPS, *SHARED)
PEER = Peer(
    "sklearn.linear_model",
    "Perceptron(shuffle=False, tol=None)",
    "It runs a fixed number of passes, has no batch mode, and does not say if the data is separable.",
)


def _asked(view: PerceptronView) -> Budget:
    batch = view.values["batch"]
    cost = pass_cost(view.data.used, view.data.columns, batch) if batch else UPDATE_COST
    return Budget(STEPS, view.values["steps"], cost)


def _most_passes(view: PerceptronView) -> int | None:
    """Where mistakes are rare, these use up the time before the updates do."""
    most = affordable_steps(pass_cost(view.data.used, view.data.columns, view.values["batch"]))
    return most if most < (_asked(view).steps or 0) else None


def budget(view: PerceptronView) -> Budget:
    """What an update costs on this data shows only in a run that the passes cut short."""
    asked = _asked(view)
    if view.run.outcome in (Outcome.step_limit, Outcome.not_separable) and view.taken < (asked.steps or 0):
        return asked._replace(cost=LONGEST_SECONDS / (view.taken + 0.5))
    return asked


def call(view: PerceptronView) -> Call[PerceptronRun]:
    keywords = {
        "start": typed_start(view, len(view.data.terms)),
        "rate": view.values["rate"],
        "batch": view.values["batch"],
        "shuffle_seed": view.values["shuffle"] or None,
        "max_steps": _asked(view).steps,
        "max_passes": _most_passes(view),
    }
    return Call(fit_perceptron, keywords, PEER)


@per_fit
def readable_coef(view: PerceptronView, step: int) -> Array:
    """Where updates have cancelled it is 0, and not 1e−16."""
    coef = view.run.coefs[step]
    rounding = 1e-14 * view.values["rate"] * view.data.term_sizes if step else 0.0
    return np.asarray(np.where(np.abs(coef) < rounding, 0.0, coef))


@per_fit
def mistakes_and_loss(view: PerceptronView) -> tuple[Array, Array]:
    """At each charted step."""
    return mistake_trace(view.run.coefs[charted(view)], view.data.x, view.data.y)


@per_fit
def novikoff(view: PerceptronView) -> Novikoff | None:
    keywords = {key: view.call.keywords[key] for key in ("start", "rate", "batch")}
    return novikoff_bound(view.data.x, view.data.y, **keywords)
