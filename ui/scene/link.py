"""A scene as the query of an address, and back."""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from .options import Number
from .packing import MOST_PACKED_POINTS, pack, unpack
from .points import Points, SceneError
from .records import check_version
from .scene import Scene, Tables
from .sources import OWN, SOURCE_OPTIONS, is_named, load

LONGEST_LINK = 2000
# Leaves room for the host, the page and the step.
LONGEST_QUERY = LONGEST_LINK - 130
PLACED = "placed"
IN_TAB = "tab"
STEP = Number("step", "The step", "", None, 0, 10**9)


@dataclass(frozen=True)
class Links:
    """`shared` is None if the scene is too big for a link, and `saved` if it is too big for the tab."""

    address: str
    shared: str | None
    saved: str | None


def links_to(scene: Scene, page: str, shown: Points) -> Links:
    """`shown` are the points on screen: a shared link names them even if they are the page's default."""
    options = {o.key: o.text(value) for (slug, o), value in scene.options.items() if slug == page}
    data = _data_parameters(shown)
    shared = _query(data, options)
    if shared is not None and len(shared) > LONGEST_QUERY:
        shared = None
    if scene.points is None:
        return Links(_encode(options), shared, saved_query(scene))
    address = shared if shared and not shown.private else _encode({"data": IN_TAB})
    return Links(address, shared, _query(data, _all_options(scene)))


def saved_query(scene: Scene) -> str | None:
    """The whole scene, with every page's options, for the tab's own storage."""
    return _query({} if scene.points is None else _data_parameters(scene.points), _all_options(scene))


def parse_query(query: str) -> dict[str, str]:
    try:
        return dict(parse_qsl(query, keep_blank_values=True, max_num_fields=500))
    except ValueError as error:
        raise SceneError("This link has too many parameters.") from error


def from_query(query: Mapping[str, str], page: str, tables: Tables) -> Scene:
    """Parameters that name no option are ignored: mail programs and course sites add their own."""
    version = query.get("v", "1")
    check_version(int(version) if version.isdecimal() and len(version) < 9 else None, "link")
    scene = Scene(_points_from(query))
    for slug, options in tables.items():
        own = {option: query[option.key] for option in options if slug == page and option.key in query}
        named = {option: query[key] for option in options if (key := f"{slug}.{option.key}") in query}
        scene = scene.with_options(slug, own | named)
    return scene


def _points_from(query: Mapping[str, str]) -> Points | None:
    slug = query.get("data")
    if slug in (PLACED, OWN) or "points" in query:
        return unpack(query.get("points", ""), private="private" in query)
    return None if slug in (None, IN_TAB) else load(str(slug), **query)


def _all_options(scene: Scene) -> dict[str, str]:
    options = {f"{page}.{o.key}": o.text(value) for (page, o), value in scene.options.items()}
    return options | {"private": "1"} if scene.points is not None and scene.points.private else options


def _data_parameters(points: Points) -> dict[str, str] | None:
    if is_named(points):
        slug, settings = points.source.slug, points.source.settings
        return {"data": slug} | {o.key: o.text(settings[o.key]) for o in SOURCE_OPTIONS[slug]}
    return None if len(points) > MOST_PACKED_POINTS else {"data": PLACED, "points": pack(points)}


def _query(data: Mapping[str, str] | None, options: Mapping[str, str]) -> str | None:
    if data is None:
        return None
    # The points come last and carry a checksum, so a link that is cut off anywhere is noticed.
    return _encode(dict(sorted({**data, **options}.items(), key=lambda item: item[0] == "points")))


def _encode(parameters: Mapping[str, str]) -> str:
    return urlencode(parameters, safe=",")
