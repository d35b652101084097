"""A folder a page. Its `__init__.py` names the functions that make the page."""
