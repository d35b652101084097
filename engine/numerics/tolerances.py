"""Every tolerance of the engine. Nearly all are shares of some size in the problem, and have no unit."""

import sys

# What floating point does

EPS = sys.float_info.epsilon
TINY = 1e-300  # stands in for 0 in a divisor
DECIMAL_ERROR = 4 * EPS  # between a value and the decimal that was typed, after a little arithmetic
SUM_ERROR = 2e-15  # in one sum, beside the sizes of its terms
NOISE = 1e-14  # in the result of a few sums: a term or a singular value below this is lost
DRIFT = 1e-13  # gathered over many steps
ROUNDING = 1e-12  # a sum this small beside its terms is 0 as typed: 0.1 + 0.2 − 0.3 is not 0 in binary
SOLVE_ERROR = 1e-11  # left by solving a linear system: a direction this thin does not count to the rank
EQUAL = 1e-9  # two results that are equal in theory, such as a margin and 1, agree to this
ROUGHLY_EQUAL = 1e-8  # and to this where a solver can only approach its answer
SAME_OPTIMUM = 1e-7  # two objectives, each reached by iteration

# Covariances

FLAT = 1e-13  # a variance below this share of its columns' cannot be told from 0
THIN = 1e-6  # below this share, squaring the points has lost half the digits of their width
LEAST_VARIANCE = 1e-8  # that can be typed: a float still resolves such a class at the furthest mean allowed

# Newton's method

FAR_FROM_SINGULAR = 1e-5  # with no eigenvalue below this share of the total, H needs no guard
WELL_CONDITIONED = 1e-8  # down to this share of the largest, an eigenvalue has digits to spare
NEARLY_SINGULAR = 1e-13  # and below this it is mostly rounding
SINGULAR = 1e-28  # or below this, if it was found without squaring
LEVEL = 1e-8  # once Newton promises less, log L has levelled off: at a maximum, or on the way to none
COARSEST_LEVEL = 1e-4  # the most that the data's own rounding may raise that level to
LAST_STEP = 1e-5  # a step this short is the last, since the next would be its square

# Separation by linear programming

FINEST_MARGIN = 1e-10  # beside the points' spread, a smaller margin is nil however exact the data is
COARSEST_MARGIN = 1e-3  # and a larger one counts however rounded the data is

# Gradient descent

LEVEL_GRADIENT = 1e-6  # a gradient this small beside its terms marks the minimum
VANISHED = 1e-6  # weights that have shrunk to this share of the start's are on their way to 0

# The soft margin

CLOSED_GAP = 1e-16  # of a duality gap this small, only rounding is left
HOPELESS_GAP = 1e-25  # past this, more steps cannot show which points are on the edge

# EM

LEAST_GAIN = 1e-10  # in log L for each point, by default, for a step to be worth another
DESERTED = 1e-290  # a total responsibility that is about to underflow
STILL_GROWING = 1e-3  # a weight that gains this share in a step has not settled
STILL_NARROWING = 1e-2  # nor has a det Σ that loses this share
SAME_LOG_LIKELIHOOD = 1e-3  # optima closer than this are one to a reader

# Drawing, in shares of the box

HAIR = 1e-10  # two crossings this close are one, and a line this near to upright is upright
UNSEEN = 1e-6  # scores this near to a polynomial have its boundaries on any screen
PIXEL = 1e-3
ON_LATTICE = 1e-2  # in steps: values this near to a lattice were rounded to it
