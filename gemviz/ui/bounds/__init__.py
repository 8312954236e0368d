"""The parts of the Bounds page."""
