"""The parts of the Test the guarantee page."""
