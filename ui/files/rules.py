"""The source of the engine's functions that hold a method's rule."""

import inspect
from itertools import groupby

from engine import RULES

from ..views.view import View


def rule_source(view: View) -> str:
    """Under the name of each file. A function that two fits share stands once."""
    fits = [call.function.__name__ for call in view.calls().values()]
    rules = dict.fromkeys(rule for fit in fits for rule in RULES.get(fit, ()))
    files = [
        f"# {module.replace('.', '/')}.py\n" + "\n\n".join(map(inspect.getsource, functions))
        for module, functions in groupby(rules, lambda rule: rule.__module__)
    ]
    return "\n\n".join(files)
