"""The figures of the Noisy labels page."""
