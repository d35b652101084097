"""A scene as a readable JSON file, and back. docs/formats.md describes it."""

import codecs
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import orjson

from engine.run import Array

from .kept import kept_from
from .link import STEP
from .points import MOST_BYTES, MOST_CLASSES, MOST_POINTS, Points, SceneError, excerpt
from .records import VERSION, box_from, check_version, from_record, parse_record, to_record
from .scene import Scene, Tables
from .sources import OWN, load

FORMAT = "separatrix-scene"
TOO_MANY_POINTS = f"This scene file is too large: a scene holds at most {MOST_POINTS:,} points."
# The brackets and commas that options and names may add to those of the points.
_SPARE_MARKS = 10_000


@dataclass(frozen=True)
class SavedScene:
    scene: Scene
    page: str
    step: int | None = None


def write_scene(scene: Scene, page: str, shown: Points, step: int | None = None) -> bytes:
    options: dict[str, dict[str, Any]] = {}
    for (slug, option), value in scene.options.items():
        options.setdefault(slug, {})[option.key] = value
    head = {"format": FORMAT, "version": VERSION, "page": page} | ({} if step is None else {"step": step})
    head |= {"zoom": list(scene.zoom)} if scene.zoom else {}
    head |= {"kept": [line.text for line in scene.kept]} if scene.kept else {}
    head |= {"options": options, **to_record(shown)}
    lines = [b'  "%b": %b,' % (key.encode(), orjson.dumps(value)) for key, value in head.items()]
    rows = orjson.dumps(list(zip(*shown.x.T.tolist(), shown.y.tolist(), strict=True)))
    one_a_line = rows[1:-1].replace(b"],[", b"],\n    [")
    return b'{\n%b\n  "points": [\n    %b\n  ]\n}\n' % (b"\n".join(lines), one_a_line)


def is_scene_file(name: str, content: bytes) -> bool:
    """Whether it is meant as one. A damaged scene must not be read as a table."""
    opening = content[:200].removeprefix(codecs.BOM_UTF8)
    return name.lower().endswith(".json") or re.match(rb'\s*\{\s*("|$)', opening) is not None


def read_scene(content: bytes, tables: Tables) -> SavedScene:
    if len(content) > MOST_BYTES:
        raise SceneError(f"This scene file is larger than the limit of {MOST_BYTES >> 20} MB.")
    # Before parsing, since 20 MB of empty lists would become 600 MB of Python objects.
    lists, commas = content.count(b"[") + content.count(b"{"), content.count(b",")
    if max(lists, commas // 3) > MOST_POINTS + _SPARE_MARKS:
        raise SceneError(TOO_MANY_POINTS)
    text = content.removeprefix(codecs.BOM_UTF8)
    record = parse_record(text, "This scene file is damaged or cut off: it is not complete JSON in UTF-8.")
    if record.get("format") != FORMAT:
        raise SceneError("This JSON file is not a Separatrix scene.")
    check_version(record.get("version"), "scene file")
    if isinstance(rows := record.get("points"), list) and len(rows) > MOST_POINTS:
        raise SceneError(TOO_MANY_POINTS)
    try:
        page = record.get("page")
        if not isinstance(page, str) or page not in tables:
            raise SceneError(f"“page” must be one of {', '.join(tables)}.")
        points = _recognised(from_record(record, *rows_from(rows), private=True))
        kept, zoom = kept_from(record.get("kept", [])), box_from(record["zoom"]) if "zoom" in record else None
        scene = _with_options(Scene(points, kept=kept, zoom=zoom), record.get("options", {}), tables)
        return SavedScene(scene, page, int(STEP.clean(record["step"])) if "step" in record else None)
    except SceneError as error:
        raise SceneError(f"This scene file is damaged. {error}") from error


def rows_from(rows: object) -> tuple[Array, Array]:
    """Coordinates and class codes from a list of [x₁, x₂, class]."""
    complaint = SceneError(f"Each point must be [x₁, x₂, class], with a class from 0 to {MOST_CLASSES - 1}.")
    if not isinstance(rows, list):
        raise complaint
    if not all(type(row) is list and len(row) == 3 for row in rows):
        raise complaint
    if not {type(value) for row in rows for value in row} <= {int, float}:
        raise complaint
    table = np.array(rows, dtype=float).reshape(-1, 3)
    if not np.isin(table[:, 2], range(MOST_CLASSES)).all():
        raise complaint
    return table[:, :2].copy(), table[:, 2].astype(np.intp)


def _recognised(points: Points) -> Points:
    """Points that are exactly what their source makes get back their short link and their known truth."""
    if points.source.slug == OWN:
        return replace(points, edited=False)
    made = load(points.source.slug, **points.source.settings)
    same = np.array_equal(made.x, points.x) and np.array_equal(made.y, points.y)
    return made if same and to_record(made) == to_record(points) else points


def _with_options(scene: Scene, pages: object, tables: Tables) -> Scene:
    if not isinstance(pages, dict) or not all(isinstance(values, dict) for values in pages.values()):
        raise SceneError("“options” must hold one object for each page.")
    for page, values in pages.items():
        known = {option.key: option for option in tables.get(page, ())}
        if unknown := values.keys() - known.keys():
            raise SceneError(f"The page {excerpt(page)} has no option {excerpt(min(unknown))}.")
        scene = scene.with_options(page, {known[key]: value for key, value in values.items()})
    return scene
