"""The general algorithms that the methods call."""
