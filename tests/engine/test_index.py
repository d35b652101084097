import re
from importlib import import_module

import engine


def test_the_index_of_rules_names_functions_that_exist():
    index = engine.__doc__.split("\n\n")[3]
    named = re.findall(r"([a-z_]+)\.([a-z_]+)", index)
    assert len(named) > 10
    assert [name for module, name in named if not hasattr(import_module(f"engine.{module}"), name)] == []
