"""All of Separatrix's computation, on numpy and scipy alone.

`x` is (n, p), `y` holds class codes from 0, and every `coef` has its intercept first.
"""

from .descent import fit_descent
from .discriminant import fit_lda, fit_qda
from .features import Features
from .least_squares import fit_least_squares
from .logistic import fit_logistic
from .losses import Loss
from .margin import fit_max_margin
from .mixture import fit_mixture
from .mixture_model import Mixture
from .perceptron import fit_perceptron
from .run import Outcome, Run
from .soft_margin import fit_soft_margin

__all__ = [
    "Features",
    "Loss",
    "Mixture",
    "Outcome",
    "Run",
    "fit_descent",
    "fit_lda",
    "fit_least_squares",
    "fit_logistic",
    "fit_max_margin",
    "fit_mixture",
    "fit_perceptron",
    "fit_qda",
    "fit_soft_margin",
]
