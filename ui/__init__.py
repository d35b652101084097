"""Everything between the engine and the screen."""
