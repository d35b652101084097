"""The verdict, the tables and the facts."""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from engine.analysis.mixture import lower_bound
from engine.methods.mixture import Mixture
from engine.run import Array, Outcome

from ....scene.sources import LARGEST_SEED
from ...kit.cards import Offer, Verdict, prompt, success, trouble
from ...kit.numbers import num, sub, vec
from ...kit.text import Text, shown
from ...view import Columns, run_facts
from .fit import MixtureView, budget, iteration_of_shares, starting_weights


def verdict(view: MixtureView) -> Verdict:
    return _unused_start(view) or _by_outcome(view)


def _unused_start(view: MixtureView) -> Verdict | None:
    k, means, variances = view.values["k"], len(view.values["means"]), len(view.values["variances"])
    if means not in (0, needed := k * view.data.columns):
        return trouble(
            t"With {k:component|components} {view.data.on_line:in the plane|on a line}, the starting means "
            t"need {needed:number|numbers}, not {means}. So they are not used.",
            Offer("Clear the starting means", {"means": None}),
        )
    if variances not in (0, k):
        return trouble(
            t"With {k:component|components}, the starting variances need {k:number|numbers}, "
            t"not {variances}. So they are not used.",
            Offer("Clear the starting variances", {"variances": None}),
        )
    if view.values["weights"] and starting_weights(view) is None:
        return trouble(
            t"With {k:component|components}, the starting π needs {k:weight|weights}, "
            t"or one fewer with a sum below 1. So it is not used.",
            Offer("Clear the starting π", {"weights": None}),
        )
    return None


def _by_outcome(view: MixtureView) -> Verdict:
    run, taken, k = view.run, view.taken, view.values["k"]
    elsewhere = Offer("Start elsewhere", {"init": view.values["init"] % LARGEST_SEED + 1, "variances": None})
    component = (run.collapsed_component or 0) + 1
    text: Text
    match run.outcome:
        case Outcome.converged if run.identical_start:
            return trouble("Components that start identical stay identical: EM cannot part them.", elsewhere)
        case Outcome.converged:
            value = run.log_likelihoods[-1]
            return success(
                t"EM settles after {taken:iteration|iterations}, at a log-likelihood of {value:6}."
            )
        case Outcome.collapsed if run.deserted:
            text = t"Component {component} is too far away to be responsible for any point, and collapses."
            return trouble(text, elsewhere)
        case Outcome.collapsed:
            return trouble(
                t"Component {component} collapses onto {view.data.on_line:a point or a line|a single value}, "
                t"where the likelihood grows without bound.",
                elsewhere,
            )
        case Outcome.singular if view.data.on_line:
            return trouble("All points have the same value, which leaves no variance to fit. Add another.")
        case Outcome.singular:
            text = "All points lie on one line, and no Gaussian in the plane fits that. Add a point off it."
            return trouble(text, Offer("Fit on a line", {"on": "x1" if np.ptp(view.data.x[:, 0]) else "x2"}))
        case Outcome.step_limit:
            text = t"Not finished after {taken:step|steps}: the likelihood is still creeping up."
            return budget(view).spent(taken, text)
    return prompt(t"There are too few different points for {k:component|components}. Place some more.")


def _parameters(view: MixtureView, mixtures: Sequence[Mixture]) -> dict[tuple[str, str], Array]:
    """(iterates, k) arrays by the parameter's symbol and its entry, such as μ̂ and [x₁]."""
    means = np.array([mixture.means for mixture in mixtures])
    covariances = np.array([mixture.covariances for mixture in mixtures])
    columns = range(means.shape[2])
    pairs = combinations_with_replacement(columns, 2)
    names = ["x₁", "x₂"] if view.data.axis is None else [f"x{sub(view.data.axis + 1)}"]
    return {
        ("π̂", ""): np.array([mixture.weights for mixture in mixtures]),
        **{("μ̂", f"[{names[a]}]"): means[:, :, a] for a in columns},
        **{("Σ̂", f"[{names[a]}, {names[b]}]"): covariances[:, :, a, b] for a, b in pairs},
    }


def tables(view: MixtureView) -> dict[str, Columns]:
    if not view.steps:
        return {}
    final = {"".join(name): values[0] for name, values in _parameters(view, [view.model]).items()}
    early = range(min(view.taken, 10, budget(view).affordable // 20))
    halves = [(t, t + half) for t in early for half in (0, 1)]
    bounds = [lower_bound(view.iterate(old), view.iterate(new), view.data.x) for old, new in halves]
    q, entropy = np.reshape(bounds, (-1, 2)).T
    return {
        "Components": {"component": np.arange(view.values["k"]) + 1, **final},
        "The lower bound in the first iterations": {
            "after": [f"{half} {t + 1}" for t in early for half in "EM"],
            "Q": q,
            "entropy": entropy,
            "Q + entropy": q + entropy,
            "log L": [view.run.log_likelihoods[new] for _, new in halves],
        },
    }


def step_table(view: MixtureView) -> Columns:
    parameters, components = _parameters(view, list(view.run.steps)), range(view.values["k"])
    columns = {
        f"{symbol}{sub(j + 1)}{entry}": values[:, j]
        for j in components
        for (symbol, entry), values in parameters.items()
    }
    return {"iteration": np.arange(view.taken + 1), "log L": view.run.log_likelihoods, **columns}


def point_columns(view: MixtureView, step: int) -> Columns:
    """The γ that colour the points at a step, and at the last step those of the fit."""
    mixture = view.model if step == view.steps[-1] else view.iterate(iteration_of_shares(step))
    gamma = mixture.responsibilities(view.data.x)
    shares = {f"responsibility {j + 1}": column for j, column in enumerate(gamma.T)}
    return {"component": gamma.argmax(axis=1) + 1, **shares}


def facts(view: MixtureView) -> dict[str, str]:
    final, values = view.model, view.run.log_likelihoods
    return run_facts(view) | {
        "means": shown([num(mean[0], 3) if view.data.on_line else vec(mean, 3) for mean in final.means]),
        "weights": vec(final.weights, 2),
        "least_variance": num(final.covariances[:, 0, 0].min(), 2),
        "first_log_likelihood": num(values[0], 5),
        "log_likelihood": num(values[-1], 5),
    }
