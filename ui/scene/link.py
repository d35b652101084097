"""A scene as the query of an address, and back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from .kept import kept_from
from .options import Number, Numbers
from .packing import MOST_PACKED_POINTS, pack, unpack
from .points import Points, SceneError
from .records import box_from, check_version
from .scene import Scene, Tables
from .sources import OWN, SOURCE_OPTIONS, is_named, load

LONGEST_LINK = 2000
# Leaves room for the host, the page and the step.
LONGEST_QUERY = LONGEST_LINK - 130
PLACED = "placed"
IN_TAB = "tab"
STEP = Number("step", "The step", "", None, 0, 10**9)
ZOOM = Numbers("zoom", "The zoom", "", (), 4)


@dataclass(frozen=True)
class Links:
    """`shared` is None if the scene is too big for a link."""

    address: str
    shared: str | None


def links_to(scene: Scene, page: str, shown: Points) -> Links:
    """`shown` are the points on screen: a shared link names them even if they are the page's default."""
    options = {o.key: o.text(value) for (slug, o), value in scene.options.items() if slug == page}
    options |= _marks(scene)
    fits = is_named(shown) or len(shown) <= MOST_PACKED_POINTS
    shared = _query(_data_parameters(shown), options) if fits else None
    if shared is not None and len(shared) > LONGEST_QUERY:
        shared = None
    if scene.points is None:
        return Links(_encode(options), shared)
    return Links(shared if shared and not shown.private else _encode({"data": IN_TAB}), shared)


def points_query(points: Points) -> str:
    """The points alone, however many. With `options_query` this is the whole scene."""
    return _query(_data_parameters(points), {"private": "1"} if points.private else {})


def options_query(scene: Scene) -> str:
    """All but the points, with the options of every page."""
    options = {f"{page}.{o.key}": o.text(value) for (page, o), value in scene.options.items()}
    return _encode(options | _marks(scene))


def _marks(scene: Scene) -> dict[str, str]:
    zoom = {"zoom": ZOOM.text(scene.zoom)} if scene.zoom else {}
    return zoom | {f"kept{number}": line.text for number, line in enumerate(scene.kept, 1)}


def parse_query(query: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(query, keep_blank_values=True, max_num_fields=500))
    except ValueError as error:
        raise SceneError("This link has too many parameters.") from error


def from_query(
    query: Mapping[str, str], page: str, tables: Tables, most_points: int = MOST_PACKED_POINTS
) -> Scene:
    """Parameters that name no option are ignored: mail programs and course sites add their own."""
    version = query.get("v", "1")
    check_version(int(version) if version.isdecimal() and len(version) < 9 else None, "link")
    kept = kept_from([text for key, text in query.items() if re.fullmatch(r"kept\d+", key)])
    zoom = box_from(list(ZOOM.clean(query["zoom"]))) if "zoom" in query else None
    scene = Scene(_points_from(query, most_points), kept=kept, zoom=zoom)
    for slug, options in tables.items():
        own = {option: query[option.key] for option in options if slug == page and option.key in query}
        named = {option: query[key] for option in options if (key := f"{slug}.{option.key}") in query}
        scene = scene.with_options(slug, own | named)
    return scene


def _points_from(query: Mapping[str, str], most: int) -> Points | None:
    slug = query.get("data")
    if slug in (PLACED, OWN) or "points" in query:
        return unpack(query.get("points", ""), private="private" in query, most=most)
    return None if slug in (None, IN_TAB) else load(str(slug), **query)


def _data_parameters(points: Points) -> dict[str, str]:
    if is_named(points):
        slug, settings = points.source.slug, points.source.settings
        return {"data": slug} | {o.key: o.text(settings[o.key]) for o in SOURCE_OPTIONS[slug]}
    return {"data": PLACED, "points": pack(points)}


def _query(data: Mapping[str, str], options: Mapping[str, str]) -> str:
    # The points come last and carry a checksum, so a link that is cut off anywhere is noticed.
    return _encode(dict(sorted({**data, **options}.items(), key=lambda item: item[0] == "points")))


def _encode(parameters: Mapping[str, str]) -> str:
    return urlencode(parameters, safe=",")
