"""Points as a short piece of URL-safe text, without loss. docs/formats.md gives the layout."""

import base64
import zlib

import numpy as np
import orjson

from engine.run import Array

from .points import Points, SceneError
from .records import from_record, parse_record, to_record

MOST_PACKED_POINTS = 20_000
BYTES_A_POINT, MOST_HEADER_BYTES = 17, 20_000
DAMAGED = "The points in this link are damaged or cut off. Ask for the whole link, or for the scene file."


def pack(points: Points) -> str:
    (first, first_planes), (second, second_planes) = map(_pack_column, points.x.T)
    header = to_record(points) | {"n": len(points), "packing": [first, second]}
    parts = [orjson.dumps(header) + b"\n", *first_planes, *second_planes, points.y.astype(np.uint8).tobytes()]
    # A block for each part gives each its own code table, so that more points fit in a link.
    deflater = zlib.compressobj(6 if len(points) < 1000 else 1)
    blocks = [deflater.compress(part) + deflater.flush(zlib.Z_BLOCK) for part in parts]
    return base64.urlsafe_b64encode(b"".join([*blocks, deflater.flush()])).decode().rstrip("=")


def unpack(token: str, *, private: bool, most: int = MOST_PACKED_POINTS) -> Points:
    head, _, body = _inflate(token, most).partition(b"\n")
    header = parse_record(head, DAMAGED)
    match header:
        case {"n": n, "packing": [first, second]} if type(n) is int and 0 <= n <= most:
            across, body = _unpack_column(first, body, n)
            up, body = _unpack_column(second, body, n)
            if len(body) == n:
                y = np.frombuffer(body, np.uint8).astype(np.intp)
                return from_record(header, np.column_stack([across, up]), y, private=private)
    raise SceneError(DAMAGED)


def _inflate(token: str, most: int) -> bytes:
    most_bytes = BYTES_A_POINT * most + MOST_HEADER_BYTES
    inflater = zlib.decompressobj()
    try:
        body = inflater.decompress(
            base64.urlsafe_b64decode(token.replace("+", "-").replace("/", "_") + "=="), most_bytes + 1
        )
    except (ValueError, zlib.error) as error:
        raise SceneError(DAMAGED) from error
    if len(body) > most_bytes:
        raise SceneError(f"This link is too large: a link holds at most {most:,} points.")
    if not inflater.eof:
        raise SceneError(DAMAGED)
    return body


def _pack_column(values: Array) -> tuple[list[int] | None, list[bytes]]:
    """Short decimals become small whole numbers above a base. Anything else stays a 64-bit float."""
    # One value rules out most numbers of decimals, at a fraction of the cost of trying all of them.
    first = values[:1].sum().item()
    for decimals in (d for d in range(13) if round(first * 10**d) / 10**d == first):
        whole = np.rint(values * 10**decimals)
        if len(values) and np.abs(whole).max() < 2**53 and (whole / 10**decimals == values).all():
            base = int(whole.min())
            offsets = (whole.astype("<i8") - base).astype("<i8")
            width = max(1, (int(offsets.max()).bit_length() + 7) // 8)
            return [decimals, base, width], _planes(offsets, width)
    return None, _planes(values.astype("<f8"), 8)


def _planes(words: Array, width: int) -> list[bytes]:
    """All first bytes, then all second bytes: like bytes side by side compress better."""
    return [plane.tobytes() for plane in words.view(np.uint8).reshape(-1, 8).T[:width]]


def _unpack_column(packing: object, body: bytes, n: int) -> tuple[Array, bytes]:
    match packing:
        case None:
            return _words(body, n, 8).view("<f8").ravel(), body[8 * n :]
        case [decimals, base, width] if type(decimals) is type(base) is type(width) is int:
            if 0 <= decimals <= 12 and abs(base) < 2**53:
                return (_words(body, n, width).view("<i8").ravel() + base) / 10**decimals, body[width * n :]
    raise SceneError(DAMAGED)


def _words(body: bytes, n: int, width: int) -> Array:
    if not 1 <= width <= 8 or len(body) < width * n:
        raise SceneError(DAMAGED)
    words = np.zeros((n, 8), np.uint8)
    words[:, :width] = np.frombuffer(body[: width * n], np.uint8).reshape(width, n).T
    return words
