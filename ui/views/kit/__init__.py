"""What the methods draw and speak with. Only `classifier/` takes a view."""
