"""All of Separatrix's computation, on numpy and scipy alone.

`x` is (n, p), `y` holds class codes from 0, and every `coef` has its intercept first.

Where to find each rule, in the notation of The Elements of Statistical Learning (4 and 8.5):

    Least squares     least_squares.normal_equations        β̂ = (XᵀX)⁻¹XᵀY
    LDA               discriminant.pooled_covariance        Σ = ΣₖΣᵢ(xᵢ − μₖ)(xᵢ − μₖ)ᵀ / (N − K)
                      discriminant.linear_discriminants     δₖ = xᵀΣ⁻¹μₖ − ½μₖᵀΣ⁻¹μₖ + log pₖ
    QDA               discriminant.quadratic_discriminants  δₖ = −½log|Σₖ| − ½(x−μₖ)ᵀΣₖ⁻¹(x−μₖ) + log pₖ
    Logistic          newton.gradient, newton.hessian       ∇ = Σxᵢ(yᵢ − Pᵢ), H = −ΣxᵢxᵢᵀPᵢ(1 − Pᵢ)
                      newton.full_step                      −H⁻¹∇
                      logistic.newton_update                β ← β − H⁻¹∇, halved if log L would fall
    Gradient descent  descent.step_down, losses.slopes      w ← w − η∇L
    Perceptron        rosenblatt.update                     (β₀, β) ← (β₀, β) + ρ(yᵢ, yᵢxᵢ)
                      perceptron.one_at_a_time              for each mistake in turn
    Maximal margin    nearest.wolfe_steps                   find the point furthest inside the band
                      nearest.admit_point                   and let it pull the two hull points closer
    Soft margin       interior_point.predict_and_correct    Newton's method on the Kuhn-Tucker conditions
    EM                em.e_step, em.m_step                  γ, then the γ-weighted π, μ and Σ

For three rules, what usually runs is a shortcut that gives the same iterates sooner: `em_shortcut`,
`rosenblatt_shortcut`, and Newton's 3×3 solve in `small`. tests/engine/test_shortcuts.py holds each equal
to its rule.
"""

from .features import Features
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
