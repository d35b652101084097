"""A class on loopback against one server process on one core. Every run stops by itself."""

import argparse
import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager

import numpy as np
import psutil

from tests.browser.driver import METHOD_PAGES, Server

from .student import Student
from .timing import against_target, markdown_table

EVERY_SECONDS = 3
ARRIVAL_SECONDS = 20
HEADER = ["Run", "Edits", "Median ms", "95% within ms (target)", "Errors", "Peak MB (target)", "Core busy"]
DATA = {"perceptron": "gap", "margin": "gap", "mixture": "clusters"}


@contextmanager
def pinned_server() -> Iterator[tuple[int, psutil.Process]]:
    """The server gets the first core, and the students the others."""
    first, *others = cores = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity([first])
    with Server() as server:
        psutil.Process().cpu_affinity(others or cores)
        yield server.port, psutil.Process(server.process.pid)
    psutil.Process().cpu_affinity(cores)


def enrol(port: int, index: int) -> Student:
    page = METHOD_PAGES[index % len(METHOD_PAGES)]
    return Student(port, page, f"data={DATA.get(page, 'blobs')}&n=200&seed={index + 1}")


async def after(seconds: float, visit: Awaitable[None]) -> None:
    await asyncio.sleep(seconds)
    await visit


async def watch(process: psutil.Process, visits: list[Awaitable[None]]) -> tuple[list[float], float]:
    """Megabytes each second, and the share of the core that was used once everyone had arrived."""
    running = asyncio.gather(*visits)
    memory, busy = [], []
    while not running.done():
        memory.append(process.memory_info().rss / 1e6)
        busy.append(process.cpu_percent() / 100)
        await asyncio.wait([running], timeout=1)
    return memory, float(np.mean(busy[ARRIVAL_SECONDS:]))


def report(name: str, students: list[Student], memory: list[float], busy: float) -> list[str]:
    latencies = 1000 * np.concatenate([student.latencies for student in students])
    errors = [error for student in students for error in student.errors]
    return [
        name,
        f"{len(latencies):,}",
        f"{np.median(latencies):.0f}",
        against_target(float(np.quantile(latencies, 0.95)), 500, at_most=True),
        " ".join([str(len(errors)), *errors[:1]]),
        against_target(max(memory), 690, at_most=True),
        f"{busy:.0%}",
    ]


async def lecture(size: int, seconds: float, *, with_heavy_visitor: bool = False) -> list[str]:
    with pinned_server() as (port, process):
        students = [enrol(port, index) for index in range(size)]
        waits = np.linspace(0, ARRIVAL_SECONDS, size)
        visits: list[Awaitable[None]] = [
            after(wait, student.attend(ARRIVAL_SECONDS - wait + seconds, EVERY_SECONDS))
            for student, wait in zip(students, waits, strict=True)
        ]
        heavy = Student(port, "logistic", "data=blobs&n=199000")
        if with_heavy_visitor:
            visits.append(after(ARRIVAL_SECONDS, heavy.attend(seconds, EVERY_SECONDS)))
        memory, busy = await watch(process, visits)
    students[0].errors += heavy.errors
    return report(
        f"{size} students" + ", and one on 199,000 points" * with_heavy_visitor, students, memory, busy
    )


async def come_and_go(minutes: int, size: int = 100) -> list[str]:
    """Each visitor stays a minute, and another takes the seat."""
    with pinned_server() as (port, process):
        students = [enrol(port, index) for index in range(size * minutes)]
        visits: list[Awaitable[None]] = [
            after(60 * index / size, student.attend(60, EVERY_SECONDS))
            for index, student in enumerate(students)
        ]
        memory, busy = await watch(process, visits)
    print("MB at each minute:", ", ".join(f"{megabytes:.0f}" for megabytes in memory[60::60]), end="\n\n")
    return report(f"{len(students):,} visitors over {minutes} minutes", students, memory, busy)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--students", type=int, nargs="*", default=[100, 150, 200], choices=range(10, 501, 10)
    )
    parser.add_argument("--seconds", type=int, default=40, choices=range(10, 301, 10))
    parser.add_argument("--soak", type=int, metavar="MINUTES", choices=range(2, 31))
    asked = parser.parse_args()
    if asked.soak:
        rows = [await come_and_go(asked.soak)]
    else:
        rows = [await lecture(size, asked.seconds) for size in asked.students]
        rows.append(await lecture(100, asked.seconds, with_heavy_visitor=True))
    print(markdown_table(HEADER, rows))


if __name__ == "__main__":
    asyncio.run(main())
