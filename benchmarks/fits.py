"""The engine's fits against scikit-learn's, as Markdown tables: `python -m benchmarks.fits`.

Each figure is the median over several fresh data sets. On each one the two sides must first reach the same
answer, and then take turns on one thread. scikit-learn keeps its default tolerances, which are looser.
"""

import argparse
import secrets
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.random import RandomState
from numpy.testing import assert_allclose, assert_equal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression, LogisticRegression, Perceptron
from sklearn.mixture import GaussianMixture
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import engine
from engine import Loss, Outcome, Run
from engine.analysis.evaluate import bootstrap_rows
from engine.analysis.step_size import safe_rate
from engine.methods.mixture import starting_mixture
from engine.numerics import budget
from engine.run import Array

from .timing import Task, against_target, interleaved, markdown_table, seconds

SIZES = (200, 2_000, 100_000)
# For each size: how many data sets, and how many turns each side takes on one.
EFFORT = {200: (15, 9), 2_000: (9, 5), 5_000: (3, 1), 100_000: (3, 3)}
EM_STEPS = 20
RESAMPLES = 200

type Data = tuple[Array, Array]


class Race(NamedTuple):
    """Fits whose answers have been checked. The fastest of `theirs` counts."""

    ours: Callable[[], Run[Any]]
    theirs: Sequence[Task] = ()


class Timing(NamedTuple):
    seconds: float
    ratio: float  # how many times faster than scikit-learn; 0 where it has no such fit
    seconds_a_step: float


type Entry = Callable[[int, RandomState], Race]


def blobs(n: int, random: RandomState, k: int = 2, radius: float = 1.0) -> Data:
    """Unit Gaussians on a circle: for two classes, at (±radius, 0)."""
    y = random.permutation(n) % k
    angles = 2 * np.pi * y / k
    return random.randn(n, 2) + radius * np.column_stack([np.cos(angles), np.sin(angles)]), y


def gap(n: int, random: RandomState) -> Data:
    """Two halves of a Gaussian, pulled 0.5 apart in a random direction and moved off the origin."""
    x, angle = random.randn(n, 2), random.uniform(0, 2 * np.pi)
    normal = np.array([np.cos(angle), np.sin(angle)])
    side = np.sign(x @ normal)
    return x + np.outer(side / 4, normal) + random.uniform(-1, 1, 2), (side < 0).astype(int)


def model_of(fit: Callable[[], Run[Any]]) -> Any:
    run = fit()
    assert_equal(run.outcome, Outcome.converged)
    return run.model


def line_of(fitted: Any) -> Array:
    """A two-class estimator's (β₀, β), positive for class 0 as in the engine."""
    return -np.append(fitted.intercept_, fitted.coef_)


def least_squares(n: int, random: RandomState) -> Race:
    x, y = blobs(n, random, 3)
    ours, theirs = partial(engine.fit_least_squares, x, y), partial(LinearRegression().fit, x, np.eye(3)[y])
    assert_allclose(model_of(ours).scores(x), theirs().predict(x), atol=1e-9)
    return Race(ours, [theirs])


def discriminant(fit: Callable[..., Run[Any]], estimator: type, n: int, random: RandomState) -> Race:
    x, y = blobs(n, random, 3)
    ours, theirs = partial(fit, x, y), partial(estimator().fit, x, y)
    # scikit-learn divides by N and nₖ, where the book has N − K and nₖ − 1.
    assert_allclose(model_of(ours).posterior(x), theirs().predict_proba(x), atol=5 / n)
    return Race(ours, [theirs])


def logistic(k: int, n: int, random: RandomState) -> Race:
    x, y = blobs(n, random, k)
    ours = partial(engine.fit_logistic, x, y)
    theirs = [partial(LogisticRegression(alpha=0, solver=s).fit, x, y) for s in ("lbfgs", "newton-cholesky")]
    for fit in theirs:
        assert_allclose(model_of(ours).posterior(x), fit().predict_proba(x), atol=5e-3)
    return Race(ours, theirs)


def perceptron(data: Callable[[int, RandomState], Data], n: int, random: RandomState) -> Race:
    """Both sides make the same updates in the same whole passes. On separable data the last finds none."""
    x, y = data(n, random)
    run = engine.fit_perceptron(x, y)
    separable = run.outcome is Outcome.converged
    if not separable:
        run = engine.fit_perceptron(x, y, max_steps=max(n, 2_000))
    pass_starts = np.flatnonzero(np.diff(run.rows) <= 0) + 1
    passes, updates = (len(pass_starts) + 2, None) if separable else (len(pass_starts), int(pass_starts[-1]))
    ours = partial(engine.fit_perceptron, x, y, max_steps=updates)
    theirs = partial(Perceptron(shuffle=False, tol=None, max_iter=passes).fit, x, y)
    assert_allclose(ours().coefs[-1], line_of(theirs()), atol=1e-8)
    return Race(ours, [theirs])


def hard_margin(n: int, random: RandomState) -> Race:
    x, y = gap(n, random)
    ours, theirs = partial(engine.fit_max_margin, x, y), partial(SVC(kernel="linear", C=1e6).fit, x, y)
    assert_allclose(model_of(ours).coef, line_of(theirs()), atol=0.02)
    return Race(ours, [theirs])


