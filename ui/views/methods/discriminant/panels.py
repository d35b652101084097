"""The tabs: Bayes' theorem at the probe, the weighted densities along a cut, and the user's line."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from engine.run import Array

from ...kit.cards import CardTable, Row, formula
from ...kit.classifier.own_line import own_tab
from ...kit.classifier.probe import has_model, probe_tab, section_panel
from ...kit.numbers import num
from ...kit.panels import Panel
from ...kit.text import say
from ...view import Tab
from .fit import DiscriminantView

MOST_COMPARED = 3


def _at_probe(view: DiscriminantView, features: Array) -> list[Row]:
    model, names = view.model, view.data.names
    scores, densities = model.scores(features)[0], np.exp(model.log_densities(features)[0])
    terms = densities, model.priors, model.posterior(features)[0], model.discriminants(features)[0]
    columns = [list(map(num, values)) for values in terms]
    rule = formula(r"\hat P(k \mid x) = \hat f_k(x)\, \hat p_k \big/ \sum_l \hat f_l(x)\, \hat p_l")
    table = view.data.by_class(["", "Density", "× prior", "→ P̂", "δ̂ₖ"], *columns, marked=int(scores.argmax()))
    pairs = list(combinations(sorted(np.argsort(-scores)[:MOST_COMPARED]), 2))
    odds = [(names[k], names[j], num(scores[k] - scores[j], 3, beside=1)) for k, j in pairs]
    if len(odds) == 1:
        ((first, second, value),) = odds
        return [rule, table, t"The log-odds δ̂ₖ − δ̂ₗ of {first} : {second} are {value}."]
    head = [say(t"{first} : {second}") for first, second, _ in odds]
    return [rule, table, CardTable(["", *head], [["Log-odds", *(value for _, _, value in odds)]])]


def _densities(view: DiscriminantView) -> Panel:
    def weighted(x: Array) -> Array:
        return np.asarray(np.exp(view.model.log_densities(x)) * view.model.priors)

    return section_panel(view, "Prior × density", weighted, "The boundary is where the top curves cross.")


TABS = (
    probe_tab(_at_probe),
    Tab("section", "Densities", _densities, has_model),
    replace(own_tab(), offered=has_model),
)
