"""Linear regression on an indicator matrix (ESL 4.2)."""

from numpy.typing import ArrayLike

from ..classifier import Classifier
from ..numerics.affine import Affine, one_hot
from ..numerics.conditioning import outer_sum, whiten
from ..numerics.inputs import as_labelled, lacks_classes
from ..numerics.linalg import solve
from ..run import Array, Outcome, Run


def normal_equations(x: Array, y: Array) -> Array:
    """β̂ = (XᵀX)⁻¹XᵀY. Points are columns, so `x` is Xᵀ and `y` is Yᵀ."""
    return solve(outer_sum(x, x), outer_sum(x, y))


class LeastSquares(Affine, Classifier):
    """`coef` is β̂ᵀ, (K, p+1): one row for each column of Y."""

    def scores(self, x: ArrayLike) -> Array:
        """Ŷ, (n, K). Each row sums to 1."""
        return self.values(x)

    def squared_error(self, x: ArrayLike, y: ArrayLike) -> float:
        """‖Y − Ŷ‖², which the fit minimises."""
        points, codes, _ = as_labelled(x, y, most_classes=len(self.coef))
        return float(((one_hot(codes, len(self.coef)).T - self.scores(points)) ** 2).sum())


def fit_least_squares(x: ArrayLike, y: ArrayLike) -> Run[LeastSquares]:
    """Regresses each class's 0/1 indicator on x."""
    points, codes, counts = as_labelled(x, y)
    n, p = points.shape
    if lacks_classes(counts) or n <= p:
        return Run(Outcome.too_few_points)
    data = whiten(points)
    if data is None:
        return Run(Outcome.singular)
    beta = normal_equations(data.design, one_hot(codes, len(counts))).T
    # Slopes that are only rounding (as on XOR) would draw a boundary where there is none.
    level = [row for row, slopes in enumerate(beta[:, 1:].tolist()) if max(map(abs, slopes)) <= data.noise]
    for row in level:
        beta[row, 1:] = 0
    if len(level) == len(beta):
        beta[:, 0] = counts / n
    return Run(Outcome.converged, (LeastSquares.from_whitened(beta, data),))
