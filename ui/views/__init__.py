"""A file a method: a run becomes figures and words."""
