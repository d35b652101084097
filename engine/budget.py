"""How many steps a Newton or EM fit may take."""

from numbers import Integral


def as_count(value: int, name: str, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= value <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)


def step_budget(max_steps: int | None, usual: int, nanoseconds_a_step: float) -> int:
    """`max_steps` if given. Otherwise `usual`, or fewer where that many would take over a second.

    The cost is estimated from the problem's size, not timed, so that a fit is the same on every machine.
    """
    if max_steps is not None:
        return as_count(max_steps, "max_steps", 0, 1_000_000)
    return max(5, min(usual, int(1e9 / max(nanoseconds_a_step, 1))))