def soft_margin(radius: float, cost: float, n: int, random: RandomState) -> Race:
    x, y = blobs(n, random, radius=radius)
    ours = partial(engine.fit_soft_margin, x, y, cost=cost)
    theirs = partial(SVC(kernel="linear", C=cost).fit, x, y)
    beta = model_of(ours).coef[1:]  # β₀ need not be unique
    assert_allclose(beta, line_of(theirs())[1:], atol=0.02 * np.linalg.norm(beta))
    return Race(ours, [theirs])


def mixture(n: int, random: RandomState) -> Race:
    x, _ = blobs(n, random, 3, radius=2.5)
    start = starting_mixture(x, 3)
    ours = partial(engine.fit_mixture, x, 3, start=start, max_steps=EM_STEPS, tolerance=0)
    estimator = GaussianMixture(
        3,
        tol=0,
        reg_covar=0,
        max_iter=EM_STEPS,
        init_params="random_from_data",  # the cheapest; the start given here replaces it
        weights_init=start.weights,
        means_init=start.means,
        precisions_init=np.linalg.inv(start.covariances),
    )
    assert_allclose(ours().steps[EM_STEPS].covariances, estimator.fit(x).covariances_, atol=1e-8)
    return Race(ours, [partial(estimator.fit, x)])


def descent(loss: Loss, search: bool, n: int, random: RandomState) -> Race:
    x, y = blobs(n, random)
    return Race(partial(engine.fit_descent, x, y, loss=loss, rate=None if search else safe_rate(loss, x)))


def resamples(fit: Callable[[Array, Array], Run[Any]], n: int, random: RandomState) -> Race:
    x, y = blobs(n, random)

    def refit() -> Run[Any]:
        samples = (bootstrap_rows(y, seed)[0] for seed in range(RESAMPLES))
        return Run(Outcome.converged, [fit(x[rows], y[rows]).model for rows in samples])

    return Race(refit)


lda = partial(discriminant, engine.fit_lda, LinearDiscriminantAnalysis)
qda = partial(discriminant, engine.fit_qda, QuadraticDiscriminantAnalysis)
FASTER_SOLVER = "the faster of `lbfgs` and `newton-cholesky`"
# The fit, what it races, and the target at each of SIZES.
TARGETS: list[tuple[str, str, Entry, tuple[int, ...]]] = [
    ("Least squares, 3 classes", "`LinearRegression`", least_squares, (5, 5, 5)),
    ("LDA, 3 classes", "`LinearDiscriminantAnalysis`", lda, (5, 5, 5)),
    ("QDA, 3 classes", "`QuadraticDiscriminantAnalysis`", qda, (5, 5, 5)),
    ("Logistic, 2 classes", FASTER_SOLVER, partial(logistic, 2), (3, 3, 2)),
    ("Logistic, 3 classes", FASTER_SOLVER, partial(logistic, 3), (3, 3, 2)),
    ("Perceptron, separable", "`Perceptron`, same passes", partial(perceptron, gap), (2, 2, 2)),
    ("Hard margin", "linear `SVC`, cost 10⁶", hard_margin, (3, 10, 50)),
    ("Soft margin, cost 1", "linear `SVC`", partial(soft_margin, 1, 1), (1, 8)),
    (f"EM, 3 components, {EM_STEPS} steps", "`GaussianMixture`, same start", mixture, (4, 4, 8)),
]
UNRIVALLED: list[tuple[str, Entry]] = [
    ("Descent, logistic loss, fixed step", partial(descent, Loss.logistic, False)),
    ("Descent, hinge loss, line search", partial(descent, Loss.hinge, True)),
    (f"{RESAMPLES} resamples, LDA", partial(resamples, engine.fit_lda)),
    (f"{RESAMPLES} resamples, logistic", partial(resamples, engine.fit_logistic)),
    (f"{RESAMPLES} resamples, soft margin", partial(resamples, engine.fit_soft_margin)),
]


def time_race(race: Race, turns: int) -> Timing:
    # Iterates become models on demand, so our side pays for the last one too.
    ours, *theirs = interleaved([lambda: race.ours().model, *race.theirs], turns)
    return Timing(ours, min(theirs, default=0) / ours, ours / max(len(race.ours().steps) - 1, 1))


def measure(entry: Entry, n: int, random: RandomState, effort: tuple[int, int] | None = None) -> Timing:
    data_sets, turns = effort or EFFORT[n]
    timings = [time_race(entry(n, random), turns) for _ in range(data_sets)]
    return Timing(*map(median, zip(*timings, strict=True)))


def milliseconds(timing: Timing) -> str:
    return f"{float(f'{timing.seconds * 1e3:.3g}'):,g} ms"


def points(sizes: Sequence[int]) -> list[str]:
    return [f"{n:,} points" for n in sizes]


