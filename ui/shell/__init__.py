"""Navigation, the page frame, controls and per-visitor state."""
