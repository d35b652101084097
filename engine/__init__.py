"""All of Separatrix's computation, on numpy and scipy alone.

`x` is (n, p), `y` holds class codes from 0, and every `coef` has its intercept first.

Where to find each rule:

    Least squares     least_squares.normal_equations      β̂ = (XᵀX)⁻¹XᵀY
    LDA               discriminant.linear_discriminants   δₖ(x) = xᵀΣ⁻¹μₖ − ½μₖᵀΣ⁻¹μₖ + log pₖ
    QDA               densities.log_gaussians             −½ log det Σₖ − ½(x−μₖ)ᵀΣₖ⁻¹(x−μₖ)
    Logistic          logistic.newton_update              β ← β − H⁻¹∇, with newton.gradient and .hessian
    Gradient descent  descent.step_down                   w ← w − η∇L, with losses.slopes
    Perceptron        rosenblatt.update                   (β₀, β) ← (β₀, β) + ρ(yᵢ, yᵢxᵢ)
    Maximal margin    nearest.approach_hulls              the nearest points of the two convex hulls
    Soft margin       interior_point.iterates             Newton's method on the Kuhn-Tucker conditions
    EM                em.e_step and em.m_step             γ, then the γ-weighted π, μ and Σ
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
