"""What a step of each iterative fit costs, and so how many steps it may take.

A cost is worked out from the problem's size and never timed, so that a link gives the same run on every
machine. It is in seconds on one core, for n points in p columns. `benchmarks.fits` checks it by the clock.
"""

from .inputs import as_count

USUAL_SECONDS = 1.0
LONGEST_SECONDS = 2.0
FEWEST_STEPS = 5
MOST_STEPS = 10_000_000
NANOSECOND = 1 / 1e9


def newton_cost(n: int, p: int, classes: int) -> float:
    unknowns = (classes - 1) * (p + 1)
    return NANOSECOND * (60_000 + unknowns**3 / 4 + n * (10 * classes + unknowns**2 / 8))


def descent_cost(n: int, p: int, loss: str, batch: bool, search: bool) -> float:
    if search:
        return NANOSECOND * (100_000 + 60 * n * (p + 1))
    if loss == "perceptron":
        return perceptron_cost(n, p, batch)
    return NANOSECOND * (20_000 + 6 * n * (p + 1))


def perceptron_cost(n: int, p: int, batch: bool) -> float:
    return NANOSECOND * (20_000 + 3 * n * (p + 1) if batch else 5_000 + n * (p + 1) / 2)


def pass_cost(n: int, p: int, batch: bool) -> float:
    """The perceptron's, for going once round the points."""
    return perceptron_cost(n, p, batch) if batch else NANOSECOND * (10_000 + n * (p + 1))


def interior_point_cost(n: int, p: int) -> float:
    return NANOSECOND * (100_000 + 20 * n * (p + 1))


def em_cost(n: int, p: int, components: int) -> float:
    return NANOSECOND * (60_000 + n * (6 + components * (9 + 2 * p + p**2 / 4)))


def affordable_steps(cost: float, seconds: float = LONGEST_SECONDS) -> int:
    """How many steps of this cost fit into the time. By default, the longest run that the app allows."""
    return max(FEWEST_STEPS, int(seconds / max(cost, seconds / MOST_STEPS)))


def step_budget(max_steps: int | None, usual: int, cost: float) -> int:
    """`max_steps` if given. Otherwise `usual`, or fewer where that many would take over a second."""
    if max_steps is not None:
        return as_count(max_steps, "max_steps", 0, MOST_STEPS)
    return min(usual, affordable_steps(cost, USUAL_SECONDS))