def targets_table(random: RandomState) -> str:
    rows = []
    for name, rival, entry, targets in TARGETS:
        timings = [measure(entry, n, random) for n in SIZES[: len(targets)]]
        cells = [
            f"{against_target(timing.ratio, target)}, {milliseconds(timing)}"
            for timing, target in zip(timings, targets, strict=True)
        ]
        rows.append([name, rival, *cells, *[""] * (len(SIZES) - len(cells))])
    return markdown_table(["Times faster (target), our time", "Against", *points(SIZES)], rows)


def overlap_table(random: RandomState) -> str:
    timings = [measure(partial(perceptron, blobs), n, random) for n in SIZES]
    rows = [
        [
            "µs an update (target)",
            *(against_target(t.seconds_a_step * 1e6, 6, at_most=True) for t in timings),
        ],
        ["Times faster than `Perceptron`", *(f"{t.ratio:.2g}" for t in timings)],
    ]
    return markdown_table(["Perceptron, overlapping classes", *points(SIZES)], rows)


def nearly_separable_table(random: RandomState) -> str:
    sizes, rows = (200, 2_000, 5_000), []
    for cost in 1, 100:
        timings = [measure(partial(soft_margin, 2.5, cost), n, random) for n in sizes]
        rows.append([f"Cost {cost}", *(f"{t.ratio:.2g}, {milliseconds(t)}" for t in timings)])
    return markdown_table(["Soft margin, Gaussians at ±2.5: times faster, our time", *points(sizes)], rows)


def unrivalled_table(random: RandomState) -> str:
    sizes = SIZES[:2]
    rows = [
        [name, *(milliseconds(measure(entry, n, random, effort=(3, 1))) for n in sizes)]
        for name, entry in UNRIVALLED
    ]
    return markdown_table(["Our time", *points(sizes)], rows)


class Costed(NamedTuple):
    """A fit that does not end by itself, and the model's cost of one of its steps."""

    name: str
    fit: Callable[..., Run[Any]]
    cost: float


def costed_fits(n: int, p: int, random: RandomState) -> Iterator[Costed]:
    points, y = blobs(n, random)
    x = points if p == 2 else engine.Features.of(points, quadratic=True)(points)
    for k in (2, 8) if p == 2 else ():
        fit = partial(engine.fit_mixture, x, k, start=starting_mixture(x, k), tolerance=0)
        yield Costed(f"EM, {k} components", fit, budget.em_cost(n, p, k))
    for k in 2, 3, 12:
        # Separable classes keep Newton going.
        slices = (np.arctan2(*points.T) / (2 * np.pi) % 1 * k).astype(int)
        fit = partial(engine.fit_logistic, x, slices)
        yield Costed(f"Logistic, {k} classes", fit, budget.newton_cost(n, p, k))
    yield Costed("Soft margin", partial(engine.fit_soft_margin, x, y), budget.interior_point_cost(n, p))
    remote = x + 100  # on which descent crawls
    for loss, batch, search in product(list(Loss)[1:], (True, False), (False, True)):
        if loss is Loss.perceptron and not (batch or search):
            continue  # the perceptron's own rows follow
        rate = None if search else safe_rate(loss, remote, batch=batch) / 100
        name = f"Descent, {loss}{', one at a time' * (not batch)}{', line search' * search}"
        fit = partial(engine.fit_descent, remote, y, loss=loss, batch=batch, rate=rate, start=np.ones(p + 1))
        yield Costed(name, fit, budget.descent_cost(n, p, loss, batch, search))
    yield Costed("Perceptron, dense mistakes", partial(engine.fit_perceptron, x, y), budget.UPDATE_COST)
    fit = partial(engine.fit_perceptron, remote[y.argsort()], np.sort(y))
    yield Costed("Perceptron, classes in order", fit, budget.perceptron_cost(n, p, batch=False))


def longest_seconds(costed: Costed) -> float:
    """The time of the longest run that the app allows, from the quickest of a few short ones."""
    steps = budget.affordable_steps(costed.cost, 0.1)
    taken = len(costed.fit(max_steps=steps).steps) - 1
    setup, whole = (
        min(seconds(partial(costed.fit, max_steps=each)) for _ in range(3)) for each in (0, taken)
    )
    return setup + (whole - setup) / max(taken, 1) * budget.affordable_steps(costed.cost)


def cost_table(random: RandomState) -> str:
    shapes, rows = list(product((200, 200_000), (2, 5))), defaultdict(lambda: [""] * 4)
    for column, (n, p) in enumerate(shapes):
        for costed in costed_fits(n, p, random):
            rows[costed.name][column] = f"{longest_seconds(costed):.1f}"
    header = [f"Longest run, s ({budget.LONGEST_SECONDS:g})", *(f"{n:,} × {p}" for n, p in shapes)]
    return markdown_table(header, [[name, *cells] for name, cells in rows.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="repeat an earlier run's data")
    seed = parser.parse_args().seed
    random = RandomState(seed)
    warnings.simplefilter("ignore", ConvergenceWarning)  # some rivals are given a fixed number of steps
    print(f"## Fits\n\nCPU time on one thread, seed {seed}.")
    with threadpool_limits(1):
        for table in targets_table, overlap_table, nearly_separable_table, unrivalled_table, cost_table:
            print("\n" + table(random), flush=True)


if __name__ == "__main__":
    main()
