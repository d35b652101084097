"""Tables in, exports out, and the sample data."""
