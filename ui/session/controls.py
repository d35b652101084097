"""The sidebar as plain data, from the tables of options, and what its controls do to the scene."""

from typing import Any

from ..scene.options import Choice, Number, Numbers, Option, Place, Several, Switch
from ..scene.points import Points
from ..scene.sources import LARGEST_SEED, OWN, SOURCE_OPTIONS, TITLES, describe, is_named, load
from ..stage.payload import Plain
from ..views.catalogue import TABLES
from .scenes import Scenes

OWN_TITLE = {OWN: "Your own points"}
SOURCE = Choice(
    "data",
    "Data",
    "Simulated data, real data, or an empty plane to click in. Undo brings back what you had.",
    None,
    OWN_TITLE | TITLES,
    lambda points: TITLES if is_named(points) else OWN_TITLE | TITLES,
)


def sidebar(scenes: Scenes) -> Plain:
    points, values = scenes.points(scenes.page), scenes.values(scenes.page)
    method = [o for o in TABLES[scenes.page] if o.place is not Place.stage and o.shown(values, points)]
    return {
        "source": _control(SOURCE, points.source.slug if is_named(points) else OWN, points),
        "caption": describe(points),
        "data": [_control(dial, points.source.settings[dial.key], points) for dial in _data_dials(points)],
        "method": [_control(option, values[option.key], points) for option in method],
        "canDraw": "seed" in points.source.settings,
    }


def _data_dials(points: Points) -> tuple[Option, ...]:
    """They would draw new points over the user's edits, so they go away with the first edit."""
    return SOURCE_OPTIONS[points.source.slug] if is_named(points) else ()


def _control(option: Option, value: Any, points: Points) -> Plain:
    about = {"key": option.key, "label": option.label, "help": option.help, "value": value}
    return about | {"folded": option.place is Place.folded} | _kind(option, value, points)


def _kind(option: Option, value: Any, points: Points) -> Plain:
    match option:
        case Switch():
            return {"kind": "switch"}
        case Choice():
            kind = "several" if isinstance(option, Several) else "choice"
            return {"kind": kind, "choices": list(option.labels(points).items())}
        case Number(stops=[_, *_]):
            return {"kind": "dial", "stops": sorted({*option.stops, value})}
        case Number(step=step) if step is not None:
            return {"kind": "dial", "range": [option.low, option.high, step]}
    example = option.example if isinstance(option, Numbers) else ""
    return {"kind": "text", "value": option.as_typed(value), "example": example}


def set_control(scenes: Scenes, page: str, key: object, value: object, gesture: object) -> None:
    """A control may be gone by the time its change arrives, and then does nothing."""
    points = scenes.points(page)
    if key == SOURCE.key and SOURCE.clean(value) != OWN:
        scenes.load(str(value))
    for option in (each for each in (*_data_dials(points), *TABLES[page]) if each.key == key):
        chosen = option.from_typed(value) if isinstance(value, str) else option.clean(value)
        if option in TABLES[page]:
            scenes.set_options(page, {option: chosen}, gesture)
        elif isinstance(option, Choice):
            # Other columns are other data. Another size or gap leaves starts and probes their meaning.
            scenes.commit(scenes.scene.with_other_data(_redrawn(points, option.key, chosen)))
        else:
            scenes.set_points(page, _redrawn(points, option.key, chosen), gesture)


def draw_again(scenes: Scenes, page: str) -> None:
    points = scenes.points(page)
    if "seed" in points.source.settings:
        scenes.set_points(page, _redrawn(points, "seed", points.source.settings["seed"] % LARGEST_SEED + 1))


def _redrawn(points: Points, key: str, value: object) -> Points:
    return load(points.source.slug, **{**points.source.settings, key: value})
