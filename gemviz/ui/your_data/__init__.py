"""The parts of the Your data page."""
