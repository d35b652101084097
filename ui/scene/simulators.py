"""How each of the engine's simulators is offered: its words, its usual size and its dials' controls."""

from typing import NamedTuple


class Control(NamedTuple):
    label: str
    help: str
    step: float


class Listing(NamedTuple):
    title: str
    about: str
    n: int
    controls: dict[str, Control]  # by the dial's key


DISTANCE = Control("Distance", "How far apart the two means are.", 0.1)
RATIO = Control("Width ratio", "How many times wider the wide class is.", 0.1)
THICKNESS = Control("Noise", "The thickness, as a share of the radius.", 0.01)

LISTINGS = {
    "blobs": Listing(
        "Overlapping Gaussians",
        "Two Gaussian classes with the same covariance.",
        200,
        {
            "distance": DISTANCE,
            "correlation": Control("Correlation", "Of x₁ and x₂, within each class.", 0.05),
            "share": Control("First class's share", "Its fraction of the points.", 0.05),
        },
    ),
    "gap": Listing(
        "Separable with a gap",
        "Two classes with an empty band between them, so a line always separates them.",
        40,
        {
            "gap": Control("Gap", "The width of the empty band.", 0.05),
            "shift": Control("Shift", "How far the band's middle is from the origin.", 0.1),
        },
    ),
    "course": Listing(
        "The course example", "Gaussians at (−1, 3) and (1, −5), with variances 3 and covariance 2.", 2000, {}
    ),
    "row": Listing(
        "Three classes in a row",
        "Least squares masks the middle class, and LDA does not.",
        150,
        {"spacing": Control("Spacing", "How far apart neighbouring means are.", 0.1)},
    ),
    "unequal": Listing(
        "Unequal covariances",
        "A tight class beside a wide one, so the best boundary is curved.",
        200,
        {"distance": DISTANCE, "ratio": RATIO},
    ),
    "outliers": Listing(
        "Outliers",
        "Two Gaussian classes, with 1 point in 21 lying far from the rest of the first.",
        105,
        {
            "across": Control("Outliers' x₁", "Their own class lies to the right.", 0.5),
            "up": Control("Outliers' x₂", "Both classes are centred on 0.", 0.5),
        },
    ),
    "skewed": Listing(
        "Skewed classes",
        "x₁ is log-normal, with a long tail that breaks LDA's assumption.",
        200,
        {"skew": Control("Skew", "The standard deviation of log x₁.", 0.05)},
    ),
    "xor": Listing(
        "XOR",
        "Opposite corners of a square share a class, so no line separates them.",
        120,
        {"noise": Control("Noise", "The standard deviation about each corner.", 0.05)},
    ),
    "rings": Listing(
        "Rings",
        "One class surrounds the other. A line fails, and quadratic features succeed.",
        200,
        {"noise": THICKNESS},
    ),
    "moons": Listing(
        "Moons",
        "Two interlocking half rings, which neither a line nor a conic separates.",
        200,
        {"noise": THICKNESS},
    ),
    "line": Listing(
        "Two Gaussians on a line",
        "A mixture of two Gaussians along x₁, with weights 0.6 and 0.4. x₂ is plain noise.",
        200,
        {"distance": DISTANCE, "ratio": RATIO},
    ),
    "clusters": Listing(
        "Several clusters",
        "Gaussian clusters, each with a shape of its own.",
        300,
        {
            "groups": Control("Clusters", "How many clusters there are.", 1.0),
            "spread": Control("Spread", "Scales every cluster's size.", 0.05),
        },
    ),
}
