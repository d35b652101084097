"""Small dense problems, handed straight to LAPACK.

Points in the plane give 3×3 matrices, on which the wrappers of `numpy.linalg` cost three times the work.
"""

import numpy as np
from scipy.linalg import lapack

from ..run import Array


def solve(matrix: Array, right: Array) -> Array:
    """matrix⁻¹ · right."""
    solution: Array
    _, _, solution, failure = lapack.dgesv(matrix, right)
    if failure:
        raise np.linalg.LinAlgError("the matrix is singular")
    return solution


def eigen(symmetric: Array) -> tuple[Array, Array]:
    """The eigenvalues in rising order, and the eigenvectors as columns."""
    values, vectors, failure = lapack.dsyevd(symmetric, lower=True)
    if failure:
        raise np.linalg.LinAlgError("the eigenvalues did not converge")
    return values, vectors


def is_positive_definite(symmetric: Array) -> bool:
    return not lapack.dpotrf(symmetric, lower=True)[1]


def whitener(covariance: Array) -> Array:
    """The triangular W with WᵀW = Σ⁻¹."""
    factor, failure = lapack.dpotrf(covariance, lower=True)
    if failure:
        raise np.linalg.LinAlgError("the covariance is not positive definite")
    inverse: Array = lapack.dtrtri(factor, lower=True)[0]
    return inverse
