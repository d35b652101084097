"""How many steps a Newton or EM fit may take."""

from .inputs import as_count


def step_budget(max_steps: int | None, usual: int, nanoseconds_a_step: float) -> int:
    """`max_steps` if given. Otherwise `usual`, or fewer where that many would take over a second.

    The cost is estimated from the problem's size, not timed, so that a fit is the same on every machine.
    """
    if max_steps is not None:
        return as_count(max_steps, "max_steps", 0, 1_000_000)
    return max(5, min(usual, int(1e9 / max(nanoseconds_a_step, 1))))
