"""The nearest points of two convex hulls: the inner step of Wolfe's active-set method."""

from typing import NamedTuple

import numpy as np

from ..run import Array

# A round gains 15 digits, and the squares of the columns' units can be 240 digits apart.
MOST_ROUNDS = 18


class ActiveSet(NamedTuple):
    """The few rows whose weighted means are one point in each class's hull."""

    rows: list[int]
    weights: list[float]  # they sum to 1 within each class
    gap: Array  # class 0's hull point minus class 1's


def nearest_on_flats(x: Array, sign: Array, rows: list[int]) -> ActiveSet:
    """The nearest points of the flats through each class's rows. Their weights can have any sign.

    Gram-Schmidt takes from one gap between the classes its part along each edge within a class. Every
    vector carries the weights that made it, after its p coordinates.
    """
    k, p, sides = len(rows), x.shape[1], [sign.item(row) for row in rows]
    plus, minus = sides.index(1.0), sides.index(-1.0)
    edges = [(i, plus if side > 0 else minus) for i, side in enumerate(sides) if i not in (plus, minus)]
    vectors, duals = np.zeros((k - 1, p + k)), np.zeros((k - 1, p))
    for i, (head, tail) in enumerate([*edges, (plus, minus)]):
        vector = vectors[i]
        vector[p + head], vector[p + tail] = sides[head], -sides[tail]
        place = np.subtract(x[rows[head]], x[rows[tail]], out=vector[:p])
        # After p edges nothing is left of the coordinates, and only the weights matter.
        wanted = place if i < p else vector[p:]
        for _ in range(MOST_ROUNDS if i else 0):
            before = wanted.tolist()
            vector -= duals.dot(place).dot(vectors)
            # What is left of an entry that nearly cancelled is mostly rounding, so go round again.
            if all(abs(old) <= 100 * abs(new) for old, new in zip(before, wanted.tolist(), strict=True)):
                break
        if i < len(edges) and (square := place.dot(place)):
            duals[i] = place / square
    return ActiveSet(rows, vector[p:].tolist(), place)
