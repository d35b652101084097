"""From a CSV file to the picture, as a Markdown table: `python -m benchmarks.upload`.

The reader takes turns with a bare `pandas.read_csv`, which is told nothing and checks nothing. Each peak of
memory comes from a fresh process. The picture is LDA's, in Chromium, from choosing the file to the drawn fit.
"""

import io
import multiprocessing
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Tab, launch
from ui.files.points_csv import write_points
from ui.files.tables import read_points
from ui.scene.points import MOST_BYTES, Points, Source, frame_around
from ui.scene.sources import OWN

from .timing import against_target, interleaved, markdown_table, seconds

SIZES = (200, 20_000, 200_000)
# Ten times the rows may cost this much more: linear, with room for noise.
LINEAR = 12


def csv_file(rows: int) -> bytes:
    random = np.random.RandomState()
    y = random.permutation(rows) % 2
    columns = {"u": random.randn(rows) + 2 * y, "v": random.randn(rows), "class": np.array(["a", "b"])[y]}
    return pd.DataFrame(columns).round(6).to_csv(index=False).encode()


def bare(content: bytes) -> pd.DataFrame:
    return pd.read_csv(io.BytesIO(content))


def _high_water() -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _growth(read: Callable[[bytes], object], content: bytes) -> float:
    read(b"u,v,class\n1,2,a\n")
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _high_water()
    read(content)
    return (_high_water() - before) / 1024


def peak_megabytes(read: Callable[[bytes], object], content: bytes) -> float:
    """Resident memory as Linux counts it, since Python's own tracing misses Arrow's."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(_growth, (read, content))


def seconds_to_picture(tab: Tab, content: bytes, rows: int) -> float:
    tab.open("discriminant?data=gap").press("Your own data")
    chooser = tab.page.locator("input[type=file]")
    chooser.wait_for(state="attached")

    def upload() -> None:
        chooser.set_input_files(file)
        tab.press("Load the points")
        tab.page.wait_for_selector(f"[data-testid=stage][data-points='{rows}'][data-pending='0']")

    # From a path, as a user's file comes. Playwright takes seconds to hand the page a large buffer.
    with TemporaryDirectory() as folder:
        file = Path(folder, "data.csv")
        file.write_bytes(content)
        return seconds(upload, time.perf_counter)


def measure(tab: Tab, rows: int) -> list[float]:
    content = csv_file(rows)
    np.testing.assert_allclose(read_points(content).x, bare(content)[["u", "v"]], atol=1e-12)
    reader, pandas = interleaved([partial(read_points, content), partial(bare, content)], 5)
    picture = median(seconds_to_picture(tab, content, rows) for _ in range(3))
    peaks = [peak_megabytes(read, content) for read in (read_points, bare)]
    return [1000 * reader, 1000 * pandas, reader / pandas, *peaks, picture]


def export_file(classes: int) -> bytes:
    """The most points, as the app exports them with a probability for each class."""
    random = np.random.RandomState(0)
    x, y = random.randn(SIZES[-1], 2), random.randint(classes, size=SIZES[-1])
    points = Points(x, y, frame_around(x), Source(OWN), classes=tuple("abcdefghijkl"[:classes]))
    content = write_points(points, {f"P({code})": random.rand(len(x)) for code in range(classes)})
    again = read_points(content)
    assert np.array_equal(again.x, x) and np.array_equal(again.y, y)
    return content


def at_the_limit() -> str:
    """Big files of several shapes. The peak is what the reader adds to the file itself."""
    rows = (MOST_BYTES >> 10) - 1
    files = {
        "Export of 200,000 points": partial(export_file, 7),
        "Long numbers": lambda: (b"-0.123456789012," * 63 + b"a\n") * rows,
        "Single digits": lambda: (b"1,2," * 255 + b"a\n") * rows,
        "Aligned by spaces": lambda: (b"-0.12345678901  " * 63 + b"a\n") * rows,
    }
    lines = []
    for name, make in files.items():
        content = make()
        size, peak = len(content) / 2**20, peak_megabytes(read_points, content)
        took = seconds(partial(read_points, content))
        lines.append([name, f"{size:.0f}", f"{took:.1f}", f"{peak:.0f}", f"{peak / size:.1f}"])
    return markdown_table(["File", "MB", "Reader, s", "Peak, MB", "Peak for each MB"], lines)


def main() -> None:
    with sync_playwright() as playwright, Server() as server:
        tab = Tab(launch(playwright), server.url)
        figures = np.array([measure(tab, rows) for rows in SIZES])
    lines = [[f"{n:,}", *(f"{value:,.1f}" for value in row)] for n, row in zip(SIZES, figures, strict=True)]
    growth = [
        against_target(ratio, LINEAR, at_most=True) if is_ours else ""
        for ratio, is_ours in zip(figures[-1] / figures[-2], (1, 0, 0, 1, 0, 1), strict=True)
    ]
    header = ["Rows", "Reader, ms", "read_csv, ms", "Ratio", "Reader, MB", "read_csv, MB", "To picture, s"]
    print(markdown_table(header, [*lines, ["Growth for 10 × the rows (limit)", *growth]]))
    print(f"\n{at_the_limit()}")


if __name__ == "__main__":
    main()
