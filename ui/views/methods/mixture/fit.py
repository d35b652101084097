"""The options, and the fit that they ask for."""

import numpy as np

from engine.methods.mixture import Mixture, MixtureRun, fit_mixture, starting_mixture
from engine.numerics.budget import em_cost
from engine.run import Array

from ....scene.options import Choice, Number, Numbers, Place, Values
from ....scene.points import Points
from ....scene.sources import LARGEST_SEED
from ...kit.calls import Call, Inputs, Peer, plain_legend, without_points
from ...kit.steps import Budget, budget_option
from ...kit.text import Name, say
from ...view import View

type MixtureView = View[MixtureRun, Inputs]

MOST_COMPONENTS = 8
AXES = {"x1": 0, "x2": 1}


def _places(points: Points) -> dict[str, str]:
    lines = {slug: say(t"{name} alone") for slug, name in zip(AXES, map(Name, points.columns), strict=False)}
    return ({"plane": "Both columns"} if len(points.columns) == 2 else {}) | lines


def _suited_components(values: Values, points: Points) -> int:
    settings = points.source.settings
    return int(settings.get("groups", max(len(settings.get("mu", ())) // 2, 2)))


START_KEYS = ("means", "variances")
K = Number(
    "k",
    "Components",
    "How many Gaussians to fit.",
    _suited_components,
    1,
    MOST_COMPONENTS,
    1,
    drops=(*START_KEYS, "weights"),
)
ON = Choice(
    "on",
    "Fit to",
    "The plane, or one column as points on a line.",
    lambda values, points: "x1" if len(points.columns) == 1 or points.source.slug == "line" else "plane",
    {"plane": "", "x1": "", "x2": ""},
    _places,
    of_data=True,
    drops=START_KEYS,
)
INIT = Number(
    "init",
    "Start seed",
    "Another seed picks other starting means.",
    0,
    0,
    LARGEST_SEED,
    place=Place.folded,
    drops=("means",),
)
MEANS = Numbers(
    "means",
    "Starting means",
    "One number for each component on a line, and two in the plane. Empty picks points by the seed.",
    (),
    2 * MOST_COMPONENTS,
    example="-1, 2",
    place=Place.folded,
    of_data=True,
)
VARIANCES = Numbers(
    "variances",
    "Starting variances",
    "One σ² for each component. Empty starts them all with the covariance of all the points.",
    (),
    MOST_COMPONENTS,
    1e-100,
    example="1, 1",
    place=Place.folded,
    of_data=True,
)
WEIGHTS = Numbers(
    "weights",
    "Starting π",
    "One weight for each component, which are scaled to sum to 1. Or leave out the last: it gets the rest.",
    (),
    MOST_COMPONENTS,
    1e-12,
    example="0.3, 0.7",
    place=Place.folded,
    of_data=True,
)
STEPS = budget_option(20_000)
OPTIONS = (K, ON, MEANS, VARIANCES, WEIGHTS, INIT, STEPS)


def prepare(points: Points, values: Values) -> Inputs:
    axis = AXES.get(values["on"])
    x = points.x if axis is None else points.x[:, [axis]]
    return Inputs(
        x=x,
        arguments=(x,),
        preparation=[] if axis is None else [f"x = x[:, [{axis}]]"],
        obstacle=None
        if len(x)
        else without_points(points, "Click to place a few clusters of points. EM needs no classes."),
        legend=plain_legend(points),
        axis=axis,
    )


def budget(view: MixtureView) -> Budget:
    return Budget(STEPS, view.values["steps"], em_cost(view.data.used, view.data.columns, view.values["k"]))


def starting_weights(view: MixtureView) -> Array | None:
    """None unless those that were typed suit the number of components."""
    weights, k = view.values["weights"], view.values["k"]
    if weights and len(weights) == k - 1 and sum(weights) < 1:
        weights = (*weights, 1 - sum(weights))
    return np.array(weights) if len(weights) == k else None


def call(view: MixtureView) -> Call[MixtureRun]:
    x, k, means, variances = view.data.x, view.values["k"], view.values["means"], view.values["variances"]
    start = starting_mixture(
        x,
        k,
        seed=view.values["init"],
        means=np.reshape(means, (k, -1)) if len(means) == k * x.shape[1] else None,
        variances=variances if len(variances) == k else None,
    )
    if (weights := starting_weights(view)) is not None:
        start = Mixture(weights, start.means, start.covariances)
    peer = Peer(
        "sklearn.mixture",
        f"GaussianMixture({k}, reg_covar=0, tol=1e-10, max_iter=1000)",
        "It starts from k-means. By default it adds a ridge, which hides collapse, and stops far sooner.",
    )
    return Call(fit_mixture, {"k": k, "start": start, "max_steps": budget(view).steps}, peer)


def iteration_of_shares(step: int) -> int:
    """The iterate whose γ a step shows: an M step keeps those of the E step before it."""
    return max(step - 1, 0) // 2
