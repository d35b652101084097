"""Lines, regions, ellipses and contours, as paths to draw."""
