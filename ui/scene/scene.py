"""A scene: the points, the options that the user has set on each page, kept lines and the zoom."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from engine.plane.geometry import Box

from .kept import KeptLine
from .options import Option, Place
from .points import Points

# The options of each page, by its slug.
type Tables = Mapping[str, Sequence[Option]]


@dataclass(frozen=True, eq=False)
class Scene:
    """`points` is None until the user chooses or touches data: till then each page shows its own."""

    points: Points | None = None
    options: Mapping[tuple[str, Option], Any] = field(default_factory=dict)
    kept: tuple[KeptLine, ...] = ()
    zoom: Box | None = None

    def with_options(self, page: str, changes: Mapping[Option, object]) -> Scene:
        """A change to None brings back the default."""
        options = dict(self.options)
        for option, value in changes.items():
            options.pop((page, option), None)
            if value is not None and (cleaned := option.clean(value)) != option.default:
                options[page, option] = cleaned
        return replace(self, options=options)

    def values(self, page: str, options: Sequence[Option], shown: Points) -> dict[str, Any]:
        """Every option's value by its key, with the defaults filled in."""
        values = {option.key: self.options.get((page, option)) for option in options}
        for option in options:
            values[option.key] = option.in_effect(values[option.key], values, shown)
        return values

    def with_other_data(self, points: Points) -> Scene:
        """Starts, probes, picked classes, kept lines and the zoom mean nothing on other data, so they go."""
        return Scene(points, {key: value for key, value in self.options.items() if not key[1].of_data})

    def shown_like(self, other: Scene) -> Scene:
        """This scene with the panels, kept lines and zoom of another, so that undo leaves those alone."""
        options = {key: value for key, value in self.options.items() if not _is_layout(key[1])}
        layout = {key: value for key, value in other.options.items() if _is_layout(key[1])}
        shown = other if _same_axes(self.points, other.points) else self
        return replace(self, options=options | layout, kept=shown.kept, zoom=shown.zoom)


def _same_axes(one: Points | None, other: Points | None) -> bool:
    return (
        one is None or other is None or (one.source.slug, one.columns) == (other.source.slug, other.columns)
    )


def _is_layout(option: Option) -> bool:
    return option.place is Place.stage and not option.of_data
