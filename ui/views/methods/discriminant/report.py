"""The verdict, the table of classes and the facts."""

import numpy as np

from engine.run import Outcome

from ...kit.cards import Offer, Verdict, prompt, trouble
from ...kit.classifier.probe import probe_of
from ...kit.classifier.report import classifier_facts
from ...kit.classifier.verdicts import errors_of, fitted
from ...kit.text import Text, say, shown
from ...view import Columns
from .fit import DiscriminantView, is_pooled


def verdict(view: DiscriminantView) -> Verdict:
    classes, given = view.data.classes, len(view.values["priors"])
    if given not in (0, classes):
        text = t"There are {classes} classes and {given:prior|priors}. Type one prior for each class."
        return trouble(
            say(text, "Until then the priors are the classes' shares."),
            Offer("Clear the priors", {"priors": None}),
        )
    if view.model is None:
        return _lda_fails(view) if is_pooled(view.values) else _qda_fails(view)
    return fitted(view, _result(is_pooled(view.values), errors_of(view), view.data.used))


def _result(pooled: bool, errors: int, used: int) -> Text:
    if pooled and errors:
        return t"LDA shares one covariance among the classes, and gets {errors} of {used:point|points} wrong."
    if pooled:
        return "LDA shares one covariance among the classes, and gets every point right."
    if errors:
        return t"QDA fits each class its own shape, and gets {errors} of {used:point|points} wrong."
    return "QDA fits each class its own shape, and gets every point right."


def _lda_fails(view: DiscriminantView) -> Verdict:
    if view.run.outcome is Outcome.too_few_points:
        needed = view.data.classes + view.data.columns
        return prompt(t"A pooled covariance needs at least {needed} points. Place more.")
    return trouble(
        t"The classes lie on {view.data.quadratic:parallel lines, or on single spots|conics of one shape}, "
        t"so their pooled covariance is singular. Add a point off them."
    )


def _qda_fails(view: DiscriminantView) -> Verdict:
    run, cure = view.run, Offer("Use LDA", {"model": "lda"})
    if run.outcome is Outcome.too_few_points:
        names = [view.data.names[code] for code in np.flatnonzero(run.counts <= view.data.columns)]
        text = t"QDA has no covariance to invert, with too few points in {names}: each class needs 3."
    else:
        names = [view.data.names[code] for code in run.singular_classes]
        text = t"QDA has no covariance to invert, with the points of {names} on one line."
    return trouble(say(text, "Add points."), cure)


def class_table(view: DiscriminantView) -> Columns:
    run, names = view.run, view.data.features.names
    covariances = view.model.covariances if view.model else run.class_covariances
    pairs = zip(*np.triu_indices(len(names)), strict=True)
    return {
        "class": view.data.names,
        "points": run.counts,
        **({"prior": view.model.priors} if view.model else {}),
        **{f"μ̂[{name}]": column for name, column in zip(names, run.means.T, strict=True)},
        **{f"Σ̂[{names[a]}, {names[b]}]": covariances[:, a, b] for a, b in pairs},
    }


def facts(view: DiscriminantView) -> dict[str, str]:
    if (model := view.model) is None:
        return classifier_facts(view)
    probe = view.data.features(probe_of(view))
    terms = {
        "priors": model.priors,
        "probe_densities": np.exp(model.log_densities(probe)[0]),
        "probe_posteriors": model.posterior(probe)[0],
    }
    return classifier_facts(view) | {name: shown(values.tolist(), "3") for name, values in terms.items()}
