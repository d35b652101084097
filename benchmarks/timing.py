"""What the benchmarks share: interleaved timing, ratios against a target, and Markdown tables."""

import time
from collections.abc import Callable, Iterable, Sequence
from statistics import median

type Task = Callable[[], object]
type Clock = Callable[[], float]


def seconds(task: Task, clock: Clock = time.process_time) -> float:
    """How long one call takes. CPU time by default, which other processes disturb least."""
    started = clock()
    task()
    return clock() - started


def interleaved(tasks: Sequence[Task], rounds: int, clock: Clock = time.process_time) -> list[float]:
    """Each task's median time. The tasks take turns, so that a busy moment slows them all alike."""
    times = [[seconds(task, clock) for task in tasks] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def against_target(figure: float, target: float, *, at_most: bool = False) -> str:
    """A figure with its target in brackets, marked when it misses."""
    met = figure <= target if at_most else figure >= target
    return f"{figure:{',.0f' if figure >= 100 else '.3g'}} ({target:g})" + ("" if met else " **MISS**")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)
