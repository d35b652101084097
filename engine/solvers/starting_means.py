"""Data points to start a clustering from."""

import numpy as np

from ..run import Array

# Each starting mean is the best placed of this many candidates. More would favour outliers.
CANDIDATES = 4


def well_apart(points: Array, covariance: Array, k: int, random: np.random.RandomState) -> list[int]:
    """k of the centred (p, n) points, each the one farthest from those before it among a few candidates.

    The seed draws places, not row numbers, and a candidate is the point nearest to its place. So the choice
    does not depend on the order of the rows, and seldom changes when one point is added or moved.
    """
    spread = np.sqrt(covariance.diagonal())[:, None]
    z = points / spread
    places = random.uniform(-1.3, 1.3, (k, CANDIDATES, len(z))) @ (np.linalg.cholesky(covariance) / spread).T
    half_squares = (z**2).sum(axis=0) / 2
    room = np.full(z.shape[1], np.inf)  # each point's squared distance from the nearest one chosen
    chosen = []
    for group in places:
        nearness = group @ z - np.where(room > 0, half_squares, np.inf)
        # Rounded, so that on a grid the first of equally good points wins in any units.
        candidates = nearness.round(6).argmax(axis=1)
        chosen.append(int(candidates[room[candidates].round(6).argmax()]))
        room = np.minimum(room, ((z - z[:, chosen[-1:]]) ** 2).sum(axis=0))
    return chosen
