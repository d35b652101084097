"""What the scene tests share: small points, and what it means for two scenes to be the same."""

import base64
import zlib

import numpy as np

from ui.scene.link import from_query, options_query, parse_query, points_query
from ui.scene.points import MOST_POINTS, Points, Source, frame_around
from ui.views.catalogue import TABLES


def points_at(rows, **fields):
    """From rows of (x₁, x₂, class)."""
    table = np.array(rows, dtype=float).reshape(-1, 3)
    x = table[:, :2].copy()
    fields = {"frame": frame_around(x), "source": Source("own")} | fields
    return Points(x, table[:, 2].astype(np.intp), **fields)


def option(page, key):
    return next(each for each in TABLES[page] if each.key == key)


def opened(query, page="perceptron"):
    return from_query(parse_query(query), page, TABLES)


def essence(points):
    return points.x.tolist(), points.y.tolist(), points.frame, points.source, points.columns, points.classes


def options_of(scene):
    return {f"{page}.{each.key}": value for (page, each), value in scene.options.items()}


def token_of(body):
    return base64.urlsafe_b64encode(zlib.compress(body)).decode().rstrip("=")


def body_of(token):
    return zlib.decompress(base64.urlsafe_b64decode(token + "=="))


def at_step(content, step):
    """A scene file with a step added, as a lecturer would add it by hand."""
    return content if step is None else content.replace(b"{", b'{"step": %d,' % step, 1)


def backed_up(scene):
    """The scene after a trip through the two queries that a tab keeps."""
    points = "" if scene.points is None else points_query(scene.points)
    return from_query(parse_query(f"{points}&{options_query(scene)}"), "", TABLES, MOST_POINTS)
