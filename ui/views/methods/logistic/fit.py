"""The options, the fit that they ask for, and what several parts of the page read from it."""

from engine.analysis.logistic import NewtonStep, newton_step, standard_errors
from engine.methods.logistic import LogisticRun, fit_logistic
from engine.numerics.budget import newton_cost
from engine.run import Array, Outcome

from ....scene.options import Switch
from ...kit.calls import Call, Peer
from ...kit.classifier.iterative import typed_start
from ...kit.classifier.labelled import ClassifierView
from ...kit.classifier.options import QUADRATIC, SHARED, start_option
from ...kit.memo import per_fit
from ...kit.steps import Budget, budget_option

type LogisticView = ClassifierView[LogisticRun]

HALVING = Switch(
    "halving",
    "Step halving",
    "Halves a Newton step until the likelihood does not fall. Without it, a full step can overshoot.",
    True,
)
START = start_option("β₀ and then β, for each class but the last. Empty starts from zero.", most=66)
STEPS = budget_option(500)
OPTIONS = (HALVING, QUADRATIC, START, STEPS, *SHARED)
PEER = Peer(
    "sklearn.linear_model",
    'LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-10)',
    "It penalises unless alpha is 0, models class 1 and not 0, and does not report separation.",
)


def size(view: LogisticView) -> int:
    """How many coefficients β has."""
    return (view.data.classes - 1) * len(view.data.terms)


def budget(view: LogisticView) -> Budget:
    return Budget(
        STEPS, view.values["steps"], newton_cost(view.data.used, view.data.columns, view.data.classes)
    )


def call(view: LogisticView) -> Call[LogisticRun]:
    start, halving = typed_start(view, size(view)), view.values["halving"]
    return Call(
        fit_logistic, {"start": start, "step_halving": halving, "max_steps": budget(view).steps}, PEER
    )


def is_unbounded(view: LogisticView) -> bool:
    return view.run.outcome in (Outcome.separable, Outcome.quasi_separable)


def is_detour(view: LogisticView, step: int) -> bool:
    """Whether the step from this iterate was not Newton's."""
    return step < view.taken and bool(view.run.scaled_down[step] or view.run.along_ridge[step])


def terms_at(view: LogisticView, step: int) -> NewtonStep:
    return newton_step(view.iterate(step), view.data.x, view.data.y)


@per_fit
def uncertainty(view: LogisticView) -> Array | None:
    converged = view.run.outcome is Outcome.converged
    return standard_errors(view.model, view.data.x, view.data.y) if converged else None
