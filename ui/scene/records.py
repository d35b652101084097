"""What both saved formats say about points besides their coordinates, as plain JSON values."""

from typing import Any

import orjson

from engine.plane.geometry import Box
from engine.run import Array

from .points import LARGEST_VALUE, Points, SceneError, check_coordinates, frame_around
from .sources import OWN, source_of

VERSION = 1


def check_version(version: object, what: str) -> None:
    if isinstance(version, int) and version > VERSION:
        raise SceneError(
            f"This {what} was made by a newer Separatrix (format {version}; this one reads {VERSION}). "
            "Update Separatrix to open it."
        )
    if type(version) is not int or version != VERSION:
        raise SceneError(f"This {what} is damaged: its format version is missing or unreadable.")


def parse_record(text: bytes, complaint: str) -> dict[str, Any]:
    try:
        record = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise SceneError(complaint) from error
    if not isinstance(record, dict):
        raise SceneError(complaint)
    return record


def to_record(points: Points) -> dict[str, Any]:
    return {
        "source": {"data": points.source.slug, **points.source.settings},
        "columns": points.columns,
        "classes": points.classes,
        "frame": [float(edge) for edge in points.frame],
    }


def from_record(record: dict[str, Any], x: Array, y: Array, *, private: bool) -> Points:
    check_coordinates(x)
    source = record.get("source", {"data": OWN})
    if not isinstance(source, dict):
        raise SceneError("“source” must be an object.")
    columns = _names(record.get("columns", ["x₁", "x₂"]), "columns")
    if len(columns) not in (1, 2) or (len(columns) == 1 and x[:, 1].any()):
        raise SceneError("“columns” must name both columns, or one if the second is all zero.")
    classes = _names(record.get("classes", []), "classes")
    if len(set(classes)) < len(classes):
        raise SceneError("Two classes have the same name.")
    frame = box_from(record["frame"]) if "frame" in record else frame_around(x)
    return Points(x, y, frame, source_of(source.get("data"), source), columns, classes, True, private)


def box_from(edges: object) -> Box:
    if isinstance(edges, list) and len(edges) == 4 and all(type(edge) in (int, float) for edge in edges):
        spans = [(edges[0], edges[1]), (edges[2], edges[3])]
        if all(_is_drawable(low, high) for low, high in spans):
            return Box(*map(float, edges))
    raise SceneError("A frame must be four numbers: left < right, then bottom < top.")


def _is_drawable(low: float, high: float) -> bool:
    size = max(abs(low), abs(high))
    return size <= 1000 * LARGEST_VALUE and high - low > max(1e-14 * size, 1e-101)


def _names(names: object, field: str) -> tuple[str, ...]:
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise SceneError(f"“{field}” must be a list of names.")
    return tuple(names)
