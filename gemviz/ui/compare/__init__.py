"""The parts of the Compare kernels page."""
