"""A file a method. Each reads from top to bottom: the rule, the loop, the outcome."""
