"""Input checks, conditioning, tolerances and budgets."""
