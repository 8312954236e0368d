"""The parts of the Noisy labels page."""
