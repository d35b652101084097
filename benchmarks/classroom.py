"""A class on loopback against one server process on one core. Every run stops by itself."""

import argparse
import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

import numpy as np
import psutil

from tests.browser.driver import METHOD_PAGES, Server

from .student import Student
from .timing import against_target, markdown_table

ARRIVAL_SECONDS = 20
MOST_MS, MOST_MB = 250, 690
HEADER = ["Run", "Edits", "Median ms", "95% within ms", "Play, 95%", "Errors", "Peak MB", "Core busy"]
DATA = {"perceptron": "gap", "margin": "gap", "mixture": "clusters"}
BIG = "data=blobs&n=199990"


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


async def after(seconds: float, student: Student, activity: Callable[[Student], Awaitable[None]]) -> None:
    await asyncio.sleep(seconds)
    await student.attend(activity)


async def watch(process: psutil.Process, visits: list[Awaitable[None]]) -> tuple[list[float], list[float]]:
    """Ten times a second: the megabytes, and the share of the core that is used."""
    running = asyncio.gather(*visits)
    memory, busy = [], []
    while not running.done():
        memory.append(process.memory_info().rss / 1e6)
        busy.append(process.cpu_percent() / 100)
        await asyncio.wait([running], timeout=0.1)
    return memory, busy


def errors_of(students: list[Student]) -> str:
    errors = [error for student in students for error in student.errors]
    return " ".join([str(len(errors)), *errors[:1]])


def report(name: str, students: list[Student], memory: list[float], busy: list[float]) -> list[str]:
    latencies = 1000 * np.concatenate([student.latencies for student in students])
    plays = 1000 * np.concatenate([student.play_latencies for student in students])
    return [
        name,
        f"{len(latencies):,}",
        f"{np.median(latencies):.0f}",
        against_target(float(np.quantile(latencies, 0.95)), MOST_MS, at_most=True),
        f"{np.quantile(plays, 0.95):.0f}",
        errors_of(students),
        against_target(max(memory), MOST_MB, at_most=True),
        f"{np.mean(busy[10 * ARRIVAL_SECONDS :]):.0%}",
    ]


async def lecture(size: int, seconds: float, *, with_exporter: bool = False) -> list[str]:
    with pinned_server() as (port, process):
        students = [enrol(port, index) for index in range(size)]
        end = time.monotonic() + ARRIVAL_SECONDS + seconds
        visits = [
            after(wait, student, lambda each: each.edit_until(end))
            for student, wait in zip(students, np.linspace(0, ARRIVAL_SECONDS, size), strict=True)
        ]
        if with_exporter:
            students.append(Student(port, "logistic", BIG))
            visits.append(after(0, students[-1], lambda each: each.export_until(end)))
        memory, busy = await watch(process, [*visits])
    return report(
        f"{size} students" + ", and one exporting 200,000 points" * with_exporter, students, memory, busy
    )


async def big_data(size: int, *, share_a_link: bool, clicks: int) -> list[str]:
    """All arrive at once and click, and stay until the last is done."""
    done = asyncio.Barrier(size)

    async def click_and_stay(student: Student) -> None:
        try:
            for _ in range(clicks):
                await student.click()
        finally:
            await done.wait()

    with pinned_server() as (port, process):
        queries = [BIG if share_a_link else f"{BIG}&seed={index}" for index in range(size)]
        students = [
            Student(port, METHOD_PAGES[index % len(METHOD_PAGES)], query)
            for index, query in enumerate(queries)
        ]
        memory, _ = await watch(process, [student.attend(click_and_stay) for student in students])
    name = f"{size} on {'one link' if share_a_link else 'their own data'}, {clicks} clicks each"
    refusals = sum(student.refusals for student in students)
    return [name, against_target(max(memory), MOST_MB, at_most=True), str(refusals), errors_of(students)]


async def come_and_go(minutes: int, size: int = 100) -> list[str]:
    """Each visitor stays a minute, and another takes the seat."""
    with pinned_server() as (port, process):
        students = [enrol(port, index) for index in range(size * minutes)]
        visits = [
            after(60 * index / size, student, lambda each: each.edit_until(time.monotonic() + 60))
            for index, student in enumerate(students)
        ]
        memory, busy = await watch(process, [*visits])
    print("MB at each minute:", ", ".join(f"{megabytes:.0f}" for megabytes in memory[600::600]), end="\n\n")
    return report(f"{len(students):,} visitors over {minutes} minutes", students, memory, busy)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=["class", "export", "memory"])
    parser.add_argument("--students", type=int, nargs="*", default=[300], choices=range(10, 501, 10))
    parser.add_argument("--seconds", type=int, default=30, choices=range(10, 301, 10))
    parser.add_argument("--soak", type=int, metavar="MINUTES", choices=range(2, 31))
    asked = parser.parse_args()
    parts = asked.parts or ([] if asked.soak else ["class", "export", "memory"])
    rows = [await lecture(size, asked.seconds) for size in asked.students if "class" in parts]
    if "export" in parts:
        rows.append(await lecture(100, asked.seconds, with_exporter=True))
    if asked.soak:
        rows.append(await come_and_go(asked.soak))
    print(markdown_table(HEADER, rows), end="\n\n")
    if "memory" in parts:
        rows = [
            await big_data(10, share_a_link=False, clicks=4),
            await big_data(60, share_a_link=True, clicks=2),
        ]
        print(markdown_table(["Visitors with 200,000 points", "Peak MB", "Refusals", "Errors"], rows))


if __name__ == "__main__":
    asyncio.run(main())
