"""The boundary of a rule whose scores are smooth but not polynomial, traced on a grid."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..run import Array
from .geometry import Box, join
from .regions import Scores

type Edge = tuple[int, int]  # two neighbouring grid points, by their flat indices


def traced_boundary(scores: Scores, box: Box, cells: int = 120) -> Array:
    """The path along which the two largest scores are equal, by marching squares.

    Its pieces are whole curves, so a dashed stroke runs evenly along them.
    """
    axis = np.linspace(-0.51, 0.51, cells + 1)
    grid = box.place(np.array(np.meshgrid(axis, axis)).reshape(2, -1))
    values = scores(grid.T)
    winners = values.argmax(axis=1)
    index = np.arange(len(winners)).reshape(cells + 1, -1)
    squares = np.array([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]]).reshape(4, -1)
    mixed = squares[:, (winners[squares] != winners[squares[0]]).any(axis=0)]

    pieces = []
    for chain in _chains(_links(mixed.T.tolist(), winners.tolist())):
        near, far = np.array(chain).T
        ahead = values[near, winners[near]] - values[near, winners[far]]
        behind = values[far, winners[far]] - values[far, winners[near]]
        pieces.append(grid[:, near] + ahead / (ahead + behind) * (grid[:, far] - grid[:, near]))
    return join(pieces)


def _links(squares: list[list[int]], winners: list[int]) -> dict[Edge, list[Edge]]:
    """For each grid edge that the boundary crosses, the edges it crosses next."""
    links: dict[Edge, list[Edge]] = defaultdict(list)
    for a, b, c, d in squares:
        crossed = [(i, j) for i, j in ((a, b), (b, c), (d, c), (a, d)) if winners[i] != winners[j]]
        # Four crossings are a saddle, and three are a junction of three classes.
        pairs = [crossed[:2], crossed[2:]] if len(crossed) == 4 else combinations(crossed, 2)
        for first, second in pairs:
            links[first].append(second)
            links[second].append(first)
    return links


def _chains(links: dict[Edge, list[Edge]]) -> Iterator[list[Edge]]:
    """Use up the links in unbroken runs: from the loose ends first, and then round the loops."""
    for start in sorted(links, key=lambda edge: len(links[edge]) == 2):
        while links[start]:
            chain = [start]
            while links[chain[-1]]:
                chain.append(links[chain[-1]].pop())
                links[chain[-1]].remove(chain[-2])
            yield chain
