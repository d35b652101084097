"""log L along a Newton step, beside the parabola that Newton takes it to be.

Across is the multiple of the step. Heights are shares of the predicted gain, so one box fits every step.
"""

from typing import NamedTuple

import numpy as np

from engine.analysis.logistic import along_direction, newton_direction
from engine.plane.geometry import NOTHING, Box
from engine.run import Array

from ...kit.memo import per_fit
from ...kit.traces import path
from .fit import LogisticView, is_detour

BOX = Box(0, 2.2, -1.2, 2.1)
MULTIPLES = np.linspace(BOX.left, BOX.right, 34)
# Each node of the curve costs a pass over every point and class: past these many, it gets fewer.
COARSER = {1_000_000: MULTIPLES[::5], 40_000: MULTIPLES[::3], 0: MULTIPLES}
MOST_TRIALS = 10


class Gains(NamedTuple):
    real: Array = NOTHING
    predicted: Array = NOTHING
    tried: Array = NOTHING  # the full step and its halves, of which the last was taken


@per_fit
def gains(view: LogisticView, step: int) -> Gains:
    data, run, model = view.data, view.run, view.iterate(step)
    direction = None if is_detour(view, step) else newton_direction(model, data.x, data.y)
    if direction is None:
        return Gains()
    trials = 0.5 ** np.arange(run.halvings[step] + 1 if step < view.taken else 0)[-MOST_TRIALS:]
    nodes = next(some for terms, some in COARSER.items() if data.used * data.classes > terms)
    actual, parabola = along_direction(
        model, direction, data.x, data.y, np.concatenate([[1.0], trials, nodes])
    )
    here = run.log_likelihoods[step]
    promised, predicted = parabola[0] - here, path(MULTIPLES, MULTIPLES * (2 - MULTIPLES))
    if not promised > 1e-12 * abs(here):  # at the maximum the gain is lost in rounding
        return Gains(predicted=predicted)
    shares = np.maximum((actual - here) / promised, 100 * BOX.bottom)
    tried = path(trials, np.maximum(shares[1 : len(trials) + 1], 0.93 * BOX.bottom))
    return Gains(path(nodes, shares[-len(nodes) :]), predicted, tried)
