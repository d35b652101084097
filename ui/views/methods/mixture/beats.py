"""E: colour flows from the Gaussians to the points. M: each mean travels, and then its Gaussian reshapes."""

import numpy as np

from engine.plane.geometry import NOTHING, ellipse
from engine.run import Array

from ...kit.beats import CARD, POINTS, Beat
from ...kit.memo import per_fit
from ...kit.traces import CLASS_COLOURS, INK, Marks, Trace, line, outlined, path, rings, spokes
from .fit import MixtureView
from .shapes import CENTRES, SPREADS, components, drawn_spots, shared_out

REACH = 4  # of the colour, in standard deviations
MOST_SPOKES = 24
# Iterations times components. Later steps move little, and their shapes on the way are not worth sending.
MOST_STAGED = 18
WAVES = "waves"
TARGETS = rings(NOTHING, "Weighted centre", INK, 24, width=2).labelled().part("targets")
ANEW = Beat("E: the Gaussians have moved, so share anew", [CARD], marks=Marks(), seconds=0.5)
FLOW = "E: colour flows from the Gaussians to the points"
TRAVEL = "M: each mean travels to its weighted centre"
RESHAPE = Beat("M: each Gaussian reshapes to its points", seconds=1)


@per_fit
def _waves(view: MixtureView) -> list[Trace]:
    return [
        outlined(NOTHING, "", colour, 0.12).eased().part(WAVES)
        for colour in CLASS_COLOURS[: view.values["k"]]
    ]


@per_fit
def _spokes(view: MixtureView) -> list[Trace]:
    return [
        line(NOTHING, "", colour, 1.6).eased().part("spokes") for colour in CLASS_COLOURS[: view.values["k"]]
    ]


def props(view: MixtureView) -> list[Trace]:
    """The traces that are drawn only between two steps."""
    return [*_waves(view), *_spokes(view), TARGETS]


def beats(view: MixtureView, step: int) -> list[Beat]:
    if step // 2 * view.values["k"] > MOST_STAGED:
        return _in_short(step)
    return _expectation(view, step // 2) if step % 2 else _maximisation(view, step // 2)


def _in_short(step: int) -> list[Beat]:
    if step % 2:
        return [ANEW, Beat(FLOW)]
    return [Beat(TRAVEL, [CARD, CENTRES, "example"]), RESHAPE]


def _expectation(view: MixtureView, iteration: int) -> list[Beat]:
    mixture, (_, _, bottom, top) = view.iterate(iteration), view.home

    def waves(radius: float) -> list[Trace]:
        def front(mean: Array, covariance: Array) -> Array:
            if view.data.axis is None:
                return ellipse(mean, covariance, radius)[:, ::2] if radius else mean[:, None]
            sides = mean[0] + radius * np.sqrt(covariance[0, 0]) * np.array([-1, 1, 1, -1, -1])
            return path(sides, [bottom, bottom, top, top, bottom])

        return list(
            map(
                Trace.at,
                _waves(view),
                map(front, mixture.means, mixture.covariances, strict=True),
                strict=True,
            )
        )

    return [
        *([ANEW] if iteration else []),
        Beat(FLOW, [CARD, POINTS], waves(REACH), waves(0), front=WAVES, seconds=1.5),
        Beat("A point in doubt is split by its γ̂", seconds=0.7),
    ]


def _maximisation(view: MixtureView, iteration: int) -> list[Beat]:
    old, new = (_parts(view, each, CENTRES) for each in (iteration - 1, iteration))
    gamma, spots = shared_out(view, iteration - 1)[0], drawn_spots(view)
    # Each component gets spokes to a few points, which are picked in proportion to their shares.
    count = MOST_SPOKES // len(gamma)
    totals = gamma.cumsum(axis=1)
    rows = [np.searchsorted(total, (np.arange(count) + 0.5) / count * total[-1]) for total in totals]

    def pulling(means: list[Trace]) -> list[Trace]:
        paths = (spokes(mean.xy[:, 0], spots[own]) for mean, own in zip(means, rows, strict=True))
        return list(map(Trace.at, _spokes(view), paths, strict=True))

    along = np.array([[1], [view.data.axis is None]])
    carried = [
        spread.at(spread.xy + along * (there.xy - here.xy))
        for spread, here, there in zip(_parts(view, iteration - 1, SPREADS), old, new, strict=True)
    ]
    targets = TARGETS.at(np.hstack([mean.xy for mean in new]))
    return [
        Beat(
            "M: the points pull, each by its share", [CARD, "example"], [*pulling(old), targets], faint=True
        ),
        Beat(
            TRAVEL,
            [CENTRES],
            [*pulling(new), *carried],
            faint=True,
            seconds=1,
        ),
        RESHAPE,
    ]


def _parts(view: MixtureView, iteration: int, part: str) -> list[Trace]:
    return [trace for trace in components(view, iteration) if trace.style["meta"].get("part") == part]
