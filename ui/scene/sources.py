"""Where points come from: the table of options for each simulator and sample."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.simulate import GAUSSIANS, SIMULATORS, simulate
from engine.typed_gaussians import MOST_CLASSES, typed_gaussians

from .options import Choice, Groups, Number, Numbers, Option, Place
from .points import BLANK_FRAME, MOST_POINTS, Points, SceneError, Source, excerpt, frame_around
from .samples import SAMPLES, Sample, load_sample
from .simulators import LISTINGS

EMPTY = "empty"
OWN = "own"
LARGEST_SEED = 2**31 - 1
SIZES = (4, 10, 20, 40, 60, 100, 200, 300, 500, 1000, 2000, 5000, 20_000)
SEED = Number("seed", "Seed", "The same seed gives the same sample.", 1, 0, LARGEST_SEED, place=Place.folded)
SIMULATED = {*SIMULATORS, GAUSSIANS}
LISTS = (
    Groups(
        "mu",
        "Means μₖ",
        "Two numbers for each class. Add a pair to add a class.",
        (-1.0, 1.0, 1.0, -1.0),
        2 * MOST_CLASSES,
        example="(-1, 3) (1, -5)",
    ),
    Groups(
        "sigma",
        "Covariances Σₖ, by rows",
        "The four entries σ₁², σ₁₂, σ₂₁, σ₂² of one Σ for all classes, or four for each class.",
        (3.0, 1.0, 1.0, 2.0),
        4 * MOST_CLASSES,
        example="(3, 2, 2, 3)",
        size=4,
    ),
    Numbers(
        "sizes",
        "Class sizes nₖ",
        "One size for all classes, or one for each. Their shares are the true priors.",
        (100.0,),
        MOST_CLASSES,
        example="100, 50",
    ),
)


def _simulator_options(slug: str) -> tuple[Option, ...]:
    listing = LISTINGS[slug]
    size = Number("n", "Points", "How many points to draw in all.", listing.n, 1, MOST_POINTS, stops=SIZES)
    dials = [
        Number(key, label, about, *SIMULATORS[slug].dials[key], step)
        for key, (label, about, step) in listing.controls.items()
    ]
    return (size, *dials[:1], *(dial.folded() for dial in dials[1:]), SEED)


def _sample_options(sample: Sample) -> tuple[Option, ...]:
    across, up = sample.default_columns
    return (
        Choice("x", "Across", "The column on the horizontal axis.", across, sample.columns),
        Choice("y", "Up", "The column on the vertical axis.", up, sample.columns),
    )


TITLES: dict[str, str] = (
    {slug: listing.title for slug, listing in LISTINGS.items()}
    | {GAUSSIANS: "Your own Gaussians"}
    | {slug: sample.title for slug, sample in SAMPLES.items()}
    | {EMPTY: "Empty plane"}
)
SOURCE_OPTIONS: dict[str, tuple[Option, ...]] = (
    {slug: _simulator_options(slug) for slug in SIMULATORS}
    | {GAUSSIANS: (*LISTS, SEED)}
    | {slug: _sample_options(sample) for slug, sample in SAMPLES.items()}
    | {EMPTY: (), OWN: ()}
)


def source_of(slug: object, given: Mapping[str, object]) -> Source:
    """A source with every setting checked and filled in."""
    if not isinstance(slug, str) or slug not in SOURCE_OPTIONS:
        raise SceneError(f"There is no data called {excerpt(slug)}. There are: {', '.join(TITLES)}.")
    options = SOURCE_OPTIONS[slug]
    return Source(slug, {o.key: o.clean(given.get(o.key, o.default)) for o in options})


def load(slug: str, /, **given: object) -> Points:
    source = source_of(slug, given)
    if slug in SIMULATED and not fault_in(source):
        x, y = simulate(slug, **{"n": _size(source), **source.settings})
        return Points(x, y, frame_around(x), source)
    if slug in SAMPLES:
        columns = source.settings["x"], source.settings["y"]
        x, y, classes, _ = load_sample(slug, *columns)
        titles = tuple(SAMPLES[slug].columns[column] for column in columns)
        return Points(x, y, frame_around(x), source, titles, tuple(classes))
    return Points(np.empty((0, 2)), np.empty(0, dtype=np.intp), BLANK_FRAME, source)


def _size(source: Source) -> int:
    return (
        sum(typed_gaussians(**dials_of(source)).sizes) if source.slug == GAUSSIANS else source.settings["n"]
    )


def fault_in(source: Source) -> str | None:
    """Why typed Gaussians give no points. They are kept all the same, since one list is typed at a time."""
    if source.slug != GAUSSIANS:
        return None
    try:
        size = _size(source)
    except ValueError as error:
        return str(error)
    return (
        f"The class sizes add up to more than the limit of {MOST_POINTS:,} points."
        if size > MOST_POINTS
        else None
    )


def is_named(points: Points) -> bool:
    """True if the source's name and settings are enough to make these points again."""
    return points.source.slug != OWN and not points.edited


def has_truth(points: Points) -> bool:
    """True if the points are an untouched sample from a known distribution."""
    return points.source.slug in SIMULATED and not points.edited and len(points) > 0


def dials_of(source: Source) -> dict[str, Any]:
    """The settings that describe the distribution, and not the sample."""
    return {key: value for key, value in source.settings.items() if key not in ("n", "seed")}


def describe(points: Points) -> str:
    """One line on the data, with its credit."""
    slug, settings = points.source.slug, points.source.settings
    if slug == GAUSSIANS and not points.edited:
        return "Gaussian classes with the means, covariances and sizes that you type."
    if not len(points):
        return "Click in the plane to place points, or type them."
    if origin := points.source.origin:
        name, left_out = origin
        if points.edited:
            return f"{name}, with your edits."
        rest = f", {left_out:,} row{'s' * (left_out > 1)} left out" * (left_out > 0)
        return f"{name}: {len(points):,} point{'s' * (len(points) > 1)}{rest}."
    if slug in (EMPTY, OWN):
        return "Placed or typed by hand." if slug == EMPTY else "Loaded from a table."
    if points.edited:
        return f"{TITLES[slug]}, with your edits."
    if slug in SIMULATORS:
        return LISTINGS[slug].about
    dropped = load_sample(slug, settings["x"], settings["y"])[3]
    gaps = f" {dropped} rows lack a value and are left out." if dropped else ""
    return f"{SAMPLES[slug].about}{gaps} {SAMPLES[slug].credit}"
