"""What the pages of classifiers share, as functions of a view."""
