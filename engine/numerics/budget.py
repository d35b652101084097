"""What a step of each iterative fit costs, and so how many steps it may take.

A cost is worked out from the problem's size and never timed, so that a link gives the same run on every
machine. It is in seconds on one core, for n points in p columns. `benchmarks.fits` checks it by the clock.
A change to a cost changes where the runs of existing links end, if their data is large.
"""

from .inputs import as_count

USUAL_SECONDS = 1.0
LONGEST_SECONDS = 2.0
FEWEST_STEPS = 5
MOST_STEPS = 10_000_000
NANOSECOND = 1 / 1e9
UPDATE_COST = 6_000 * NANOSECOND  # the perceptron's, where the next mistake is near
# What a line search adds for each loss, in nanoseconds: once, and for each point.
_SEARCHES = {
    "perceptron": (45_000, 80),
    "hinge": (130_000, 90),
    "logistic": (40_000, 50),
    "squared": (20_000, 5),
}


def _cost(calls: float, points: float) -> float:
    """From the nanoseconds that Python's calls take, and those that the points take. The larger dominates."""
    return NANOSECOND * max(calls, points)


def newton_cost(n: int, p: int, classes: int) -> float:
    unknowns = (classes - 1) * (p + 1)
    return _cost(70_000 + 250 * unknowns**2, n * (10 * classes + unknowns**2 / 8) + unknowns**3 / 4)


def descent_cost(n: int, p: int, loss: str, batch: bool, search: bool) -> float:
    if loss == "perceptron" and not search:
        return perceptron_cost(n, p, batch)
    calls, each_point = _SEARCHES.get(loss, (0, 0)) if search else (0, 0)
    each_column = 6 if loss == "logistic" else 3
    return _cost(25_000 + calls, n * (each_column * (p + 1) + each_point))


def perceptron_cost(n: int, p: int, batch: bool) -> float:
    """One at a time, this is for classes in order, which can put mistakes half the points apart."""
    return pass_cost(n, p, batch) if batch else _cost(10_000, n * (p + 1) / 2)


def pass_cost(n: int, p: int, batch: bool) -> float:
    """The perceptron's, for going once round the points."""
    size = n * (p + 1)
    return NANOSECOND * (25_000 + size / 0.3 if batch else 10_000 + size)


def interior_point_cost(n: int, p: int) -> float:
    return _cost(80_000, 20 * n * (p + 1))


def em_cost(n: int, p: int, components: int) -> float:
    return _cost(80_000, n * (6 + components * (9 + 2 * p + p**2 / 4)))


def affordable_steps(cost: float, seconds: float = LONGEST_SECONDS) -> int:
    """How many steps of this cost fit into the time. By default, the longest run that the app allows."""
    return max(FEWEST_STEPS, int(seconds / max(cost, seconds / MOST_STEPS)))


def step_budget(max_steps: int | None, usual: int, cost: float) -> int:
    """`max_steps` if given. Otherwise `usual`, or fewer where that many would take over a second."""
    if max_steps is not None:
        return as_count(max_steps, "max_steps", 0, MOST_STEPS)
    return min(usual, affordable_steps(cost, USUAL_SECONDS))
