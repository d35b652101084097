"""The table of methods. It drives the navigation, the start page and Compare."""

from ..scene.scene import Tables
from .methods import compare, descent, discriminant, least_squares, logistic, margin, mixture, perceptron

METHODS = (
    least_squares.METHOD,
    discriminant.METHOD,
    logistic.METHOD,
    descent.METHOD,
    perceptron.METHOD,
    margin.METHOD,
    mixture.METHOD,
)
CONTENDERS = {contender.slug: contender for method in METHODS for contender in method.contenders}
PAGES = {method.slug: method for method in (*METHODS, compare.page_for(CONTENDERS))}
TABLES: Tables = {slug: method.all_options() for slug, method in PAGES.items()}
