"""The real data sets that ship with the app. `samples/CREDITS.md` says where each came from."""

import csv
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FOLDER = Path(__file__).with_name("samples")


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    credit: str
    columns: dict[str, str]  # slug, as in the file's header and in links -> axis title
    default_columns: tuple[str, str]
    class_column: str | None = None


class SamplePoints(NamedTuple):
    x: NDArray[Any]
    y: NDArray[Any]
    class_names: tuple[str, ...]
    dropped_rows: int


SAMPLES = {
    "faithful": Sample(
        title="Old Faithful",
        about="272 eruptions of a geyser in Yellowstone: how long each lasted, and the wait for the next.",
        credit="Härdle (1991); Azzalini and Bowman (1990)",
        columns={"eruptions": "Eruption length (min)", "waiting": "Waiting time (min)"},
        default_columns=("eruptions", "waiting"),
    ),
    "iris": Sample(
        title="Iris",
        about="150 flowers of three species of iris, measured by petal and sepal.",
        credit="Anderson (1935); Fisher (1936)",
        columns={
            "sepal_length": "Sepal length (cm)",
            "sepal_width": "Sepal width (cm)",
            "petal_length": "Petal length (cm)",
            "petal_width": "Petal width (cm)",
        },
        default_columns=("petal_length", "petal_width"),
        class_column="species",
    ),
    "penguins": Sample(
        title="Palmer penguins",
        about="344 adult penguins of three species, from islands near Palmer Station, Antarctica.",
        credit="Kristen Gorman and the Palmer Station LTER; packaged by Horst, Hill and Gorman (CC0)",
        columns={
            "bill_length": "Bill length (mm)",
            "bill_depth": "Bill depth (mm)",
            "flipper_length": "Flipper length (mm)",
            "body_mass": "Body mass (g)",
        },
        default_columns=("bill_length", "bill_depth"),
        class_column="species",
    ),
}


@lru_cache(maxsize=64)
def load_sample(slug: str, x_column: str, y_column: str) -> SamplePoints:
    """Two columns of a sample, without the rows that lack either. The arrays are shared, so read-only."""
    if slug not in SAMPLES:
        raise ValueError(f"there is no sample called {slug!r}")
    sample = SAMPLES[slug]
    for column in (x_column, y_column):
        if column not in sample.columns:
            raise ValueError(f"{sample.title} has no column called {column!r}")
    with (FOLDER / f"{slug}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    kept = [row for row in rows if row[x_column] and row[y_column]]
    x = np.array([[float(row[x_column]), float(row[y_column])] for row in kept])
    names: tuple[str, ...] = ()
    y = np.zeros(len(kept), dtype=np.intp)
    if sample.class_column:
        names = tuple(sorted({row[sample.class_column] for row in kept}))
        y[:] = [names.index(row[sample.class_column]) for row in kept]
    x.flags.writeable = y.flags.writeable = False
    return SamplePoints(x, y, names, len(rows) - len(kept))
