"""Fits, sweeps and Monte Carlo runs: plain data in and out."""
