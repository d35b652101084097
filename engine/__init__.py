"""All of Separatrix's computation. The fits need numpy and scipy alone.

`x` is (n, p), `y` holds class codes from 0, and every `coef` has its intercept first.

`RULES` names the functions that hold each fit's rule, in the notation of The Elements of Statistical
Learning. They are the code that runs, and stand at the top of the method's file in `methods/`.
"""

from collections.abc import Callable

from .features import Features
from .methods import descent, discriminant, least_squares, logistic, losses, margin, mixture, perceptron
from .methods.descent import fit_descent
from .methods.discriminant import fit_lda, fit_qda
from .methods.least_squares import fit_least_squares
from .methods.logistic import fit_logistic
from .methods.losses import Loss
from .methods.margin import fit_max_margin
from .methods.mixture import Mixture, fit_mixture
from .methods.perceptron import fit_perceptron
from .methods.soft_margin import fit_soft_margin
from .run import Outcome, Run
from .solvers import interior_point

RULES: dict[str, tuple[Callable[..., object], ...]] = {
    "fit_least_squares": (least_squares.normal_equations,),
    "fit_lda": (
        discriminant.class_moments,
        discriminant.pooled_covariance,
        discriminant.linear_discriminants,
    ),
    "fit_qda": (
        discriminant.class_moments,
        discriminant.class_covariances,
        discriminant.quadratic_discriminants,
    ),
    "fit_logistic": (
        logistic.likelihood,
        logistic.gradient,
        logistic.hessian,
        logistic.newton_step,
        logistic.update,
    ),
    "fit_descent": (losses.slopes, descent.gradient, descent.step_down),
    "fit_perceptron": (perceptron.is_mistake, perceptron.update),
    "fit_max_margin": (margin.band_between, margin.furthest_inside, margin.admit),
    "fit_soft_margin": (
        interior_point.kuhn_tucker_terms,
        interior_point.newton_step,
        interior_point.step_length,
    ),
    "fit_mixture": (mixture.log_joint, mixture.e_step, mixture.m_step),
}

__all__ = [
    "RULES",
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
