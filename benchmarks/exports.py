"""Each export that Python writes, beside a plain way to write the same thing: python -m benchmarks.exports"""

import io
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from threadpoolctl import threadpool_limits

from benchmarks.timing import Task, interleaved, markdown_table
from tests.session.tab import Tab
from ui.scene.points import Points
from ui.scene.scene import Scene
from ui.scene.sources import load
from ui.views.catalogue import PAGES

SIZES = (200, 200_000)
ROUNDS = 3


def tab_with(points: Points, page: str) -> Tab:
    tab = Tab(page)
    tab.visitor.scenes.commit(Scene(points))
    tab.send()
    return tab


def plain_page(points: Points) -> str:
    """A still scatter plot, with no frames and no panels."""
    return str(go.Figure(go.Scatter(x=points.x[:, 0], y=points.x[:, 1], mode="markers")).to_html())


def contests(n: int) -> Iterator[tuple[str, Task, str, Task]]:
    points = replace(load("blobs", n=n), edited=True)  # so that the script has to list them
    tab = tab_with(points, "logistic")
    view, export = tab.visitor.view(), tab.export
    rows = np.column_stack([points.x, points.y])
    given = {"x₁": points.x[:, 0], "x₂": points.x[:, 1], "class": np.array(points.names)[points.y]}
    table = pd.DataFrame({**given, "class code": points.y, **view.point_columns()})
    yield (
        "Scene file",
        partial(export, "scene"),
        "json.dumps",
        lambda: json.dumps(rows.tolist()),
    )
    yield "Points", partial(export, "points"), "DataFrame.to_csv", table.to_csv
    yield (
        "Steps",
        partial(export, "steps"),
        "DataFrame.to_csv",
        lambda: pd.DataFrame(view.step_table()).to_csv(),
    )
    yield "Script", partial(export, "script"), "numpy.savetxt", lambda: np.savetxt(io.StringIO(), rows)
    for page, method in PAGES.items():
        yield (
            f"Web page: {method.title}",
            partial(tab_with(points, page).export, "animation"),
            "Figure.to_html",
            partial(plain_page, points),
        )


def main() -> None:
    rows: dict[str, list[str]] = {}
    for n in SIZES:
        for name, ours, baseline, plain in contests(n):
            taken, plain_taken = interleaved([ours, plain], ROUNDS)
            cells = rows.setdefault(name, [name, f"`{baseline}`"])
            cells.append(f"{taken / plain_taken:.2f} ({1000 * taken:,.1f} ms)")
    print("Time as a multiple of the baseline's. Lower is better.\n")
    print(markdown_table(["Export", "Baseline", *(f"{n:,} points" for n in SIZES)], rows.values()))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
