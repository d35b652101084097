"""Which classes least squares masks."""

import numpy as np
from numpy.typing import ArrayLike

from ..methods.discriminant import fit_lda
from ..methods.least_squares import LeastSquares
from ..numerics.inputs import as_labelled
from .evaluate import recalls

# LDA "keeps clearly more" of a class if it keeps this much more of it than least squares does.
CLEARLY_MORE = 0.25


def masked_classes(model: LeastSquares, x: ArrayLike, y: ArrayLike) -> list[int]:
    """Classes that lose most of their own points to least squares, although LDA keeps clearly more."""
    points, codes, counts = as_labelled(x, y, most_classes=len(model.coef))
    if len(counts) < 3 or (lda := fit_lda(points, codes).model) is None:
        return []
    kept, kept_by_lda = (recalls(codes, rule.predict(points)) for rule in (model, lda))
    return [int(k) for k in np.flatnonzero((kept < 0.5) & (kept_by_lda >= kept + CLEARLY_MORE))]
