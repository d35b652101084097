"""Every page that has a stage: the methods, and Compare, which is built from them."""

from ..scene.scene import Tables
from .compare import CompareView
from .methods import METHODS, Method

COMPARE = Method("compare", CompareView, "Compare", "Side by side", "Overlay methods, and resample.")
PAGES = {method.slug: method for method in (*METHODS, COMPARE)}
TABLES: Tables = {slug: method.view.all_options() for slug, method in PAGES.items()}
